"""Labels and tags, the classes that they name, and the forms in which people save them."""
