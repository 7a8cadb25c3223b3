"""Check the probabilities that a user brings, and put their columns in class order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.containers import as_pandas, is_dask, is_sparse
from clwidgets.errors import InputError
from clwidgets.inputs.predictions.dask_arrays import in_whole_rows, with_known_shape
from clwidgets.inputs.predictions.probabilities import Probabilities, row_checksums
from clwidgets.labels.class_map import ClassMap
from clwidgets.labels.classes import match_headers
from clwidgets.labels.target import Target
from clwidgets.wording import counted, listed

# Up to this size a copy costs little, and puts the report beyond the reach of later edits.
COPY_BYTES = 16 << 20
VALUE_TOLERANCE = 1e-3
SUM_TOLERANCE = 0.025


@dataclass(frozen=True, eq=False)
class ProbabilityTable:
    """`y_proba` as a two-dimensional array, before anything is known of the classes."""

    values: Any
    headers: list[Any]
    """None for a column with no name."""
    rows: Any
    """Something as long as `values`, with the user's index if there is one."""

    def sums_to_one(self) -> bool:
        """Whether most of the first rows do. A lone column stands for two classes."""
        rows = np.asarray(self.values[:1000], dtype=np.float64)
        return len(self.headers) == 1 or _sums_are_off(rows).mean() < 0.1

    def with_class_names(self, names: Sequence[str]) -> "ProbabilityTable":
        """Headers that are the numbers of a `ClassLabel` become its names."""
        numbers = match_headers(self.headers, range(len(names)))
        are_names = len(match_headers(self.headers, names)) == len(self.headers)
        if are_names or len(numbers) < len(self.headers):
            return self
        return replace(self, headers=[names[number] for number in numbers.values()])

    def order_by_name(self, classes: Sequence[Any]) -> Ints | None:
        """The column of each class, if the headers name the classes."""
        named = {value: column for column, value in match_headers(self.headers, classes).items()}
        if len(named) == len(classes):
            return np.array([named[value] for value in classes])
        if len(self.headers) > 1 and any(isinstance(value, str) for value in named):
            raise InputError(
                f"y_proba has columns named for some classes, but none for "
                f"{listed([value for value in classes if value not in named])}. Its columns are "
                f"{listed(self.headers, 8)}. Rename them, or pass y_proba.to_numpy() and classes=."
            )
        return None


def read_table(y_proba: Any) -> ProbabilityTable:
    y_proba = as_pandas(y_proba)
    values = with_known_shape(y_proba) if is_dask(y_proba) else as_numbers(y_proba)
    if values.ndim == 1:
        values = values[:, None]
    if values.ndim != 2 or not values.shape[1]:
        raise InputError(
            f"y_proba must have a row for each row of data and a column for each class, but its "
            f"shape is {values.shape}."
        )
    if is_dask(values):
        values = in_whole_rows(values)
    elif _is_small(values):
        values = np.array(values)
    rows = y_proba if isinstance(y_proba, pd.Series | pd.DataFrame) else values
    return ProbabilityTable(values, _headers_of(y_proba) or [None] * values.shape[1], rows)


def _headers_of(y_proba: Any) -> list[Any]:
    columns = getattr(y_proba, "columns", [])
    if "Unnamed: 0" in columns:
        raise InputError(
            "y_proba has a column 'Unnamed: 0', which is an index that was saved to a CSV. "
            "Read the file with index_col=0."
        )
    # The headers 0, 1, 2... are what pandas gives a frame when nobody has named its columns.
    is_unnamed = isinstance(columns, pd.RangeIndex) and list(columns) == list(range(len(columns)))
    return [] if is_unnamed else list(columns)


def read_probabilities(table: ProbabilityTable, labels: Target, index: pd.Index) -> Probabilities:
    """Check every value. The rows of single-label probabilities must also sum to 1.

    The columns of any values that are no label, such as "?", are left out.
    """
    reading = labels.format.reading.face_value
    classes = reading.classes if reading else labels.classes
    n_columns = max(len(table.headers), 2 * labels.is_exclusive)
    if n_columns != len(classes):
        raise InputError(
            f"y_proba has {counted(len(table.headers), 'column')} for "
            f"{counted(len(classes), labels.noun)} ({listed(classes, 8)}). "
            "It needs one column for each."
        )
    order = table.order_by_name(classes)
    is_vector = n_columns > len(table.headers)
    if is_vector and match_headers(table.headers, classes) == {0: classes[0]}:
        order = np.array([1, 0])
    elif order is not None and (order == np.arange(len(order))).all():
        order = None
    probabilities = Probabilities(table.values, order, is_vector)
    is_bad, checksums = probabilities.map(partial(_inspect, must_sum_to_one=labels.is_exclusive))
    if is_bad.any():
        bad = np.flatnonzero(is_bad)
        rows = Probabilities(table.values).take(bad[:200])
        where = f"{counted(len(bad), 'row')} ({listed(index[bad])})"
        raise InputError(describe_bad_rows(rows, where))
    if not _is_small(table.values):
        probabilities = replace(probabilities, checksums=checksums)
    if len(classes) == len(labels.classes):
        return probabilities
    return probabilities.among(ClassMap().codes(labels.classes, classes))


def _is_small(values: Any) -> bool:
    return not is_dask(values) and values.nbytes <= COPY_BYTES


def as_numbers(y_proba: Any) -> Any:
    try:
        if is_sparse(y_proba):
            return y_proba.toarray()
        if isinstance(y_proba, list) and y_proba and np.shape(y_proba[0])[1:] == (2,):
            # What a multi-output classifier predicts: an (N, 2) array for each tag.
            return np.column_stack([np.asarray(tag)[:, -1] for tag in y_proba])
        if isinstance(y_proba, pd.Series) and y_proba.dtype == object:
            y_proba = y_proba.tolist()
        values = np.asarray(y_proba)
        if values.dtype.kind in "fiub":
            return values
        return np.where(pd.isna(values), np.nan, values).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"y_proba must hold only numbers, as many in each row as there are classes ({error}). "
            "Leave out any column of ids or labels."
        ) from None


def _inspect(block: Floats, must_sum_to_one: bool) -> tuple[Mask, Floats]:
    """Which rows are not probabilities, and every row's checksum."""
    with np.errstate(invalid="ignore", over="ignore"):
        is_bad = _sums_are_off(block) if must_sum_to_one else np.zeros(len(block), dtype=bool)
        if not (block.min() >= -VALUE_TOLERANCE and (must_sum_to_one or block.max() <= 1)):
            is_bad |= ~(np.abs(block - 0.5) <= 0.5 + VALUE_TOLERANCE).all(axis=1)
        return is_bad, row_checksums(block)


def _sums_are_off(block: Floats) -> Mask:
    excess = block @ np.ones(block.shape[1], dtype=block.dtype) - 1
    is_off = ~(np.abs(excess) <= SUM_TOLERANCE)
    if is_off.any():
        is_off[is_off] = ~_rounding_explains(block[is_off], excess[is_off])
    return is_off


def _rounding_explains(rows: Floats, excess: Floats) -> Mask:
    """Over many classes, values rounded to a few decimals can miss 1 by a long way."""
    explained = np.zeros(len(rows), dtype=bool)
    n_rounded = np.where(excess > 0, np.count_nonzero(rows, axis=1), rows.shape[1])
    for step in (1e-2, 1e-3, 1e-4):
        is_rounded = (np.abs(rows / step - np.round(rows / step)) < 0.01).all(axis=1)
        explained |= is_rounded & (np.abs(excess) <= n_rounded * step / 2 + 1e-6)
    return explained & (excess > -1)


def describe_bad_rows(rows: Floats, where: str) -> str:
    """Say what some rows that are not probabilities look like, and how to mend them."""
    if np.isnan(rows).any():
        return f"y_proba has NaN in {where}. Predict those rows again, or leave them out."
    has_infinity, are_negative = np.isinf(rows).any(), rows.max() <= 0 and rows.min() < 0
    if are_negative and (has_infinity or np.allclose(np.exp(rows).sum(axis=1), 1, atol=0.05)):
        return f"y_proba looks like log-probabilities in {where}. Pass np.exp(y_proba)."
    if has_infinity:
        return f"y_proba has infinity in {where}. Predict those rows again, or leave them out."
    sums = rows.sum(axis=1)
    span = f"values from {rows.min():.3g} to {rows.max():.3g}"
    if rows.min() >= 0 and (np.allclose(sums, 100, atol=5) or 50 < rows.max() <= 100):
        return f"y_proba looks like percentages, with {span} in {where}. Divide it by 100."
    if rows.min() < -VALUE_TOLERANCE or (rows.max() > 1 + SUM_TOLERANCE and np.ptp(sums) > 0.1):
        return (
            f"y_proba looks like logits or scores, with {span} in {where}. Pass probabilities: "
            "scipy.special.softmax(y_proba, axis=1), or expit(y_proba) for tags or one column."
        )
    return (
        f"Each row of y_proba must sum to 1, but the sums are {sums.min():.3g} to {sums.max():.3g} "
        f"in {where}. Include every class's column, or divide each row by its sum. If a row can "
        "have several tags, give y as lists of tags or as a 0/1 matrix."
    )
