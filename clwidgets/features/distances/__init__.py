"""How far rows lie from each other, and from the classes."""
