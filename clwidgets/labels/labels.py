"""One label for each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import CODE, Ints, Mask, freeze
from clwidgets.core.joint import class_sizes
from clwidgets.data import containers
from clwidgets.data.containers import as_column
from clwidgets.data.hugging_face import class_names
from clwidgets.data.renaming import (
    categories_of,
    with_categories,
    with_cells_renamed,
    with_class_label,
)
from clwidgets.errors import InputError
from clwidgets.labels.class_order import (
    codes_among,
    match_headers,
    reading_with,
    settle_classes,
)
from clwidgets.labels.classes import MAX_CLASSES, by_name, check_class_count, is_missing
from clwidgets.labels.marks import find_marks
from clwidgets.labels.regrouping import Regrouping
from clwidgets.labels.target import Target
from clwidgets.wording import listed, plain


@dataclass(frozen=True, eq=False)
class Labels(Target):
    noun = "class"
    is_exclusive = True

    counts: dict[Any, int] = field(default_factory=dict, kw_only=True)
    """The rows with each value of y, unless the user has said which are the classes."""

    @cached_property
    def labelled(self) -> Mask:
        labelled = self.codes >= 0
        freeze(labelled)
        return labelled

    def encode(self, label: Any) -> int:
        return self.code_of(label)

    def members(self, codes: Any) -> list[int]:
        return [int(codes)] if codes >= 0 else []

    def from_members(self, members: Sequence[int]) -> int:
        return members[0] if members else -1

    def has_any(self, members: Sequence[int] | Ints) -> Mask:
        return np.isin(self.codes, members)

    def decode(self, codes: Any) -> Any:
        codes = np.asarray(codes, dtype=np.intp)
        values = pd.Series(self.classes)
        has_gaps = codes.min(initial=0) < 0
        if has_gaps and values.dtype.kind in "iub":
            values = values.convert_dtypes()
        array = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
        return pd.api.extensions.take(array, codes, allow_fill=True) if has_gaps else array[codes]

    def rewritten(self, positions: Any, codes: Any) -> Any:
        values = [self.classes[code] if code >= 0 else None for code in np.asarray(codes).tolist()]
        return containers.with_values(self._current, positions, values)

    def as_series(self, positions: Ints, codes: Ints) -> pd.Series:
        """Rows that were not changed keep their spelling."""
        return as_column(self.rewritten(positions, codes), "y")

    def as_columns(self, y: Any) -> list[pd.Series]:
        return [as_column(y, "y")]

    def read_alike(self, y: Any) -> "Labels":
        """New classes come last."""
        raw_codes, values, _ = _factorize(as_column(y, "y_true"))
        given = self.unregrouped or self
        values = [given.as_read(by_name(value, given.stored_names)) for value in values]
        meanings = dict(zip(self.classes, self.classes, strict=True))
        meanings = self.regrouping.meanings(values) if self.regrouping else meanings
        spelt = match_headers(values, list(meanings))
        spelt = {n: meanings[value] for n, value in spelt.items() if values[n] is not None}
        values = [spelt.get(number, value) for number, value in enumerate(values)]
        new = [v for v in values if not is_missing(v) and v not in self._codes_by_class]
        if not spelt:
            raise InputError(
                f"None of the true labels ({listed(new)}) is a class ({listed(self.classes)}). "
                "Give them in the same values as y."
            )
        classes = self.classes + new
        return Labels(classes, _recode(raw_codes, values, classes), self.name, y)

    def _with_classes_changed(self, regrouping: Regrouping) -> Any:
        column, names = as_column(self.original, "y"), regrouping.respelt(self.joins)
        if self.stored_names:
            cells = [names.get(cell, cell) for cell in containers.as_list(column)]
            return with_class_label(
                self.original, cells, regrouping.levels(self.stored_names, names)
            )
        y, levels = with_cells_renamed(self.original, column, names), categories_of(self.original)
        return y if levels is None else with_categories(y, regrouping.levels(levels, names))

    def with_joins(self, joins: Mapping[Any, Any]) -> "Labels":
        """The same y under other `joins`."""
        unused = {value: 0 for value in self.classes if value not in self.counts}
        classes, joins, warnings = reading_with(joins, self.counts | unused)
        raw_codes, values, _ = _factorize(as_column(self.original, "y"))
        codes = _recode(raw_codes, [joins.get(value, value) for value in values], classes)
        changes: dict[str, Any] = {
            "joins": joins,
            "warnings": warnings,
            "literal": self.literal or self,
        }
        return replace(self, classes=classes, codes=codes, **changes)


def read_labels(y: Any, classes: Any = None, *, columns: Sequence[Any] | None = None) -> Labels:
    """Check and encode labels.

    `columns` are the headers of the probabilities that go with them, None for each that has none.
    """
    original = own_copy(y)
    column = as_column(original, "y")
    raw_codes, values, sizes = _factorize(column)
    counts = {v: size for v, size in zip(values, sizes, strict=True) if not is_missing(v)}
    levels = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else ()
    names = class_names(original)
    is_open = classes is None and not names
    marks = find_marks(counts) if classes is not None or (is_open and columns) else []
    classes, joins, warnings = settle_classes(
        counts, classes, columns, levels, fewest=2, names=names, marks=marks
    )
    codes = _recode(raw_codes, [joins.get(value, value) for value in values], classes)
    name = None if column.name is None else str(column.name)
    counts = counts if is_open else {}
    return Labels(classes, codes, name, original, warnings=warnings, joins=joins, counts=counts)


def own_copy(y: Any) -> Any:
    if isinstance(y, set | frozenset | dict) or not hasattr(y, "__len__") or isinstance(y, str):
        raise InputError(f"y must hold one label for each row, but it is a {type(y).__name__}.")
    if containers.is_dask(y):
        return y.compute()
    is_array_or_tensor = isinstance(y, np.ndarray) or hasattr(y, "detach")
    return containers.copy_as_array(y) if is_array_or_tensor else containers.snapshot(y)


def _factorize(column: pd.Series) -> tuple[Ints, list[Any], list[int]]:
    """Codes (-1 for a missing value) into a list of the distinct values, and the rows of each."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu" and len(column):
        numbers = column.to_numpy()
        if numbers.min() >= 0 and numbers.max() < MAX_CLASSES:
            return _factorize_small_integers(numbers)
    try:
        codes, values = pd.factorize(column.astype(float) if column.dtype == np.float16 else column)
    except TypeError as error:
        raise InputError(f"Each label must be a single value, such as a name ({error}).") from None
    if len(values) > 2 * MAX_CLASSES:
        check_class_count(len(values))
    return codes, [plain(value) for value in values], class_sizes(codes, len(values)).tolist()


def _factorize_small_integers(numbers: Ints) -> tuple[Ints, list[Any], list[int]]:
    """The usual case at scale, with no hashing."""
    sizes = np.bincount(numbers.astype(np.intp, copy=False))
    codes = numbers if sizes.all() else (np.cumsum(sizes > 0) - 1)[numbers]
    return codes, np.flatnonzero(sizes).tolist(), sizes[sizes > 0].tolist()


def _recode(raw_codes: Ints, values: list[Any], classes: list[Any]) -> Ints:
    table = codes_among(values, classes)
    if table == list(range(len(table))):
        codes = raw_codes.astype(CODE)
    else:
        codes = np.array([*table, -1], dtype=CODE)[raw_codes]
    freeze(codes)
    return codes
