"""The review file: its records, their log, and the way to disk."""
