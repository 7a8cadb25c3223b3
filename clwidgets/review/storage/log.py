"""The review file's log in memory: what was done, what is undone, and who knew of what."""

from dataclasses import replace
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.review.storage.records import ENTRY, Action, Entries, Records, Version


def last_of_each(values: Any) -> Ints:
    """Where each distinct value last occurs, in ascending order."""
    return np.sort(len(values) - 1 - np.unique(values[::-1], return_index=True)[1])


class Log:
    def __init__(self) -> None:
        self.versions: dict[str, Version] = {}
        self.actions: list[Action] = []
        self.numbers: dict[str, int] = {}
        self.entries: Entries = np.empty(0, ENTRY)
        self._room = self.entries
        self._steps: list[int] = []
        self.merges: list[int] = []
        self.proposals: list[int] = []
        # A vector clock for each action: a new strand starts wherever a copy of a file went on.
        self._strands: list[str] = []
        self._clocks: list[dict[str, int]] = []
        self._continued: set[str] = set()

    @property
    def last_uid(self) -> str | None:
        return self.actions[-1].uid if self.actions else None

    def extend(self, records: Records) -> None:
        self.versions |= {version.uid: version for version in records.versions}
        start, end = len(self.entries), len(self.entries) + len(records.entries)
        if end > len(self._room):  # With room to spare, so that one decision copies nothing.
            self._room = np.empty(end + end // 8 + 256, ENTRY)
            self._room[:start] = self.entries
        self._room[start:end] = records.entries
        self.entries = self._room[:end]
        for action in records.actions:
            self._wind_clock(action)
            self._steps += [len(self.actions)] if action.kind in ("undo", "redo") else []
            self.merges += [len(self.actions)] if action.kind == "merge" else []
            self.proposals += [len(self.actions)] if action.kind == "propose" else []
            self.numbers[action.uid] = len(self.actions)
            self.actions.append(action)

    def field(self, name: str, numbers: Ints, dtype: Any = object) -> Any:
        """That field of each of these actions."""
        distinct, places = np.unique(numbers, return_inverse=True)
        values = [getattr(self.actions[number], name) for number in distinct.tolist()]
        return np.array(values, dtype)[places]

    def span(self, action: int) -> slice:
        """Where an action's entries are."""
        return slice(*np.searchsorted(self.entries["action"], [action, action + 1]))

    def undone(self, before: int | None = None) -> dict[int, int]:
        """For each action that stood undone by then, the action that undid it."""
        steps = [step for step in self._steps if before is None or step < before]
        lasts = {self.numbers[self.actions[step].target or ""]: step for step in steps}
        return {action: step for action, step in lasts.items() if self.actions[step].kind == "undo"}

    def stands(self, numbers: Ints, before: int | None = None) -> Mask:
        """Whether each of these actions had been made, and not undone, by then."""
        is_made = numbers < (len(self.actions) if before is None else before)
        return is_made & ~np.isin(numbers, list(self.undone(before)))

    def rests_on_undone_adoption(self) -> Mask:
        """For each entry, whether only an adoption that has been undone tied it to its row."""
        actions, uids = self.entries["action"], self.entries["row_uid"]
        rests = np.zeros(len(actions), bool)
        for action, undo in self.undone().items():
            if self.actions[action].kind == "adopt":
                is_adopted = np.isin(uids, uids[self.span(action)])
                rests |= is_adopted & (action <= actions) & (actions < undo)
        return rests

    def overrules(self, later: int, seen: int, earlier: int) -> bool:
        """Whether a decision replaces an earlier one on its row, instead of standing against it.

        It does if the earlier one is the reviewer's own, or they had seen the row as of `seen`.
        """
        new, old = self.actions[later], self.actions[earlier]
        if new.kernel is None:  # Format 1 did not record who had seen what.
            return self.knew_of(later, earlier)
        # People share login names, so another kernel that ran meanwhile is another person.
        opening = self.numbers.get(new.opened_after or "", -1)
        horizon = later if new.kernel == old.kernel else opening
        is_own = new.reviewer == old.reviewer and self.knew_of(horizon, earlier)
        return is_own or self.knew_of(seen, earlier)

    def merges_by(self, reviewer: str, numbers: Ints) -> Ints:
        """For each action, the merge by which this reviewer took it in, or -1."""
        is_merged = self.field("merged", numbers, bool)
        merges = np.array([n for n in self.merges if not self.actions[n].merged], np.intp)
        following = merges[np.searchsorted(merges, numbers[is_merged])]
        found = np.full(len(numbers), -1)
        found[is_merged] = np.where(self.field("reviewer", following) == reviewer, following, -1)
        return found

    def news_from(self, other: "Log", first_number: int) -> Records:
        """The other log's actions that this one lacks, marked as merged and numbered afresh."""
        actions = [replace(a, merged=True) for a in other.actions if a.uid not in self.numbers]
        numbers = self.numbers | {a.uid: n for n, a in enumerate(actions, first_number)}
        renumbered = np.array([*(numbers[action.uid] for action in other.actions), -1])
        entries = other.entries[renumbered[other.entries["action"]] >= len(self.actions)]
        for name in ("action", "seen"):
            entries[name] = renumbered[entries[name]]
        return Records(list(other.versions.values()), actions, entries)

    def knew_of(self, later: int, earlier: int) -> bool:
        """Whether the earlier action was in the file once the later one had been made."""
        return later >= 0 and self._clocks[later].get(self._strands[earlier], -1) >= earlier

    def _wind_clock(self, action: Action) -> None:
        clock: dict[str, int] = {}
        for uid in filter(None, (action.parent, action.target)):
            for strand, number in self._clocks[self.numbers[uid]].items():
                clock[strand] = max(number, clock.get(strand, -1))
        strand = action.uid
        if action.parent and action.parent not in self._continued:
            strand = self._strands[self.numbers[action.parent]]
            self._continued.add(action.parent)
        self._strands.append(strand)
        self._clocks.append(clock | {strand: len(self.actions)})
