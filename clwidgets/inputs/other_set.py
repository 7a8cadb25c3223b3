"""A test set or a training set, read to match the data beside it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.data.alignment import shared_index
from clwidgets.data.columns import resolve
from clwidgets.data.containers import as_pandas, is_foreign_table, is_sparse
from clwidgets.data.data import Data, opened, read_data, rows_of, select_columns
from clwidgets.data.files.data_file import DataFile
from clwidgets.data.hugging_face import refuse_splits_and_streams
from clwidgets.errors import InputError
from clwidgets.labels.target import Target
from clwidgets.wording import listed


def read_held_out(test: Any, data: Data, labels: Target) -> tuple[Data, Target]:
    """The features of `data` followed by those of the test rows, and the test rows' labels.

    `test` is a frame that holds the label, or a pair (X, y).
    """
    other, y = read_other_set(test, data.label_columns or [labels.name], "test")
    return join_features(data, other, "test"), labels.read_alike(y)


def read_other_set(rows: Any, label_columns: list[Any], argument: str) -> tuple[Data, Any]:
    """The data and the labels in an argument that is a table with the label, or a pair (X, y)."""
    X, y = rows if is_pair(rows) else (rows, None)
    is_table = isinstance(X := opened(X), pd.DataFrame | DataFile) or is_foreign_table(X)
    if y is None and not is_table:
        refuse_splits_and_streams(X)
        raise InputError(
            f"{argument} must be a DataFrame with the label column, or a pair (X, y), but it is a "
            f"{type(X).__name__}."
        )
    data = read_data(X)
    if y is None:
        columns = [] if data.frame is None else list(data.frame.columns)
        if absent := [name for name in label_columns if name not in columns]:
            named = "" if absent == [None] else f" {listed(absent)}"
            raise InputError(
                f"{argument} has no label column{named}. Add it, or pass {argument}=(X, y)."
            )
        y = label_columns if len(label_columns) > 1 else label_columns[0]
    y, label_columns = resolve(data, y, f"{argument}'s y")
    index = shared_index(**{f"the {argument} X": rows_of(data), f"the {argument} y": y})
    return replace(data, index=index, label_columns=label_columns), y


def join_features(data: Data, other: Data, argument: str) -> Data:
    """The features of `data`, followed by the same of the rows that came as `argument`."""
    join = _join_arrays if data.frame is None else _join_frames
    settled = {name: getattr(data, name) for name in ("folder", "hidden", "are_features_named")}
    n_rows = len(data.index)
    larger = slice(n_rows) if n_rows >= len(other.index) else slice(n_rows, None)
    return replace(read_data(join(data, other, argument)), **settled).numbered_within(larger)


def held_out_groups(test: Any, data: Data) -> Any:
    """The test rows' values in the columns that `groups=` named, or None if they have none."""
    table = as_pandas(test[0] if is_pair(test) else test)
    names = data.group_columns
    has_them = names and isinstance(table, pd.DataFrame) and set(names) <= set(table.columns)
    return table[names] if has_them else None


def is_pair(test: Any) -> bool:
    return isinstance(test, tuple | list) and len(test) == 2


def _join_frames(data: Data, other: Data, argument: str) -> Any:
    if other.frame is None:
        raise InputError(
            f"The {argument} X is an array. Pass a table or texts, like the X beside it."
        )
    table = other.frame.drop(columns=other.label_columns)
    features = data.features(tidy=False)
    is_one_column = data.is_texts or other.is_texts
    if is_one_column and table.shape[1] == len(data.feature_columns) == 1:
        table = table.set_axis(data.feature_columns, axis=1)
    if absent := [name for name in data.feature_columns if name not in table.columns]:
        raise InputError(
            f"{argument} lacks the column {listed(absent)}, which the model is trained on. Add it, "
            "or leave it out with features= in find_issues."
        )
    table = select_columns(table, data.feature_columns)
    if data.is_texts:
        return features + table.iloc[:, 0].tolist()
    # Categories that differ between the two would be joined as plain objects.
    categories = features.select_dtypes("category").columns
    return pd.concat([features, table]).astype(dict.fromkeys(categories, "category"))


def _join_arrays(data: Data, other: Data, argument: str) -> Any:
    first = data.array
    second = other.array if other.frame is None else other.frame.drop(columns=other.label_columns)
    if np.shape(second)[1:] != first.shape[1:]:
        raise InputError(
            f"The rows of the {argument} X have shape {np.shape(second)[1:]}, but those of the "
            f"X beside it have {first.shape[1:]}. Prepare both in the same way."
        )
    if is_sparse(first) or is_sparse(second):
        from scipy import sparse

        return sparse.vstack([sparse.csr_matrix(first), sparse.csr_matrix(second)])
    return np.concatenate([first, second])
