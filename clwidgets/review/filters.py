"""Narrowing a list: by label, by decision, by the values of columns, and by a search."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError
from clwidgets.inputs.wording import did_you_mean
from clwidgets.issues.report import Report
from clwidgets.review.columns import contains, equals, has_words
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.storage.records import DECISIONS

DECISION_FILTERS = ("undecided", "decided", *DECISIONS, "conflict")


class Condition(NamedTuple):
    column: int
    """Its number among the user's columns."""
    values: tuple[Any, ...]
    """The row must have one of them. None stands for a gap."""


class Filters:
    def __init__(self, report: Report, store: DecisionStore, columns: pd.DataFrame) -> None:
        self._report, self._store, self._columns = report, store, columns
        self._found = "", np.empty(0, bool)

    def read_conditions(self, where: Any) -> tuple[Condition, ...]:
        """From the user's `{column: value}`, in which a list or a set means any of its values."""
        if not isinstance(where, dict):
            raise InputError(f"where= takes a dict such as {{'source': 'web'}}, not {where!r:.80}.")
        names = list(self._columns.columns)
        for name in where:
            if name not in names:
                raise InputError(f"There is no column {name!r}. {did_you_mean(name, names)}")
        return tuple(
            Condition(names.index(name), tuple(v) if pd.api.types.is_list_like(v) else (v,))
            for name, v in where.items()
        )

    def masks(
        self, label: int | None, decision: str | None, where: tuple[Condition, ...], search: str
    ) -> list[Mask]:
        masks = [equals(self._columns.iloc[:, column], values) for column, values in where]
        if label is not None:
            masks.append(self._report.labels.has_any([label]))
        if decision is not None:
            masks.append(self._with_decision(decision))
        if term := search.strip():
            masks.append(self._search_data(term) | self._search_notes(term))
        return masks

    def _with_decision(self, name: str) -> Mask:
        state = self._store.state
        if name == "conflict":
            return np.isin(np.arange(len(state.decision)), list(state.conflicts))
        if name in DECISIONS:
            return state.decision == DECISIONS.index(name)
        return state.is_decided == (name == "decided")

    def _search_data(self, term: str) -> Mask:
        if self._found[0] != term:
            index, labels = self._report.data.index, self._report.labels
            levels = [index.get_level_values(level).to_series() for level in range(index.nlevels)]
            found = labels.has_any(np.flatnonzero(contains(pd.Series(labels.classes), term)))
            for column in [*levels, *(column for _, column in self._columns.items())]:
                found |= contains(column, term)
            self._found = term, found
        return self._found[1]

    def _search_notes(self, term: str) -> Mask:
        notes = [action.note or "" for action in self._store.log.actions]
        return has_words(pd.Series([*notes, ""], dtype=object), term)[self._store.state.noted]
