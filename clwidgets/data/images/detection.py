"""Tell a column of images from one of text."""

import os
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image

SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".gif", ".bmp", ".webp", ".tif", ".tiff"),
    *(".avif", ".heic", ".heif", ".jp2", ".ppm", ".pgm"),
)
SAMPLE_ROWS = 50
# The rest may be notes such as "none", or stray files.
MOSTLY = 0.7


def holds_images(column: pd.Series) -> bool:
    cells = _sample(column.array) if column.dtype.kind in "OU" else []
    return sum(map(_is_image, cells)) > MOSTLY * len(cells)


def any_exists(cells: Any, folder: Path) -> bool:
    # Path.exists raises on a name that is too long, as a web address may be.
    exists = os.path.exists
    return any(
        not isinstance(cell, str | os.PathLike) or exists(as_file(cell, folder))
        for cell in _sample(cells)
    )


def stored_image(cell: Any) -> Any:
    """The content of the `{"bytes", "path"}` in which Hugging Face and Parquet hold an image."""
    return (cell.get("bytes") or cell.get("path")) if isinstance(cell, dict) else cell


def is_gap(cell: Any) -> bool:
    return pd.isna(cell) is True or (isinstance(cell, str) and not cell.strip())


def as_file(cell: Any, folder: Path) -> Path:
    # Path.expanduser raises on a name such as "~old.jpg".
    name = os.path.expanduser(cell.strip() if isinstance(cell, str) else cell)  # noqa: PTH111
    is_from_windows = "\\" in name and not os.path.lexists(folder / name)
    return folder / (name.replace("\\", "/") if is_from_windows else name)


def _sample(cells: Any) -> list[Any]:
    some = cells[:: len(cells) // 10_000 + 1]
    filled = some[~pd.isna(some)]
    sample = map(stored_image, filled[:: len(filled) // SAMPLE_ROWS + 1])
    return [cell for cell in sample if not is_gap(cell)]


def _is_image(cell: Any) -> bool:
    if isinstance(cell, str | os.PathLike):
        return str(cell).strip().lower().endswith(SUFFIXES)
    if not isinstance(cell, bytes):
        return isinstance(cell, Image.Image)
    try:
        Image.open(BytesIO(cell))
    except Exception:  # Decoders raise all sorts on bytes that are not theirs.
        return False
    return True
