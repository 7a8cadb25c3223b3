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

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.audit import draw_sample
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.issues.tags.report import MultilabelReport
from clwidgets.labels.target import Codes, differs
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.errors_left import ErrorsLeft
from clwidgets.review.lists.listing import SAMPLES, Listing
from clwidgets.review.lists.tags import decided_tags
from clwidgets.review.proposals import Draw, Proposals, Source
from clwidgets.review.queue import ReviewQueue
from clwidgets.review.storage.records import (
    ACCEPT,
    DECISIONS,
    REJECT,
    RELABEL,
    Decision,
    Kind,
    storable,
)

_LONGEST_NOTE, _LONGEST_NAME = 2_000, 100
N_SIMILAR = 20


class ReviewSession:
    """The report on the current classes, and parts that are built afresh for each version."""

    def __init__(self, report: Report, path: Path | None, id: Any, reviewer: str | None) -> None:
        self.report_version = 0
        """Whatever is worked out from the report must be dropped when this rises."""
        self.login = None if reviewer else storable(_login_name())
        """The reviewer's default name, unless one was chosen."""
        self.store = DecisionStore(report, path, id, self.login or storable(str(reviewer)))
        self._build_on(self.store.report)
        self.store.on_new_report = self._take_up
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
        decision: Decision,
        codes: Any = None,
        suggested: Any = None,
        *,
        tag: int | None = None,
        note: str | None = None,
        bulk: bool | None = None,
        uid: str | None = None,
    ) -> None:
        """`codes` are one label, or one a row. A repeated `uid` is ignored.

        Without them an accept takes the `suggested` label, and the others keep the given one.
        The suggestions are those that the reviewer had, by default from Python. Several rows
        count as decided in `bulk`, with no look at each, unless it says otherwise. With a `tag`,
        the rows' other suggestions stay open.
        """
        note = None if note is None else _checked_note(note) or None
        if len(positions) == 0:
            return
        given = self.report.labels.codes[positions]
        suggested = self.queue.offered[positions] if suggested is None else suggested
        if decision == "accept" and codes is None:
            codes = np.where(suggested < 0, given, suggested)
        codes = given if codes is None else np.broadcast_to(codes, given.shape)
        if tag is not None:
            was_asked = decided_tags(self.report, self.store, positions)
            was_asked[:, tag] = True
            suggested = np.where(was_asked, suggested, given)
        # To keep what an earlier decision made of a label is still to change the given one.
        change = np.where(self.store.state.follows_model[positions], ACCEPT, RELABEL)
        is_change = differs(codes, given) & (decision == "reject")
        self.store.decide(
            positions,
            np.where(is_change, change, DECISIONS.index(decision)),
            codes,
            suggested,
            uid=uid,
            note=note,
            bulk=len(positions) > 1 if bulk is None else bulk,
        )

    def record(self, positions: Ints, codes: Codes) -> None:
        """Labels that a person checked one by one, with no model's suggestion before them."""
        state, labels = self.store.state, self.report.labels
        is_new = ~state.checked()[positions] | differs(state.codes[positions], codes)
        is_new |= ~state.kept[positions] | state.follows_model[positions]
        is_new |= np.isin(positions, list(state.conflicts))
        positions, codes = positions[is_new], codes[is_new]
        if len(positions):
            is_changed = differs(codes, labels.codes[positions]) | ~labels.labelled[positions]
            decisions = np.where(is_changed, RELABEL, REJECT)
            self.store.decide(positions, decisions, codes, labels.codes[positions], uid=None)

    def note(self, positions: Ints, text: str, uid: str | None = None) -> None:
        text = _checked_note(text)
        if len(positions):
            self.store.log_rows("note", positions, uid, text)

    def step(self, kind: Kind, uid: str | None = None, wanted: str | None = None) -> Ints:
        """Undo or redo. The list follows where that cancels a sample, or brings one back."""
        before = {scope: self.listing.sample(scope) for scope in SAMPLES}
        positions = self.store.step(kind, uid, wanted)
        for scope, sample in before.items():
            if not np.array_equal(sample, self.listing.sample(scope)):
                self.listing.select(scope if kind == "redo" else "queue")
        return positions

    def propose(
        self, source: Source, rows: Ints, codes: Codes, size: int, seed: int | None, uid: str
    ) -> Draw:
        """Fix these changes, and list their sample."""
        if uid not in self.store.log.numbers:
            self.proposals.draw(source, rows, codes, size, seed, uid)
        return self.list_sample(uid)

    def extend_proposal(self, proposal: str, size: int, uid: str) -> None:
        self.proposals.extend(self.proposals.find(proposal), size, uid)
        self.list_sample(proposal)

    def list_sample(self, proposal: str) -> Draw:
        draw = self.proposals.find(proposal)
        self.queue.offered[draw.sample] = draw.codes[: draw.n_sampled]
        if draw.n_sampled:
            self.listing.select("changes")
        return draw

    def add_class(self, name: Any, uid: str | None = None) -> None:
        self.store.add_class(name, uid)

    def rename_class(self, old: Any, new: Any, uid: str | None = None) -> None:
        """If `new` is a class already, `old` is merged into it."""
        self.store.rename_class(old, new, uid)

    def rename_reviewer(self, name: str) -> None:
        if not name.strip() or len(name) > _LONGEST_NAME:
            raise InputError(f"A reviewer's name has 1 to {_LONGEST_NAME} characters.")
        self.store.author.rename(storable(name.strip()))

    def positions(self, rows: Any) -> Ints:
        return pd.unique(self.report.data.positions(rows))

    def list_similar(self, position: int, n_rows: int = N_SIMILAR) -> Floats:
        """List a row and its neighbours. Returns their distances from it."""
        rows, distances = self.report.neighbours.nearest(position, n_rows)
        self.listing.choose(np.append(position, rows), like=position)
        return np.append(0, distances)

    def draw_spot_check(self, size: int, seed: int | None, uid: str | None = None) -> float:
        """List a new random sample. Returns each row's probability of being in it."""
        if not isinstance(size, int | np.integer) or size < 1:
            raise InputError(f"A spot check takes a whole number of rows, 1 or more, not {size!r}.")
        population = np.flatnonzero(self.errors_left.unchecked())
        if len(population) == 0:
            raise InputError("Every label has been looked at, so none is left to check.")
        sample = draw_sample(population, size, seed)
        self.store.log_rows("spot_check", sample, uid)
        self.listing.select("spot_check")
        return len(sample) / len(population)

    def drop_spot_check(self, uid: str | None = None) -> None:
        if uid in self.store.log.numbers:
            return
        draw = self.errors_left.latest_draw()
        if draw is None:
            raise InputError("There is no spot check to drop.")
        if self.store.author.next_to("undo", draw) is None:
            raise InputError("Only the reviewer who drew this spot check can drop it.")
        self.step("undo", uid, draw)

    def rescore(self, **choices: Any) -> None:
        original = self.store.original_report
        if not isinstance(original, MultilabelReport):
            raise InputError("Only multi-label data has an aggregator. Pass score= to find_issues.")
        self.replace_report(original.rescored(**choices))
        self.listing.change(sort="label_quality", descending=False)

    def replace_report(self, report: Report) -> None:
        """Go on with another report on the same rows. Its classes and suggestions may differ.

        The review's changes to the classes apply to it, so it is not one that has them already.
        """
        if not report.data.index.equals(self.report.data.index):
            raise InputError("A review cannot change its rows. Open a new one on this data.")
        self.store.replace_report(report)

    def _take_up(self, report: Report) -> None:
        old, old_queue = self.listing, self.queue
        self._build_on(report)
        self.queue.take_over(old_queue)
        self.listing.take_over(old)
        self.report_version += 1

    def _build_on(self, report: Report) -> None:
        self.report = report
        self.queue = ReviewQueue(report, self.store)
        self.errors_left = ErrorsLeft(report, self.store, self.queue)
        self.proposals = Proposals(report, self.store)
        self.listing = Listing(report, self.store, self.queue, self.errors_left, self.proposals)


def _checked_note(text: object) -> str:
    if not isinstance(text, str) or len(text) > _LONGEST_NOTE:
        raise InputError(f"A note must be text of at most {_LONGEST_NOTE:,} characters.")
    return storable(text.strip())


def _login_name() -> str:
    try:
        return os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"
