"""A test set, read to match the data that it tests."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.errors import InputError
from clwidgets.inputs.alignment import shared_index
from clwidgets.inputs.tables.containers import as_pandas, is_sparse
from clwidgets.inputs.tables.data import Data, read_data, select_columns
from clwidgets.inputs.targets.target import Target
from clwidgets.inputs.wording import listed


def read_held_out(test: Any, data: Data, labels: Target) -> tuple[Data, Target]:
    """The features of `data` followed by those of the test rows, and the test rows' labels.

    `test` is a frame that holds the label, or a pair (X, y).
    """
    label_columns = data.label_columns or [labels.name]
    X, y = test if _is_pair(test) else _split_frame(as_pandas(test), label_columns)
    shared_index(**{"the test X": X, "the test y": y})
    held_out = read_data(X)
    joined = _join_arrays(data, held_out) if data.frame is None else _join_frames(data, held_out)
    settled = {name: getattr(data, name) for name in ("folder", "hidden", "are_features_named")}
    return replace(read_data(joined), **settled), labels.read_alike(y)


def held_out_groups(test: Any, data: Data) -> Any:
    """The test rows' values in the columns that `groups=` named, or None if they have none."""
    table = as_pandas(test[0] if _is_pair(test) else test)
    names = data.group_columns
    has_them = names and isinstance(table, pd.DataFrame) and set(names) <= set(table.columns)
    return table[names] if has_them else None


def _is_pair(test: Any) -> bool:
    return isinstance(test, tuple | list) and len(test) == 2


def _split_frame(test: Any, label_columns: list[Any]) -> tuple[Any, Any]:
    if not isinstance(test, pd.DataFrame):
        raise InputError(
            f"test must be a DataFrame with the label column, or a pair (X, y), but it is a "
            f"{type(test).__name__}."
        )
    if absent := [name for name in label_columns if name not in test.columns]:
        named = "" if absent == [None] else f" {listed(absent)}"
        raise InputError(f"test has no label column{named}. Add it, or pass test=(X, y).")
    y = test[label_columns] if len(label_columns) > 1 else test[label_columns[0]]
    return test.drop(columns=label_columns), y


def _join_frames(data: Data, held_out: Data) -> Any:
    table = held_out.frame
    if table is None:
        raise InputError("The test X is an array. Pass a table or texts, as the reviewed X was.")
    features = data.features(tidy=False)
    is_one_column = data.is_texts or held_out.is_texts
    if is_one_column and table.shape[1] == len(data.feature_columns) == 1:
        table = table.set_axis(data.feature_columns, axis=1)
    if absent := [name for name in data.feature_columns if name not in table.columns]:
        raise InputError(
            f"test lacks the column {listed(absent)}, which the model is trained on. Add it, or "
            "leave it out with features= in find_issues."
        )
    table = select_columns(table, data.feature_columns)
    if data.is_texts:
        return features + table.iloc[:, 0].tolist()
    # Categories that differ between the two would be joined as plain objects.
    categories = features.select_dtypes("category").columns
    return pd.concat([features, table]).astype(dict.fromkeys(categories, "category"))


def _join_arrays(data: Data, held_out: Data) -> Any:
    first, second = data.array, held_out.features(tidy=False)
    if np.shape(second)[1:] != first.shape[1:]:
        raise InputError(
            f"The rows of the test X have shape {np.shape(second)[1:]}, but those of the reviewed "
            f"X have {first.shape[1:]}. Prepare both in the same way."
        )
    if is_sparse(first) or is_sparse(second):
        from scipy import sparse

        return sparse.vstack([sparse.csr_matrix(first), sparse.csr_matrix(second)])
    return np.concatenate([first, second])
