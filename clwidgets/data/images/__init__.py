"""Photographs: the columns that hold them, their pixels, and folders of them."""
