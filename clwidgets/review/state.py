"""Where each row stands, as worked out from the log."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.review.label_codec import LabelCodec, differs
from clwidgets.review.storage.log import EXCLUDE, UNDECIDED, UNSURE, Log, last_of_each
from clwidgets.review.storage.records import Entries


class State:
    """Arrays over the N rows. An action is named by its number in the log; -1 is none."""

    def __init__(self, given: Any, codec: LabelCodec) -> None:
        self._given, self._codec = given, codec
        n_rows = len(given)
        self.codes = given.copy()
        """The labels after the decisions."""
        self.decision = np.full(n_rows, UNDECIDED, np.int8)
        self.is_decided = np.zeros(n_rows, bool)
        self.holder = np.full(n_rows, -1, np.int32)
        """The action whose decision is in force."""
        self.is_bulk = np.zeros(n_rows, bool)
        self.was_error = np.zeros(n_rows, bool)
        """Whether the decision changed or excluded the label that the row had at the time."""
        self.follows_model = np.zeros(n_rows, bool)
        """Whether the decision changed the label to the one that a model had suggested."""
        self.drawn = np.full(n_rows, -1, np.int32)
        """The last spot check that drew the row."""
        self.conflicts: dict[int, Entries] = {}
        """The rival entries for each row on which merged files disagree; the first is in force."""

    @property
    def decided(self) -> Ints:
        return np.flatnonzero(self.is_decided)

    @property
    def kept(self) -> Mask:
        return self.decision != EXCLUDE

    @property
    def changed(self) -> Ints:
        """The positions whose label is no longer the given one."""
        decided = self.decided
        return decided[differs(self.codes[decided], self._given[decided])]

    def overrules(self, codes: Any, rows: Ints | slice = slice(None)) -> Mask:
        """Whether each of these rows is excluded, or has another label than in `codes`."""
        return differs(self.codes[rows], codes[rows]) | (self.decision[rows] == EXCLUDE)

    def awaits_check(self, positions: Any) -> Mask:
        """Whether a spot check has drawn each row since it was last decided."""
        return self.drawn[positions] > self.holder[positions]

    def checked(self) -> Mask:
        """The rows that somebody has looked at and settled: singly, or for a spot check."""
        is_settled = self.is_decided & (self.decision != UNSURE) & (self.holder > self.drawn)
        return is_settled & (~self.is_bulk | (self.drawn >= 0))

    def apply(self, entries: Entries, positions: Ints, decisions: Any, bulk: Any) -> None:
        """Put decisions in force, one for each position."""
        codes, _ = self._codec.read(entries["label"])
        self.codes[positions] = codes
        is_changed = entries["label"] != entries["given"]
        # These say nothing about the label, so it stays whatever the data now holds.
        passive = positions[(decisions == EXCLUDE) | ((decisions == UNSURE) & ~is_changed)]
        self.codes[passive] = self._given[passive]
        self.decision[positions] = decisions
        self.is_decided[positions] = True
        self.holder[positions] = entries["action"]
        self.is_bulk[positions] = bulk
        self.was_error[positions] = is_changed | (decisions == EXCLUDE)
        self.follows_model[positions] = is_changed & (entries["label"] == entries["suggested"])
        if self.conflicts:
            for position in positions.tolist():
                self.conflicts.pop(position, None)

    def replay(self, log: Log, positions: Ints, before: int | None = None) -> "State":
        """Apply the log, or its start, to a fresh state. `positions` has one for each entry."""
        actions = log.entries["action"]
        decisions = log.decisions()
        live = np.flatnonzero(log.standing(before)[actions] & (positions >= 0))
        winners = live[last_of_each(positions[live])]
        rivals = _rivals(log, live, positions, decisions)
        contested = np.isin(positions[winners], list(rivals))
        firsts = np.array([heads[0] for heads in rivals.values()], dtype=np.intp)
        winners = np.append(winners[~contested], firsts)

        bulk = np.array([action.bulk for action in log.actions], bool)
        held_by = actions[winners]
        self.apply(log.entries[winners], positions[winners], decisions[held_by], bulk[held_by])
        self.conflicts = {p: log.entries[heads] for p, heads in rivals.items() if len(heads) > 1}
        for number, action in enumerate(log.actions[:before]):
            if action.kind == "spot_check" and not action.merged:
                rows = positions[slice(*np.searchsorted(actions, [number, number + 1]))]
                self.drawn[rows[rows >= 0]] = number
        return self


def _rivals(log: Log, live: Ints, positions: Ints, decisions: Ints) -> dict[int, list[int]]:
    """For rows with a merged decision and another: the differing entries that none overruled."""
    actions, labels = log.entries["action"], log.entries["label"]
    is_merged = np.array([action.merged for action in log.actions], bool)[actions[live]]
    if not is_merged.any():
        return {}
    rows = pd.Index(positions[live])
    heads: dict[int, list[int]] = {}
    for entry in live[rows.isin(rows[is_merged]) & rows.duplicated(keep=False)].tolist():
        earlier = heads.setdefault(int(positions[entry]), [])
        earlier[:] = [e for e in earlier if not log.knew_of(actions[entry], actions[e])] + [entry]

    def disagreeing(entries: list[int]) -> list[int]:
        firm = [entry for entry in entries if decisions[actions[entry]] != UNSURE] or entries[:1]
        outcomes = [None if decisions[actions[e]] == EXCLUDE else labels[e] for e in firm]
        return [entry for n, entry in enumerate(firm) if outcomes[n] not in outcomes[:n]]

    return {position: disagreeing(entries) for position, entries in heads.items()}
