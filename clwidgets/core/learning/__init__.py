"""What a reviewer's decisions teach about the rows that nobody has looked at."""
