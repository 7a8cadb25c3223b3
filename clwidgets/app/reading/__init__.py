"""A file as a table whose cells are as the user saved them."""
