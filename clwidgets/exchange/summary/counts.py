"""What was checked and changed, in counts that give no row away."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.joint import class_sizes
from clwidgets.labels.target import differs
from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.records import UNSURE


class Counts:
    """A change is one from the label before the row's first decision, in any round."""

    def __init__(self, session: ReviewSession) -> None:
        self._report, self._store = session.report, session.store
        state = self._state = session.store.state
        self.names = [str(name) for name in session.report.classes]
        is_changed = differs(state.codes, state.original)
        is_changed[state.changed] |= ~session.report.labels.labelled[state.changed]
        is_unsure = state.decision == UNSURE
        self._is_changed = is_changed & state.kept
        self._rows = {
            "Rows": np.ones(len(is_changed), bool),
            "Suspected": session.report.findings.is_issue,
            "Checked": state.is_decided & ~state.is_bulk,
            "In bulk": state.is_decided & state.is_bulk,
            "Kept": state.is_decided & state.kept & ~is_changed & ~is_unsure,
            "Changed": self._is_changed,
            "Excluded": ~state.kept,
            "Unsure": is_unsure & ~is_changed,
        }
        self.totals = {name: int(rows.sum()) for name, rows in self._rows.items()}
        self.n_open_suspects = int((self._rows["Suspected"] & ~state.is_decided).sum())

    def by_class(self) -> pd.DataFrame:
        """Most changed first. A row counts under each tag that it had."""
        state, labels = self._state, self._report.labels
        shown = ["Rows", "Suspected", "Checked", *["Changed"] * labels.is_exclusive, "Excluded"]
        table = pd.DataFrame(
            {name: self._sizes(state.original[self._rows[name]]) for name in shown}
        )
        if labels.is_exclusive:
            table["Gained"] = self._sizes(state.codes[self._is_changed])
        else:
            before, after = state.original[self._is_changed], state.codes[self._is_changed]
            table["Suspected"] = self._sizes(self._report.findings.suggested != labels.codes)
            table["Removed"], table["Added"] = map(self._sizes, (before & ~after, after & ~before))
        table["Rows now"] = self._sizes(state.codes[state.kept])
        table = table.set_axis(self.names)
        changes = table.filter(["Changed", "Excluded", "Removed", "Added"]).sum(axis=1)
        table = table.iloc[np.lexsort((-table["Suspected"], -changes))]
        return pd.concat([table, self._unlabelled()[table.columns]]) if self._has_gaps else table

    def by_reviewer(self) -> pd.DataFrame:
        """Each row counts for the reviewer whose decision is in force."""
        rows = self._state.decided
        shown = ["Checked", "In bulk", "Kept", "Changed", "Excluded", "Unsure"]
        table = pd.DataFrame({name: self._rows[name][rows] for name in shown})
        reviewers = self._store.log.field("reviewer", self._state.holder[rows])
        return table.groupby(reviewers).sum().sort_values("Checked", ascending=False, kind="stable")

    def changes(self) -> list[tuple[str, str, int]]:
        """From which class to which, and how often; commonest first."""
        names, state = [*self.names, "(no label)"], self._state
        pairs = pd.DataFrame({"from": state.original, "to": state.codes})[self._is_changed]
        return [(names[old], names[new], n) for (old, new), n in pairs.value_counts().items()]

    @property
    def _has_gaps(self) -> bool:
        return self._report.labels.is_exclusive and bool((self._state.original < 0).any())

    def _unlabelled(self) -> pd.DataFrame:
        state = self._state
        line = {name: int(rows[state.original < 0].sum()) for name, rows in self._rows.items()}
        line |= {"Gained": 0, "Rows now": int((state.codes[state.kept] < 0).sum())}
        return pd.DataFrame(line, ["(no label)"])

    def _sizes(self, codes: Any) -> Any:
        return class_sizes(codes, len(self.names)) if codes.ndim == 1 else codes.sum(axis=0)
