"""The hidden cell of each line, which holds the row as a review file would.

It is all in the line, since pandas keeps nothing else of a workbook.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import astuple
from typing import Any, Self

import msgspec
import numpy as np
import pandas as pd

from clwidgets.review.identity.hashing import LOOSE, digest_of, hash_texts, mix
from clwidgets.review.storage.records import ENTRY, SKETCH, UNDECIDED, Entries, Version

_PREFIX = "clw1"
_OF_ENTRY = "track", "position", "key", "name", "copy", "copies", "twins"


class LineKey(msgspec.Struct, array_like=True, frozen=True):
    """Worksheets are out with people while clwidgets is upgraded, so fields may only be added."""

    worksheet: str
    version: str
    recipe: str
    numbers: tuple[int, int, int, int, int, int, int]
    """The entry's fields that identify the row."""
    label_hash: int
    row: str
    given: str
    suggested: str
    shown: int
    """A hash of one cell that the line shows, to tell whether the two have been parted."""

    @classmethod
    def of(cls, worksheet: str, version: Version, entry: Any, shown: int) -> Self:
        numbers: Any = tuple(int(entry[name]) for name in _OF_ENTRY)
        label_hash = int(version.sketch["label"][entry["position"]]) if len(version.sketch) else 0
        texts = entry["row"], entry["given"], entry["suggested"]
        return cls(worksheet, version.uid, _recipe(version), numbers, label_hash, *texts, shown)

    @classmethod
    def from_cell(cls, cell: Any) -> Self | None:
        """None if the cell holds no key, or a damaged one."""
        try:
            packed = urlsafe_b64decode(str(cell).strip().removeprefix(_PREFIX))
            return msgspec.msgpack.decode(zlib.decompress(packed), type=cls)
        except (ValueError, zlib.error, msgspec.DecodeError):
            return None

    def as_cell(self) -> str:
        return _PREFIX + urlsafe_b64encode(zlib.compress(msgspec.msgpack.encode(self))).decode()

    @property
    def position(self) -> int:
        return self.numbers[_OF_ENTRY.index("position")]


def cell_hashes(header: str, cells: Any) -> list[int]:
    """They outlast a save by another program, which may turn text into numbers."""
    return mix(LOOSE.of(pd.Series(cells, dtype=object)) ^ hash_texts([header])).tolist()


def entries_of(keys: list[LineKey]) -> Entries:
    entries = np.zeros(len(keys), ENTRY)
    for name, values in zip(_OF_ENTRY, np.array([key.numbers for key in keys]).T, strict=True):
        entries[name] = values
    entries["row"], entries["suggested"] = [k.row for k in keys], [k.suggested for k in keys]
    entries["given"] = entries["previous"] = entries["label"] = [key.given for key in keys]
    entries["decision"], entries["seen"] = UNDECIDED, -1
    return entries


def as_excerpt(keys: list[LineKey], like: Version) -> Version | None:
    """These rows as a table of their own, for a review that has never met the one they came from.

    None unless they were hashed in the same way.
    """
    if not len(like.sketch) or any(key.recipe != _recipe(like) for key in keys):
        return None
    entries, sketch = entries_of(keys), np.zeros(len(keys), SKETCH)
    sketch["content"], sketch["name"] = entries["key"], entries["name"]
    sketch["label"] = [key.label_hash for key in keys]
    digest = digest_of([keys[0].version, [key.position for key in keys]])
    uid, checksums = digest_of(digest), [0] * len(like.recipe.columns)
    return Version(
        uid, like.recipe, like.label_name, digest, like.is_distinctive, checksums, sketch
    )


def _recipe(version: Version) -> str:
    return digest_of([astuple(version.recipe), version.label_name])[:8]
