"""The probabilities that a user brings."""
