"""The user's own file: read as a table, and written back with nothing changed but the edits."""
