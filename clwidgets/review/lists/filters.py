"""Narrowing a list: by label, by decision, by the values of columns, and by a search."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.labels.classes import is_missing
from clwidgets.labels.target import differs
from clwidgets.review.columns import contains, equals, has_words
from clwidgets.review.decisions.state import State
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.lists.slices import in_range
from clwidgets.review.storage.records import DECISIONS, UNSURE
from clwidgets.wording import did_you_mean

EFFECTS = "changed", "kept", "excluded", "unsure"
DECISION_FILTERS = ("undecided", "decided", "changed", "kept", *DECISIONS, "conflict")
LABEL_COLUMN = -1


class Condition(NamedTuple):
    column: int
    """Its number among the user's columns, or `LABEL_COLUMN`."""
    values: tuple[Any, ...]
    """The row must have one of them. None stands for a gap, an Interval or a Period for a range."""


class Filters:
    def __init__(self, report: Report, store: DecisionStore, columns: pd.DataFrame) -> None:
        self._report, self._store, self._columns = report, store, columns
        self._found = "", np.empty(0, bool)

    def read_conditions(self, where: Any) -> tuple[Condition, ...]:
        """From the user's `{column: value}`, in which a list or a set means any of its values."""
        if not isinstance(where, dict):
            raise InputError(f"where= takes a dict such as {{'source': 'web'}}, not {where!r:.80}.")
        return tuple(self._read_condition(name, value) for name, value in where.items())

    def _read_condition(self, name: Any, value: Any) -> Condition:
        labels, names = self._report.labels, list(self._columns.columns)
        values = tuple(value) if pd.api.types.is_list_like(value) else (value,)
        if name in names:
            return Condition(names.index(name), values)
        if name != labels.name:
            raise InputError(f"There is no column {name!r}. {did_you_mean(name, names)}")
        classes = (None if is_missing(v) else labels.classes[labels.code_of(v)] for v in values)
        return Condition(LABEL_COLUMN, tuple(classes))

    def masks(self, label: int | None, where: tuple[Condition, ...], search: str) -> list[Mask]:
        """The `label` is the one that a row has now."""
        masks = [self._meeting(condition) for condition in where]
        if label is not None:
            masks.append(self._report.labels.has_any([label], self._store.state.codes))
        if term := search.strip():
            masks.append(self._search_data(term) | self._search_notes(term))
        return masks

    def have_decision(self, name: str, positions: Ints, is_decided: Mask) -> Mask:
        state = self._store.state
        if name == "conflict":
            return np.isin(positions, list(state.conflicts))
        if name in DECISIONS:
            return is_decided & (state.decision[positions] == DECISIONS.index(name))
        if name in EFFECTS:
            return is_decided & (effects(self._report, state)[positions] == EFFECTS.index(name))
        return is_decided == (name == "decided")

    def _meeting(self, condition: Condition) -> Mask:
        column, values = condition
        if column != LABEL_COLUMN:
            return _has_any(self._columns.iloc[:, column], values)
        labels = self._report.labels
        has_one = labels.has_any([labels.code_of(v) for v in values if v is not None])
        return has_one | ~labels.labelled if None in values else has_one

    def _search_data(self, term: str) -> Mask:
        if self._found[0] != term:
            index, labels = self._report.data.row_names, self._report.labels
            levels = [index.get_level_values(level).to_series() for level in range(index.nlevels)]
            found = labels.has_any(np.flatnonzero(contains(pd.Series(labels.classes), term)))
            for column in [*levels, *(column for _, column in self._columns.items())]:
                found |= contains(column, term)
            self._found = term, found
        return self._found[1]

    def _search_notes(self, term: str) -> Mask:
        notes = [action.note or "" for action in self._store.log.actions]
        return has_words(pd.Series([*notes, ""], dtype=object), term)[self._store.state.noted]


def effects(report: Report, state: State) -> Ints:
    """(N,) What became of each row, as a place in `EFFECTS`; -1 where it is undecided.

    An accepted suggestion can be the very label that the row had.
    """
    is_kept = ~differs(state.codes, report.labels.codes)
    cases = [~state.is_decided, state.decision == UNSURE, ~state.kept, is_kept]
    return np.select(cases, [-1, 3, 2, 1], 0)


def _has_any(column: pd.Series, values: tuple[Any, ...]) -> Mask:
    found = equals(column, values)
    for value in values:
        # A column may itself hold ranges, as after pd.cut.
        if isinstance(value, pd.Interval | pd.Period) and not equals(column, (value,)).any():
            found |= in_range(column, value)
    return found
