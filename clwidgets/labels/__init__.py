"""Labels and tags, and the classes that they name."""
