"""Tags as a matrix of 0 and 1, with a column for each tag."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data import containers
from clwidgets.errors import InputError
from clwidgets.wording import counted, listed


def read_indicators(matrix: Any) -> tuple[Mask, Mask]:
    """The tags (N, K), and which rows (N,) have them filled in."""
    if containers.is_sparse(matrix):
        matrix = matrix.toarray()
    values = np.asarray(matrix)
    if values.ndim != 2:
        raise InputError(f"A matrix of tags must be rows by tags, but its shape is {values.shape}.")
    if values.dtype.kind in "biu":
        gaps, labelled = None, np.ones(len(values), dtype=bool)
    else:
        gaps = pd.isna(values)
        values, labelled = np.where(gaps, 0, values.astype(object)), ~gaps.all(axis=1)
    tags = values == 1
    if np.count_nonzero(tags) != np.count_nonzero(values):
        raise InputError(
            f"y has several columns, so it is read as a matrix of tags, but it holds "
            f"{listed(pd.unique(values[~tags & (values != 0)]), 3)} where only 0 and 1 can be. "
            "For one label a row pass one column, such as the commonest of annotators' votes; for "
            "tags, 0/1 columns or lists of names."
        )
    if gaps is not None and len(partial := np.flatnonzero(gaps.any(axis=1) & labelled)):
        raise InputError(
            f"Some tags are blank in {counted(len(partial), 'row')} (at position "
            f"{listed(partial)}). If blank means absent, pass y.fillna(0); if not, blank the row."
        )
    return tags, labelled


def with_indicators(matrix: Any, positions: Ints, masks: Mask) -> Any:
    """A copy of the matrix, of its own kind and types, with new tags in some rows."""
    if not containers.has_several_columns(matrix):
        return _with_rows(matrix, positions, masks)
    if containers.is_foreign_table(matrix):
        for name, column in with_indicators(containers.as_pandas(matrix), positions, masks).items():
            matrix = containers.with_column(matrix, name, containers.as_list(column))
        return matrix
    if isinstance(matrix, pd.DataFrame):
        frame = matrix.copy()
        for number, mask in enumerate(masks.T):
            column = matrix.iloc[:, number]
            refilled = containers.with_values(column, positions, _like(column, mask))
            frame.isetitem(number, refilled.array)
        return frame
    is_sparse = containers.is_sparse(matrix)
    changed: Any = matrix.tolil(copy=True) if is_sparse else containers.copy_as_array(matrix)
    changed[positions] = masks.astype(changed.dtype)
    return changed.asformat(matrix.format) if is_sparse else changed


def _with_rows(rows: Any, positions: Ints, masks: Mask) -> Any:
    """For a matrix that is a list or a column of rows."""
    column = containers.as_pandas(rows)
    column = column.iloc[:, 0] if isinstance(column, pd.DataFrame) else column
    example = next(row for row in column if np.ndim(row))
    kind = np.array if isinstance(example, np.ndarray) else type(example)
    values = masks.astype(np.asarray(example).dtype).tolist()
    return containers.with_values(rows, positions, [kind(row) for row in values])


def _like(column: pd.Series, mask: Mask) -> list[Any]:
    """The mask as booleans, integers or floats, whichever the column holds."""
    kind = {"boolean": bool, "floating": float}.get(pd.api.types.infer_dtype(column), int)
    return mask.astype(kind).tolist()
