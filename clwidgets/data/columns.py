"""The part that each column of X plays: label, group, id, image or feature."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.data import containers, hugging_face
from clwidgets.data.alignment import shared_index
from clwidgets.data.containers import as_column
from clwidgets.data.csv_options import advise_on_reading, refuse_misreading
from clwidgets.data.data import Data
from clwidgets.errors import InputError
from clwidgets.wording import did_you_mean, listed

_NOT_NAMES = (
    "features= takes the names of columns of X, not their values. Pass a matrix such as embeddings "
    'as X, or put it in a column: df["embedding"] = list(matrix), with features=["embedding"].'
)


def resolve(data: Data | None, value: Any, argument: str) -> tuple[Any, list[Any]]:
    """The values that an argument holds or names, and the columns of X that they are."""
    hugging_face.refuse_splits_and_streams(value)
    names = _names_in(data, value, argument)
    if data is None or data.frame is None or data.is_texts:
        return value, []
    names = names or _stored_alike(data, value, argument)
    if not names:
        same = [
            n for n, column in _namesakes(data.frame, value) if _are_same(data.frame[n], column)
        ]
        return value, same
    if hugging_face.is_dataset(data.original):
        return data.original.select_columns(names), names
    source = data.original if containers.is_foreign_table(data.original) else data.frame
    if len(names) == 1:
        return source[names[0]], names
    return (source[names] if source is data.frame else source.select(names)), names


def read_per_row(data: Data, value: Any, argument: str) -> pd.Series:
    """The values in row order. A name may also be that of a level of the index."""
    if isinstance(value, str | int):
        return _column_or_level(data, value, argument)
    value = containers.as_pandas(value)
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


def assign_columns(
    data: Data, y: Any, label_columns: list[Any], group_columns: list[Any], features: Any
) -> tuple[Data, list[Any]]:
    """Settle the label and feature columns. Also name those that are the label over again."""
    names = None if features is None else _feature_names(data, features)
    if (frame := data.frame) is None or data.is_texts:
        return data, []
    repeats = [n for n in _repeats_of(frame, y) if n not in (*label_columns, *data.vote_columns)]
    is_bare = getattr(y, "name", None) is None and getattr(y, "ndim", 1) == 1
    if is_bare and len(repeats) == 1 and not label_columns:
        label_columns = repeats
    if names is not None:
        data = replace(data, feature_columns=names, are_features_named=True)
        return replace(data, label_columns=label_columns), [n for n in names if n in label_columns]
    chosen = [name for name in frame.columns if name not in label_columns]
    data = replace(data, label_columns=label_columns, feature_columns=chosen)
    data = data.hiding(data.vote_columns, "it holds votes")
    return data.hiding(group_columns, "it holds the groups"), repeats


def hide_label(data: Data, columns: list[Any]) -> tuple[Data, list[str]]:
    """Keep from the model these columns, which are the label or recode it."""
    if not (columns := list(dict.fromkeys(columns))):
        return data, []
    if data.are_features_named:
        raise InputError(
            f"The features include {listed(columns)}, which is the label, so a model would repeat "
            "every wrong label.",
            "Take it out of",
            "features",
        )
    warning = (
        f"The column {listed(columns)} repeats or recodes the label, and would give the label "
        "away, so the model was not shown it."
    )
    return data.hiding(columns, "it repeats or recodes the label"), [warning]


def check_features_remain(data: Data) -> None:
    is_array_hidden = data.array_shape[1:] == (len(data.hidden),) and data.hidden
    if is_array_hidden or (data.frame is not None and not data.feature_columns):
        unseen = "".join(f" Not {n!r}: {why}." for n, why in islice(data.hidden.items(), 3))
        raise InputError(
            f"The data has no column for a model to learn from, apart from the label.{unseen}"
        )


def _feature_names(data: Data, features: Any) -> list[Any]:
    frame = None if data.is_texts else data.frame
    columns = [] if frame is None else list(frame.columns)
    is_table = isinstance(features, pd.DataFrame)
    if getattr(features, "ndim", 1) > 1 and not is_table:
        raise InputError(_NOT_NAMES)
    names = list(features) if pd.api.types.is_list_like(features) else [features]
    is_per_row = (len(features) if is_table else len(names)) == len(data.index)
    if not all(isinstance(name, Hashable) for name in names[:1]) or (
        is_per_row and not all(name in columns for name in names)
    ):
        raise InputError(_NOT_NAMES)
    if frame is None:
        raise InputError("features= names columns, but X is not a DataFrame. Slice X instead.")
    return _known_columns(frame, names, "features")


def _column_or_level(data: Data, name: str | int, argument: str) -> pd.Series:
    columns = [] if data.frame is None else list(data.frame.columns)
    if data.frame is not None and name in columns:
        return data.frame.iloc[:, columns.index(name)]
    if name in data.index.names:
        return data.index.get_level_values(name).to_series()
    advice = did_you_mean(name, columns) if columns else "Pass one value for each row instead."
    raise InputError(f"The data has no column {name!r}, named in {argument}=. {advice}")


def _names_in(data: Data | None, value: Any, argument: str) -> list[Any]:
    """The columns of X that `value` names, or none if it holds the values itself."""
    frame = None if data is None or data.is_texts else data.frame
    is_tuple_name = isinstance(value, tuple) and frame is not None and frame.columns.nlevels > 1
    if isinstance(value, str | int | np.integer) or is_tuple_name:
        if data and data.file and frame is not None and value not in frame.columns:
            refuse_misreading(data.file, str(value))
        if frame is None:
            raise InputError(
                f"{argument}={value!r} names a column, but X is not a DataFrame. "
                f"Pass one value for each row as {argument}."
            )
        return _known_columns(frame, [value], argument)
    if frame is None or not isinstance(value, list | pd.Index) or len(value) > frame.shape[1]:
        return []
    columns = list(frame.columns)
    are_named = [isinstance(name, str) and name in columns for name in value]
    could_be_values = len(value) == len(frame) and not all(are_named)
    if any(are_named) and not could_be_values:
        return _known_columns(frame, list(value), argument)
    return []


def _stored_alike(data: Data, value: Any, argument: str) -> list[Any]:
    """The column of X that `value` repeats, where a `ClassLabel` shows one of them by name."""
    table = data.original
    if hugging_face.is_dataset(table):
        candidates = hugging_face.class_label_columns(table)
        if not candidates or hugging_face.is_hugging_face(value):
            return []
        stored = containers.as_pandas(table.select_columns(candidates), class_names=False)
    elif hugging_face.class_names(value):
        stored = data.frame
    else:
        return []
    if not pd.api.types.is_list_like(value) or containers.has_several_columns(value):
        return []
    numbers = as_column(containers.as_pandas(value, class_names=False), argument)
    same = [name for name, column in stored.items() if _are_same(column, numbers)]
    if numbers.name in same:
        return [numbers.name]
    if len(same) > 1:
        raise InputError(
            f"{argument} has the values of each of the columns {listed(same)}. Pass the name of "
            f"the one that you mean: {argument}={same[0]!r}."
        )
    return same


def _known_columns(frame: pd.DataFrame, names: list[Any], argument: str) -> list[Any]:
    columns = list(frame.columns)
    for name in names:
        if name not in columns:
            advice = advise_on_reading(frame, str(name)) or did_you_mean(name, columns)
            raise InputError(f"X has no column {name!r}, named in {argument}. {advice}")
        if argument != "features" and columns.count(name) > 1:
            raise InputError(f"X has several columns called {name!r}. Rename or drop all but one.")
    return names


def _namesakes(frame: pd.DataFrame, values: Any) -> list[tuple[Any, pd.Series]]:
    """The columns of a Series or frame whose name is also that of one column of X."""
    values = containers.as_pandas(values)
    if not isinstance(values, pd.Series | pd.DataFrame):
        return []
    columns = values.items() if isinstance(values, pd.DataFrame) else [(values.name, values)]
    names = list(frame.columns)
    return [(name, column) for name, column in columns if names.count(name) == 1]


def _repeats_of(frame: pd.DataFrame, y: Any) -> list[Any]:
    """The columns with the label's values, or with its name and so likely its source."""
    # A name such as 0 is one that pandas made up, and says nothing.
    repeats = [name for name, _ in _namesakes(frame, y) if isinstance(name, str)]
    if not containers.has_several_columns(y):
        labels = as_column(y, "y")
        repeats += [name for name, column in frame.items() if _are_same(column, labels)]
    elif isinstance(y, np.ndarray) and y.ndim == 2:
        tags = {tag.tobytes() for tag in y.T == 1 if tag.any()}
        repeats += [name for name, column in frame.items() if _as_indicator(column) in tags]
    return list(dict.fromkeys(repeats))


def _as_indicator(column: pd.Series) -> bytes | None:
    if column.dtype.kind not in "biuf":
        return None
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return (values == 1).tobytes() if np.isin(values, [0, 1]).all() else None


def _are_same(first: pd.Series, second: pd.Series) -> bool:
    starts = [containers.as_list(column.iloc[:20]) for column in (first, second)]
    if len(first) != len(second) or starts[0] != starts[1]:
        return False
    return first.equals(second) or containers.as_list(first) == containers.as_list(second)
