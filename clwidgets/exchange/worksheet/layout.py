"""What a worksheet's writer and reader share: the headers, and the hidden key of each line.

All that names a row is in its line, since pandas keeps nothing else of a workbook. The key's hashes
are of what the line shows, so that they give no other column away.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from itertools import product
from typing import Any, Self

import msgspec
import numpy as np
import pandas as pd

from clwidgets.review.identity.hashing import LOOSE, digest_of, hash_texts, mix
from clwidgets.review.identity.row_keys import RowKeys, Table
from clwidgets.review.storage.records import ENTRY, SKETCH, UNDECIDED, Entries, Recipe, Version

ROW, PICTURE, GIVEN, SUGGESTED = "row", "picture", "given_label", "suggested_label"
KEY, ANSWER, NOTE = "clwidgets_key", "answer", "note"
HEADERS = ROW, PICTURE, GIVEN, SUGGESTED, KEY, ANSWER, NOTE
NAME_PROMPT = "Your name"
"""The name is in the cell to the right of this."""
_PREFIX = "clw1"
_OF_ENTRY = "row_uid", "position", "key", "name", "copy", "copies", "twins"


class LineKey(msgspec.Struct, array_like=True, frozen=True):
    """Worksheets are out with people while clwidgets is upgraded, so fields may only be added."""

    worksheet: str
    version: str
    recipe: str | Recipe
    """How `numbers` were made. Format 2 gave a digest of its version's recipe."""
    numbers: tuple[int, int, int, int, int, int, int]
    """The entry's fields that identify the row."""
    label_hash: int
    row: str
    given: str
    suggested: str
    shown: int
    """A hash of one cell that the line shows, to tell whether the two have been parted."""

    @classmethod
    def of(cls, worksheet: str, version: str, recipe: Recipe, entry: Any, shown: int) -> Self:
        numbers: Any = tuple(int(entry[name]) for name in _OF_ENTRY)
        texts = entry["row"], entry["given"], entry["suggested"]
        return cls(worksheet, version, recipe, numbers, 0, *texts, shown)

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


def entries_of(keys: list[LineKey], recorded: Entries | None = None) -> Entries:
    """`recorded` are the same rows as a version of the whole data has them."""
    entries = np.zeros(len(keys), ENTRY) if recorded is None else recorded.copy()
    numbers = dict(zip(_OF_ENTRY, np.array([key.numbers for key in keys]).T, strict=True))
    for name in numbers if recorded is None else ["row_uid"]:
        entries[name] = numbers[name]
    entries["row"], entries["suggested"] = [k.row for k in keys], [k.suggested for k in keys]
    entries["given"] = entries["previous"] = entries["label"] = [key.given for key in keys]
    entries["decision"], entries["seen"] = UNDECIDED, -1
    return entries


def keys_like(key: LineKey, table: Table) -> RowKeys | None:
    """This data, hashed as the line was. None if there is no telling how that was."""
    if isinstance(key.recipe, Recipe):
        return table.keys(key.recipe)
    columns = table.columns
    for names, id_name in product(
        (columns.features, columns.besides_label), {None, columns.id_name}
    ):
        recipe = Recipe(tuple(name for name in names if name != id_name), id_name, format=2)
        if digest_of([recipe.as_hashed, table.label_name])[:8] == key.recipe:
            return table.keys(recipe)
    return None


def as_excerpt(keys: list[LineKey], like: Version) -> tuple[Version, Entries]:
    """These rows as a table of their own, for a review that has no record of them."""
    entries, sketch = entries_of(keys), np.zeros(len(keys), SKETCH)
    sketch["content"], sketch["name"] = entries["key"], entries["name"]
    sketch["label"] = [key.label_hash for key in keys]
    digest = digest_of([keys[0].version, like.recipe.columns, entries["position"].tolist()])
    uid, checksums = digest_of(digest), [0] * len(like.recipe.columns)
    entries["position"] = np.arange(len(keys))
    described = like.label_name, digest, like.is_distinctive, checksums
    return Version(uid, like.recipe, *described, sketch), entries
