"""The data under review, reduced to hashes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clwidgets.analysis.report import Report
from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError
from clwidgets.inputs.per_row import read_per_row
from clwidgets.inputs.wording import listed
from clwidgets.review.identity.hashing import Hashes, hash_column, hash_rows, hash_texts, mix
from clwidgets.review.label_codec import LabelCodec
from clwidgets.review.storage.records import Source

UNNAMED_ID = ""
_WITNESSES = 256


def witness_positions(n_rows: int) -> Ints:
    size = min(n_rows, _WITNESSES)
    return np.arange(size) * n_rows // size


@dataclass(frozen=True)
class Digest:
    """What one pass over some columns yields."""

    rows: Hashes
    checksums: list[int]
    witnesses: NDArray[np.uint32]


class Content:
    def __init__(self, report: Report, codec: LabelCodec, id: Any) -> None:
        self._data = report.data
        self._digests: dict[tuple[str, ...], Digest] = {}
        self._ids: dict[str, Hashes | None] = {}
        self.n_rows = len(report.data.index)
        self.label_name: str | None = report.labels.name
        self.labels = codec.hash_codes(report.labels.codes)
        self.id_name = None if id is None else self._read_id(id)

    @property
    def model_columns(self) -> list[str]:
        """The columns that the model saw. An array counts as one column."""
        frame, array = self._data.frame, self._data.array
        if frame is not None:
            seen = set(self._data.feature_columns)
            return [name for name, number in self._numbers.items() if frame.columns[number] in seen]
        if array is None:
            return []
        return [f"X[:, :{array.shape[1]}]" if array.ndim == 2 else "X"]

    def has(self, name: str) -> bool:
        if self._data.frame is not None or self._data.array is None:
            return name in self._numbers
        width = _array_width(name)
        return name == "X" or (
            self._data.array.ndim == 2 and 0 < width <= self._data.array.shape[1]
        )

    def column(self, name: str) -> Hashes:
        if self._data.frame is not None:
            return hash_column(self._data.frame.iloc[:, self._numbers[name]])
        array = self._data.array
        return hash_rows(array if name == "X" else array[:, : _array_width(name)])

    def digest(self, names: Sequence[str]) -> Digest:
        key = tuple(names)
        if key not in self._digests:
            self._digests[key] = self._digest(names)
        return self._digests[key]

    def ids(self, name: str | None) -> Hashes | None:
        """The hashes of the ids of that name, if this data has them and they name one row each."""
        if name is not None and name not in self._ids:
            column = self._named(name)
            hashes = None if column is None else hash_column(column)
            self._ids[name] = hashes if column is not None and column.is_unique else None
        return None if name is None else self._ids[name]

    def keys_like(self, source: Source) -> Hashes | None:
        """These rows' keys, made as that source made its own. None if that cannot be done."""
        if source.label_name != self.label_name and self.has(source.label_name or ""):
            return None  # The same table, but those decisions are about another of its columns.
        if source.basis == "id":
            return self.ids(source.id_name)
        if source.basis == "content" and all(map(self.has, source.columns)):
            return self.digest(source.columns).rows
        return None

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """Each column's number by its name as text. A repeated name gets a count."""
        seen: Counter[str] = Counter()
        numbers = {}
        frame = self._data.frame
        for number, name in enumerate(map(str, [] if frame is None else frame.columns)):
            seen[name] += 1
            numbers[name if seen[name] == 1 else f"{name} ({seen[name]})"] = number
        return numbers

    def _digest(self, names: Sequence[str]) -> Digest:
        rows = np.zeros(self.n_rows, np.uint64)
        positions = witness_positions(self.n_rows)
        witnesses = np.empty((len(positions), len(names)), np.uint32)
        checksums = []
        for number, (name, salt) in enumerate(zip(names, hash_texts(names), strict=True)):
            hashes = self.column(name)
            rows += mix(hashes ^ salt)
            witnesses[:, number] = hashes[positions].astype(np.uint32)
            checksums.append(checksum(hashes))
        return Digest(rows, checksums, witnesses)

    def _named(self, name: str) -> pd.Series | None:
        if self._data.frame is not None and name in self._numbers:
            return self._data.frame.iloc[:, self._numbers[name]]
        index = self._data.index
        return index.get_level_values(name).to_series() if name in index.names else None

    def _read_id(self, id: Any) -> str:
        ids = read_per_row(self._data, id, "id")
        if ids.isna().any():
            rows = self._data.index[ids.isna().to_numpy()]
            raise InputError(f"id= is missing in row {listed(rows)}. Give every row an id.")
        hashes = hash_column(ids)
        is_repeat = pd.Index(hashes).duplicated()
        if is_repeat.any():
            raise InputError(
                f"id= must be unique, but {listed(ids[is_repeat].tolist())} is repeated. "
                "Choose a column that names each row once."
            )
        name = UNNAMED_ID if ids.name is None else str(ids.name)
        self._ids[name] = hashes
        return name


def checksum(hashes: Hashes) -> int:
    """The same for the same values in any order, and small enough for any JSON reader."""
    return int(hashes.sum()) % 2**53


def _array_width(name: str) -> int:
    found = re.fullmatch(r"X\[:, :(\d+)]", name)
    return int(found[1]) if found else 0
