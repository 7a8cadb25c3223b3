"""What the panels beside the list show."""
