"""The user's X, in every container that it may come in."""
