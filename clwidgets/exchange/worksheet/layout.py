"""Where things are in a worksheet's workbook, for the writer and the reader alike."""

ROW, PICTURE, GIVEN, SUGGESTED = "row", "picture", "given_label", "suggested_label"
KEY, ANSWER, NOTE = "clwidgets_key", "answer", "note"
HEADERS = ROW, PICTURE, GIVEN, SUGGESTED, KEY, ANSWER, NOTE

ROWS_SHEET, GUIDE_SHEET, CHOICES_SHEET = "rows to check", "your name and help", "choices"
NAME_PROMPT = "Your name"
"""The name is in the cell to the right of this."""
