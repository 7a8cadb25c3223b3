"""Other names for the classes, in the kind of container that y came in."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.data import containers, hugging_face


def with_cells_renamed(container: Any, column: pd.Series, names: Mapping[Any, Any]) -> Any:
    """A copy of one column of single values, which is `column` in pandas."""
    codes, values = pd.factorize(column)
    is_changed: Mask = np.array([*(value in names for value in values), False])[codes]
    new = np.array([names.get(value) for value in values], object)[codes[is_changed]]
    return containers.with_values(container, np.flatnonzero(is_changed), new.tolist())


def categories_of(container: Any) -> list[Any] | None:
    """Those that the type of one column lists, if it is a Categorical or a polars Enum."""
    if containers.is_foreign(container):
        dtype = _lone_column(containers.as_narwhals(container)).dtype
        categories = getattr(getattr(dtype, "inner", dtype), "categories", None)
    else:
        dtype = container.dtypes.iloc[0] if isinstance(container, pd.DataFrame) else None
        categories = getattr(getattr(container, "dtype", dtype), "categories", None)
    return None if categories is None else list(categories)


def with_categories(container: Any, categories: list[Any]) -> Any:
    """One column whose type lists its categories, with these instead. Its values must be there."""
    if containers.is_foreign(container):
        import narwhals as nw

        wrapped = containers.as_narwhals(container)
        column, dtype = _lone_column(wrapped), nw.Enum(categories)
        is_nested = column.dtype == nw.List
        typed = nw.List(dtype) if is_nested else dtype
        new = nw.new_series(column.name, column.to_list(), typed, backend=column.implementation)
        return (new if wrapped is column else new.to_frame()).to_native()
    if isinstance(container, pd.DataFrame):
        frame = container.copy()
        frame.isetitem(0, with_categories(container.iloc[:, 0], categories).array)
        return frame
    return (container.cat if isinstance(container, pd.Series) else container).set_categories(
        categories
    )


def with_class_label(container: Any, cells: list[Any], names: list[str]) -> Any:
    """A Hugging Face column of `ClassLabel`, or of lists of them, with other names and cells."""
    from datasets import ClassLabel, Dataset, Features, Sequence

    numbers = {name: number for number, name in enumerate(names)}
    stored = hugging_face.as_arrow(container)
    name, feature = stored.column_names[0], ClassLabel(names=names)
    if any(isinstance(cell, list) for cell in cells):
        feature = Sequence(feature)
        cells = [cell and [numbers.get(tag) for tag in cell] for cell in cells]
    else:
        # A row with no label keeps its own mark of that, -1 or null.
        cells = list(map(numbers.get, cells, stored.column(0).to_pylist()))
    column = Dataset.from_dict({name: cells}, Features({name: feature}))
    return hugging_face.with_column(container, name, column)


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
    return containers.as_narwhals(table).select(columns).to_native()


def _lone_column(wrapped: Any) -> Any:
    return wrapped[wrapped.columns[0]] if hasattr(wrapped, "columns") else wrapped
