"""The user's X: what is shown, what a model is given, and how its rows are named."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from PIL import Image

from clwidgets.core.arrays import Ints
from clwidgets.data import containers, hugging_face
from clwidgets.data.alignment import find_positions
from clwidgets.data.files.data_file import DataFile
from clwidgets.data.files.opening import open_data
from clwidgets.data.images.decoding import Images
from clwidgets.data.profile import ColumnProfile, tidy_table
from clwidgets.data.tidy import tidy_array, tidy_texts
from clwidgets.errors import InputError

COPY_BYTES = 512 << 20


@dataclass(frozen=True, eq=False)
class Data:
    index: pd.Index
    original: Any = None
    """X in the kind that came in."""
    frame: pd.DataFrame | None = None
    """Every column of a table, or texts as one column."""
    label_columns: list[Any] = field(default_factory=list)
    feature_columns: list[Any] = field(default_factory=list)
    group_columns: list[Any] = field(default_factory=list, kw_only=True)
    vote_columns: list[Any] = field(default_factory=list, kw_only=True)
    is_texts: bool = False
    """Whether X came as a list or series of texts, file names or PIL images, not as a table."""
    folder: Path = field(default_factory=Path.cwd)
    """What relative paths in X start from."""
    file: DataFile | None = field(default=None, kw_only=True)
    """What X was read from."""
    hidden: dict[Any, str] = field(default_factory=dict)
    """The columns kept from the model, each with the reason. In an array they are zeros."""
    are_features_named: bool = False
    profiles: tuple[ColumnProfile, ...] = ()
    """One for each column of `frame`. Every reading of the same X shares them."""
    _array: Any = None
    _sample: bytes | None = None
    """Some rows of an array that was too large to copy."""

    @property
    def array(self) -> Any:
        """An array (N, D), images (N, H, W[, C]), a CSR matrix, or None."""
        if self._sample is not None and _sample_of(self._array) != self._sample:
            raise InputError(
                "X has been changed in place since find_issues read it, and it was too large to "
                "copy. Run find_issues again."
            )
        return self._array

    @property
    def array_shape(self) -> tuple[int, ...]:
        """Empty if X is no array."""
        return getattr(self._array, "shape", ())

    def features(self, *, tidy: bool = True) -> Any:
        """What an estimator is given: a frame, a list of texts, an array or a CSR matrix.

        Tidying gives a table unique text for column names, reads numbers and dates that were saved
        as text, and turns infinity into a gap. A user's own Pipeline expects none of that.
        """
        if self.frame is None:
            array = _blanked(self.array, list(self.hidden)) if self.hidden else self.array
            return tidy_array(array) if tidy and array is not None else array
        if self.is_texts and not self.images:
            return tidy_texts(self.frame.iloc[:, 0])
        if self.is_texts and not tidy:
            return self.frame.iloc[:, 0].tolist()
        return self._tidy_table if tidy else select_columns(self.frame, self.feature_columns)

    @cached_property
    def feature_profiles(self) -> list[ColumnProfile]:
        """In the order of `feature_columns`."""
        places = {name: place for place, name in enumerate(self.feature_columns)}
        chosen = (each for each in self.profiles if each.name in places)
        return sorted(chosen, key=lambda each: places[each.name])

    @cached_property
    def informative(self) -> list[ColumnProfile]:
        """The features less the empty ones, and less the ids unless they are named or alone."""
        filled = [each for each in self.feature_profiles if each.kind != "empty"]
        return [each for each in filled if self.are_features_named or not each.is_id] or filled

    @property
    def has_features(self) -> bool:
        """Whether a model would have more than ids to learn from."""
        if self.frame is None:
            return self._array is not None
        return any(self.are_features_named or not each.is_id for each in self.informative)

    @cached_property
    def images(self) -> dict[Any, Images]:
        """The columns that hold images or the names of their files."""
        others = (each for each in self.profiles if each.name not in self.label_columns)
        return {each.name: each.images for each in others if each.images}

    @property
    def photographs(self) -> dict[Any, Images]:
        """Those of `images` that are features."""
        return {name: each for name, each in self.images.items() if name in self.feature_columns}

    def hiding(self, names: Collection[Any], reason: str) -> Self:
        """With these columns kept from the model."""
        chosen = [name for name in self.feature_columns if name not in names]
        hidden = self.hidden | dict.fromkeys(names, reason)
        return replace(self, feature_columns=chosen, hidden=hidden)

    def numbered_within(self, rows: slice) -> Self:
        """For two sets that were joined: outside these rows, the ids may start again."""
        profiles = (replace(each, folder=self.folder, numbered=rows) for each in self.profiles)
        return replace(self, profiles=tuple(profiles))

    @property
    def row_names(self) -> pd.Index:
        """What a reviewer knows the rows by: their numbers in the file, or else the index."""
        return pd.Index(self.file.row_numbers) if self.file else self.index

    def positions(self, rows: Any) -> Ints:
        """The positions of rows named as with `.loc`."""
        return find_positions(self.index, rows)

    @cached_property
    def _tidy_table(self) -> pd.DataFrame:
        filled = (each for each in self.feature_profiles if each.kind != "empty")
        return tidy_table(filled, len(self.index))


def select_columns(frame: pd.DataFrame, names: Sequence[Any]) -> pd.DataFrame:
    """The columns with these names, in that order; each column once, even if names repeat."""
    numbers: dict[Any, list[int]] = {}
    for number, name in enumerate(frame.columns):
        numbers.setdefault(name, []).append(number)
    return frame.iloc[:, [number for name in dict.fromkeys(names) for number in numbers[name]]]


def rows_of(data: Data) -> Any:
    """What stands for X where arguments are aligned: it has an index only if X had one."""
    if data.original is None:  # The items of a long table of votes.
        return data.index.to_series()
    has_index = isinstance(data.original, pd.Series | pd.DataFrame)
    return data.original if has_index else range(len(data.index))


def opened(X: Any) -> Any:
    """The file, if X is its path."""
    return open_data(X) if isinstance(X, str | os.PathLike) else X


def read_data(X: Any) -> Data:
    """Take a copy of X. Every column of a table counts as a feature."""
    if isinstance(X := opened(X), DataFile):
        frame = containers.snapshot(X.frame)
        return replace(_read_table(frame, frame, folder=X.path.parent), file=X)
    if containers.is_dask(X):
        raise InputError(
            "X must fit in memory; only y_proba may be a Dask array. Pass X.compute(), or just "
            "the columns that you want to see."
        )
    hugging_face.refuse_splits_and_streams(X)
    if containers.is_foreign(X) and hasattr(X, "collect"):
        X = X.collect()
    if containers.is_sparse(X):
        matrix = X.tocsr(copy=True)
        return Data(pd.RangeIndex(X.shape[0]), matrix.asformat(X.format), _array=matrix)
    if isinstance(X, dict | set) or not hasattr(X, "__len__"):
        raise InputError(
            f"X must be a DataFrame, an array, a sparse matrix, a list of texts or a file's path, "
            f"but it is a {type(X).__name__}. Read a dict with pd.DataFrame."
        )
    if isinstance(X, np.ndarray) and X.dtype.names:
        raise InputError("X is a structured array. Pass pd.DataFrame(X), which keeps its fields.")
    if isinstance(X, np.ndarray) and X.dtype.kind in "fiub":
        return _read_array(X)
    original = containers.snapshot(X)
    # A Column decodes its cells only as it is iterated. Images are better left as files.
    is_column = hugging_face.is_column(original)
    is_decoded = is_column and not hugging_face.image_columns(original)
    values = list(original) if is_decoded else containers.as_pandas(original)
    first = _first_item(values)
    if isinstance(first, str | Image.Image) or (is_column and not is_decoded):
        column, kind = pd.Series(values), "text" if isinstance(first, str) else "image"
        frame = column.to_frame(kind if column.name is None else column.name)
        return _read_table(frame, original, is_texts=True)
    if not isinstance(values, pd.DataFrame):
        values = _as_frame_or_array(values)
    if isinstance(values, pd.DataFrame):
        return _read_table(values, original)
    index = original.index if isinstance(original, pd.Series) else pd.RangeIndex(len(values))
    return Data(index, original, _array=values)


def _read_table(
    frame: pd.DataFrame, original: Any, is_texts: bool = False, folder: Path | None = None
) -> Data:
    folder, images = folder or Path.cwd(), hugging_face.image_columns(original)
    profiles = tuple(
        ColumnProfile(column, folder, "image" if name in images else "text" if is_texts else None)
        for name, column in frame.items()
    )
    return Data(frame.index, original, frame, [], list(frame), is_texts, folder, profiles=profiles)


def _read_array(X: Any) -> Data:
    is_copied = X.nbytes <= COPY_BYTES
    original = containers.copy_as_array(X) if is_copied else X
    values = np.asarray(original)
    array = values[:, None] if X.ndim == 1 else values
    sample = None if is_copied else _sample_of(array)
    return Data(pd.RangeIndex(len(X)), original, _array=array, _sample=sample)


def _blanked(array: Any, columns: list[int]) -> Any:
    """The other columns keep their positions, by which a Pipeline may pick them."""
    copy = array.copy()
    if containers.is_sparse(copy):
        copy.data[np.isin(copy.indices, columns)] = 0
        copy.eliminate_zeros()
    else:
        copy[:, columns] = 0
    return copy


def _sample_of(array: Any) -> bytes:
    return array[:: max(1, len(array) // 64)].tobytes()


def _first_item(values: Any) -> Any:
    """The first thing in a one-dimensional sequence that is not missing."""
    if getattr(values, "ndim", 1) != 1:
        return None
    return next((item for item in values if pd.isna(item) is not True), None)


def _as_frame_or_array(values: Any) -> Any:
    """A sequence of records, numbers, rows or images."""
    first = _first_item(values)
    index = values.index if isinstance(values, pd.Series) else None
    if isinstance(first, dict):
        return pd.DataFrame(list(values), index=index)
    try:
        array = np.array(values if first is None else [np.asarray(row) for row in values])
    except ValueError:
        raise InputError(
            "The rows of X differ in shape. Resize images, or pad rows, so that all are alike."
        ) from None
    if array.dtype.kind in "fiub":
        return array[:, None] if array.ndim == 1 else array
    return pd.DataFrame(list(values), index=index).infer_objects()
