"""Which row of this data a saved decision is about."""
