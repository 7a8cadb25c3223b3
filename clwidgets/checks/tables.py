"""The results of screening as frames on the user's index."""

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.outliers import Outliers
from clwidgets.inputs.task import Task
from clwidgets.labels.target import Target

ONLY_EXACT_COPIES = (
    "Only exact copies of the photographs are listed. For near copies, pass "
    'encoder="pretrained" to find_issues.'
)


def labels_differ(groups: Ints, labels: Target) -> Mask:
    """(N,) Whether the row's group of copies has more than one label. A gap is not a label."""
    rows = np.flatnonzero((groups >= 0) & labels.labelled)
    n_labels = pd.Series(labels.numbered(rows)).groupby(groups[rows]).nunique()
    return np.isin(groups, n_labels.index[n_labels > 1])


def duplicate_positions(groups: Ints, labels: Target, quality: Floats) -> Ints:
    """The rows that have a copy, group by group, and first the groups whose labels differ.

    Of those, the group with the most doubtful label leads. Where the model agrees with every
    label, the word or cell that differs may well be the reason. Within such a group the soundest
    label comes first, as the one to give the others.
    """
    rows = np.flatnonzero(groups >= 0)
    lowest = pd.Series(quality[rows]).groupby(groups[rows]).transform("min").fillna(1)
    differ = labels_differ(groups, labels)[rows]
    doubt, urgency = np.where(differ, -quality[rows], 0), np.where(differ, lowest, np.inf)
    return rows[np.lexsort((doubt, groups[rows], urgency))]


def outlier_positions(outliers: Outliers) -> Ints:
    """The flagged rows, highest score first."""
    rows = np.flatnonzero(outliers.flagged)
    return rows[np.argsort(-outliers.score[rows], kind="stable")]


def duplicates_table(
    index: pd.Index, labels: Target, groups: Ints, quality: Floats
) -> pd.DataFrame:
    rows = duplicate_positions(groups, labels, quality)
    columns = {"group": groups[rows], "labels_differ": labels_differ(groups, labels)[rows]}
    return pd.DataFrame(columns | {"given_label": labels.values(rows)}, index[rows])


def leaks_table(index: pd.Index, labels: Target, copies: Ints, train: Task) -> pd.DataFrame:
    rows = np.flatnonzero(copies >= 0)
    columns = {
        "train_row": train.data.index[copies[rows]].to_flat_index().array,
        "given_label": labels.values(rows),
        "train_label": train.labels.values(copies[rows]),
    }
    return pd.DataFrame(columns, index[rows])


def outliers_table(index: pd.Index, labels: Target, outliers: Outliers) -> pd.DataFrame:
    rows = outlier_positions(outliers)
    columns = {"outlier_score": outliers.score[rows], "given_label": labels.values(rows)}
    return pd.DataFrame(columns, index[rows])
