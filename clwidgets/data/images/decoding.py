"""The pixels of an image, whether it is a file, the bytes of one, a PIL image or an array."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest, sha256
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from clwidgets.data.images.detection import as_file, is_gap, stored_image
from clwidgets.progress import progress_bar
from clwidgets.wording import counted, joined, plain

_CHANNELS = (1, 3, 4)
# A PIL image reads its file on first use, and two threads would share the one file position.
_LOADING = Lock()


@dataclass(frozen=True, eq=False)
class Images:
    items: Any
    """By position: an array, a PIL image, a path or the bytes of a file."""
    folder: Path
    """What relative paths start from."""
    column: Any = None
    """The column of the data that holds them, if one does."""

    def open(self, position: int, size: int) -> Image.Image:
        """Upright, in 8-bit RGB or RGBA. A large JPEG is decoded only as finely as `size` needs."""
        item = self._source(position)
        if isinstance(item, Path | BytesIO):
            with _open_file(item) as image:
                image.draft(None, (size, size))
                return in_colour(ImageOps.exif_transpose(image))
        if isinstance(item, Image.Image):
            with _LOADING:
                item.load()
            return in_colour(ImageOps.exif_transpose(item))
        return in_colour(from_array(item, self._range))

    def digest(self, position: int) -> bytes:
        """Equal for copies of one image, whatever they are called."""
        item = self._source(position)
        if isinstance(item, Path):
            with item.open("rb") as file:
                return file_digest(file, "sha256").digest()
        if isinstance(item, BytesIO):
            return sha256(item.getvalue()).digest()
        pixels = np.asarray(self.open(position, 0))
        return sha256(repr(pixels.shape).encode() + pixels.tobytes()).digest()

    @cached_property
    def digests(self) -> list[bytes | None]:
        """None where there is nothing to read."""
        digests: list[bytes | None] = []
        with progress_bar("Reading images", "image") as progress:
            for position in range(len(self.items)):
                progress(position, len(self.items))
                try:
                    digests.append(self.digest(position))
                except Exception:  # Whoever needs the reason opens the image.
                    digests.append(None)
        return digests

    def identities(self) -> list[bytes | None]:
        """`digests`, in which a file that is not there is known by its name."""
        return [
            digest or (sha256(ascii(item).encode()).digest() if self.has(position) else None)
            for position, (digest, item) in enumerate(zip(self.digests, self.items, strict=True))
        ]

    def has(self, position: int) -> bool:
        return not is_gap(stored_image(self.items[position]))

    def explain(self, position: int, error: Exception) -> str:
        """Why an image did not open, with the name of its file if it has one."""
        if isinstance(error, FileNotFoundError):
            reason = "No such file"
        elif isinstance(error, UnidentifiedImageError) and self.file_name(
            position
        ).lower().endswith((".heic", ".heif")):
            reason = "HEIC cannot be read without pillow-heif. Convert the file to JPEG"
        elif isinstance(error, UnidentifiedImageError):
            reason = "The file is not an image, or is damaged"
        else:
            reason = getattr(error, "strerror", None) or str(error).removesuffix(".")
        item = stored_image(self.items[position])
        return f"{reason}: {item}" if isinstance(item, str | os.PathLike) else reason

    def file_name(self, position: int) -> str:
        """Its own, or else one by its position."""
        item = self._source(position)
        if isinstance(item, Path):
            return item.name
        return (
            f"{position}.{Image.open(item).format if isinstance(item, BytesIO) else 'png'}".lower()
        )

    def save(self, position: int, target: Path, as_link: bool) -> None:
        item = self._source(position)
        if isinstance(item, Path) and as_link:
            target.symlink_to(item.absolute())
        elif isinstance(item, Path):
            shutil.copy2(item, target)
        elif isinstance(item, BytesIO):
            target.write_bytes(item.getvalue())
        else:
            self.open(position, 0).save(target)

    def _source(self, position: int) -> Any:
        item = stored_image(self.items[position])
        if is_gap(item):
            raise ValueError("This row has no image.")
        if isinstance(item, str) and "://" in item:
            raise ValueError("A web address is never fetched. Download the file and pass its path.")
        if isinstance(item, str | os.PathLike):
            return as_file(item, self.folder)
        if isinstance(item, bytes):
            return BytesIO(item)
        return item if isinstance(item, Image.Image) else np.asarray(item)

    @cached_property
    def _range(self) -> tuple[float, float] | None:
        """One scale for a stack of images, so that a faint image looks faint."""
        if self.items.ndim < 3:
            return None
        return _value_range(np.asarray(self.items[:: max(1, len(self.items) // 32)]))


def describe_unreadable(index: pd.Index, reasons: dict[int, str], outcome: str) -> list[str]:
    """One warning for all the rows whose images did not open, or none."""
    rows = (f"row {plain(index[row])!r} ({reasons[row]})" for row in sorted(reasons))
    count, verb = counted(len(reasons), "row"), "is" if len(reasons) == 1 else "are"
    message = f"{count} with an unreadable image {verb} {outcome}: {joined(rows, len(reasons))}."
    return [message] if reasons else []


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


def in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # more than 8 bits, which a plain conversion would clip
        image = from_array(np.asarray(image))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def _open_file(file: Path | BytesIO) -> Image.Image:
    """Pillow refuses a phone's largest photographs, but a JPEG can be decoded at a fraction."""
    try:
        return Image.open(file)
    except Image.DecompressionBombError:
        if isinstance(file, BytesIO):
            file.seek(0)
        with suppress(SyntaxError):
            return JpegImageFile(file)
        raise ValueError(
            "The image has too many pixels to open, unless it is saved as JPEG"
        ) from None


def _value_range(pixels: Any) -> tuple[float, float]:
    """The usual 0 to 255 or 0 to 1 where the values suit one, else their own range."""
    finite = pixels[np.isfinite(pixels)]
    low, high = float(finite.min(initial=0)), float(finite.max(initial=0))
    if low == 0 and high <= 1:
        return 0, 1
    return (0, 255) if low == 0 and 64 <= high <= 255 else (low, high)
