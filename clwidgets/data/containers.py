"""The kinds of container that users bring, and the way from each to pandas and back."""

import copy
from collections.abc import Mapping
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


def with_values(
    container: Any, positions: Any, values: list[Any], categories: list[Any] | None = None
) -> Any:
    """A copy of a list, array, series or one-column frame, with new values in some rows.

    If its type lists its values, `categories` are the new list. Every value must be among them.
    """
    if hugging_face.is_hugging_face(container):
        cells = with_values(hugging_face.named_cells(container), positions, values)
        return hugging_face.refilled(container, cells, categories)
    if is_foreign(container):
        wrapped, column = as_narwhals(container), lone_column(container)
        changed = _refilled(column, with_values(column.to_list(), positions, values), categories)
        return (changed.to_frame() if hasattr(wrapped, "columns") else changed).to_native()
    if isinstance(container, pd.DataFrame):
        frame = container.copy()
        frame.isetitem(0, with_values(container.iloc[:, 0], positions, values, categories).array)
        return frame
    if isinstance(container, pd.Series):
        array = container.to_numpy() if isinstance(container.dtype, np.dtype) else container.array
        changed = with_values(array, positions, values, categories)
        return pd.Series(changed, container.index, changed.dtype, container.name)
    if isinstance(container, pd.Index):
        changed = with_values(container.to_series(), positions, values, categories)
        return pd.Index(changed, name=container.name)
    if isinstance(container, np.ndarray | pd.api.extensions.ExtensionArray):
        changed = _array_with_values(container, positions, values)
        return changed.set_categories(categories) if categories else changed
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


def _refilled(column: Any, cells: list[Any], categories: list[Any] | None = None) -> Any:
    import narwhals as nw

    if column.implementation.is_pyarrow():
        # Narwhals has one type for several of Arrow's, such as string and large_string.
        return as_narwhals(pa.array(cells, column.to_native().type)).alias(column.name)
    dtype = column.dtype
    if categories:
        dtype = nw.List(nw.Enum(categories)) if dtype == nw.List else nw.Enum(categories)
    elif isinstance(dtype, nw.Enum):
        dtype = nw.Enum(dict.fromkeys([*dtype.categories, *(c for c in cells if c is not None)]))
    return nw.new_series(column.name, cells, dtype, backend=column.implementation)


def categories_of(container: Any) -> list[Any] | None:
    """Those that the type of one column lists: a Categorical, a polars Enum or a `ClassLabel`."""
    if is_foreign(container):
        dtype = lone_column(container).dtype
        dtype = getattr(dtype, "inner", dtype)
    else:
        dtype = container.dtypes.iloc[0] if isinstance(container, pd.DataFrame) else None
        dtype = getattr(container, "dtype", dtype)
    return list(getattr(dtype, "categories", hugging_face.class_names(container))) or None


def lone_column(container: Any) -> Any:
    """A polars or Arrow series, or the one column of such a frame, as narwhals has it."""
    wrapped = as_narwhals(container)
    return wrapped[wrapped.columns[0]] if hasattr(wrapped, "columns") else wrapped


def with_columns_from(table: Any, sources: Mapping[Any, Any]) -> Any:
    """A table with just these columns, in this order, each a copy of the one that it maps to."""
    if isinstance(table, pd.DataFrame):
        return table[list(sources.values())].set_axis(list(sources), axis=1)
    if hugging_face.is_dataset(table):
        result = table
        for name, source in sources.items():
            if name != source:
                result = hugging_face.with_column(result, name, table.select_columns(source))
        return result.select_columns(list(sources))
    import narwhals as nw

    columns = [nw.col(source).alias(name) for name, source in sources.items()]
    return as_narwhals(table).select(columns).to_native()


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
