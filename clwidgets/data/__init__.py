"""The user's X: its containers, its columns and its images."""
