"""The kinds of container that users bring, and the way from each to pandas and back."""

import copy
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from clwidgets.data import hugging_face
from clwidgets.errors import InputError


def _comes_from(value: Any, library: str) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)


def is_dask(value: Any) -> bool:
    return _comes_from(value, "dask")


def is_sparse(value: Any) -> bool:
    return _comes_from(value, "scipy") and hasattr(value, "tocsr")


def is_foreign(value: Any) -> bool:
    """Whether this is a frame or series of polars or Arrow."""
    return _comes_from(value, "polars") or _comes_from(value, "pyarrow")


def is_foreign_table(value: Any) -> bool:
    """Whether this is a table of polars, Arrow or Hugging Face, rather than one column."""
    return hugging_face.is_dataset(value) or (is_foreign(value) and hasattr(value, "columns"))


def has_several_columns(value: Any) -> bool:
    return tuple(getattr(value, "shape", ()))[1:] not in ((), (1,))


def snapshot(value: Any) -> Any:
    """A copy that later edits in place do not reach."""
    if hugging_face.is_hugging_face(value):
        return hugging_face.own_copy(value)
    if is_foreign(value):
        return value.clone() if hasattr(value, "clone") else value
    return value.copy() if hasattr(value, "copy") else copy.copy(value)


def copy_as_array(value: Any) -> Any:
    """A plain array, unless that would drop a mask."""
    return np.array(value, subok=np.ma.isMaskedArray(value))


def as_narwhals(value: Any) -> Any:
    """A polars or Arrow frame or series, behind the interface that they share."""
    import narwhals as nw

    if isinstance(value, pa.RecordBatch):
        value = pa.table(value)
    elif isinstance(value, pa.Array):
        value = pa.chunked_array([value])
    return nw.from_native(value, allow_series=True)


def as_pandas(value: Any, *, class_names: bool = True) -> Any:
    """A polars, Arrow or Hugging Face table or column as pandas. Anything else stays as it is.

    Without `class_names`, a `ClassLabel` gives the numbers that it stores.
    """
    hugging_face.refuse_splits_and_streams(value)
    if hugging_face.is_hugging_face(value):
        frame = as_pandas(hugging_face.as_arrow(value))
        frame = hugging_face.with_class_names(frame, value) if class_names else frame
        return frame if hugging_face.is_dataset(value) else frame.iloc[:, 0]
    if not is_foreign(value):
        return value
    import narwhals as nw

    wrapped = as_narwhals(value)
    if isinstance(wrapped, nw.Series):
        return _column_as_pandas(wrapped)
    frame = wrapped.lazy().collect()
    return pd.DataFrame({name: _column_as_pandas(frame[name]) for name in frame.columns})


def _column_as_pandas(column: Any) -> pd.Series:
    # The libraries' own conversion would turn whole numbers beside a gap into floats.
    import narwhals as nw

    dtype, name = column.dtype, column.name or None
    if dtype.is_float() or (dtype.is_integer() and not column.null_count()):
        return pd.Series(column.to_numpy(), name=name)
    if dtype.is_integer() or (dtype == nw.Boolean and column.null_count()):
        return pd.Series(pd.array(column.to_list()), name=name)
    is_category = dtype in (nw.Categorical, nw.Enum)
    return pd.Series(column.to_list(), name=name, dtype="category" if is_category else None)


def as_list(column: pd.Series) -> list[Any]:
    """Plain Python values, with None for each gap."""
    values = column.astype(object).where(column.notna(), None).tolist()
    return [value.tolist() if isinstance(value, np.ndarray) else value for value in values]


def with_column(table: Any, name: str, cells: list[Any]) -> Any:
    """A copy of a polars, Arrow or Hugging Face table, with a column added or else refilled."""
    if hugging_face.is_dataset(table):
        return hugging_face.with_column(table, name, cells)
    import narwhals as nw

    frame = as_narwhals(table)
    if name in frame.columns:
        column = _refilled(frame[name], cells)
    else:
        column = nw.new_series(name, cells, backend=frame.implementation)
    return frame.with_columns(column).to_native()


def with_values(container: Any, positions: Any, values: list[Any]) -> Any:
    """A copy of a list, array, series or one-column frame, with new values in some rows."""
    if hugging_face.is_hugging_face(container):
        table = hugging_face.as_arrow(container)
        cells = with_values(table.column(0).to_pylist(), positions, values)
        return hugging_face.with_column(container, table.column_names[0], cells, table)
    if is_foreign(container):
        return _foreign_with_values(container, positions, values)
    if isinstance(container, pd.DataFrame):
        frame = container.copy()
        frame.isetitem(0, with_values(container.iloc[:, 0], positions, values).array)
        return frame
    if isinstance(container, pd.Series):
        array = container.to_numpy() if isinstance(container.dtype, np.dtype) else container.array
        changed = with_values(array, positions, values)
        return pd.Series(changed, container.index, changed.dtype, container.name)
    if isinstance(container, pd.Index):
        return pd.Index(with_values(container.to_series(), positions, values), name=container.name)
    if isinstance(container, np.ndarray | pd.api.extensions.ExtensionArray):
        return _array_with_values(container, positions, values)
    items = list(container)
    for position, value in zip(positions, values, strict=True):
        items[position] = value
    return tuple(items) if isinstance(container, tuple) else items


def _array_with_values(array: Any, positions: Any, values: list[Any]) -> Any:
    array = array.copy()
    if isinstance(array, pd.Categorical):
        unknown = [value for value in dict.fromkeys(values) if value not in array.categories]
        array = array.add_categories(unknown)
    elif isinstance(array, np.ndarray) and array.dtype.kind in "US" and values:
        array = array.astype(np.result_type(array, np.array(values)))
    if len(values):
        # Through a Series, which keeps a list of lists one-dimensional.
        new = pd.Series(values, dtype=object).to_numpy()
        flat = array.flat if isinstance(array, np.ndarray) else array
        flat[np.asarray(positions)] = new if array.dtype == object else values
    return array


def _foreign_with_values(container: Any, positions: Any, values: list[Any]) -> Any:
    import narwhals as nw

    wrapped = as_narwhals(container)
    column = wrapped if isinstance(wrapped, nw.Series) else wrapped[wrapped.columns[0]]
    changed = _refilled(column, with_values(column.to_list(), positions, values))
    return (changed if wrapped is column else changed.to_frame()).to_native()


def _refilled(column: Any, cells: list[Any]) -> Any:
    import narwhals as nw

    if column.implementation.is_pyarrow():
        # Narwhals has one type for several of Arrow's, such as string and large_string.
        return as_narwhals(pa.array(cells, column.to_native().type)).alias(column.name)
    dtype = column.dtype
    if isinstance(dtype, nw.Enum):
        dtype = nw.Enum(dict.fromkeys([*dtype.categories, *(c for c in cells if c is not None)]))
    return nw.new_series(column.name, cells, dtype, backend=column.implementation)


def take_rows(features: Any, positions: Any) -> Any:
    """Rows of a frame, a list, an array or a CSR matrix."""
    from sklearn.utils import _safe_indexing  # public, despite its name

    return _safe_indexing(features, positions)


def as_column(values: Any, name: str) -> pd.Series:
    """A list, array, series or one-column frame as a Series."""
    values = as_pandas(values)
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        return values.iloc[:, 0]
    if isinstance(values, np.ndarray) and values.shape[1:] == (1,):
        values = values[:, 0]
    if getattr(values, "ndim", 1) != 1:
        raise InputError(f"{name} must be one column, but its shape is {values.shape}.")
    if np.ma.isMaskedArray(values):
        values = values.tolist()
    column = pd.Series(values, copy=False)
    if isinstance(values, list | tuple) and column.dtype.kind == "f" and column.hasnans:
        # Left to itself, pandas would turn whole numbers beside a gap into floats.
        return pd.Series(values, dtype=object)
    return column
