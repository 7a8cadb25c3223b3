"""Check a noise matrix, and put it in class order."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats
from clwidgets.core.noise import uniform, with_diagonal
from clwidgets.errors import InputError
from clwidgets.labels.classes import match_headers
from clwidgets.wording import listed

# Lets through shares that were typed to two decimals, such as 0.33 three times.
_ROUNDING = 0.015
_LAYOUT = "Row a of column b is the share of true class b that is labelled a"


def read_noise_matrix(value: Any, classes: Sequence[Any]) -> Floats:
    """A (K, K) matrix whose columns sum to 1, from a matrix or from one level of uniform noise."""
    if isinstance(value, Real):
        return uniform(len(classes), read_share(value, "A noise level"))
    matrix = _as_square(value, classes)
    if hasattr(value, "columns"):
        matrix = _in_class_order(matrix, value, classes)
    _check_entries(matrix, classes)
    _check_sums(matrix, classes)
    return with_diagonal(matrix)


def named_matrix(values: Any, classes: Sequence[Any]) -> pd.DataFrame:
    """A copy, with the given label down the side and the true label along the top."""
    given, true = (pd.Index(classes, name=axis, tupleize_cols=False) for axis in ("given", "true"))
    return pd.DataFrame(np.array(values), given, true)


def classes_of(matrix: Any) -> list[Any]:
    """The classes that a matrix names, or else 0, 1, 2 and so on."""
    if not pd.api.types.is_list_like(matrix):
        raise InputError("A noise level says nothing of the classes. List them in classes=.")
    return list(getattr(matrix, "columns", range(len(matrix))))


def read_share(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} is a share from 0 to 1, such as 0.2 for 20%, but got {value!r}.")
    return float(value)


def _as_square(value: Any, classes: Sequence[Any]) -> Floats:
    size = len(classes)
    try:
        matrix = np.array(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The noise matrix must be a {size} × {size} table of numbers: {error}. "
            "If it was read from a CSV file, pass index_col=0."
        ) from error
    if matrix.shape != (size, size):
        raise InputError(
            f"The noise matrix has shape {matrix.shape}, but the {size} classes "
            f"{listed(classes)} need ({size}, {size}). "
            "If it covers classes that no row has, list them all in classes=."
        )
    return matrix


def _in_class_order(matrix: Floats, frame: Any, classes: Sequence[Any]) -> Floats:
    """Match a frame's axes to the classes by name. An axis with no names follows the other."""
    columns = _order(list(frame.columns), classes, "columns")
    index = getattr(frame, "index", pd.RangeIndex(len(matrix)))
    rows = None if isinstance(index, pd.RangeIndex) else _order(list(index), classes, "rows")
    as_listed = list(range(len(matrix)))
    return matrix[np.ix_(rows or columns or as_listed, columns or rows or as_listed)]


def _order(names: list[Any], classes: Sequence[Any], axis: str) -> list[int] | None:
    """Where each class is among the names, or None if they are a frame's default names."""
    places = {label: place for place, label in match_headers(names, classes).items()}
    if len(places) == len(classes):
        return [places[label] for label in classes]
    if [str(name).removeprefix("column_") for name in names] == list(map(str, range(len(names)))):
        return None
    raise InputError(
        f"The {axis} of the noise matrix are named {listed(names)}, but the classes are "
        f"{listed(classes)}. Rename them, or pass an array in class order."
    )


def _check_entries(matrix: Floats, classes: Sequence[Any]) -> None:
    # 1 - 0.9 - 0.1 is a hair under zero, and is how people fill in a diagonal.
    faults = {"missing or infinite": ~np.isfinite(matrix), "negative": matrix < -1e-9}
    for fault, cells in faults.items():
        if cells.any():
            given, true = np.argwhere(cells)[0]
            raise InputError(
                f"The noise matrix has a {fault} entry: {matrix[given, true]:g} for true class "
                f"{classes[true]!r} labelled {classes[given]!r}. Use shares from 0 to 1."
            )


def _check_sums(matrix: Floats, classes: Sequence[Any]) -> None:
    columns, rows = matrix.sum(axis=0), matrix.sum(axis=1)
    if np.allclose(columns, 1):
        return
    if any(np.allclose(sums, 100, rtol=_ROUNDING) for sums in (columns, rows)):
        raise InputError("The noise matrix looks like percentages. Divide it by 100.")
    column_gap, row_gap = np.abs(columns - 1).max(), np.abs(rows - 1).max()
    if np.allclose(rows, 1) or row_gap <= _ROUNDING < column_gap:
        raise InputError(
            "The rows of the noise matrix sum to 1, but its columns must: is it transposed? "
            f"{_LAYOUT}. Pass its transpose."
        )
    if column_gap > _ROUNDING:
        worst = int(np.abs(columns - 1).argmax())
        raise InputError(
            f"Each column of the noise matrix must sum to 1, but that of class {classes[worst]!r} "
            f"sums to {columns[worst]:g}. {_LAYOUT}."
        )
