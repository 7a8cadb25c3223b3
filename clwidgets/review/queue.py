"""Which rows to look at next, by all that the decisions so far have taught."""

from functools import cached_property
from threading import Lock, Thread
from typing import Literal, get_args

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from clwidgets.core.arrays import Ints, Mask
from clwidgets.issues.report import Report
from clwidgets.labels.target import differs
from clwidgets.review.columns import sort_order
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.learner import CheckedLabels, Learner, Ranking
from clwidgets.review.storage.records import EXCLUDE, UNSURE

# The queue is dry when this many rows, just decided or next to come, hold fewer errors than that.
RECENT, FEW_ERRORS = 20, 2
# From the data alone, a label that is hard to predict looks like a wrong one. Only when this many
# suspects have been decided one at a time is it known how often they are wrong.
ENOUGH_SUSPECTS = 20
# Where few rows are flagged, or none, the head of the queue is what is suspected.
LEAST_SUSPECTS = 100

Order = Literal["error", "informative"]
ORDERS = get_args(Order)


class ReviewQueue:
    def __init__(self, report: Report, store: DecisionStore) -> None:
        self._report, self._store = report, store
        self._original, self._codec = store.original_report, store.codec
        self.offered = report.findings.suggested.copy()
        """What accepting from Python takes: the suggestion that `take` last gave for the row."""
        self._learner: Learner | None = None
        self._learnt: tuple[CheckedLabels, Ranking] | None = None
        self._learning = Lock()
        self._background: Thread | None = None
        self.failure: Exception | None = None
        """What stopped the learning in the background."""

    def take_over(self, old: "ReviewQueue") -> None:
        """Keep what still holds of the queue on the report before this one."""
        before, now = old._report, self._report
        if now.findings is before.findings:  # Only names have changed.
            self._learner, self._learnt = old._learner, old._learnt
        if now.findings.suggested is before.findings.suggested:
            self.offered = old.offered
        elif old._original is self._original:
            rows = np.flatnonzero(differs(old.offered, before.findings.suggested))
            codes, is_class = self._codec.read(old._codec.write(old.offered[rows]))
            self.offered[rows[is_class]] = codes[is_class]

    def reviewed_singly(self) -> Ints:
        """The rows that were settled one at a time, in that order."""
        state = self._store.state
        rows = state.decided
        rows = rows[~state.is_bulk[rows] & (state.decision[rows] != UNSURE)]
        return rows[np.argsort(state.holder[rows], kind="stable")]

    def progress(self) -> pd.DataFrame:
        found = np.cumsum(self._store.state.was_error[self.reviewed_singly()])
        return pd.DataFrame({"reviewed": np.arange(1, len(found) + 1), "errors_found": found})

    def take(self, n_rows: int, order: Order) -> tuple[Ints, Ranking]:
        """The next undecided rows."""
        checked = self._checked_labels()
        with self._learning:
            # So that the one long wait comes before the work, and not after its first decision.
            _ = self._learner_for(checked).features
        ranking = self.ranking()
        with threadpool_limits(1, "blas"):
            rows = self.waiting(ranking, order)[:n_rows]
        self.offered[rows] = ranking.suggestions(order)[rows]
        return rows, ranking

    def waiting(self, ranking: Ranking, order: Order = "error") -> Ints:
        is_waiting = ~self._store.state.is_decided
        if order == "informative":
            return ranking.informative_order[is_waiting[ranking.informative_order]]
        return ranking.order[(is_waiting & self._report.labels.labelled)[ranking.order]]

    def ranking(self) -> Ranking:
        """From every decision so far."""
        # On such small matrices more threads only wait for each other. The limit holds for the
        # whole process, so it is not set in the background, beside the user's own code.
        with threadpool_limits(1, "blas"):
            return self._learn(self._checked_labels())

    @property
    def latest(self) -> Ranking:
        """The last that was finished. Only the very first is waited for."""
        return self._learnt[1] if self._learnt else self.ranking()

    def learn_in_background(self) -> bool:
        """Start to bring `latest` up to date. Returns whether that is under way."""
        if self._background is None or not self._background.is_alive():
            checked = self._checked_labels()
            if self.failure or (self._learnt and self._learnt[0].key == checked.key):
                return False
            self._background = Thread(target=self._learn_quietly, args=[checked], daemon=True)
            self._background.start()
        return True

    def is_dry(self) -> bool:
        """Whether the queue has stopped finding errors, or expects to."""
        ranking, state = self.latest, self._store.state
        expected = np.nansum(ranking.probability[self.waiting(ranking)[:RECENT]])
        recent = self.reviewed_singly()
        recent = recent[state.drawn[recent] < 0][-RECENT:]
        found = state.was_error[recent].sum() if len(recent) == RECENT else RECENT
        return bool(
            found < FEW_ERRORS or (expected < FEW_ERRORS and self.is_tested(ranking.taught_by))
        )

    def is_tested(self, decided: Ints) -> bool:
        """Whether decisions on these rows show how often suspects are wrong."""
        return bool(len(decided) and self._is_suspect[decided].sum() >= ENOUGH_SUSPECTS)

    @property
    def false_alarms(self) -> int:
        """The suspects that proved right, once they are enough to say that there may be nothing to
        find. Until then it is 0, and so it is when any row has proved wrong.
        """
        rows = self.reviewed_singly()
        n_suspects = int(self._is_suspect[rows].sum())
        is_telling = n_suspects >= ENOUGH_SUSPECTS and not self._store.state.was_error[rows].any()
        return n_suspects if is_telling else 0

    @cached_property
    def _is_suspect(self) -> Mask:
        is_suspect = self._report.findings.is_issue.copy()
        is_suspect[sort_order(self._report.error_model.probability, True)[:LEAST_SUSPECTS]] = True
        return is_suspect

    def _checked_labels(self) -> CheckedLabels:
        state, rows = self._store.state, np.sort(self.reviewed_singly())
        revised = state.decided
        revised = revised[differs(state.original[revised], self._report.labels.codes[revised])]
        is_excluded = state.decision[rows] == EXCLUDE
        return CheckedLabels(rows, state.codes[rows], is_excluded, revised, state.original[revised])

    def _learner_for(self, checked: CheckedLabels) -> Learner:
        if self._learner is None or self._learner.key != checked.revision_key:
            self._learner = Learner(self._report, checked)
        return self._learner

    def _learn(self, checked: CheckedLabels, *, is_ahead: bool = False) -> Ranking:
        """It reads nothing that decisions change, so any thread may call it."""
        with self._learning:
            if self._learnt is None or self._learnt[0].key != checked.key:
                ranking = self._learner_for(checked).ranking(checked)
                if is_ahead:  # So that no request of the page has to wait for it.
                    _ = ranking.informative_order
                self._learnt = checked, ranking
            self.failure = None
            return self._learnt[1]

    def _learn_quietly(self, checked: CheckedLabels) -> None:
        try:
            self._learn(checked, is_ahead=True)
        except Exception as error:
            self.failure = error
