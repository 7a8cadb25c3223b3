"""Score a report's flags against labels that are known to be true."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.data.alignment import shared_index
from clwidgets.labels.target import Target, differs


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How well the flags match the wrong labels. A ratio with nothing to divide by is 0."""

    precision: float
    recall: float
    f1: float
    confusion: pd.DataFrame
    """Counts of rows, by `true_issue` down and `flagged` across."""
    table: pd.DataFrame
    """The report's `issues`, with `true_label` and `true_issue`."""

    def __repr__(self) -> str:
        (_, false_alarms), (missed, found) = self.confusion.to_numpy()
        return (
            f"{found:,} found, {missed:,} missed, {false_alarms:,} false alarms · "
            f"precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}"
        )


def against_truth(
    index: pd.Index, labels: Target, y_true: Any, name: str
) -> tuple[Target, Mask, Mask]:
    """The true labels, the rows that have both labels, and those where the two differ.

    `name` is what an error calls the owner of `index`.
    """
    shared_index(**{name: pd.Series(index=index, dtype=float)}, y_true=y_true)
    truth = labels.read_alike(y_true)
    known = labels.labelled & truth.labelled
    return truth, known, known & differs(labels.codes, truth.codes)


def score_flags(is_wrong: Mask, is_flagged: Mask, table: pd.DataFrame) -> Evaluation:
    counts = np.bincount(2 * is_wrong + is_flagged, minlength=4).reshape(2, 2)
    (_, false_alarms), (missed, found) = counts.tolist()
    axes = (pd.Index([False, True], name=name) for name in ("true_issue", "flagged"))
    return Evaluation(
        precision=found / max(1, found + false_alarms),
        recall=found / max(1, found + missed),
        f1=2 * found / max(1, 2 * found + false_alarms + missed),
        confusion=pd.DataFrame(counts, *axes),
        table=table,
    )
