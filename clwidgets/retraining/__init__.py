"""Training again without the suspected rows, or with a review's decisions."""
