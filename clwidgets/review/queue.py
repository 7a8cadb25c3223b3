"""Which rows to look at next, as the decisions so far have refined it."""

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints
from clwidgets.issues.report import Report
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.storage.records import UNSURE


class ReviewQueue:
    def __init__(self, report: Report, store: DecisionStore) -> None:
        self._report, self._store = report, store
        self._refined: tuple[bytes, Floats] | None = None

    def reviewed_singly(self) -> Ints:
        """The rows that were settled one at a time, in that order."""
        state = self._store.state
        rows = state.decided
        rows = rows[~state.is_bulk[rows] & (state.decision[rows] != UNSURE)]
        return rows[np.argsort(state.holder[rows], kind="stable")]

    def progress(self) -> pd.DataFrame:
        found = np.cumsum(self._store.state.was_error[self.reviewed_singly()])
        return pd.DataFrame({"reviewed": np.arange(1, len(found) + 1), "errors_found": found})

    def probability(self) -> Floats:
        """That each given label is wrong, refined by the decisions that were made singly."""
        rows = self.reviewed_singly()
        was_wrong = self._store.state.overrules(self._report.labels.codes, rows)
        lessons = rows.tobytes() + was_wrong.tobytes()
        if self._refined is None or self._refined[0] != lessons:
            self._refined = lessons, self._report.error_model.refined(rows, was_wrong)
        return self._refined[1]
