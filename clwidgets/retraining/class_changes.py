"""Changes of classes in a review, which both sides of a comparison are given.

With fewer classes there is less to get wrong, so any model scores higher, and one that has never
seen a class gets all of its rows wrong. Either is a change of task, and no gain.
"""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.data.containers import as_pandas
from clwidgets.data.hugging_face import class_names
from clwidgets.issues.report import Report
from clwidgets.labels.class_map import ClassMap
from clwidgets.labels.classes import by_name
from clwidgets.labels.target import Codes, Target
from clwidgets.models.estimators import seeded, with_class_weights
from clwidgets.wording import joined, listed

# A merge by hand leaves a few rows behind, and sends a few elsewhere.
NEARLY_ALL = 0.75


def merges_by_hand(labels: Target, given: Codes, decided: Codes, test: Codes | None) -> ClassMap:
    """The classes that relabelling the kept rows did away with, unless the `test` has them."""
    sizes, names = labels.sizes(given), {}
    is_gone = sizes > 0
    for later in (decided,) if test is None else (decided, test):
        is_gone &= labels.sizes(later) * len(given) < (1 - NEARLY_ALL) * sizes * len(later)
    for source in np.flatnonzero(is_gone).tolist():
        rows = labels.has_any([source], given)
        before, after = labels.sizes(given[rows]), labels.sizes(decided[rows])
        gained = (after - before) * (after >= NEARLY_ALL * sizes[source])
        target = int(gained.argmax())
        # Where the target's own rows moved on, the labels were shifted and not merged.
        stayed = labels.has_any([target], decided[labels.has_any([target], given)])
        if gained[target] > 0 and 2 * stayed.sum() >= len(stayed):
            names[labels.classes[source]] = labels.classes[target]
        elif gained[target] <= 0 and not labels.is_exclusive:
            names[labels.classes[source]] = None
    return ClassMap(names, frozenset(names))


def with_added_classes(labels: Target, decided: Codes) -> Codes:
    """The given labels, but with each added class on the rows that were given it."""
    first_added = len(labels.classes) - len(labels.format.class_map.added)
    is_added = (decided if labels.is_exclusive else np.arange(len(labels.classes))) >= first_added
    return np.where(is_added, decided, labels.codes)


def with_label_columns(test: Any, report: Report) -> Any:
    """A test table as (X, y), where it has a column for each class under names old or new."""
    class_map, table = report.labels.format.class_map, as_pandas(test)
    if not (class_map and len(report.data.label_columns) > 1 and isinstance(table, pd.DataFrame)):
        return test
    meanings = class_map.meanings(list(table.columns))
    names = [n for n in table.columns if n in meanings and n not in report.data.feature_columns]
    is_whole = set(class_map.names.values()) <= {meanings[name] for name in names}
    return (table.drop(columns=names), table[names]) if is_whole else test


def with_current_weights(estimator: Any, labels: Target) -> Any:
    """A `class_weight` may still name the classes as the data does."""
    class_map, stored_names = labels.format.class_map, class_names(labels.format.y)
    if estimator is None or not class_map:
        return estimator

    def renamed(weights: dict[Any, float]) -> dict[Any, float]:
        named = {by_name(value, stored_names): weight for value, weight in weights.items()}
        meanings = class_map.meanings(named)
        merged_first = sorted(named, key=lambda name: name not in class_map.merged)
        return {meanings.get(name, name): named[name] for name in merged_first}

    return with_class_weights(seeded(estimator, None), renamed)


def describe(class_map: ClassMap) -> list[str]:
    gone = {old: new for old, new in class_map.names.items() if old in class_map.merged}
    merges = [f"{old!r} into {new!r}" for old, new in gone.items() if new is not None]
    removed = [old for old, new in gone.items() if new is None]
    notes = [
        f"The review merged {joined(merges, len(merges))}, so both models are trained and scored "
        "that way.",
        f"The review removed the tag {listed(removed)}, so both models go without it.",
        f"The review added {listed(class_map.added)}, so both models learn that from the rows "
        "that were given it.",
    ]
    return list(compress(notes, (merges, removed, class_map.added)))
