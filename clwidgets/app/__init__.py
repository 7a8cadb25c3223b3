"""The command `clwidgets review`: from a file to a review in the browser, with no notebook."""
