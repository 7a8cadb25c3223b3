"""Rows of the issue table, as the page receives them."""

from functools import cached_property
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.data.profile import holds_strings
from clwidgets.protocol.encoding import NAME_LENGTH, to_text
from clwidgets.protocol.review import fixing
from clwidgets.protocol.review.messages import Column, Label, Page, Rival, Row, Verdict, Verdicts
from clwidgets.review.columns import own_profiles
from clwidgets.review.decisions.notes import notes_of
from clwidgets.review.review import Review
from clwidgets.review.shown import MOST_COLUMNS, text_columns
from clwidgets.review.storage.records import DECISIONS

_ROWS_A_PAGE, _TILES_A_PAGE = 10, 8
_CHARACTERS_A_ROW = 5_000
_LONGEST_CELL = 200


class Rows:
    def __init__(self, review: Review) -> None:
        self._session = review.session
        self._images = review.images
        self.has_pictures = review.images is not None
        self.page_size = _TILES_A_PAGE if self.has_pictures else _ROWS_A_PAGE
        self.table = review.session.listing.columns

    @property
    def is_blind(self) -> bool:
        """In a sample nothing that the model thinks may reach the page."""
        return self._session.listing.is_sample

    def options(self, positions: Ints | list[int]) -> list[list[Label]] | None:
        """None unless the list is a sample of changes."""
        if self._session.listing.query.scope != "changes":
            return None
        return fixing.options(self._session, np.asarray(positions, np.intp))

    @cached_property
    def shown(self) -> list[int]:
        return text_columns(self._session.report.data, self._images)

    @cached_property
    def prose(self) -> list[int]:
        """Those of `shown` that hold running text."""
        profiles = own_profiles(self._session.report.data)
        paths = self._images and self._images.column
        numbers = [n for n in self._in_table if profiles and profiles[n].name != paths]
        if len(self.shown) == 1:
            return [n for n in numbers if holds_strings(profiles[n].column)]
        return [n for n in numbers if profiles[n].is_prose]

    def columns(self) -> list[Column]:
        dtypes, features = self.table.dtypes, self._session.report.features
        readings = features[features["read_as"] != "label"]
        return [
            {
                "number": number,
                "name": self.column_name(number),
                "isNumeric": dtypes.iloc[number].kind in "iuf",
                "isProse": number in self.prose,
                "isUsed": readings["used"].iloc[number],
                "readAs": readings["read_as"].iloc[number],
                "note": to_text(readings["note"].iloc[number], _LONGEST_CELL),
            }
            for number in self._in_table
        ]

    def column_name(self, number: int) -> str:
        return to_text(self.table.columns[number], NAME_LENGTH)

    def name(self, position: int) -> str:
        return to_text(self._session.report.data.row_names[position], NAME_LENGTH)

    def cells(self, positions: Any, numbers: list[int], limit: int) -> list[list[str]]:
        lines = self.table.iloc[positions, numbers].to_numpy(dtype=object)
        return [[to_text(value, limit) for value in line] for line in lines]

    def page(self, offset: int, n_pages: int = 1) -> Page:
        """The page of the list that holds this offset, and any more that follow it."""
        start = offset - offset % self.page_size
        positions = self._session.listing.positions[start : start + n_pages * self.page_size]
        return {
            "version": self._session.listing.version,
            "start": start,
            "rows": self.at(positions),
            "verdicts": self.verdicts(positions),
        }

    def verdicts(self, positions: Ints | list[int]) -> Verdicts:
        store, rows = self._session.store, np.asarray(positions, np.intp)
        is_hidden = self._session.listing.is_undecided(rows)
        # An earlier note could give an earlier verdict away.
        is_mute = self.is_blind & is_hidden & (store.state.noted[rows] < store.state.drawn[rows])
        is_mute |= self._session.listing.are_second_looks(rows)
        return [
            (row, None if hidden else self._verdict(row), "" if mute else store.note_at(row))
            for row, hidden, mute in zip(rows.tolist(), is_hidden, is_mute, strict=True)
        ]

    def labels(self, positions: Ints | list[int]) -> list[Label]:
        if pairs := self.options(positions):
            return [[code for code in first if code in second] for first, second in pairs]
        codes = self._session.listing.labels_to_judge(np.asarray(positions, np.intp))
        return [self._session.report.labels.members(label) for label in codes]

    def undecided_labels(self, positions: Ints) -> list[tuple[int, Label]]:
        rows = positions[self._session.listing.is_undecided(positions)]
        return list(zip(rows.tolist(), self.labels(rows), strict=True))

    def at(self, positions: Ints) -> list[Row]:
        limit = min(_LONGEST_CELL, _CHARACTERS_A_ROW // max(1, len(self._in_table)))
        cells = self.cells(positions, self._in_table, limit)
        rows = zip(positions.tolist(), self.labels(positions), cells, strict=True)
        found = [self._row(*row) for row in rows]
        for row, pair in zip(found, self.options(positions) or (), strict=False):
            row["options"] = pair
        return found

    @property
    def _in_table(self) -> list[int]:
        return self.shown[:MOST_COLUMNS]

    def _row(self, position: int, label: Label, cells: list[str]) -> Row:
        report = self._session.report
        findings, members = report.findings, report.labels.members
        row: Row = {
            "position": position,
            "name": self.name(position),
            "given": label,
            "cells": cells,
        }
        if self._session.listing.query.scope == "duplicates":
            row["group"] = report.screening.copy_groups[position]
        if not self.is_blind:
            opinions = self._session.listing.opinions
            probability, suggested, rank, is_tested = (each[position] for each in opinions)
            row["opinion"] = {
                "suggested": members(suggested),
                "isLearnt": not np.array_equal(suggested, findings.suggested[position]),
                "quality": findings.quality[position],
                "rank": None if np.isnan(probability) else rank,
                "errorProbability": probability if is_tested else None,
                "isIssue": findings.is_issue[position],
                "driver": [*self._session.listing.classes_at_issue(position), -1][0],
            }
        return row

    def _verdict(self, position: int) -> Verdict | None:
        store = self._session.store
        state = store.state
        if not state.is_decided[position]:
            return None
        rivals = state.conflicts.get(position, ())
        return {
            "decision": DECISIONS[state.decision[position]],
            "label": self._session.report.labels.members(state.codes[position]),
            "asOf": store.revision,
            "reviewer": to_text(store.log.actions[state.holder[position]].author, NAME_LENGTH),
            "rivals": [self._rival(entry) for entry in rivals],
        }

    def _rival(self, entry: Any) -> Rival:
        store = self._session.store
        action = store.log.actions[entry["action"]]
        codes, _ = store.codec.read(np.array([entry["label"]], dtype=object))
        return {
            "reviewer": to_text(action.reviewer, NAME_LENGTH),
            "decision": DECISIONS[entry["decision"]],
            "label": self._session.report.labels.members(codes[0]),
            "note": notes_of(store.log, np.array([entry]))[0] or "",
        }
