"""Everything that `find_issues` was given, checked together and encoded once."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.core.joint import class_sizes
from clwidgets.errors import InputError
from clwidgets.inputs.alignment import shared_index
from clwidgets.inputs.class_order import check_enough
from clwidgets.inputs.containers import as_pandas, is_foreign
from clwidgets.inputs.data import Data, read_data, select_columns
from clwidgets.inputs.labels import Labels, as_column, read_labels
from clwidgets.inputs.probabilities import Probabilities
from clwidgets.inputs.tags import Tags, holds_tags, read_tags
from clwidgets.inputs.wording import did_you_mean, listed
from clwidgets.inputs.y_proba import ProbabilityTable, as_array_like, read_probabilities, read_table


@dataclass(frozen=True, eq=False)
class Task:
    data: Data
    labels: Any
    """`Labels`, or `Tags` for multi-label data."""
    probabilities: Probabilities | None
    groups: Ints | None
    is_order_assumed: bool
    """Whether nothing but sorting says which column of probabilities is which class."""
    warnings: tuple[str, ...]


def read_task(
    X: Any,
    y: Any,
    *,
    y_proba: Any = None,
    classes: Any = None,
    groups: Any = None,
    features: Any = None,
) -> Task:
    """Check the arguments of `find_issues` that hold data."""
    _check_presence(X, y, y_proba)
    data = None if X is None else read_data(X)
    label_columns, group_columns = _names_in(data, y, "y"), _names_in(data, groups, "groups")
    if data is not None and label_columns:
        y = _columns_of(data, label_columns, as_frame=len(label_columns) > 1)
    if data is not None and group_columns:
        groups = _columns_of(data, group_columns, as_frame=len(group_columns) > 1)
    y_proba = as_array_like(y_proba)
    index = shared_index(X=_rows_of(data), y=y, y_proba=y_proba, groups=groups)
    table = None if y_proba is None else read_table(y_proba)
    labels = _read_labels_or_tags(y, classes, table)
    data = replace(data, index=index) if data else Data(index)
    hidden = group_columns if table is None else []
    data, warnings = _assign_columns(data, y, label_columns, hidden, features, table is None)
    return Task(
        data,
        labels,
        None
        if table is None
        else read_probabilities(table, labels.classes, index, are_tags=isinstance(labels, Tags)),
        None if groups is None else read_groups(groups),
        bool(table and classes is None and table.order_by_name(labels.classes) is None),
        (*labels.warnings, *warnings),
    )


def read_groups(groups: Any) -> Ints:
    """A number for each row's group. A row with no group is a group of its own."""
    values = as_pandas(groups)
    if isinstance(values, pd.DataFrame) and values.shape[1] > 1:
        return values.groupby(list(values.columns), dropna=False, observed=True).ngroup().to_numpy()
    codes, names = pd.factorize(as_column(values, "groups"))
    return np.where(codes < 0, len(names) + np.cumsum(codes < 0) - 1, codes)


def _read_labels_or_tags(y: Any, classes: Any, table: ProbabilityTable | None) -> Labels | Tags:
    if holds_tags(y):
        return read_tags(y, classes, columns=table.headers if table else None)
    labels = read_labels(y, classes, columns=table.class_headers if table else None)
    if classes is not None:
        used = np.flatnonzero(class_sizes(labels.codes, len(labels.classes)))
        check_enough([labels.classes[code] for code in used], 2)
    return labels


def _check_presence(X: Any, y: Any, y_proba: Any) -> None:
    if y is None:
        raise InputError(
            "There are no labels. Pass y: the name of a column of X, or one label for each row."
        )
    if X is None and y_proba is None:
        raise InputError(
            "Pass X, to cross-validate a model on it, or y_proba, your own model's out-of-sample "
            "probabilities."
        )


def _rows_of(data: Data | None) -> Any:
    if data is None:
        return None
    has_index = isinstance(data.original, pd.Series | pd.DataFrame)
    return data.original if has_index else range(len(data.index))


def _names_in(data: Data | None, value: Any, argument: str) -> list[Any]:
    """The columns of X that `value` names, or none if it holds the values itself."""
    frame = None if data is None else data.frame
    is_tuple_name = isinstance(value, tuple) and frame is not None and frame.columns.nlevels > 1
    if isinstance(value, str | int | np.integer) or is_tuple_name:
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


def _known_columns(frame: pd.DataFrame, names: list[Any], argument: str) -> list[Any]:
    columns = list(frame.columns)
    for name in names:
        if name not in columns:
            raise InputError(
                f"X has no column {name!r}, named in {argument}. {did_you_mean(name, columns)}"
            )
        if argument != "features" and columns.count(name) > 1:
            raise InputError(f"X has several columns called {name!r}. Rename or drop all but one.")
    return names


def _columns_of(data: Data, names: list[Any], as_frame: bool) -> Any:
    is_table = is_foreign(data.original) and not data.is_texts
    source = data.original if is_table else data.frame
    if not as_frame:
        return source[names[0]]
    return source.select(names) if is_table else source[names]


def _assign_columns(
    data: Data, y: Any, label_columns: list[Any], hidden: list[Any], features: Any, will_fit: bool
) -> tuple[Data, list[str]]:
    """Settle which columns hold the label, and which the model may see."""
    if data.frame is None or data.is_texts:
        if features is not None:
            raise InputError("features= names columns, but X is not a DataFrame. Slice X instead.")
        return data, []
    namesakes = [] if label_columns else _namesakes(data.frame, as_pandas(y))
    label_columns = label_columns or [n for n, is_same in namesakes if is_same]
    if features is not None:
        names = list(features) if pd.api.types.is_list_like(features) else [features]
        chosen = _known_columns(data.frame, names, "features")
        chosen, leaks = [name for name in chosen if name not in label_columns], []
    else:
        chosen = [name for name in data.frame.columns if name not in label_columns + hidden]
        leaks = _leaks(select_columns(data.frame, chosen), y, namesakes) if will_fit else []
    chosen = [name for name in chosen if name not in leaks]
    if will_fit and not chosen:
        raise InputError("X has no column for a model to learn from, apart from the label.")
    data = replace(data, label_columns=label_columns, feature_columns=chosen)
    return data, [_describe_leaks(leaks)] if leaks else []


def _namesakes(frame: pd.DataFrame, y: Any) -> list[tuple[Any, bool]]:
    """The columns of X that share a name with y, and whether they hold the same values."""
    if not isinstance(y, pd.Series | pd.DataFrame):
        return []
    columns = y.items() if isinstance(y, pd.DataFrame) else [(y.name, y)]
    names = list(frame.columns)
    return [
        (name, _hold_the_same(frame[name], column))
        for name, column in columns
        if names.count(name) == 1 and (isinstance(name, str) or _hold_the_same(frame[name], column))
    ]


def _leaks(table: pd.DataFrame, y: Any, namesakes: list[tuple[Any, bool]]) -> list[Any]:
    """The columns that are the label over again: a copy of it, or what it was made from."""
    leaks = [name for name, is_same in namesakes if not is_same]
    if not holds_tags(y):
        labels = as_column(y, "y")
        leaks += [name for name, column in table.items() if _hold_the_same(column, labels)]
    return leaks


def _hold_the_same(first: pd.Series, second: pd.Series) -> bool:
    def values(column: pd.Series, n_rows: int) -> list[Any]:
        items = column.iloc[:n_rows].tolist()
        return [None if pd.isna(v) is True else list(v) if np.ndim(v) else v for v in items]

    return all(values(first, n) == values(second, n) for n in (20, len(first)))


def _describe_leaks(leaks: list[Any]) -> str:
    return (
        f"The column {listed(leaks)} has the label's values or its name, and would give the label "
        "away, so the model was not shown it. To choose the columns yourself, pass features=."
    )
