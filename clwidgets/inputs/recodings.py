"""Find the columns that are the label in another form. A model that reads one repeats every error.

A column recodes the label if its value tells a row's class: a code, a translation, a mean for each
class or, together, indicator columns. One that fails on some rows may have been made before those
labels were corrected, or be an honest predictor. Only the other columns can tell which. A
measurement or a text that tells the class has no such rows to go by, and is only warned of.
"""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.data.data import Data
from clwidgets.data.profile import ColumnProfile
from clwidgets.labels.target import Codes, Target

SAMPLE_ROWS = 2_000
# A column is looked at only if it has one value in this share of a few pairs of rows of a class.
GLANCE_PAIRS, LEAST_ALIKE, UNLUCKY_PAIRS = 100, 0.2, 3
# With fewer rows than this that repeat a value in a smaller class, a column can match by chance.
MIN_REPEATS = 10
# Rare classes may lack an indicator, or share a mean.
MAX_CONFUSED = 0.05
# With about one value a class, a column may fail on many rows. A finer one fits more by itself.
VALUES_A_CLASS, MAX_MISSES = 1.5, 0.3
FINER_VALUES_A_CLASS, FINER_MAX_MISSES = 4, 0.01
KEY_PARTS = 8


class Recoding(NamedTuple):
    names: list[Any]
    """Those of its columns, or their positions in an array."""
    rows: Ints
    """The positions at which it differs from the label."""
    implied: Codes
    """The labels that it stands for in those rows."""
    is_exact: bool
    """Whether it differs in no row, and has no more values than the label."""


def find_recodings(data: Data, labels: Target) -> list[Recoding]:
    if data.is_texts or (data.frame is None and len(data.array_shape) != 2):
        return []
    found = _among(data, labels, sample := _sample(labels))
    rows = np.flatnonzero(labels.labelled)
    return _among(data, labels, rows) if found and len(sample) < len(rows) else found


def find_predictors(data: Data, labels: Target, is_encoded: bool) -> list[Any]:
    """The measurements whose ranges tell nearly every label, and the texts that spell it.

    Where X `is_encoded`, the model has not seen its ids.
    """
    rows = _sample(labels)
    codes = labels.codes[rows]
    if not labels.is_exclusive or data.is_texts or len(rows) < MIN_REPEATS * len(set(codes)):
        return []
    columns = [
        (each.name, part.to_numpy()[rows])
        for each in (data.informative if is_encoded else data.feature_profiles)
        for part in (() if each.images else each.parts.values())
    ]
    if isinstance(data.array, np.ndarray) and data.array.ndim == 2:
        columns = [each for each in enumerate(data.array[rows].T) if each[0] not in data.hidden]
    return [name for name, values in columns if _predicts(values, codes, labels.classes)]


def _sample(labels: Target) -> Ints:
    """Shuffled, or ties in a column would inherit the order of a table sorted by label."""
    rows = np.flatnonzero(labels.labelled)
    size = min(len(rows), max(SAMPLE_ROWS, MIN_REPEATS * len(labels.classes)))
    return np.random.default_rng(0).choice(rows, size, replace=False)


def _predicts(values: Any, codes: Ints, classes: list[Any]) -> bool:
    sizes = np.bincount(codes)
    n_classes, most_misses = np.count_nonzero(sizes), FINER_MAX_MISSES * (len(codes) - sizes.max())
    if len(pd.unique(values)) <= FINER_VALUES_A_CLASS * n_classes:
        return False
    if values.dtype != object:
        n_changes = np.count_nonzero(np.diff(codes[np.argsort(values, kind="stable")]))
        return bool(n_changes <= n_classes - 1 + most_misses)
    texts, names = ([str(cell).casefold() for cell in each] for each in (values, classes))
    n_misses, by_chance = (
        sum(names[code] not in text for code, text in zip(order, texts, strict=True))
        for order in (codes, np.roll(codes, 1))
    )
    return bool(n_misses <= most_misses and n_misses < by_chance / 10)


def _among(data: Data, labels: Target, rows: Ints) -> list[Recoding]:
    codes, given = labels.numbered(rows), labels.codes[rows]
    columns = list(_candidates(data, rows, codes))
    label_of = given[np.unique(codes, return_index=True)[1]]
    codes = np.unique(codes, return_inverse=True)[1]
    found = []

    def add(
        names: list[Any], values: Ints, outcomes: Ints, decode: Callable[[Ints], Codes]
    ) -> None:
        if (implied := _implied(values, outcomes)) is not None:
            differs = implied != outcomes
            # A code that was made from the labels as they were saved has a value for each spelling.
            is_finer = values.max() > outcomes.max() + len(labels.format.aliases)
            is_exact = not (differs.any() or is_finer)
            found.append(Recoding(names, rows[differs], decode(implied)[differs], is_exact))

    for name, values in [*columns, *_parts_of_keys(data, rows)]:
        add([name], values, codes, label_of.__getitem__)
    columns = [each for each in columns if not any(each[0] in r.names for r in found)]
    if labels.is_exclusive:
        add(*_together(columns, codes), codes, label_of.__getitem__)
        return found
    for name, values in columns:
        for tag in _tags_like(values, given):
            add([name], values, given[:, tag].astype(np.intp), partial(_with_tag, given, tag))
    return found


def _implied(values: Ints, codes: Ints) -> Ints | None:
    """The class that each row's value stands for, or None if the column is no recoding.

    Beside several values, a gap contradicts no label. Nor does a class with no value of its own.
    """
    sizes, n_values = np.bincount(codes, minlength=1), np.count_nonzero(np.bincount(values + 1))
    n_smaller, n_classes = len(codes) - sizes.max(), np.count_nonzero(sizes)
    has_repeats = n_smaller - (n_values - 1) >= max(MIN_REPEATS, n_classes)
    if not has_repeats or n_values > FINER_VALUES_A_CLASS * n_classes:
        return None
    implied = _usual(codes, values + 1)
    is_confused = (2 * np.bincount(codes, implied == codes) <= sizes)[codes]
    has_gaps = values.min() < 0 < values.max()
    implied = np.where(is_confused | ((values < 0) & has_gaps), codes, implied)
    if n_values - has_gaps < VALUES_A_CLASS * n_classes:
        most_misses = min(MAX_MISSES * len(codes), n_smaller)
    else:
        most_misses = FINER_MAX_MISSES * n_smaller
    is_close = np.count_nonzero(implied != codes) <= most_misses
    return implied if is_close and is_confused.sum() <= MAX_CONFUSED * n_smaller else None


def _usual(outcomes: Ints, keys: Ints) -> Ints:
    """For each row, the outcome that goes most with its key.

    Going by counts a common outcome would take every key, and by shares an outcome of one row.
    """
    sizes = np.bincount(outcomes)
    cells, counts = np.unique(keys.astype(np.int64) * len(sizes) + outcomes, return_counts=True)
    key, outcome = np.divmod(cells, len(sizes))
    order = np.lexsort((-counts / np.sqrt(sizes[outcome]), key))
    distinct, firsts = np.unique(key[order], return_index=True)
    return outcome[order][firsts][np.searchsorted(distinct, keys)]


def _together(columns: list[tuple[Any, Ints]], codes: Ints) -> tuple[list[Any], Ints]:
    """As one column, those that follow the class best, if each row has some class's pattern.

    An honest column among indicators would bring patterns that are no class's.
    """
    parts = []
    for name, values in columns:
        usual, n_varied = _usual(values + 1, codes), len(values) - np.bincount(values + 1).max()
        if (n_misses := np.count_nonzero(usual != values + 1)) < n_varied:
            parts.append((n_misses / n_varied, name, np.append(values + 1, usual)))
    names: list[Any] = []
    # The rows' own patterns, followed by those of their classes.
    patterns = np.zeros(2 * len(codes), np.int64)
    for _, name, values in sorted(parts, key=lambda part: part[0]):
        joint = pd.factorize(patterns * (values.max() + 1) + values)[0]
        if np.isin(joint[: len(codes)], joint[len(codes) :]).all():
            names, patterns = [*names, name], joint
    return names, patterns[: len(codes)]


def _tags_like(values: Ints, tags: Codes) -> Ints:
    """The tags that a column of two values is mostly on the same rows as, or on the others."""
    if np.ptp(values) != 1:
        return np.empty(0, np.intp)
    n_differing = np.count_nonzero(tags != (values == values.max())[:, None], axis=0)
    sizes, n_rows = tags.sum(axis=0), len(tags)
    n_misses = np.minimum(n_differing, n_rows - n_differing)
    return np.flatnonzero(n_misses <= np.minimum(sizes, n_rows - sizes) * (1 - MAX_MISSES))


def _with_tag(tags: Codes, tag: int, values: Ints) -> Codes:
    return np.where(np.arange(tags.shape[1]) == tag, values[:, None] > 0, tags)


def _parts_of_keys(data: Data, rows: Ints) -> Iterator[tuple[Any, Ints]]:
    """Those of keys such as "cat_017" and "shop/cat/17"."""
    for name, column in _features(data):
        if ColumnProfile(keys := column.iloc[rows]).holds_keys:
            keys = keys.astype(object)
            parts = keys.str.split(r"[/\\?&]", n=KEY_PARTS, expand=True)
            stems = parts.apply(lambda part: part.str.replace(r"\d.*", "", regex=True))
            yield from ((name, _numbered(part)) for t in (parts, stems) for _, part in t.items())


def _candidates(data: Data, rows: Ints, codes: Ints) -> Iterator[tuple[Any, Ints]]:
    """The columns that pass on a few pairs of rows of one class, with their values numbered."""
    order = np.argsort(codes, kind="stable")
    pairs = rows[np.c_[order[:-1], order[1:]][np.diff(codes[order]) == 0]]
    if not len(pairs):
        return
    few = pairs[:: len(pairs) // GLANCE_PAIRS + 1].T
    for name, column in _features(data):
        first, second = _numbered(column.iloc[few.ravel()]).reshape(2, -1)
        if np.mean(first == second) >= LEAST_ALIKE:
            yield name, _numbered(column.iloc[rows])
    if data.frame is None:
        yield from _candidates_in_array(data.array, rows, codes, few)


def _candidates_in_array(
    array: Any, rows: Ints, codes: Ints, few: Ints
) -> Iterator[tuple[int, Ints]]:
    from scipy import sparse

    first, second = array[few[0]], array[few[1]]
    n_differing = np.ravel((first > second).sum(axis=0) + (first < second).sum(axis=0))
    # Two zeros say nothing. A column that is filled in few pairs must fill most of some class.
    n_filled = np.ravel(((first != 0) + (second != 0)).sum(axis=0))
    numbers = np.flatnonzero(n_differing <= (1 - LEAST_ALIKE) * n_filled + UNLUCKY_PAIRS)
    part = array[:, numbers][rows] if sparse.issparse(array) else array[np.ix_(rows, numbers)]
    part = sparse.csc_matrix(part, dtype=float)
    members = sparse.csr_matrix((1 / np.bincount(codes)[codes], (codes, range(len(codes)))))
    members = members[members.getnnz(axis=1) > 1]
    for place in np.unique((members @ (part != 0) > 0.5).nonzero()[1]):
        yield int(numbers[place]), pd.factorize(part[:, place].toarray()[:, 0])[0]


def _features(data: Data) -> list[tuple[Any, pd.Series]]:
    names = set(data.feature_columns) - set(data.images)
    return [(each.name, each.column) for each in data.profiles if each.name in names]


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
