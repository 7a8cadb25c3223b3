"""The classes that reviewers have added, renamed and merged, as they stand on this data."""
