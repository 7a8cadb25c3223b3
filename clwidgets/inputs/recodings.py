"""Find the columns that are the label in another form. A model that reads one repeats every error.

Each of them has one value for each class, and together they tell the classes apart: a code, a
translation, a mean for each class, or indicator columns. A single exception clears a column, since
an honest predictor differs from the label just where the label is wrong.
"""

from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.inputs.tables import containers
from clwidgets.inputs.tables.data import Data
from clwidgets.inputs.tables.ids import is_key
from clwidgets.inputs.targets.labels import as_column
from clwidgets.inputs.targets.target import Target

SAMPLE_ROWS = 2_000
GLANCE_ROWS = 50
# With fewer rows than this that repeat a smaller class, a column can match by chance.
MIN_REPEATS = 10
# Rare classes may lack an indicator, or share a mean.
MAX_CONFUSED = 0.05
KEY_PARTS = 8


def find_recodings(data: Data, labels: Target) -> list[Any]:
    """The names of such features, or their positions in an array."""
    if data.is_texts or (data.frame is None and len(data.array_shape) != 2):
        return []
    rows = np.flatnonzero(labels.labelled)
    size = min(len(rows), max(SAMPLE_ROWS, 10 * len(labels.classes)))
    sample = np.random.default_rng(0).choice(rows, size, replace=False)
    found = _among(data, labels, sample)
    if found and size < len(rows):
        found = _among(data, labels, rows)
    return list(dict.fromkeys(found + _keys_with_label(data, labels, sample)))


def _among(data: Data, labels: Target, rows: Ints) -> list[Any]:
    codes, spellings = labels.numbered(rows), _spellings(labels, rows)
    columns = list(_candidates(data, rows, spellings))
    if labels.is_exclusive:
        return _recoding(columns, codes, spellings)
    whole = [name for column in columns for name in _recoding([column], codes, spellings)]
    pairs = [(name, values) for name, values in columns if values.max() < 2]
    tags = labels.codes[rows].T.astype(np.intp) if pairs else ()
    return whole + [name for tag in tags for name in _recoding(pairs, tag, tag)]


def _keys_with_label(data: Data, labels: Target, rows: Ints) -> list[Any]:
    """Keys such as "cat_017" and "shop/cat/17", unless the user has asked for them."""
    codes, found = labels.numbered(rows), []
    for name, column in () if data.are_features_named else _features(data):
        keys = column.iloc[rows].reset_index(drop=True)
        if pd.api.types.infer_dtype(keys) == "string" and is_key(keys := keys.astype(object)):
            parts = keys.str.split(r"[/\\?&]", n=KEY_PARTS, expand=True)
            stems = parts.apply(lambda part: part.str.replace(r"\d.*", "", regex=True))
            columns = [(name, _numbered(part)) for t in (parts, stems) for _, part in t.items()]
            found += _recoding(columns, codes, codes)
    return found


def _recoding(columns: list[tuple[Any, Ints]], codes: Ints, spellings: Ints) -> list[Any]:
    sizes = np.bincount(codes, minlength=1)
    n_smaller, n_classes = len(codes) - sizes.max(), np.count_nonzero(sizes)
    if n_smaller - (n_classes - 1) < max(MIN_REPEATS, n_classes):
        return []
    each = [(name, _by_class(values, spellings)) for name, values in columns]
    fixed = [(name, values) for name, values in each if values is not None]
    if not fixed:
        return []
    joint = np.unique([values for _, values in fixed], axis=1, return_inverse=True)[1].ravel()
    n_told = pd.Series(codes).groupby(joint[spellings]).value_counts().groupby(level=0).max().sum()
    return [name for name, _ in fixed] if len(codes) - n_told <= MAX_CONFUSED * n_smaller else []


def _by_class(values: Ints, codes: Ints) -> Ints | None:
    """Each class's one value, or None. A gap is a value of its own, or else is passed over."""
    is_filled = values >= 0
    by_class = np.full(codes.max() + 1, -1)
    by_class[codes[is_filled]] = values[is_filled]
    expected = by_class[codes]
    if (expected == values).all():
        return by_class if np.ptp(values) else None
    is_fixed = (expected == values)[is_filled].all() and np.ptp(values[is_filled])
    return by_class if is_fixed and is_filled.mean() > 0.5 else None


def _candidates(data: Data, rows: Ints, codes: Ints) -> Iterator[tuple[Any, Ints]]:
    """The columns that pass on a few pairs of rows of one class, with their values numbered."""
    order = np.argsort(codes, kind="stable")
    pairs = rows[np.c_[order[:-1], order[1:]][np.diff(codes[order]) == 0]]
    if not len(pairs):
        return
    few = pairs[:: len(pairs) // GLANCE_ROWS + 1].T
    for name, column in _features(data):
        first, second = _numbered(column.iloc[few.ravel()]).reshape(2, -1)
        if ((first == second) | (first < 0) | (second < 0)).all():
            yield name, _numbered(column.iloc[rows])
    if data.frame is None:
        yield from _candidates_in_array(data.array, rows, pairs, few)


def _candidates_in_array(
    array: Any, rows: Ints, pairs: Ints, few: Ints
) -> Iterator[tuple[int, Ints]]:
    is_sparse = containers.is_sparse(array)
    if is_sparse:
        # Most columns are zero in any few rows, so it takes all the pairs to clear them.
        first, second = array[pairs[:, 0]], array[pairs[:, 1]]
        passed = np.setdiff1d(first.nonzero()[1], (first != second).nonzero()[1])
    else:
        first, second = array[few]
        passed = np.flatnonzero(~((first < second) | (first > second)).any(axis=0))
    for number in passed.tolist():
        column = array[:, [number]].toarray()[rows, 0] if is_sparse else array[rows, number]
        yield number, pd.factorize(column.astype(float))[0]


def _features(data: Data) -> list[tuple[Any, pd.Series]]:
    names = set(data.feature_columns) - set(data.images)
    return [] if data.frame is None else [each for each in data.frame.items() if each[0] in names]


def _spellings(labels: Target, rows: Ints) -> Ints:
    """A code made from the labels as they were saved has a value for each spelling."""
    if not labels.is_exclusive or containers.has_several_columns(labels.original):
        return labels.numbered(rows)
    return _numbered(as_column(labels.original, "y").iloc[rows])


def _numbered(column: pd.Series) -> Ints:
    """Equal numbers for equal cells, and -1 for a gap."""
    if column.dtype.kind in "biufMm":
        return pd.factorize(column)[0]
    cells = column.to_numpy(dtype=object)
    if pd.api.types.infer_dtype(cells) != "string":
        cells = np.fromiter((c if _is_plain(c) else repr(c) for c in cells), object)
    return pd.factorize(cells)[0]


def _is_plain(cell: Any) -> bool:
    return isinstance(cell, Hashable) and not isinstance(cell, tuple)
