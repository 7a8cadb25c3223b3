"""How the rows of this data are named in the review file."""

import json
from hashlib import blake2b

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.review.identity.content import Content
from clwidgets.review.identity.hashing import Hashes, mix
from clwidgets.review.storage.records import ENTRY, SKETCH, Basis, Entries, Source


class Identity:
    """A key for each row, and its place among the rows that share the key."""

    def __init__(self, content: Content, id_name: str | None, columns: list[str]) -> None:
        digest = content.digest(columns)
        ids = content.ids(id_name)
        basis: Basis = "id" if ids is not None else "content" if columns else "position"
        by_position = mix(np.arange(content.n_rows, dtype=np.uint64))
        self.keys = ids if ids is not None else digest.rows if columns else by_position
        self._copy, self._copies = _places(self.keys)
        has_copies = self._copies.max() > 1
        self._twin, self._twins = (
            _places(mix(self.keys) + content.labels) if has_copies else (self._copy, self._copies)
        )

        sketch = np.empty(content.n_rows, SKETCH)
        sketch["key"], sketch["content"], sketch["label"] = self.keys, digest.rows, content.labels
        uid = blake2b(json.dumps([basis, id_name, columns]).encode(), digest_size=16)
        uid.update((mix(self.keys) + content.labels).astype("<u8").tobytes())
        self.source = Source(
            uid.hexdigest(),
            basis,
            id_name,
            content.label_name,
            columns,
            digest.checksums,
            sketch,
            digest.witnesses,
        )

    def entries(self, positions: Ints) -> Entries:
        """Entries for these rows, with the fields that identify them filled in."""
        entries = np.zeros(len(positions), ENTRY)
        entries["position"] = positions
        entries["key"] = self.keys[positions].view(np.int64)
        entries["copy"], entries["copies"] = self._copy[positions], self._copies[positions]
        entries["twin"], entries["twins"] = self._twin[positions], self._twins[positions]
        return entries


def choose_identity(content: Content, precedent: Source | None) -> Identity:
    """By `id=` if given; else as the file last named these rows; else by what the model saw.

    Keeping to the file's columns means that one added later, perhaps a score, never counts.
    """
    if content.id_name is not None or precedent is None:
        return Identity(content, content.id_name, content.model_columns)
    if precedent.basis == "id":
        return Identity(content, precedent.id_name, content.model_columns)
    return Identity(content, None, precedent.columns)


def _places(keys: Hashes) -> tuple[Ints, Ints]:
    """For each row: how many earlier rows have its key, and how many in all."""
    groups, distinct = pd.factorize(keys)
    if len(distinct) == len(keys):
        return np.zeros(len(keys), np.int8), np.ones(len(keys), np.int8)
    return pd.Series(groups).groupby(groups).cumcount().to_numpy(), np.bincount(groups)[groups]
