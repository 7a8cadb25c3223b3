"""The `images=` argument of a review."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from clwidgets.errors import InputError
from clwidgets.inputs.alignment import shared_index
from clwidgets.inputs.tables.columns import read_per_row
from clwidgets.inputs.tables.data import Data
from clwidgets.inputs.tables.hugging_face import image_columns


@dataclass(frozen=True, eq=False)
class Images:
    items: Any
    """By position: an array, a PIL image, a path or the bytes of a file."""
    folder: Path
    """What relative paths start from."""
    column: Any = None
    """The column of the data that holds them, if one does."""


def read_images(data: Data, images: Any) -> Images | None:
    """Only their number is checked here: one bad image must not stop a review."""
    if images is None:
        images = next(iter(image_columns(data.original)), None)
    if images is None:
        is_pictures = isinstance(data.array, np.ndarray) and data.array.ndim > 2
        return Images(data.array, Path.cwd()) if is_pictures else None
    if getattr(images, "ndim", 1) == 2 and isinstance(images, np.ndarray):
        raise InputError(
            f"images= has the shape {images.shape}, with one flat line for each row. "
            "Reshape it to (rows, height, width), or (rows, height, width, channels)."
        )
    if getattr(images, "ndim", 1) > 2:
        shared_index(**{"the data": range(len(data.index)), "images": images})
        return Images(images, Path.cwd())
    column = images if isinstance(images, str | int) else None
    return Images(read_per_row(data, images, "images").to_numpy(), Path.cwd(), column)
