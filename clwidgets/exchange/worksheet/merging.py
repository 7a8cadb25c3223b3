"""A worksheet's answers as the log that its reviewer would have written, to be merged."""

import datetime
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.errors import InputError
from clwidgets.exchange.worksheet.choices import Answer, Choices
from clwidgets.exchange.worksheet.layout import LineKey, as_excerpt, entries_of, keys_like
from clwidgets.exchange.worksheet.reading import Line, NoWorksheetError, read_worksheet
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.identity.hashing import new_row_uids
from clwidgets.review.identity.linkage import Linkage
from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import (
    ENTRY,
    Action,
    Entries,
    Kind,
    Records,
    Version,
    storable,
)
from clwidgets.wording import counted, joined


def merge_worksheet(session: ReviewSession, path: Path, reviewer: str | None) -> list[str]:
    """Returns a warning for each kind of answer that did not land."""
    if reviewer is not None and (not isinstance(reviewer, str) or not reviewer.strip()):
        raise InputError("reviewer= must be the name of the person who answered.")
    sheet = _ReturnedSheet(session, path, reviewer)
    if sheet.actions:
        session.store.take_in(path, sheet.as_log())
    return sheet.warnings()


def holds_unmerged_work(session: ReviewSession, path: Path) -> bool:
    """Whether the file is a worksheet with an answer or a note that this review does not have."""
    try:
        if not any(line.formula is not None or line.note for line in read_worksheet(path).lines):
            return False
        sheet = _ReturnedSheet(session, path, None)
    except InputError as error:
        return not isinstance(error, NoWorksheetError)
    return bool(sheet.actions or sheet.keyless or sheet.contradictory)


@dataclass
class _Said:
    """What stands in the log from one reviewer on one line of a worksheet."""

    answer: Answer | None = None
    unknown: tuple[str, str] | None = None
    """The uid and the label of an answer that named no class."""
    note: str | None = None


class _ReturnedSheet:
    """One returned file, and the actions that it adds to the review's log."""

    def __init__(self, session: ReviewSession, path: Path, reviewer: str | None) -> None:
        self._path, self._store, self._log = path, session.store, session.store.log
        self._choices = Choices(session.report.labels, session.store.codec)
        self._choices_on = cache(partial(_choices_on, session))
        sheet = read_worksheet(path)
        self._reviewer = storable(reviewer or sheet.reviewer or path.stem).strip()
        self._digest = sheet.digest
        self._time = datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds")
        self.actions: list[Action] = []
        self._entries = [np.empty(0, ENTRY)]

        self._lines: dict[LineKey, list[Line]] = defaultdict(list)
        self.keyless: list[Line] = []
        self.contradictory: list[Line] = []
        self._unknown: list[tuple[Line, tuple[int, str]]] = []
        self._answered: list[tuple[Line, int]] = []
        for line in sheet.lines:
            if line.key:
                self._lines[line.key].append(line)
            elif line.formula is not None or line.note:
                self.keyless.append(line)
        self._rows = _recognise(self._store, path, list(self._lines))
        self._read_earlier_returns()
        for key, lines in self._lines.items():
            self._take(key, lines)

    def as_log(self) -> Log:
        """A copy of the review's, since a changed answer follows the one that is there."""
        log, versions = Log(), [version for version, _ in self._rows.values()]
        log.extend(Records([], self._log.actions, self._log.entries))
        log.extend(Records(versions, self.actions, np.concatenate(self._entries)))
        return log

    def warnings(self) -> list[str]:
        waiting = self._store.unmatched[0].entries
        uids, labels = set(waiting["row_uid"].tolist()), set(waiting[["key", "label"]].tolist())
        lost = [line for line, uid in self._answered if uid in uids]
        unknown = [line for line, row_and_label in self._unknown if row_and_label in labels]
        mend = "Put that right in the worksheet, and merge it again"
        causes = [
            (unknown, f"No one class has that name: it may be mistyped. {mend}"),
            (self.contradictory, f"The same row is there twice, with different answers. {mend}"),
            (self.keyless, "The hidden key that names the row is missing or damaged"),
            (lost, "The row has changed or gone since it was sent out, so it is kept as unmatched"),
        ]
        return [
            f"{counted(len(lines), 'answer')} in {self._path.name} could not be applied: "
            f"{joined(map(_describe, lines), len(lines), 20)}. {cause}."
            for lines, cause in causes
            if lines
        ]

    def _read_earlier_returns(self) -> None:
        log, worksheets = self._log, {key.worksheet for key in self._lines}
        self._said: dict[str, dict[str, _Said]] = defaultdict(lambda: defaultdict(_Said))
        self._parent, self._is_repeat, undone = None, False, log.undone()
        for number, action in enumerate(log.actions):
            if action.kernel not in worksheets:
                continue
            line, digest, role = action.uid.split("/")[:3]
            self._parent = action.uid
            self._is_repeat |= digest == self._digest
            said = self._said[line][action.reviewer]
            said.note = action.note or said.note
            for decision, label in log.entries[log.span(number)][["decision", "label"]].tolist():
                if role == "answer":
                    said.answer = Answer(decision, label)
                elif role == "unknown" and number not in undone:
                    said.unknown = action.uid, label

    def _take(self, key: LineKey, lines: list[Line]) -> None:
        answers = {self._answer(line, key): line for line in lines if line.formula is not None}
        if len(answers) > 1:
            self.contradictory += answers.values()
            return
        answer, line = next(iter(answers.items()), (None, lines[0]))
        note = storable("\n".join(dict.fromkeys(each.note for each in lines if each.note)))
        (entry,) = self._rows[key][1]
        if answer and answer.is_known:
            self._answered.append((line, int(entry["row_uid"])))
        elif answer:
            self._unknown.append((line, (int(entry["key"]), answer.label)))

        everyone = self._said[_line_name(key)]
        own = everyone.get(self._reviewer)
        # A copy of the file under another name repeats what the first brought.
        earlier = [own] if own and own.answer else list(everyone.values())
        is_new = answer is not None and not any(self._repeats(answer, said) for said in earlier)
        is_note_new = bool(note) and all(note != said.note for said in earlier)
        if self._is_repeat:  # An old copy must not take back what a later one has changed.
            is_new = is_new and bool(answer and answer.is_known)
            is_new &= not any(said.answer for said in everyone.values())
            is_note_new = False
        if own and own.unknown and (is_new or not self._is_repeat):
            uid, label = own.unknown
            if answer is None or not self._choices.are_same(answer.label, label):
                self._add(key, "undo", "withdrawal", target=uid)
        if answer and is_new:
            self._decide(key, answer, note if answer.is_known else "")
        if is_note_new and not (answer and is_new and answer.is_known):
            self._add(key, "note", "note", self._rows[key][1].copy(), note=note)

    def _answer(self, line: Line, key: LineKey) -> Answer:
        choices = self._choices_on(key.worksheet)
        typed = choices.read(line.formula, key.given, key.suggested)
        if typed.is_known or line.answer is None:
            return typed
        return choices.read(line.answer, key.given, key.suggested)

    def _repeats(self, answer: Answer, said: _Said) -> bool:
        if said.unknown and self._choices.are_same(answer.label, said.unknown[1]):
            return True
        if said.answer is None or not self._choices.are_same(answer.label, said.answer.label):
            return False
        return answer.decision == said.answer.decision

    def _decide(self, key: LineKey, answer: Answer, note: str) -> None:
        entry = self._rows[key][1].copy()
        entry["decision"], entry["label"] = answer.decision, answer.label
        if not answer.is_known:
            # A row uid whose last label is no class is not in force, nor any decision on it.
            entry["row_uid"] = new_row_uids(
                f"{key.worksheet} {self._reviewer}", np.array(key.position)
            )
        self._add(
            key, "decide", "answer" if answer.is_known else "unknown", entry, note=note or None
        )

    def _add(
        self, key: LineKey, kind: Kind, role: str, entry: Entries | None = None, **details: Any
    ) -> None:
        """The worksheet stands for a kernel that has seen nothing but its own actions."""
        uid, version = f"{_line_name(key)}/{self._digest}/{role}", self._rows[key][0].uid
        if uid in self._log.numbers:
            return
        if entry is not None:
            entry["action"] = len(self._log.actions) + len(self.actions)
            self._entries.append(entry)
        details |= {"parent": self._parent, "kernel": key.worksheet}
        self.actions.append(Action(uid, kind, self._time, self._reviewer, version, **details))
        self._parent = uid


def _choices_on(session: ReviewSession, worksheet: str) -> Choices:
    """A worksheet names the classes as they were called when it went out."""
    store = session.store
    action = _sending(store.log, worksheet)
    return Choices(session.report.labels, store.codec, store.classes.codes_by_name(action))


def _recognise(
    store: DecisionStore, path: Path, keys: list[LineKey]
) -> dict[LineKey, tuple[Version, Entries]]:
    """Each line as an entry of the version that it was made on, if that is one of this data."""
    rows: dict[LineKey, tuple[Version, Entries]] = {}
    found = store.log.entries["row_uid"][store.entry_positions >= 0]
    for worksheet in {key.worksheet for key in keys}:
        group = sorted((k for k in keys if k.worksheet == worksheet), key=lambda key: key.position)
        source = _as_sent(store, group)
        if not (
            source and (np.isin(source[1]["row_uid"], found).any() or _is_alike(store, *source))
        ):
            raise InputError(
                f"{path.name} is a worksheet of other data: its rows are not here. Nothing was "
                "merged. Open the review that made it, with the same path= and id=."
            )
        version, entries = source
        rows |= {key: (version, entries[n : n + 1]) for n, key in enumerate(group)}
    return rows


def _as_sent(store: DecisionStore, keys: list[LineKey]) -> tuple[Version, Entries] | None:
    """From the review file's record of the worksheet; else from this data; else from the lines."""
    log, first, positions = store.log, keys[0], np.array([key.position for key in keys])
    if (action := _sending(log, first.worksheet)) is not None:
        sent = log.entries[log.span(action)]
        places = pd.Index(sent["position"]).get_indexer(positions)
        if places.min() >= 0:
            return log.versions[log.actions[action].version], entries_of(keys, sent[places])
    like = keys_like(first, store.keys.table)
    for here in filter(None, (store.keys, like)):
        if here.version.uid == first.version:
            return here.version, entries_of(keys, here.entries(positions))
    return as_excerpt(keys, like.version) if like and len(like.version.sketch) else None


def _sending(log: Log, worksheet: str) -> int | None:
    """The action that records which rows went out."""
    named = (n for uid, n in log.numbers.items() if uid.startswith(worksheet))
    return next((n for n in named if log.actions[n].kind == "match"), None)


def _is_alike(store: DecisionStore, version: Version, entries: Entries) -> bool:
    log = Log()
    log.extend(Records([version], [Action("", "match", "", "", version.uid, None)], entries))
    return any(match.is_alike for match in Linkage(log, store.keys.table, store.classes).matches)


def _line_name(key: LineKey) -> str:
    return f"{key.worksheet}-{key.position}"


def _describe(line: Line) -> str:
    written = next(cell for cell in (line.answer, line.formula, line.note) if cell is not None)
    return f"{str(written)[:60]!r} in row {line.number} of the sheet"
