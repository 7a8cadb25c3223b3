"""The lists of copies, leaks and outliers, each counted when the page first asks for it."""

import numpy as np

from clwidgets.errors import InputError
from clwidgets.protocol.background import Background
from clwidgets.protocol.review.messages import Screened, ScreenedList
from clwidgets.review.lists.screened import screened_positions
from clwidgets.review.session import ReviewSession


class ScreenedLists:
    def __init__(self, session: ReviewSession) -> None:
        self._report, self._store = session.report, session.store
        self._counted = Background(self._count, kept=3)

    def ready(self, names: list[ScreenedList]) -> list[Screened]:
        ready = self._counted.ready(names).values()
        return [self._with_groups(each) if each["name"] == "duplicates" else each for each in ready]

    def _with_groups(self, counts: Screened) -> Screened:
        """By the labels that the rows have now."""
        if not counts["rows"]:
            return counts
        groups, state = self._report.screening.copy_groups, self._store.state
        rows = np.flatnonzero((groups >= 0) & state.kept & state.has_label)
        labels = np.unique(np.column_stack([groups[rows], state.codes[rows]]), axis=0)
        n_differing = int(np.count_nonzero(np.bincount(labels[:, 0]) > 1))
        n_groups = len(np.unique(groups[groups >= 0]))
        return counts | {"groups": n_groups, "groupsDiffering": n_differing}

    def _count(self, name: ScreenedList) -> Screened:
        counts: Screened = {
            "name": name,
            "rows": 0,
            "groups": 0,
            "groupsDiffering": 0,
            "problem": "",
        }
        try:
            counts["rows"] = len(screened_positions(self._report, name))
        except InputError as error:
            return counts | {"problem": str(error)}
        return counts
