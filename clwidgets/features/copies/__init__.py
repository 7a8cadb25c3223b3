"""Which rows are copies of one item. A report lists them, and its folds keep them together."""
