"""What each column is, and the matrix that a model reads."""
