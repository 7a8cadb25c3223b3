"""Findings for one label a row."""
