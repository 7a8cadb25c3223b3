"""The working parts of a review, in positions and codes, for `Review` and the widgets alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.analysis.report import Report
from clwidgets.core.arrays import Ints
from clwidgets.core.audit import draw_sample
from clwidgets.errors import InputError
from clwidgets.review.ledger import Ledger, storable
from clwidgets.review.listing import Listing
from clwidgets.review.outlook import Outlook

_LONGEST_NOTE = 2_000


class Desk:
    def __init__(self, report: Report, path: Path | None, id: Any, reviewer: str) -> None:
        self.report = report
        self.ledger = Ledger(report, path, id, storable(reviewer))
        self.outlook = Outlook(report, self.ledger)
        self.listing = Listing(report, self.ledger, self.outlook)
        self.listeners: list[Callable[[], None]] = []
        self._lock = RLock()

    @contextmanager
    def working(self) -> Iterator["Desk"]:
        """Hold the desk against other threads, up to date with the file. Listeners hear after."""
        with self._lock:
            before = self.ledger.revision, self.listing.version
            self.ledger.refresh()
            yield self
            has_changed = before != (self.ledger.revision, self.listing.version)
        for listener in list(self.listeners) if has_changed else ():
            listener()

    def decide(
        self,
        positions: Ints,
        decision: str,
        codes: Any = None,
        *,
        note: str | None = None,
        bulk: bool = False,
        uid: str | None = None,
    ) -> None:
        """`codes` are for a relabel: one label, or one a row. A repeated `uid` is ignored."""
        if note is not None and (not isinstance(note, str) or len(note) > _LONGEST_NOTE):
            raise InputError(f"A note must be text of at most {_LONGEST_NOTE:,} characters.")
        if len(positions) == 0:
            return
        given = self.report.labels.codes[positions]
        if decision == "accept":
            codes = self.report.findings.suggested[positions]
            codes = codes if self.report.is_multilabel else np.where(codes < 0, given, codes)
        self.ledger.decide(
            positions,
            decision,
            given if codes is None else np.broadcast_to(codes, given.shape),
            uid=uid,
            note=storable(note.strip()) or None if note else None,
            bulk=bulk or len(positions) > 1,
        )

    def positions(self, rows: Any) -> Ints:
        return pd.unique(self.report.data.positions(rows))

    def draw_spot_check(self, size: int, seed: int | None, uid: str | None = None) -> float:
        """List a new random sample. Returns each row's probability of being in it."""
        if not isinstance(size, int | np.integer) or size < 1:
            raise InputError(f"A spot check takes a whole number of rows, 1 or more, not {size!r}.")
        population = np.flatnonzero(self.outlook.unchecked())
        if len(population) == 0:
            raise InputError("Every row has been looked at, so none is left to check.")
        sample = draw_sample(population, size, seed)
        self.ledger.record_spot_check(sample, uid)
        self.listing.select("spot_check")
        return len(sample) / len(population)

    def rescore(self, **choices: Any) -> None:
        report: Any = self.report
        if not report.is_multilabel:
            raise InputError("Only multi-label data has an aggregator. Pass score= to find_issues.")
        self.report = self.listing.report = report.rescored(**choices)
        self.listing.change(sort="label_quality", descending=False)
