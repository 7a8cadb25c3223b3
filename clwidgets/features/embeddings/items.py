"""One column of texts or images, as an embedder reads it."""

from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from typing import Any, ClassVar, TypeAlias

import numpy as np
from PIL import Image

from clwidgets.core.arrays import Floats
from clwidgets.data.data import Data, select_columns
from clwidgets.data.images.decoding import Images
from clwidgets.data.tidy import tidy_texts
from clwidgets.errors import InputError
from clwidgets.features import sketches
from clwidgets.features.embeddings.checkpoints import Kind

# Where a model's processor does the resizing, it starts from about this size.
_ROOMY = 512


class Texts:
    kind: ClassVar[Kind] = "text"

    def __init__(self, texts: list[str]) -> None:
        self.texts = [text.strip() for text in texts]
        self.digests = [sha256(text.encode()).digest() if text else None for text in self.texts]
        self.problems: dict[int, str] = {}
        self.sketches = np.zeros((len(texts), 0), np.float32)

    def sketch(self, batch: list[Any]) -> Floats:
        return np.zeros((len(batch), 0), np.float32)

    def in_batch_order(self, rows: list[int]) -> list[int]:
        """Texts of one length need no padding. The longest first, so no estimate is too hopeful."""
        return sorted(rows, key=lambda row: -len(self.texts[row]))

    def for_network(self, rows: list[int], size: int | None) -> dict[int, Any]:
        return {row: self.texts[row] for row in rows}

    def as_given(self) -> dict[int, Any]:
        return {row: text for row, text in enumerate(self.texts) if text}


class Photographs:
    """One that does not open is left out, and the reason is kept in `problems`."""

    kind: ClassVar[Kind] = "image"

    def __init__(self, images: Images) -> None:
        self.images, self.digests = images, images.digests
        self.problems: dict[int, str] = {}
        self.sketches = np.zeros((len(self.digests), sketches.LENGTH), np.float32)
        for row, digest in enumerate(self.digests):
            if digest is None and images.has(row):
                self._open(row, 1)

    def sketch(self, batch: list[Any]) -> Floats:
        return np.array(list(map(sketches.sketch, batch)))

    def in_batch_order(self, rows: list[int]) -> list[int]:
        return rows

    def for_network(self, rows: list[int], size: int | None) -> dict[int, Any]:
        """Opaque RGB. With a `size`, the whole picture is squeezed into that square."""
        with ThreadPoolExecutor(8) as threads:
            images = threads.map(lambda row: self._prepare(row, size), rows)
            return {row: image for row, image in zip(rows, images, strict=True) if image}

    def as_given(self) -> dict[int, Any]:
        """Paths, PIL images and arrays as the user has them. A file's bytes become a PIL image."""
        rows = [row for row, digest in enumerate(self.digests) if digest and self._open(row, 1)]
        cells = {row: self.images.items[row] for row in rows}
        return {r: self._open(r, 0) if isinstance(c, dict | bytes) else c for r, c in cells.items()}

    def median_side(self, limit: int) -> int:
        """The short side. It does not depend on the rows' order, nor count above `limit`."""
        rows = {digest: row for row, digest in enumerate(self.digests) if digest}
        sample = (self._open(rows[digest], limit) for digest in sorted(rows)[:33])
        sides = sorted(min(*image.size, limit) for image in sample if image)
        return sides[len(sides) // 2] if sides else limit

    def _prepare(self, row: int, size: int | None) -> Image.Image | None:
        if not (image := self._open(row, size or _ROOMY)):
            return None
        if self.images.digest(row) != self.digests[row]:  # Its vector would be cached as the old's.
            self.problems[row] = "The image has changed since it was first read."
            return None
        if size:
            image = image.resize((size, size), Image.Resampling.BICUBIC, reducing_gap=3)
        elif min(image.size) >= 2 * _ROOMY:
            image = image.reduce(min(image.size) // _ROOMY)
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")

    def _open(self, row: int, size: int) -> Image.Image | None:
        try:
            return self.images.open(row, size)
        except Exception as error:  # Decoders raise all sorts on a damaged file.
            self.problems[row] = self.images.explain(row, error)
            return None


Items: TypeAlias = Texts | Photographs


def read_items(data: Data, name: Any, kind: Kind) -> Items:
    if data.frame is None:
        return Photographs(Images(data.array, data.folder))
    if kind == "image":
        return Photographs(data.images[name])
    return Texts(tidy_texts(select_columns(data.frame, [name]).iloc[:, 0]))


def refuse_if_none_opens(items: Items) -> None:
    if any(digest and row not in items.problems for row, digest in enumerate(items.digests)):
        return
    if not isinstance(items, Photographs) or not items.problems:
        raise InputError(f"Every {items.kind} is missing, so there is nothing to encode.")
    reason = items.problems[min(items.problems)]
    if reason.startswith("No such file"):
        reason += (
            f"\nRelative paths start from the working folder, {items.images.folder}. Change to the "
            "right one, or put it before each path."
        )
    raise InputError(f"None of the images could be read. {reason}")
