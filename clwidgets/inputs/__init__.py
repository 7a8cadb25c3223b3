"""The arguments of a call, checked against each other: the task, and given probabilities."""
