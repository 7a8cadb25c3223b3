"""X as a test set, read together with the set that its model is fitted to."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.data import containers
from clwidgets.data.alignment import shared_index
from clwidgets.data.columns import assign_columns, resolve
from clwidgets.data.containers import as_column
from clwidgets.data.data import Data, read_data, rows_of
from clwidgets.data.hugging_face import class_names
from clwidgets.errors import InputError
from clwidgets.inputs.other_set import is_pair, join_features, read_other_set
from clwidgets.inputs.task import (
    Task,
    check_presence,
    choose_features,
    read_groups,
)
from clwidgets.labels.formats import own_copy, read_target
from clwidgets.wording import listed


def read_split(X: Any, y: Any, train: Any, classes: Any, groups: Any, features: Any) -> Task:
    """X says which columns are features. The training rows say which of them to hide.

    The labels are read as one column, so both sets have the same classes and spellings.
    """
    if X is None:
        raise InputError("train= is for judging the rows of X, and there is no X. Pass it too.")
    test = read_data(X)
    y = _blank_labels(test, train, y) if _lacks_labels(test, train, y) else y
    check_presence(X, y, None)
    y, label_columns = resolve(test, y, "y")
    groups, group_columns = resolve(test, groups, "groups")
    index = shared_index(X=rows_of(test), y=y, groups=groups)
    test = replace(test, index=index, group_columns=group_columns)
    test, repeats = assign_columns(test, y, label_columns, group_columns, features)
    other, train_y = read_other_set(train, test.label_columns or _names_of(y), "train")
    if not (len(test.index) and len(other.index)):
        raise InputError(f"{'train' if len(test.index) else 'X'} has no rows. Pass at least one.")
    y, train_y = own_copy(y), own_copy(train_y)
    classes = class_names(y) or None if classes is None else classes
    labels = read_target(_join_labels(y, train_y), classes)
    is_train = np.arange(len(labels.labelled)) >= len(index)

    test = test.hiding(_dispensable(test, other, repeats), "train has no such column")
    # This refuses a training set that lacks a feature, or is of another kind or shape.
    joined = join_features(test, other, "train")
    names = set(other.feature_columns)
    if test.frame is not None and names.issuperset(test.feature_columns):
        settled = {name: getattr(test, name) for name in ("feature_columns", "are_features_named")}
        other = replace(other, **settled)
    repeats = [name for name in repeats if name in test.feature_columns]
    theirs, ours = labels.take(is_train, train_y), labels.take(~is_train, y)
    other, warnings, near = choose_features(other, theirs, repeats)
    groups = None if groups is None else read_groups(groups)
    judged = Task(test, ours, None, groups, False, labels.format.reading.warnings)
    training = Task(other, theirs, None, None, False, tuple(warnings), near)
    return Task(joined, labels, None, None, False, (), (), (judged, training)).hiding_as(training)


def _lacks_labels(test: Data, train: Any, y: Any) -> bool:
    """Whether only `train` has labels: in the columns that y names, or as the second of a pair."""
    if y is None:
        return is_pair(train)
    names = y if isinstance(y, list) else [y]
    if is_pair(train) or not all(isinstance(name, str) for name in names):
        return False
    theirs = getattr(train, "column_names", getattr(train, "columns", ()))
    return set(names) <= set(theirs) - set(() if test.frame is None else test.frame.columns)


def _blank_labels(test: Data, train: Any, y: Any) -> Any:
    """A gap for each row of X, in the form of the labels of `train`."""
    like = containers.as_pandas(
        read_other_set(train, y if isinstance(y, list) else [y], "train")[1]
    )
    if containers.has_several_columns(like):
        return pd.DataFrame(np.nan, test.index, getattr(like, "columns", range(like.shape[1])))
    return pd.Series([None] * len(test.index), test.index, object, as_column(like, "y").name)


def _names_of(y: Any) -> list[Any]:
    values = containers.as_pandas(y)
    return list(values) if isinstance(values, pd.DataFrame) else [getattr(values, "name", None)]


def _dispensable(test: Data, train: Data, repeats: list[Any]) -> list[Any]:
    """The features that the training set lacks, but that no model would read."""
    if test.frame is None or train.frame is None or test.is_texts or test.are_features_named:
        return []
    absent = (each for each in test.feature_profiles if each.name not in train.frame.columns)
    return [e.name for e in absent if e.name in repeats or e.kind == "empty" or e.is_id]


def _join_labels(first: Any, second: Any) -> Any:
    several = [containers.has_several_columns(y) for y in (first, second)]
    if not any(several):
        columns = [as_column(first, "y"), as_column(second, "The train y")]
        if columns[0].dtype != columns[1].dtype:
            # Beside a gap in one set, the other's whole numbers would become floats.
            columns = [column.astype(object) for column in columns]
        return pd.concat(columns, ignore_index=True).rename(columns[0].name)
    if not all(several):
        raise InputError(
            "One of y and the labels of train is a matrix, and the other one column. Give both in "
            "the same form."
        )
    ours, theirs = (
        pd.DataFrame(y.toarray() if containers.is_sparse(y) else containers.as_pandas(y))
        for y in (first, second)
    )
    if set(ours.columns) != set(theirs.columns):
        raise InputError(
            f"y has the columns {listed(ours.columns)}, but the labels of train have "
            f"{listed(theirs.columns)}. Give both the same ones."
        )
    return pd.concat([ours, theirs], ignore_index=True)
