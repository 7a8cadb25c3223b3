"""Findings for several tags a row."""
