"""Added noise, and experiments on how much of it is found."""
