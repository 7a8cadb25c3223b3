"""The probability that each label is wrong."""
