"""The decisions that a log holds, as they stand on this data."""
