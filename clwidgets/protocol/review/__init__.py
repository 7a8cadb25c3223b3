"""The messages of a review."""
