"""The working parts of a review, in positions and codes, for `Review` and the widgets alike."""

import getpass
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.core.audit import draw_sample
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.review.decisions.store import DecisionStore, storable
from clwidgets.review.errors_left import ErrorsLeft
from clwidgets.review.listing import Listing
from clwidgets.review.queue import ReviewQueue
from clwidgets.review.storage.records import Kind

_LONGEST_NOTE, _LONGEST_NAME = 2_000, 100


class ReviewSession:
    def __init__(self, report: Report, path: Path | None, id: Any, reviewer: str | None) -> None:
        self.report, self.report_version = report, 0
        """Whatever is worked out from the report must be dropped when its version rises."""
        self.login = None if reviewer else storable(_login_name())
        """The reviewer's default name, unless one was chosen."""
        self.store = DecisionStore(report, path, id, self.login or storable(str(reviewer)))
        self.queue = ReviewQueue(report, self.store)
        self.errors_left = ErrorsLeft(report, self.store, self.queue)
        self.listing = Listing(report, self.store, self.queue, self.errors_left)
        self.listeners: list[Callable[[], None]] = []
        self._lock = RLock()

    @contextmanager
    def working(self) -> Iterator["ReviewSession"]:
        """Lock out other threads, and catch up with the file. Listeners hear afterwards."""
        with self._lock:
            before = self.store.revision, self.listing.version
            self.store.refresh()
            yield self
            has_changed = before != (self.store.revision, self.listing.version)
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
        """`codes` are one label, or one a row. A repeated `uid` is ignored.

        Without them an accept takes the suggested label, and the others keep the given one.
        """
        note = None if note is None else _checked_note(note) or None
        if len(positions) == 0:
            return
        given = self.report.labels.codes[positions]
        if decision == "accept" and codes is None:
            codes = self.report.findings.suggested[positions]
            codes = codes if self.report.is_multilabel else np.where(codes < 0, given, codes)
        self.store.decide(
            positions,
            decision,
            given if codes is None else np.broadcast_to(codes, given.shape),
            uid=uid,
            note=note,
            bulk=bulk or len(positions) > 1,
        )

    def note(self, positions: Ints, text: str, uid: str | None = None) -> None:
        text = _checked_note(text)
        if len(positions):
            self.store.mark("note", positions, uid, text)

    def step(self, kind: Kind, uid: str | None = None, wanted: str | None = None) -> Ints:
        """Undo or redo. The list follows where that cancels a spot check, or brings one back."""
        sample = self.errors_left.latest_sample()
        positions = self.store.step(kind, uid, wanted)
        if not np.array_equal(sample, self.errors_left.latest_sample()):
            self.listing.select("spot_check" if kind == "redo" else "suspected")
        return positions

    def rename_reviewer(self, name: str) -> None:
        if not name.strip() or len(name) > _LONGEST_NAME:
            raise InputError(f"A reviewer's name has 1 to {_LONGEST_NAME} characters.")
        self.store.author.rename(storable(name.strip()))

    def positions(self, rows: Any) -> Ints:
        return pd.unique(self.report.data.positions(rows))

    def draw_spot_check(self, size: int, seed: int | None, uid: str | None = None) -> float:
        """List a new random sample. Returns each row's probability of being in it."""
        if not isinstance(size, int | np.integer) or size < 1:
            raise InputError(f"A spot check takes a whole number of rows, 1 or more, not {size!r}.")
        population = np.flatnonzero(self.errors_left.unchecked())
        if len(population) == 0:
            raise InputError("Every row has been looked at, so none is left to check.")
        sample = draw_sample(population, size, seed)
        self.store.mark("spot_check", sample, uid)
        self.listing.select("spot_check")
        return len(sample) / len(population)

    def rescore(self, **choices: Any) -> None:
        report: Any = self.report
        if not report.is_multilabel:
            raise InputError("Only multi-label data has an aggregator. Pass score= to find_issues.")
        self.report = self.listing.report = report.rescored(**choices)
        self.report_version += 1
        self.listing.change(sort="label_quality", descending=False)


def _checked_note(text: object) -> str:
    if not isinstance(text, str) or len(text) > _LONGEST_NOTE:
        raise InputError(f"A note must be text of at most {_LONGEST_NOTE:,} characters.")
    return storable(text.strip())


def _login_name() -> str:
    try:
        return os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
