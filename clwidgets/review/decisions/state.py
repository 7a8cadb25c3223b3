"""Where each row stands, as worked out from the log."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.labels.target import Target, differs
from clwidgets.review.classes.codec import LabelCodec
from clwidgets.review.decisions.conflicts import find_rivals, outcomes_of
from clwidgets.review.decisions.notes import standing_notes
from clwidgets.review.storage.log import Log, last_of_each
from clwidgets.review.storage.records import ACCEPT, EXCLUDE, RELABEL, UNDECIDED, UNSURE, Entries


class State:
    """Arrays over the N rows. An action is named by its number in the log; -1 is none."""

    def __init__(self, labels: Target, codec: LabelCodec) -> None:
        self._given, self._labelled, self._codec = labels.codes, labels.labelled, codec
        self._is_label, n_rows = labels.is_label, len(labels.codes)
        self.codes = labels.codes.copy()
        """The labels after the decisions."""
        self.original = labels.codes.copy()
        """The labels before each row's first decision, in any round, where those are classes."""
        self.decision = np.full(n_rows, UNDECIDED, np.int8)
        self.is_decided = np.zeros(n_rows, bool)
        self.holder = np.full(n_rows, -1, np.int32)
        """The action whose decision is in force."""
        self.is_bulk = np.zeros(n_rows, bool)
        self.is_applied = np.zeros(n_rows, bool)
        """Whether the decision is one of a proposal's changes, and so no person's."""
        self.was_error = np.zeros(n_rows, bool)
        """Whether the decision changed or excluded the label that the row had at the time."""
        self.follows_model = np.zeros(n_rows, bool)
        """Whether the decision changed the label to the one that a model had suggested."""
        self.noted = np.full(n_rows, -1, np.int32)
        """The action that holds the row's note."""
        self.drawn = np.full(n_rows, -1, np.int32)
        """The last spot check that drew the row."""
        self.conflicts: dict[int, Entries] = {}
        """The rival entries for each row on which reviewers disagree; the first is in force."""
        self._looked = np.full(n_rows, -1, np.int32)
        self._is_confirmed = np.zeros(n_rows, bool)

    @property
    def decided(self) -> Ints:
        return np.flatnonzero(self.is_decided)

    @property
    def kept(self) -> Mask:
        return self.decision != EXCLUDE

    @property
    def changed(self) -> Ints:
        """The positions whose label is no longer the given one. No tags are not missing tags."""
        rows = self.decided
        is_filled = ~self._labelled[rows] & np.isin(self.decision[rows], (ACCEPT, RELABEL))
        return rows[differs(self.codes[rows], self._given[rows]) | is_filled]

    @property
    def has_label(self) -> Mask:
        """Whether each row has a label now, from the data or from a decision."""
        has_label, changed = self._labelled.copy(), self.changed
        has_label[changed] = self._is_label(self.codes[changed])
        return has_label

    def overrules(self, codes: Any, rows: Ints | slice = slice(None)) -> Mask:
        """Whether each of these rows is excluded, or has another label than in `codes`."""
        return differs(self.codes[rows], codes[rows]) | (self.decision[rows] == EXCLUDE)

    def awaits_check(self, positions: Any) -> Mask:
        """Whether a spot check has drawn each row since somebody last looked at it."""
        return self.drawn[positions] > self._looked[positions]

    def checked(self) -> Mask:
        """The rows that somebody has looked at and settled, as they now stand."""
        return self._is_confirmed & (self._looked > self.drawn)

    def answered(self) -> Mask:
        """Those, and the rows that somebody has looked at and is unsure of."""
        return self.checked() | ((self.decision == UNSURE) & ~self.is_bulk)

    def evident(self, log: Log, positions: Ints) -> Ints:
        """For each row, the last action that a reviewer need not have been shown to overrule it.

        A spot check is blind by design, a correction that the data has taken on is plain to see,
        and a merge lists its conflicts.
        """
        is_taken = self.was_error[positions] & ~self.overrules(self._given, positions)
        known = np.maximum(self.drawn[positions], np.where(is_taken, self.holder[positions], -1))
        conflicts = self.conflicts.items()
        merged = [row for row, sides in conflicts if log.field("merged", sides["action"]).any()]
        return np.where(np.isin(positions, merged), len(log.actions) - 1, known)

    def replay(self, log: Log, chosen: Ints, positions: Ints, before: int | None = None) -> "State":
        """Work out some rows from all their entries. Of those, none may have been undone since.

        `chosen` are numbers of entries, and `positions` has a row or -1 for each of the log's.
        """
        stands = log.stands(log.entries["action"][chosen], before)
        chosen = chosen[stands & (positions[chosen] >= 0)]
        entries, rows = self._codec.unify(log.entries[chosen], positions[chosen]), positions[chosen]
        actions, is_bulk = entries["action"], log.field("bulk", entries["action"], bool)
        is_drawn = log.field("kind", actions) == "spot_check"
        is_drawn &= ~log.field("merged", actions, bool)
        np.maximum.at(self.drawn, rows[is_drawn], actions[is_drawn])

        is_decision, is_applied = entries["decision"] >= 0, pd.notna(log.field("source", actions))
        # An applied change gives way to any person's decision, whichever file had it first.
        is_decision &= ~(is_applied & np.isin(rows, rows[is_decision & ~is_applied]))
        decisions = np.flatnonzero(is_decision)
        winners, rivals = find_rivals(log, entries[decisions], rows[decisions])
        winners = decisions[winners]
        firsts = decisions[np.unique(rows[decisions], return_index=True)[1]]
        originals, is_class = self._codec.read(entries["given"][firsts])
        is_class &= entries["given"][firsts] != "null"
        self.original[rows[firsts[is_class]]] = originals[is_class]
        self._apply(entries[winners], rows[winners], is_bulk[winners])
        self.is_applied[rows[winners]] = is_applied[winners]
        settled = set(rows[winners].tolist()) if self.conflicts else set()
        self.conflicts = {p: e for p, e in self.conflicts.items() if p not in settled} | rivals

        outcomes = outcomes_of(entries)
        in_force = np.append(outcomes[winners], "")[pd.Index(rows[winners]).get_indexer(rows)]
        is_firm = ~np.isin(entries["decision"], (UNDECIDED, UNSURE))
        is_overturned, is_unsure = is_firm & (outcomes != in_force), self.decision[rows] == UNSURE
        looks = decisions[~is_bulk[decisions]]
        looks = looks[last_of_each(rows[looks])]
        self._looked[rows[looks]] = actions[looks]
        self._is_confirmed[rows[looks]] = (is_firm & ~is_overturned & ~is_unsure)[looks]

        is_ruled = ~(self.is_bulk[rows] | is_unsure) | np.isin(rows, list(rivals))
        notes = standing_notes(log, entries, rows, self.holder[rows], is_overturned & is_ruled)
        self.noted[rows] = -1
        self.noted[rows[notes]] = actions[notes]
        return self

    def _apply(self, entries: Entries, positions: Ints, is_bulk: Mask) -> None:
        decisions, is_changed = entries["decision"], entries["label"] != entries["given"]
        self.codes[positions] = self._codec.read(entries["label"])[0]
        # These say nothing about the label, so it stays whatever the data now holds.
        passive = positions[(decisions == EXCLUDE) | ((decisions == UNSURE) & ~is_changed)]
        self.codes[passive] = self._given[passive]
        self.decision[positions] = decisions
        self.is_decided[positions] = True
        self.holder[positions] = entries["action"]
        self.is_bulk[positions] = is_bulk
        self.was_error[positions] = is_changed | (decisions == EXCLUDE)
        self.follows_model[positions] = is_changed & (
            (decisions == ACCEPT) | (entries["label"] == entries["suggested"])
        )
