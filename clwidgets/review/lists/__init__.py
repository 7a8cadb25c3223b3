"""The ways to choose rows: the list on screen, its filters, and the slices of a column."""
