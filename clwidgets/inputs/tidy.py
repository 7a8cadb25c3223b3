"""Features as people save them, made into features as a model needs them."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.inputs.containers import is_sparse


def tidy_texts(texts: pd.Series) -> list[str]:
    return ["" if pd.isna(text) is True else str(text) for text in texts]


def tidy_array(array: Any) -> Any:
    """Infinity becomes a gap, which in a sparse matrix is a zero."""
    values = array.data if is_sparse(array) else array
    if values.dtype.kind != "f" or np.isfinite(values).all():
        return array
    if not is_sparse(array):
        return np.where(np.isinf(array), np.nan, array)
    matrix = array.copy()
    matrix.data[~np.isfinite(values)] = 0
    return matrix


def tidy_table(table: pd.DataFrame) -> pd.DataFrame:
    """Columns of floats, dates and text under unique names, less those that are empty."""
    columns: dict[str, pd.Series] = {}
    for name, column in table.reset_index(drop=True).items():
        unique_name = str(name)
        while unique_name in columns:
            unique_name += "'"
        columns[unique_name] = _tidy_column(column)
    filled = {name: column for name, column in columns.items() if column.notna().any()}
    return pd.DataFrame(filled, index=pd.RangeIndex(len(table)))


def _tidy_column(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "fiub":
        return column.astype(float).replace([np.inf, -np.inf], np.nan)
    return column
