"""Images as data URLs. One that cannot be shown becomes the reason why."""

import os
from base64 import b64encode
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageOps, UnidentifiedImageError

from clwidgets.inputs.tables.images import Images
from clwidgets.protocol.encoding import to_text
from clwidgets.protocol.review.messages import Picture

THUMBNAIL, EXAMPLE, LARGE = 64, 96, 448
_LARGEST_LOSSLESS = 128
_CHANNELS = (1, 3, 4)


class Pictures:
    def __init__(self, images: Images) -> None:
        self._images = images

    def at(self, position: int, size: int) -> Picture:
        item = self._images.items[position]
        try:
            return encode_image(self._open(item, size), size)
        except FileNotFoundError:
            return {"problem": to_text(f"No such file: {item}", 200)}
        except UnidentifiedImageError:
            return {"problem": "The file is not an image, or is damaged."}
        except Exception as error:  # Decoders raise all sorts on a damaged file.
            return {"problem": to_text(error, 200)}

    def _open(self, item: Any, size: int) -> Image.Image:
        if isinstance(item, dict):  # as Parquet files of images hold them
            item = item.get("bytes") or item.get("path")
        if isinstance(item, Image.Image):
            return item
        if pd.isna(item) is True or (isinstance(item, str) and not item.strip()):
            raise ValueError("This row has no image.")
        if isinstance(item, str) and "://" in item:
            raise ValueError("A web address is never fetched. Download the file and pass its path.")
        if isinstance(item, str | os.PathLike | bytes):
            folder = self._images.folder
            file = BytesIO(item) if isinstance(item, bytes) else folder / Path(item).expanduser()
            with Image.open(file) as image:
                image.draft(None, (size, size))
                return ImageOps.exif_transpose(image)
        return from_array(np.asarray(item), self._range)

    @cached_property
    def _range(self) -> tuple[float, float] | None:
        """One scale for a stack of images, so that a faint image looks faint."""
        items = self._images.items
        if items.ndim < 3:
            return None
        return _value_range(np.asarray(items[:: max(1, len(items) // 32)]))


def from_array(pixels: Any, value_range: tuple[float, float] | None = None) -> Image.Image:
    if pixels.ndim == 3 and pixels.shape[2] not in _CHANNELS and pixels.shape[0] in _CHANNELS:
        pixels = np.moveaxis(pixels, 0, -1)
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[:, :, 0]
    if pixels.ndim != 2 and (pixels.ndim != 3 or pixels.shape[2] not in _CHANNELS):
        raise ValueError(f"An array of shape {pixels.shape} is not an image.")
    low, high = value_range or _value_range(pixels)
    scaled = np.nan_to_num((pixels.astype(np.float32) - low) / (high - low))
    return Image.fromarray((255 * scaled.clip(0, 1)).round().astype(np.uint8))


def encode_image(image: Image.Image, size: int) -> Picture:
    if image.mode.startswith(("I", "F")):  # more than 8 bits, which a plain conversion would clip
        image = from_array(np.asarray(image))
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    is_tiny = max(image.size) < THUMBNAIL
    image.thumbnail((size, size))
    kind = "png" if max(image.size) <= _LARGEST_LOSSLESS else "webp"
    content = BytesIO()
    image.save(content, kind)
    url = f"data:image/{kind};base64,{b64encode(content.getvalue()).decode()}"
    return {"url": url, "isTiny": is_tiny}


def _value_range(pixels: Any) -> tuple[float, float]:
    """The usual 0 to 255 or 0 to 1 where the values suit one, else their own range."""
    finite = pixels[np.isfinite(pixels)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    if low == 0 and high <= 1:
        return 0, 1
    return (0, 255) if low == 0 and 64 <= high <= 255 else (low, high)
