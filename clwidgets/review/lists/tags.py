"""Which of a row's tags its decision was about. One made in bulk may be about a single tag."""

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.issues.report import Report
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.storage.records import EXCLUDE, UNSURE


def decided_tags(report: Report, store: DecisionStore, positions: Ints) -> Mask:
    """(n, K) All of a decided row's, but for flagged tags that a bulk decision passed over.

    Those it left as they were, and did not have among the suggestions that are saved with it.
    """
    state = store.state
    decided = np.repeat(state.is_decided[positions, None], len(report.classes), axis=1)
    is_bulk = state.is_bulk[positions] & ~np.isin(state.decision[positions], (EXCLUDE, UNSURE))
    if len(rows := positions[is_bulk]):
        given = report.labels.codes[rows]
        was_asked = (_saved_suggestions(store, rows) != given) | (state.codes[rows] != given)
        decided[is_bulk] = was_asked | (report.findings.suggested[rows] == given)
    return decided


def _saved_suggestions(store: DecisionStore, rows: Ints) -> Mask:
    entries, positions, holder = store.log.entries, store.entry_positions, store.state.holder
    in_force = np.flatnonzero((positions >= 0) & (entries["action"] == holder[positions]))
    entry_at = np.zeros(len(holder), np.intp)
    entry_at[positions[in_force]] = in_force
    return store.codec.read(entries["suggested"][entry_at[rows]])[0]
