"""The `images=` argument of a review."""

from pathlib import Path
from typing import Any

import numpy as np

from clwidgets.data.alignment import shared_index
from clwidgets.data.columns import read_per_row
from clwidgets.data.data import Data
from clwidgets.data.images.decoding import Images
from clwidgets.data.images.detection import any_exists
from clwidgets.errors import InputError


def images_to_show(data: Data, images: Any) -> Images | None:
    """Only their number is checked here: one bad image must not stop a review."""
    if images is None:
        return _own_images(data)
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


def _own_images(data: Data) -> Images | None:
    """Beside other features, the names of files that are not here are no pictures to show."""
    if isinstance(data.array, np.ndarray) and data.array.ndim > 2:
        return Images(data.array, data.folder)
    present = (each for each in data.images.values() if any_exists(each.items, each.folder))
    return next(iter(data.photographs.values()), None) or next(present, None)
