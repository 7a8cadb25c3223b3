"""One label for each row, as codes, with the way back to the user's own values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import CODE, Ints, Mask, freeze
from clwidgets.errors import InputError
from clwidgets.inputs.classes import (
    MAX_CLASSES,
    check_class_count,
    check_label_values,
    code_of,
    header_as_class,
    is_missing,
    match_headers,
    read_classes,
    sorted_classes,
)
from clwidgets.inputs.containers import as_pandas, is_dask, snapshot, with_values
from clwidgets.inputs.spellings import join_spellings
from clwidgets.inputs.wording import counted, listed, plain


@dataclass(frozen=True, eq=False)
class Labels:
    classes: list[Any]
    codes: Ints
    """(N,) Each row's number in `classes`, or -1 where it has no label."""
    name: str | None
    original: Any
    """y as it came in."""
    warnings: tuple[str, ...] = ()

    @cached_property
    def labelled(self) -> Mask:
        labelled = self.codes >= 0
        freeze(labelled)
        return labelled

    def code_of(self, value: Any) -> int:
        return code_of(value, self._codes_by_class)

    def decode(self, codes: Any) -> Any:
        """The classes with these codes, as an array with a missing value for -1."""
        codes = np.asarray(codes, dtype=np.intp)
        values = pd.Series(self.classes)
        has_gaps = codes.min(initial=0) < 0
        if has_gaps and values.dtype.kind in "iub":
            values = values.convert_dtypes()
        array = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
        return pd.api.extensions.take(array, codes, allow_fill=True) if has_gaps else array[codes]

    def rewritten(self, positions: Any, codes: Any) -> Any:
        """y in the form that came in, with only these rows changed."""
        values = [self.classes[code] if code >= 0 else None for code in np.asarray(codes).tolist()]
        return with_values(self.original, positions, values)

    def read_alike(self, y: Any) -> "Labels":
        """Other labels for the same rows, under the same codes. New classes come last."""
        raw_codes, values = _factorize(as_column(y, "y_true"))
        spelt = match_headers(values, self.classes)
        values = [spelt.get(number, value) for number, value in enumerate(values)]
        new = [v for v in values if not is_missing(v) and v not in self._codes_by_class]
        if not spelt:
            raise InputError(
                f"None of the true labels ({listed(new)}) is a class ({listed(self.classes)}). "
                "Give them in the same values as y."
            )
        classes = self.classes + new
        return Labels(classes, _recode(raw_codes, values, classes), self.name, y)

    def differs_from(self, other: "Labels") -> Mask:
        return self.codes != other.codes

    @cached_property
    def _codes_by_class(self) -> dict[Any, int]:
        return {value: code for code, value in enumerate(self.classes)}


def read_labels(y: Any, classes: Any = None, *, columns: Sequence[Any] | None = None) -> Labels:
    """Check and encode labels.

    `columns` are the headers of the probabilities that go with them, None for each that has none.
    """
    original = _own_copy(y)
    column = as_column(original, "y")
    raw_codes, values = _factorize(column)
    present = [value for value in values if not is_missing(value)]
    check_label_values(present, are_declared=classes is not None)
    joins: dict[Any, Any] = {}
    warnings: list[str] = []
    if classes is not None:
        classes = read_classes(classes)
    else:
        classes = sorted_classes(present)
        if any(isinstance(v, str) for v in present) and len(columns or ()) != len(present):
            counts = np.bincount(raw_codes + 1, minlength=len(values) + 1)[1:].tolist()
            used = dict(zip(values, counts, strict=True))
            joins, warnings = join_spellings({value: used[value] for value in present})
        _check_several([value for value in classes if value not in joins])
        classes, joins, warnings = _fit_columns(classes, joins, warnings, columns, column)
    _check_several(present)
    codes = _recode(raw_codes, [joins.get(value, value) for value in values], classes)
    name = None if column.name is None else str(column.name)
    return Labels(classes, codes, name, original, tuple(warnings))


def as_column(values: Any, name: str) -> pd.Series:
    """A list, array, series or one-column frame as a Series."""
    values = as_pandas(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        return values.iloc[:, 0]
    if isinstance(values, np.ndarray) and values.shape[1:] == (1,):
        values = values[:, 0]
    if getattr(values, "ndim", 1) != 1:
        raise InputError(f"{name} must be one column, but its shape is {values.shape}.")
    if isinstance(values, list | tuple) and None in values:
        # Left to itself, pandas would turn whole numbers beside a gap into floats.
        return pd.Series(values, dtype=object)
    return pd.Series(values, copy=False)


def _own_copy(y: Any) -> Any:
    if isinstance(y, set | frozenset | dict) or not hasattr(y, "__len__") or isinstance(y, str):
        raise InputError(f"y must hold one label for each row, but it is a {type(y).__name__}.")
    if is_dask(y):
        return y.compute()
    is_tensor = hasattr(y, "detach")
    return np.array(y) if is_tensor or isinstance(y, np.ndarray) else snapshot(y)


def _factorize(column: pd.Series) -> tuple[Ints, list[Any]]:
    """Codes into a list of the distinct values; -1 for a missing one."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu" and len(column):
        numbers = column.to_numpy()
        if numbers.min() >= 0 and numbers.max() < MAX_CLASSES:
            return _factorize_small_integers(numbers)
    try:
        codes, values = pd.factorize(column.astype(float) if column.dtype == np.float16 else column)
    except TypeError as error:
        raise InputError(f"Each label must be a single value, such as a name ({error}).") from None
    if values.dtype.kind != "f":
        check_class_count(len(values) - sum(map(is_missing, values[:MAX_CLASSES])))
    return codes, [plain(value) for value in values[: 2 * MAX_CLASSES]]


def _factorize_small_integers(numbers: Ints) -> tuple[Ints, list[Any]]:
    """The usual case at scale, with no hashing."""
    used = np.bincount(numbers.astype(np.intp, copy=False)) > 0
    codes = numbers if used.all() else (np.cumsum(used) - 1)[numbers]
    return codes, np.flatnonzero(used).tolist()


def _check_several(values: list[Any]) -> None:
    if len(values) < 2:
        found = f"every label is {listed(values)}" if values else "no row has a label"
        raise InputError(f"At least two classes are needed, but {found}. Check the label column.")


def _fit_columns(
    values: list[Any],
    joins: dict[Any, Any],
    warnings: list[str],
    columns: Sequence[Any] | None,
    labels: pd.Series,
) -> tuple[list[Any], dict[Any, Any], list[str]]:
    """The reading of the classes that has one for each column of probabilities."""
    common = [value for value in values if value not in joins]
    if columns is None:
        return common, joins, warnings
    check_class_count(len(columns))
    for reading, its_joins, its_warnings in ((values, {}, []), (common, joins, warnings)):
        if classes := _with_unused(reading, columns, labels):
            return classes, its_joins, its_warnings
    raise InputError(
        f"y_proba has {counted(len(columns), 'column')}, but the labels hold "
        f"{counted(len(common), 'class')} ({listed(common, 8)}). It needs one column for each "
        "class. If some classes have no rows, name the columns in order with classes=."
    )


def _with_unused(values: list[Any], columns: Sequence[Any], labels: pd.Series) -> list[Any] | None:
    """The classes, with any that have a column of probabilities but no rows."""
    if len(values) >= len(columns):
        return values if len(values) == len(columns) else None
    named = match_headers(columns, values)
    if len(set(named.values())) == len(values) and not str(columns[0]).startswith("Unnamed"):
        unused = [header_as_class(h, values) for i, h in enumerate(columns) if i not in named]
        return sorted_classes(values + unused)
    if isinstance(labels.dtype, pd.CategoricalDtype) and len(labels.cat.categories) == len(columns):
        return sorted_classes(map(plain, labels.cat.categories))
    if all(type(value) in (int, float) and 0 <= value < len(columns) for value in values):
        return [type(values[0])(number) for number in range(len(columns))]
    return None


def _recode(raw_codes: Ints, values: list[Any], classes: list[Any]) -> Ints:
    codes_by_class = {value: code for code, value in enumerate(classes)}
    if strangers := [v for v in values if v not in codes_by_class and not is_missing(v)]:
        raise InputError(
            f"The label {listed(strangers)} is not among the classes ({listed(classes, 8)}). "
            "Add it to classes=, or correct it."
        )
    table = [codes_by_class.get(value, -1) for value in values]
    if table == list(range(len(table))):
        codes = raw_codes.astype(CODE)
    else:
        codes = np.array([*table, -1], dtype=CODE)[raw_codes]
    freeze(codes)
    return codes
