"""Validation, and the mapping of labels and indexes to codes and positions."""
