"""An argument that names a column of the data, or holds one value for each of its rows."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.errors import InputError
from clwidgets.inputs.alignment import shared_index
from clwidgets.inputs.tables.containers import as_pandas
from clwidgets.inputs.tables.data import Data
from clwidgets.inputs.wording import did_you_mean


def read_per_row(data: Data, value: Any, argument: str) -> pd.Series:
    """The values in row order. A name may also be that of a level of the index."""
    if isinstance(value, str | int):
        return _named(data, value, argument)
    value = as_pandas(value)
    shared_index(**{"the data": pd.Series(0, data.index), argument: value})
    if isinstance(value, pd.Index):
        return value.to_series()
    if isinstance(value, pd.Series):
        return value.copy()
    if isinstance(value, pd.DataFrame):
        raise InputError(f"{argument}= takes one column, not a table.")
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return pd.Series(value, copy=True)
    # Item by item, so that a list of arrays or images is not read as one array.
    return pd.Series(np.fromiter(value, dtype=object)).infer_objects()


def _named(data: Data, name: str | int, argument: str) -> pd.Series:
    columns = [] if data.frame is None else list(data.frame.columns)
    if data.frame is not None and name in columns:
        return data.frame.iloc[:, columns.index(name)]
    if name in data.index.names:
        return data.index.get_level_values(name).to_series()
    advice = did_you_mean(name, columns) if columns else "Pass one value for each row instead."
    raise InputError(f"The data has no column {name!r}, named in {argument}=. {advice}")
