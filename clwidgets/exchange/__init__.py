"""The corrected data, in the form that came in and as files."""
