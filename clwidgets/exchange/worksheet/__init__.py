"""Rows of the queue as a workbook for a person with only a spreadsheet, and their answers back."""
