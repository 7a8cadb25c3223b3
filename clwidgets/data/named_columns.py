"""The columns of X, and the rows' ids, under names that are text and never repeat."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.data.columns import read_per_row
from clwidgets.data.data import Data
from clwidgets.errors import InputError
from clwidgets.wording import listed


class NamedColumns:
    """An array counts as one column, named by its width so that it may gain more."""

    def __init__(self, data: Data, id: Any) -> None:
        self._data = data
        self._headers = headers = [] if data.frame is None else list(data.frame.columns)
        names = pd.Series(map(str, headers), dtype=object)
        repeats = zip(names, names.groupby(names).cumcount() + 1, strict=True)
        self._numbers = {f"{a} ({n})" if n > 1 else a: i for i, (a, n) in enumerate(repeats)}
        features, labels = set(data.feature_columns), set(data.label_columns)
        # More votes may arrive, so they name a row only where nothing else does.
        if data.vote_columns and (id is not None or data.has_features):
            labels |= set(data.vote_columns)
        self.features = [a for a, i in self._numbers.items() if headers[i] in features]
        self.besides_label = [a for a, i in self._numbers.items() if headers[i] not in labels]
        if data.array is not None:
            name = f"X[:, :{data.array.shape[1]}]" if data.array.ndim == 2 else "X"
            self.features = self.besides_label = [name]
        self._ids = ids = None if id is None else _read_ids(data, id)
        self.id_name = None if ids is None else "" if ids.name is None else str(ids.name)

    def named(self, headers: list[Any]) -> list[str]:
        """The columns under these headers. An array is all of its columns, or none."""
        if self._data.frame is None:
            is_whole = len(self._data.array_shape) != 2 or len(headers) == self._data.array_shape[1]
            return self.besides_label * is_whole
        wanted = set(headers)
        return [name for name in self.besides_label if self._headers[self._numbers[name]] in wanted]

    def has(self, name: str) -> bool:
        array = self._data.array
        if array is None:
            return name in self._numbers or (name == "X" and self._pixels is not None)
        return name == "X" or (array.ndim == 2 and 0 < _width(name) <= array.shape[1])

    def take(self, name: str, rows: Ints | slice = slice(None)) -> Any:
        if self._data.frame is not None and name in self._numbers:
            return self._data.frame.iloc[rows, self._numbers[name]]
        array = self._data.array if self._data.frame is None else self._pixels
        return array[rows] if name == "X" else array[rows, : _width(name)]

    def content(self, name: str, rows: Ints | slice = slice(None)) -> Any:
        """As `take`, but an image that can be read is its digest, wherever its file lies."""
        return self._digests[name].iloc[rows] if name in self._digests else self.take(name, rows)

    def ids(self, name: str | None) -> pd.Series | None:
        """The column or index level of that name, if it names each row once."""
        if name is None or name == self.id_name:
            return None if name is None else self._ids
        if name in self._numbers:
            ids = self.take(name)
        elif name in self._data.index.names:
            ids = self._data.index.get_level_values(name).to_series()
        else:
            return None
        return ids if ids.is_unique else None

    @cached_property
    def _digests(self) -> dict[str, pd.Series]:
        found = {}
        for header, images in self._data.images.items():
            pairs = zip(images.digests, images.items, strict=True)
            cells = (f"sha256:{digest.hex()}" if digest else item for digest, item in pairs)
            found[str(header)] = pd.Series(np.fromiter(cells, object), dtype=object)
        return found

    @cached_property
    def _pixels(self) -> Any:
        """A list of PIL images as one array, which is how older review files know it."""
        if not (self._data.is_texts and self._data.images):
            return None
        try:
            pixels = np.array([np.asarray(image) for image in self._data.original])
        except (ValueError, OSError):  # They differ in size, or one is damaged.
            return None
        return pixels if pixels.ndim > 2 else None


def item_ids(data: Data) -> pd.Series | None:
    """What votes name the rows by, where no features do. Plain row numbers name nothing."""
    if data.has_features:
        return None
    for profile in data.feature_profiles:
        if profile.is_id and profile.column.is_unique and profile.column.notna().all():
            return profile.column
    index = data.index
    is_named = index.name is not None or not index.equals(pd.RangeIndex(len(index)))
    return index.to_series() if is_named and index.is_unique and index.nlevels == 1 else None


def _read_ids(data: Data, id: Any) -> pd.Series:
    ids = read_per_row(data, id, "id")
    if ids.isna().any():
        rows = data.index[ids.isna().to_numpy()]
        raise InputError(f"The id is missing in row {listed(rows)}.", "Give every row an id.")
    # As text, since an id may be a list.
    if (is_repeat := (ids.map(repr) if ids.dtype == object else ids).duplicated()).any():
        raise InputError(
            f"An id must be unique, but {listed(ids[is_repeat.to_numpy()].tolist())} is repeated.",
            "Choose a column that names each row once as",
            "id",
        )
    return ids


def _width(name: str) -> int:
    digits = name.removeprefix("X[:, :").removesuffix("]")
    return int(digits) if name.startswith("X[") and digits.isdigit() else 0
