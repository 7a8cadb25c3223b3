"""Find the rows that are copies of one item, so that folds can keep them together.

A model that has seen a row's copy repeats its label, right or wrong.
"""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.data.containers import take_rows
from clwidgets.features.fold_groups.exact import group_copies
from clwidgets.labels.target import Target

__all__ = ["group_copies", "group_near_copies"]


def group_near_copies(features: Any, labels: Target) -> Ints | None:
    """A group number for each row of tidy features, exact copies included, or None for plain folds.

    Rows with no label, such as a spreadsheet's empty lines, do not change the others' groups.
    """
    from clwidgets.features.fold_groups.near import link_near_copies

    rows = np.flatnonzero(labels.labelled)
    features = features if labels.labelled.all() else take_rows(features, rows)
    exact = group_copies(features)
    copies = np.arange(len(rows)) if exact is None else exact
    linked = link_near_copies(features, labels.numbered(rows), copies)
    if linked.max(initial=-1) + 1 == len(rows):
        return None
    groups = len(rows) + np.arange(len(labels.labelled))
    groups[rows] = linked
    return groups
