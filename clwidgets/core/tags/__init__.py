"""The method for tags."""
