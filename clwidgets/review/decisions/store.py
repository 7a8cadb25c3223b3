"""Keeps the review file, its log and the rows' state in step. The file always goes first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError, ReviewFileError
from clwidgets.issues.remapping import Remapper
from clwidgets.issues.report import Report
from clwidgets.review.classes.changes import ClassChange
from clwidgets.review.classes.codec import LabelCodec
from clwidgets.review.classes.current import Classes
from clwidgets.review.classes.keys import rows_to_save
from clwidgets.review.decisions.opening import choose_file
from clwidgets.review.decisions.state import State
from clwidgets.review.decisions.unmatched import Unmatched
from clwidgets.review.identity.linkage import Linkage, follow
from clwidgets.review.identity.row_keys import RowKeys, Table
from clwidgets.review.storage import review_file
from clwidgets.review.storage.author import Author, Draft
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import (
    ACCEPT,
    CLASS_KINDS,
    FORMAT,
    UNDECIDED,
    Entries,
    Kind,
    Records,
    storable,
)
from clwidgets.review.storage.review_file import holds_something, read_log
from clwidgets.wording import listed


class DecisionStore:
    """Not thread-safe: `ReviewSession` holds the lock."""

    keys: RowKeys
    classes: Classes
    report: Report
    """On the current classes. Another takes its place whenever they change."""

    def __init__(self, report: Report, path: Path | None, id: Any, reviewer: str) -> None:
        self._index, self._id = report.data.index, id
        self.on_new_report: Callable[[Report], None] = lambda report: None
        self._read(report)
        self._folder = None if path else Path.cwd()
        self._doubts: list[Unmatched] = []
        self._open(path, reviewer)

    @property
    def revision(self) -> int:
        return len(self.log.actions)

    @property
    def unmatched(self) -> list[Unmatched]:
        """Of this review's file, and then of any others that may be about this data."""
        return [self._unmatched, *self._doubts]

    @property
    def warnings(self) -> list[str]:
        return [part.warning for part in self.unmatched if part.warning] + self.class_warnings

    @property
    def class_warnings(self) -> list[str]:
        later = self.classes.warn_of_later_rows(self._table, self._index, self.state.is_decided)
        return self.classes.warnings + later

    @property
    def n_dropped(self) -> int:
        """The rows that were excluded in an earlier round, and that this data no longer has."""
        return int(self._linkage.is_gone.sum())

    @property
    def codec(self) -> LabelCodec:
        return self.classes.codec

    @property
    def original_report(self) -> Report:
        """On the data's own classes."""
        return self._remapper.original

    def refresh(self) -> None:
        """Take in what other kernels have written."""
        if self._folder and not self.log.actions and holds_something(self.path):
            # Another review has taken the name, perhaps for other data.
            self._open(None, self.author.name, was_written_meanwhile=True)
        with review_file.reading(self.path) as file:
            if file:
                self._absorb(file.read(self.log))

    def replace_report(self, report: Report) -> None:
        """The changes to the classes apply to it in turn."""
        if report.labels is self.original_report.labels:
            self._remapper = Remapper(report)
            self.report = self._remapper.report(self.classes.class_map, self.classes.labels)
            self.on_new_report(self.report)
        else:
            self._read(report)
            self.keys = self._table.keys(self.keys.recipe)
            self._replay(self._follow(self.log))

    def add_class(self, name: Any, uid: str | None) -> None:
        self.refresh()
        if uid not in self.log.numbers:
            self._change_classes(self.classes.addition(name, self.report), None, uid)

    def rename_class(self, old: Any, new: Any, uid: str | None) -> None:
        self.refresh()
        if uid not in self.log.numbers and (change := self.classes.renaming(old, new, self.report)):
            self._change_classes(change, self.report.labels.code_of(old), uid)

    def mark_seen(self, positions: Any, revision: Any = None) -> None:
        """The reviewer has been shown these rows' decisions, as they stood at that revision."""
        last = np.minimum(self.revision if revision is None else revision, self.revision) - 1
        self._seen[positions] = np.maximum(self._seen[positions], last)

    def decide(
        self,
        positions: Ints,
        decisions: Any,
        codes: Any,
        suggested: Any,
        *,
        uid: str | None,
        **details: Any,
    ) -> None:
        """`decisions` are numbers in `DECISIONS`: one, or one a row."""
        # Before the file is read again, since another kernel may have changed what codes mean.
        texts = [self.codec.write_at(positions, labels) for labels in (suggested, codes)]
        with self._writing() as draft:
            entries = self._entries(positions)
            entries["decision"] = decisions
            entries["suggested"], entries["label"] = texts
            evident = self.state.evident(self.log, positions)
            if not details.get("bulk"):
                evident = np.maximum(evident, self._own_merges(positions))
            entries["seen"] = np.maximum(self._seen[positions], evident)
            draft.add("decide", uid, entries, **details)

    def log_rows(
        self, kind: Kind, positions: Ints, uid: str | None, note: str | None = None
    ) -> None:
        """An action that decides nothing: a note, a spot check or a worksheet."""
        with self._writing() as draft:
            draft.add(kind, uid, self._entries(positions), note=note)

    def propose(
        self,
        positions: Ints,
        codes: Any,
        uid: str,
        source: str,
        details: str,
        enlarged: str | None = None,
    ) -> None:
        """Fix some changes, which decides nothing."""
        labels = self.codec.write_at(positions, codes)
        with self._writing() as draft:
            entries = self._entries(positions)
            entries["suggested"] = entries["label"] = labels
            draft.add("propose", uid, entries, source=source, details=details, target=enlarged)

    def apply(
        self, positions: Ints, codes: Any, uid: str | None, source: str, proposal: str
    ) -> None:
        """Make a proposal's changes. A row that another kernel has just decided is left alone."""
        labels = self.codec.write_at(positions, codes)
        with self._writing() as draft:
            is_open = ~self.state.is_decided[positions]
            entries = self._entries(positions[is_open])
            entries["suggested"] = entries["label"] = labels[is_open]
            entries["decision"] = ACCEPT
            draft.add("decide", uid, entries, bulk=True, source=source, target=proposal)

    def step(self, kind: Kind, uid: str | None, wanted: str | None = None) -> Ints:
        """Undo or redo the `wanted` action, or else the last. Returns the positions of its rows."""
        self.refresh()
        if uid in self.log.numbers or self.author.next_to(kind, wanted) is None:
            return np.empty(0, np.intp)
        with self._writing() as draft:
            if target := self.author.next_to(kind, wanted):
                draft.add(kind, uid, target=target)
        if target is None or self.log.actions[self.log.numbers[target]].kind in CLASS_KINDS:
            return np.empty(0, np.intp)
        return self.positions_of(self.log.numbers[target])

    def adopt(self, positions: Ints | None, uid: str | None = None) -> None:
        """Apply the decisions that wait with these rows, or any, as their candidates."""
        if uid in self.log.numbers:
            return
        waiting = np.concatenate([part.candidates for part in self.unmatched])
        positions = waiting[waiting >= 0] if positions is None else positions
        if len(idle := np.setdiff1d(positions, waiting)):
            raise InputError(
                f"No saved decision waits for row {listed(self._index[idle])}. "
                "See review.unmatched['candidate']."
            )
        for doubt in [d for d in self._doubts if np.isin(d.candidates, positions).any()]:
            if self.log.actions:
                self.take_in(doubt.path, read_log(doubt.path))
            else:
                self._open(doubt.path, self.author.name)
        if np.isin(self._unmatched.candidates, positions).any():
            with self._writing() as draft:
                is_chosen = np.isin(self._unmatched.candidates, positions)
                entries = self._entries(self._unmatched.candidates[is_chosen])
                entries["row_uid"] = self._unmatched.entries["row_uid"][is_chosen]
                draft.add("adopt", uid, entries)

    def merge(self, path: Path) -> None:
        if not path.is_file():
            raise ReviewFileError(f"There is no review file at {path}.")
        other = read_log(path)
        if any(match.is_alike for match in self._follow(other).matches):
            self.take_in(path, other)
        elif other.actions:
            raise InputError(
                f"{path.name} is a review of other data: none of its rows is here. Nothing was "
                "merged.",
                "If its rows are named by an id, open this review with the same",
                "id",
            )

    def note_at(self, position: int) -> str:
        action = self.state.noted[position]
        return (action >= 0 and self.log.actions[action].note) or ""

    def positions_of(self, action: int) -> Ints:
        positions = self.entry_positions[self.log.span(action)]
        return positions[positions >= 0]

    def state_before(self, action: int | None) -> State:
        every = np.arange(len(self.log.entries))
        state = State(self.report.labels, self.codec)
        return state.replay(self.log, every, self.entry_positions, action)

    def is_unchanged_since(self, action: int) -> bool:
        """Whether this data has the rows, order and labels that the action was made on."""
        version = self.log.versions[self.log.actions[action].version]
        is_found = (self.entry_positions[self.log.span(action)] >= 0).all()
        return is_found and self._table.keys_like(version).version.digest == version.digest

    def has_same_rows_as(self, action: int) -> bool:
        """As `is_unchanged_since`, and no row has been edited under its id either."""
        version = self.log.versions[self.log.actions[action].version]
        here = self._table.keys_like(version).version.sketch["content"]
        return self.is_unchanged_since(action) and np.array_equal(here, version.sketch["content"])

    def _own_merges(self, positions: Ints) -> Ints:
        """For each row, the reviewer's own merge that last brought a decision on it, or -1."""
        linkage, log, rows = self._linkage, self.log, self.entry_positions.copy()
        is_classless = linkage.classless_rows >= 0
        rows[linkage.latest[is_classless]] = linkage.classless_rows[is_classless]
        related = np.flatnonzero(np.isin(rows, positions) & (log.entries["decision"] >= 0))
        brought_by = log.merges_by(self.author.name, log.entries["action"][related])
        merges = np.full(len(self._index), -1, np.int32)
        np.maximum.at(merges, rows[related], brought_by)
        return merges[positions]

    def _read(self, report: Report) -> None:
        self._remapper, self._table = Remapper(report), Table(report, self._id)
        self._outcome: object = None

    def _follow(self, log: Log) -> Linkage:
        return follow(log, self._table, self.original_report.labels)

    def _change_classes(self, change: ClassChange, code: int | None, uid: str | None) -> None:
        rows = rows_to_save(self.report.labels, code)
        with self._writing() as draft:
            draft.add(change.kind, uid, self._entries(rows), **change.as_saved())

    def _open(
        self, path: Path | None, reviewer: str, *, was_written_meanwhile: bool = False
    ) -> None:
        if path:
            self.path, self.log = path, read_log(path)
            linkage = self._follow(self.log)
        else:
            assert self._folder
            self.path, self.log, linkage, self._doubts = choose_file(
                self._folder, self._table, self._follow
            )
        self._doubts = [doubt for doubt in self._doubts if doubt.path != self.path]
        self.keys = self._table.keys(linkage.recipe())
        self.author = Author(reviewer, self.log, 0 if was_written_meanwhile else self.revision)
        self._seen = np.full(len(self._index), -1, np.int32)
        self._replay(linkage)
        # Rows get the current keys, ids or names of columns while the data is still as it was.
        known = {(version.recipe, version.label_name) for version in self.log.versions.values()}
        is_old = bool(known) and max(recipe.format for recipe, _ in known) < FORMAT
        is_new = (self.keys.recipe, self._table.label_name) not in known
        if is_old or (is_new and linkage.is_found.any()):
            with suppress(ReviewFileError), self._writing():
                pass  # A review that cannot be written to can still be read.

    def _replay(self, linkage: Linkage) -> None:
        classes = linkage.classes
        if is_new := classes.class_map != self._outcome:
            self.report = self._remapper.report(classes.class_map, classes.labels)
        self.classes, self._outcome = classes, classes.class_map
        self._linkage, self.entry_positions = linkage, linkage.positions
        self._uid_at = np.zeros(len(self._index), np.int64)
        self._uid_at[linkage.rows[linkage.is_found]] = linkage.uids[linkage.is_found]
        self._is_unanchored = linkage.is_found | linkage.is_gone
        if self.log.actions:
            self._is_unanchored &= ~linkage.are_in(self.keys.version)
        self.state = self.state_before(None)
        self._unmatched = Unmatched(self.path, self.log, linkage, ~linkage.is_found, self._table)
        if is_new:
            self.on_new_report(self.report)

    def _absorb(self, records: Records) -> None:
        if not records.actions:
            return
        self.log.extend(records)
        self.author.follow(records.actions)
        rows, own = records.entries["position"], self.keys.version.uid
        is_plain = all(
            a.kind in ("decide", "note", "spot_check", "propose")
            and a.version == own
            and not a.merged
            for a in records.actions
        )
        # A decision can bring back a class whose addition was undone.
        is_plain = is_plain and bool(self.codec.read(records.entries["label"])[1].all())
        waiting = np.append(self._unmatched.candidates, self._linkage.classless_rows)
        if is_plain and not np.isin(waiting, rows).any():
            # The usual case, in which only these rows need a second look.
            self._uid_at[rows] = records.entries["row_uid"]
            self.entry_positions = np.append(self.entry_positions, rows)
            related = np.flatnonzero(np.isin(self.entry_positions, rows))
            self.state.replay(self.log, related, self.entry_positions)
        else:
            self._replay(self._follow(self.log))

    @contextmanager
    def _writing(self) -> Iterator[Draft]:
        self.refresh()
        if self.log.actions and not holds_something(self.path):
            raise ReviewFileError(
                f"The file {self.path} has been moved or deleted, so nothing more can be saved. "
                "Put it back, or open the review again."
            )
        with review_file.writing(self.path) as file:
            self._absorb(file.read(self.log))
            draft = Draft(self.log, self.keys.version, self.author)
            if self._is_unanchored.any():
                draft.add("match", entries=self._anchors())
            yield draft
            file.append(draft.records(), self.revision)
            written = file.read(self.log)
        self._absorb(written)

    def take_in(self, path: Path, other: Log) -> None:
        with self._writing() as draft:
            draft.take_in(other, path.name)
        self._doubts = [doubt for doubt in self._doubts if doubt.path != path]

    def _anchors(self) -> Entries:
        """Where earlier rounds' rows are in this version, so that the next round starts here."""
        linkage = self._linkage
        found, gone = self._is_unanchored & linkage.is_found, self._is_unanchored & linkage.is_gone
        here, left = self._entries(linkage.rows[found]), self.log.entries[linkage.latest[gone]]
        here["row_uid"] = linkage.uids[found]
        left["position"], left["decision"], left["seen"] = -1, UNDECIDED, -1
        left["copies"] = self.keys.count(left["key"])
        return np.concatenate([here, left])

    def _entries(self, positions: Ints) -> Entries:
        entries, uids = self.keys.entries(positions), self._uid_at[positions]
        entries["row_uid"] = np.where(uids != 0, uids, entries["row_uid"])
        entries["decision"], entries["seen"] = UNDECIDED, -1
        entries["row"] = [storable(str(name)) for name in self._index[positions].tolist()]
        report, write = self.report, partial(self.codec.write_at, positions)
        entries["given"] = write(report.labels.codes[positions])
        entries["suggested"] = write(report.findings.suggested[positions])
        entries["previous"] = entries["label"] = write(self.state.codes[positions])
        return entries
