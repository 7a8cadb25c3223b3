"""From labels and probabilities to a report."""
