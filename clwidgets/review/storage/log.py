"""The review file's log in memory: what was done, what is undone, and who knew of what."""

from dataclasses import replace
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.review.storage.records import (
    DECISIONS,
    ENTRY,
    Action,
    Entries,
    Link,
    Records,
    Source,
)

UNDECIDED = -1
EXCLUDE, UNSURE = DECISIONS.index("exclude"), DECISIONS.index("unsure")


def last_of_each(values: Any) -> Ints:
    """Where each distinct value last occurs, in ascending order."""
    return np.sort(len(values) - 1 - np.unique(values[::-1], return_index=True)[1])


class Log:
    def __init__(self) -> None:
        self.sources: dict[str, Source] = {}
        self.actions: list[Action] = []
        self.numbers: dict[str, int] = {}
        self.links: set[Link] = set()
        self._chunks: list[Entries] = [np.empty(0, ENTRY)]
        # A vector clock for each action: a new strand starts wherever a copy of a file went on.
        self._strands: list[str] = []
        self._clocks: list[dict[str, int]] = []
        self._continued: set[str] = set()

    @property
    def entries(self) -> Entries:
        if len(self._chunks) > 1:
            self._chunks = [np.concatenate(self._chunks)]
        return self._chunks[0]

    def extend(self, records: Records) -> None:
        self.sources |= {source.uid: source for source in records.sources}
        self.links.update(records.links)
        self._chunks.append(records.entries)
        for action in records.actions:
            self._wind_clock(action)
            self.numbers[action.uid] = len(self.actions)
            self.actions.append(action)

    def knew_of(self, later: int, earlier: int) -> bool:
        """Whether the earlier action was in the file where the later one was made."""
        return self._clocks[later].get(self._strands[earlier], -1) >= earlier

    def decisions(self) -> Ints:
        """For each action, the number of its decision, or `UNDECIDED` for other kinds."""
        numbers = [DECISIONS.index(a.decision) if a.decision else UNDECIDED for a in self.actions]
        return np.array(numbers, dtype=np.int8)

    def standing(self, before: int | None = None) -> Mask:
        """For each action, whether it is a decision that had been made and not undone by then."""
        standing = np.zeros(len(self.actions), bool)
        for number, action in enumerate(self.actions[:before]):
            if action.kind == "decide":
                standing[number] = True
            elif action.kind in ("undo", "redo") and action.target:
                standing[self.numbers[action.target]] = action.kind == "redo"
        return standing

    def is_from(self, source: Source) -> Mask:
        """For each entry, whether it was made on that version of the data."""
        made = np.array([action.source == source.uid for action in self.actions], bool)
        return made[self.entries["action"]]

    def positions_in(self, source: Source) -> Ints:
        return self.entries["position"][self.is_from(source)]

    def news_from(self, other: "Log") -> Records:
        """The other log's actions that this one lacks, marked as merged and numbered to follow."""
        is_new = np.array([action.uid not in self.numbers for action in other.actions], bool)
        entries = other.entries[is_new[other.entries["action"]]]
        entries["action"] = (len(self.actions) + np.cumsum(is_new) - 1)[entries["action"]]
        actions = [replace(other.actions[number], merged=True) for number in np.flatnonzero(is_new)]
        return Records(list(other.sources.values()), actions, entries, sorted(other.links))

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
