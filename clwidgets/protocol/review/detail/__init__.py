"""What the pane beneath the list shows of the current row."""
