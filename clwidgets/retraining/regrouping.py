"""Classes that a review added, renamed or merged. Both sides of a comparison are given them."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.data.containers import as_pandas
from clwidgets.issues.report import Report
from clwidgets.labels.classes import by_name
from clwidgets.labels.target import Codes, Target
from clwidgets.models.estimators import seeded, with_class_weights
from clwidgets.wording import joined, listed


def with_added_classes(labels: Target, decided: Codes) -> Codes:
    """The given labels, but with each added class on the rows that were given it.

    A model that has never seen a class gets all of its rows wrong, which would pass for a gain.
    """
    if labels.regrouping is None:
        return labels.codes
    first_added = len(labels.classes) - len(labels.regrouping.added)
    is_added = (decided if labels.is_exclusive else np.arange(len(labels.classes))) >= first_added
    return np.where(is_added, decided, labels.codes)


def with_label_columns(test: Any, report: Report) -> Any:
    """A test table as (X, y), where it has a column for each class under names old or new."""
    regrouping, table = report.labels.regrouping, as_pandas(test)
    if not (regrouping and len(report.data.label_columns) > 1 and isinstance(table, pd.DataFrame)):
        return test
    meanings = regrouping.meanings(list(table.columns))
    names = [n for n in table.columns if n in meanings and n not in report.data.feature_columns]
    is_whole = set(regrouping.names.values()) <= {meanings[name] for name in names}
    return (table.drop(columns=names), table[names]) if is_whole else test


def with_todays_weights(estimator: Any, labels: Target) -> Any:
    """A `class_weight` may still name the classes as the data does."""
    regrouping, stored_names = labels.regrouping, (labels.unregrouped or labels).stored_names
    if estimator is None or regrouping is None:
        return estimator

    def renamed(weights: dict[Any, float]) -> dict[Any, float]:
        named = {by_name(value, stored_names): weight for value, weight in weights.items()}
        meanings = regrouping.meanings(named)
        absorbed_first = sorted(named, key=lambda name: name not in regrouping.absorbed)
        return {meanings.get(name, name): named[name] for name in absorbed_first}

    return with_class_weights(seeded(estimator, None), renamed)


def describe_regrouping(labels: Target) -> list[str]:
    if (regrouping := labels.regrouping) is None:
        return []
    absorbed = [old for old in regrouping.names if old in regrouping.absorbed]
    merges = joined((f"{old!r} into {regrouping.names[old]!r}" for old in absorbed), len(absorbed))
    notes = {
        f"The review merged {merges}, so both models are trained and scored that way.": absorbed,
        f"The review added {listed(regrouping.added)}, so both models learn that from the rows "
        "that were given it.": regrouping.added,
    }
    return [note for note, classes in notes.items() if classes]
