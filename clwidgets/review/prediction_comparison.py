"""Which of two models is more accurate, when the labels to score them against are not trusted."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.core.audit import draw_sample
from clwidgets.core.gain import Tally, net_bounds
from clwidgets.errors import InputError
from clwidgets.labels.target import Codes, differs
from clwidgets.labels.trusted import read_trusted
from clwidgets.review.session import ReviewSession
from clwidgets.wording import counted, listed


class PredictionComparison:
    """Two sets of predictions differ in accuracy only where they differ, so those rows are sampled.

    `Review.compare_predictions` makes it. The results are None until `sample` has been decided.
    """

    def __init__(self, session: ReviewSession, a: Any, b: Any, size: int, seed: int | None) -> None:
        self._session = session
        (rows, first), (others, second) = _read(session, a, "a"), _read(session, b, "b")
        if len(odd := np.setxor1d(rows, others)):
            raise InputError(
                "Only one of a and b has a prediction for row "
                f"{listed(session.report.data.index[odd])}. Give both for the same rows."
            )
        if not len(rows):
            raise InputError("a and b hold no predictions. Pass a label for each row to compare.")
        places: Ints = np.flatnonzero(differs(first, second))
        self._rows, self._differing = rows, rows[places]
        # The draw owes nothing to the decisions, so the same call finds its sample again.
        places = draw_sample(places, len(places), seed)[:size]
        self.positions = rows[places]
        # As a review file holds them, since the classes may yet be renamed or merged.
        self._labels = [session.store.codec.write(codes[places]) for codes in (first, second)]

    @property
    def sample(self) -> pd.DataFrame:
        """The rows to decide, each on its own: their `label`, and the predictions `a` and `b`."""
        with self._session.working() as session:
            table = session.report.rows_at(self.positions)[["given_label"]]
            a, b = map(session.report.labels.decode, self._codes())
            return table.set_axis(["label"], axis=1).assign(a=a, b=b)

    @property
    def difference(self) -> float | None:
        """The accuracy of b less that of a, on the rows that are not excluded."""
        return self._result()[0]

    @property
    def low(self) -> float | None:
        """With `high`, an exact 95% interval for `difference`."""
        return self._result()[1]

    @property
    def high(self) -> float | None:
        return self._result()[2]

    @property
    def verdict(self) -> str | None:
        """Whether b is "better" or "worse" than a, or there is "no clear difference"."""
        _, low, high = self._result()
        if low is None or high is None:
            return None
        return "better" if low > 0 else "worse" if high < 0 else "no clear difference"

    def __repr__(self) -> str:
        differ = f"a and b differ on {len(self._differing):,} of {counted(len(self._rows), 'row')}."
        if (verdict := self.verdict) is None:
            return f"{differ} Decide the {len(self.positions):,} in .sample to see which is better."
        points, low, high = (100 * (value or 0) for value in self._result())
        conclusion = "There is no clear difference" if " " in verdict else f"b is {verdict}"
        return (
            f"{differ} {conclusion}: {points:+z.1f} points of accuracy "
            f"(95% interval {low:+z.1f} to {high:+z.1f})."
        )

    def _codes(self) -> list[Codes]:
        return [self._session.store.codec.read(labels)[0] for labels in self._labels]

    def _result(self) -> tuple[float | None, float | None, float | None]:
        with self._session.working() as session:
            state, rows = session.store.state, self.positions
            is_kept = state.kept[rows]
            if not state.answered()[rows[is_kept]].all():
                return None, None, None
            is_known = (state.checked() & state.has_label)[rows][is_kept]
            a, b = (~differs(codes, state.codes[rows])[is_kept] for codes in self._codes())
            kinds = is_known & b & ~a, is_known & a & ~b, is_known & (a == b), ~is_known
            n_differing, n_rows = (int(state.kept[r].sum()) for r in (self._differing, self._rows))
        tally = Tally(n_differing, *(int(kind.sum()) for kind in kinds))
        low, high = net_bounds(tally)
        estimate = float(np.clip(tally.estimate, low, high))
        return estimate / max(1, n_rows), low / max(1, n_rows), high / max(1, n_rows)


def _read(session: ReviewSession, predictions: Any, name: str) -> tuple[Any, Codes]:
    report = session.report
    rows, codes = read_trusted(
        report.data, report.labels, predictions, f"compare_predictions({name}=)"
    )
    order = np.argsort(rows)
    return rows[order], codes[order]
