"""Saved decisions that match no row of this data, and why."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.inputs.wording import counted
from clwidgets.review.identity.content import Content
from clwidgets.review.identity.kinship import describe_change
from clwidgets.review.identity.matching import CLASS_GONE, LABEL_CHANGED, NO_ROW
from clwidgets.review.storage.log import EXCLUDE, Log, last_of_each
from clwidgets.review.storage.records import Entries

_REASONS = {
    NO_ROW: "the row is not in this data",
    LABEL_CHANGED: "the row has since been given another label",
    CLASS_GONE: "the label is not a class of this data",
}


@dataclass(frozen=True)
class Unmatched:
    entries: Entries
    reasons: list[str]
    warnings: list[str]
    """For rows that seem to have been edited, not just filtered out or excluded."""


def find_unmatched(log: Log, positions: Ints, content: Content, path: Path) -> Unmatched:
    entries = log.entries
    is_lost = log.standing()[entries["action"]] & (positions < 0)
    chosen, warnings = [np.empty(0, np.intp)], []
    for source in log.sources.values() if is_lost.any() else ():
        lost = np.flatnonzero(is_lost & log.is_from(source))
        lost = lost[last_of_each(entries["position"][lost])]
        chosen.append(lost)
        is_missed = (positions[lost] == NO_ROW) & (
            log.decisions()[entries["action"][lost]] != EXCLUDE
        )
        if is_missed.any() and (change := describe_change(source, content)):
            warnings.append(
                f"{counted(int(is_missed.sum()), 'decision')} in {path.name} cannot be matched to "
                f"a row. {change}"
            )
    lost = np.sort(np.concatenate(chosen))
    return Unmatched(entries[lost], [_REASONS[code] for code in positions[lost].tolist()], warnings)
