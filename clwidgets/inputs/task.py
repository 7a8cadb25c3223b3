"""Everything that `find_issues` was given, checked together and encoded once."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.alignment import shared_index
from clwidgets.data.columns import (
    assign_columns,
    check_features_remain,
    hide_label,
    resolve,
)
from clwidgets.data.containers import as_column, as_pandas
from clwidgets.data.data import Data, read_data, rows_of
from clwidgets.data.hugging_face import class_names
from clwidgets.data.photographs import choose_photographs
from clwidgets.errors import InputError
from clwidgets.inputs.other_set import join_features
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.predictions.reading import read_probabilities, read_table
from clwidgets.inputs.recodings import Recoding, find_recodings
from clwidgets.inputs.votes import Votes
from clwidgets.labels.formats import read_target
from clwidgets.labels.target import Target
from clwidgets.wording import listed


@dataclass(frozen=True, eq=False)
class Task:
    """Rows and their labels. With `train=`, they are those of X followed by those of train."""

    data: Data
    labels: Target
    probabilities: Probabilities | None
    groups: Ints | None
    is_order_assumed: bool
    """Whether only the labels' own order says which column of probabilities is which class."""
    warnings: tuple[str, ...]
    near_recodings: tuple[Recoding, ...] = ()
    """Features that recode most of the labels, for a model to judge."""
    sides: "tuple[Task, Task] | None" = None
    """With `train=`, X and train, each in the form that it came in."""
    votes: Votes | None = None

    @property
    def judged(self) -> "Task":
        return self.sides[0] if self.sides else self

    @property
    def training(self) -> "Task":
        return self.sides[1] if self.sides else self

    @property
    def is_judged(self) -> Mask:
        return np.arange(len(self.data.index)) < len(self.judged.data.index)

    @property
    def shapes_encoding(self) -> Mask:
        """The rows whose scales, categories and words are learnt: those that a model trains on.

        Where most rows have no label, the job is to label them, and their words count too.
        """
        labelled = self.labels.labelled
        trained = labelled & ~self.is_judged if self.sides else labelled
        return trained | (~labelled & (labelled.mean() < 0.5)) if trained.any() else labelled

    def hiding_as(self, training: "Task") -> "Task":
        """With this reading of the rows to train on. What it hides is kept from X as well."""
        if not self.sides:
            return training
        test, joined = self.judged.data, self.data
        for name, reason in training.data.hidden.items():
            test = test.hiding([name], reason)
        if test.hidden != self.judged.data.hidden:
            check_features_remain(test)
            joined = join_features(test, training.data, "train")
        return replace(self, data=joined, sides=(replace(self.judged, data=test), training))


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
    check_presence(X, y, y_proba)
    data = None if X is None else read_data(X)
    task = describe_task(
        data, y, y_proba=y_proba, classes=classes, groups=groups, features=features
    )
    if y_proba is None:
        check_features_remain(task.data)
    return task


def describe_task(
    data: Data | None, y: Any, *, y_proba: Any, classes: Any, groups: Any, features: Any
) -> Task:
    y, label_columns = resolve(data, y, "y")
    groups, group_columns = resolve(data, groups, "groups")
    table = None if y_proba is None else read_table(y_proba).with_class_names(class_names(y))
    index = shared_index(X=data and rows_of(data), y=y, y_proba=table and table.rows, groups=groups)
    groups = None if groups is None else read_groups(groups)
    labels = read_target(y, classes, *((table.headers, table.sums_to_one) if table else ()))
    data = replace(data, index=index, group_columns=group_columns) if data else Data(index)
    data, repeats = assign_columns(data, y, label_columns, [] if table else group_columns, features)
    data, warnings, near = choose_features(data, labels, repeats)
    reading = labels.format.reading
    if table is None:
        return Task(data, labels, None, groups, False, (*reading.warnings, *warnings), near)
    probabilities = read_probabilities(table, labels, index)
    is_order_assumed = classes is None and table.order_by_name(labels.classes) is None
    return Task(data, labels, probabilities, groups, is_order_assumed, reading.warnings, near)


def choose_features(
    data: Data, labels: Target, repeats: list[Any]
) -> tuple[Data, list[str], tuple[Recoding, ...]]:
    """Hide the `repeats` of the label, its exact recodings, and images beside better columns.

    The recodings that are not exact come last. Whatever `features=` names is only warned of.
    """
    recodings = find_recodings(data, labels)
    if data.are_features_named:
        named = [name for recoding in recodings for name in recoding.names]
        return hide_label(data, repeats)[0], warn_of_recodings(named), ()
    exact = [name for recoding in recodings if recoding.is_exact for name in recoding.names]
    data, warnings = hide_label(data, repeats + exact)
    near = [r._replace(names=[n for n in r.names if n not in data.hidden]) for r in recodings]
    data, unread = choose_photographs(data, [name for each in near for name in each.names])
    return data, warnings + unread, tuple(each for each in near if each.names)


def warn_of_recodings(names: list[Any]) -> list[str]:
    """Of those that the model is shown."""
    if not names:
        return []
    return [
        f"The column {listed(dict.fromkeys(names))} alone predicts most labels, and the model saw "
        "it. If it was made from the labels, or from earlier ones, it gives the label away and "
        "hides wrong ones: leave it out of the features."
    ]


def read_groups(groups: Any) -> Ints:
    """A number for each row's group. A row with no group is a group of its own."""
    values = as_pandas(groups)
    if isinstance(values, pd.DataFrame) and values.shape[1] > 1:
        return values.groupby(list(values.columns), dropna=False, observed=True).ngroup().to_numpy()
    codes, names = pd.factorize(as_column(values, "groups"))
    return np.where(codes < 0, len(names) + np.cumsum(codes < 0) - 1, codes)


def check_seed(random_state: Any) -> None:
    if not isinstance(random_state, Integral | None):
        raise InputError(f"random_state must be a whole number or None, not {random_state!r}.")


def check_presence(X: Any, y: Any, y_proba: Any) -> None:
    if y is None:
        raise InputError(
            "There are no labels. Pass y: the name of a column of X, or one label for each row."
        )
    if X is None and y_proba is None:
        raise InputError(
            "Pass X, to cross-validate a model on it, or y_proba, your own model's out-of-sample "
            "probabilities."
        )
