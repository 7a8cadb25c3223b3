"""Values that a table's cell may hold and a spreadsheet's cannot."""

from typing import Any

import numpy as np
from PIL import Image


def as_cell(value: Any) -> Any:
    """A collection as its items with commas between them, and an image as a few words."""
    value = without_pixels(value)
    is_collection = isinstance(value, list | tuple | set | frozenset | np.ndarray)
    return ", ".join(str(without_pixels(item)) for item in value) if is_collection else value


def without_pixels(value: Any) -> Any:
    """An image as the name of its file, or else its size. Any other value stays as it is."""
    if isinstance(value, Image.Image):
        return str(getattr(value, "filename", "") or f"(image, {value.width} × {value.height})")
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return f"(array, {' × '.join(map(str, value.shape))})"
    is_binary = isinstance(value, bytes) and not value.isascii()
    return f"({len(value):,} bytes)" if is_binary else value
