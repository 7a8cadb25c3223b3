"""Keeps the review file, its log and the rows' state in step. The file always goes first."""

import datetime
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from clwidgets.analysis.report import Report
from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError, ReviewFileError
from clwidgets.review.identity import location
from clwidgets.review.identity.content import Content
from clwidgets.review.identity.identity import choose_identity
from clwidgets.review.identity.matching import Matcher
from clwidgets.review.identity.unmatched import Unmatched, find_unmatched
from clwidgets.review.label_codec import LabelCodec
from clwidgets.review.state import State
from clwidgets.review.storage import review_file
from clwidgets.review.storage.records import DECISIONS, Action, Entries, Kind, Records
from clwidgets.review.storage.undo_stack import UndoStack


class DecisionStore:
    """Not thread-safe: `ReviewSession` holds the lock."""

    def __init__(self, report: Report, path: Path | None, id: Any, reviewer: str) -> None:
        self._index, self._given = report.data.index, report.labels.codes
        self._suggested = report.findings.suggested
        self.reviewer = reviewer
        self.codec = LabelCodec(report.labels)
        self._content = Content(report, self.codec, id)
        self._matcher = Matcher(self._content, self.codec, self._given)
        self._folder = None if path else Path.cwd()
        self._own_uids: set[str] = set()
        self._doubts: list[str] = []
        self._open(path)

    @property
    def revision(self) -> int:
        return len(self.log.actions)

    @property
    def warnings(self) -> list[str]:
        return [*self._doubts, *self.unmatched.warnings]

    def refresh(self) -> None:
        """Take in what other kernels have written."""
        if self._folder and not self.log.actions and review_file.holds_something(self.path):
            self._open(None)  # Another review has taken the name, perhaps for other data.
        with review_file.reading(self.path) as file:
            if file:
                self._absorb(file.read(self.log.actions, self.log.sources))

    def decide(
        self, positions: Ints, decision: str, codes: Any, *, uid: str | None, **details: Any
    ) -> None:
        with self._writing() as file:
            if uid not in self.log.numbers:
                action = self._action("decide", uid, decision=decision, **details)
                self._append(file, action, self._entries(positions, codes))

    def step(self, kind: Kind, uid: str | None, wanted: str | None = None) -> Ints:
        """Undo or redo the `wanted` action, or else the last. Returns the positions of its rows."""
        self.refresh()
        if uid in self.log.numbers or self.undo_stack.next_to(kind, wanted) is None:
            return np.empty(0, np.intp)
        with self._writing() as file:
            target = self.undo_stack.next_to(kind, wanted)
            if target is not None:
                self._append(file, self._action(kind, uid, target=target))
        return self.positions_of(self.log.numbers[target]) if target else np.empty(0, np.intp)

    def record_spot_check(self, positions: Ints, uid: str | None) -> None:
        with self._writing() as file:
            if uid not in self.log.numbers:
                entries = self._entries(positions, self.state.codes[positions])
                self._append(file, self._action("spot_check", uid), entries)

    def merge(self, path: Path) -> None:
        if not path.is_file():
            raise ReviewFileError(f"There is no review file at {path}.")
        other = location.read_log(path)
        if not other.actions:
            return
        if not location.is_about(other, self._content):
            raise InputError(
                f"{path.name} is a review of other data: none of its rows is here. Nothing was "
                "merged. If its rows are named by an id, open this review with the same id=."
            )
        with self._writing() as file:
            news = self.log.news_from(other)
            if news.actions:
                merge = self._action("merge", None, target=other.actions[-1].uid, note=path.name)
                sources = [*news.sources, self.source]
                file.append(
                    replace(news, sources=sources, actions=[*news.actions, merge]), self.revision
                )

    def entry_positions(self) -> Ints:
        """The row of each entry of the log; negative where it matches none."""
        return self._matcher.positions(self.log, self.source)

    def positions_of(self, action: int) -> Ints:
        positions = self.entry_positions()[self.log.entries["action"] == action]
        return positions[positions >= 0]

    def state_before(self, action: int) -> State:
        return State(self._given, self.codec).replay(self.log, self.entry_positions(), action)

    def _open(self, path: Path | None) -> None:
        if path:
            self.path, self.log = path, location.read_log(path)
        else:
            assert self._folder
            self.path, self.log, self._doubts = location.default_file(self._folder, self._content)
        self._identity = choose_identity(self._content, location.precedent(self.log, self._content))
        self.source = self._identity.source
        self.undo_stack = UndoStack()
        for action in self.log.actions:
            self.undo_stack.follow(action, action.reviewer == self.reviewer and not action.merged)
        self._save_links(self._replay())

    def _save_links(self, positions: Ints) -> None:
        if links := self._matcher.new_links(self.log, positions):
            # A review that cannot be written to can still be read.
            with suppress(ReviewFileError), review_file.writing(self.path) as file:
                file.append(Records(links=links), self.revision)
            self.log.links.update(links)

    def _replay(self) -> Ints:
        positions = self.entry_positions()
        self.state = State(self._given, self.codec).replay(self.log, positions)
        self.unmatched: Unmatched = find_unmatched(self.log, positions, self._content, self.path)
        return positions

    def _absorb(self, records: Records) -> None:
        if not records.actions:
            return
        self.log.extend(records)
        for action in records.actions:
            self.undo_stack.follow(action, action.uid in self._own_uids)
        (action, *others), entries = records.actions, records.entries
        if action.decision and action.source == self.source.uid and not others:
            # The usual case, whose cost must not grow with the data or the log.
            self.state.apply(
                entries, entries["position"], DECISIONS.index(action.decision), action.bulk
            )
        else:
            self._replay()

    @contextmanager
    def _writing(self) -> Iterator[review_file.Transaction]:
        self.refresh()
        if self.log.actions and not review_file.holds_something(self.path):
            raise ReviewFileError(
                f"The file {self.path} has been moved or deleted, so nothing more can be saved. "
                "Put it back, or open the review again."
            )
        with review_file.writing(self.path) as file:
            self._absorb(file.read(self.log.actions, self.log.sources))
            yield file
            written = file.read(self.log.actions, {*self.log.sources, self.source.uid})
        self._absorb(replace(written, sources=[*written.sources, self.source]))

    def _action(self, kind: Kind, uid: str | None, **details: Any) -> Action:
        uid = uid or uuid.uuid4().hex
        self._own_uids.add(uid)
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        parent = self.log.actions[-1].uid if self.log.actions else None
        return Action(uid, kind, now, self.reviewer, self.source.uid, parent, **details)

    def _append(
        self, file: review_file.Transaction, action: Action, entries: Entries | None = None
    ) -> None:
        sources = [] if self.source.uid in self.log.sources else [self.source]
        records = Records(sources, [action])
        file.append(
            records if entries is None else replace(records, entries=entries), self.revision
        )

    def _entries(self, positions: Ints, codes: Any) -> Entries:
        entries = self._identity.entries(positions)
        entries["action"] = self.revision
        entries["row"] = [storable(str(name)) for name in self._index[positions].tolist()]
        entries["given"] = self.codec.write(self._given[positions])
        entries["suggested"] = self.codec.write(self._suggested[positions])
        entries["previous"] = self.codec.write(self.state.codes[positions])
        entries["label"] = self.codec.write(codes)
        return entries


def storable(text: str) -> str:
    """SQLite refuses lone surrogates."""
    return text.encode(errors="replace").decode()
