"""The detail pane's content: the item, why it is suspected, and trusted rows to compare it with."""

import json

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.protocol.encoding import to_json, to_text
from clwidgets.protocol.review.detail.copies import CopiesBeside
from clwidgets.protocol.review.detail.rendering import LONGEST_TEXT, render_row
from clwidgets.protocol.review.messages import Detail, DetailPage, Evidence, Example, Examples
from clwidgets.protocol.review.panels.annotators import votes_on
from clwidgets.protocol.review.rows import Rows
from clwidgets.review.review import Review

_BYTES_A_MESSAGE = 900_000
_MOST_FIELDS = 1_000
_CHARACTERS_OF_FIELDS = 20_000
_EXAMPLES, _CANDIDATES = 3, 60
# The page leaves out those that do not open.
_PICTURED_EXAMPLES = 10
_BARS = 4


class Details:
    def __init__(self, review: Review, rows: Rows) -> None:
        self._session, self._render, self._rows = review.session, review.render, rows
        self._fields = [number for number in rows.shown if number not in rows.prose][:_MOST_FIELDS]
        self._copies = CopiesBeside(review.session, rows)
        self._candidates: dict[int, Ints] = {}
        self._examples: dict[int, Example] = {}

    def of(self, positions: list[int]) -> DetailPage:
        """As many as fit in one message. The page asks again for the rest."""
        details: list[Detail] = []
        size = 0
        probabilities = self._session.report.probabilities.take(positions)
        for position, its_probabilities in zip(positions, probabilities, strict=True):
            detail = self._detail(position, its_probabilities)
            size += len(json.dumps(to_json(detail)))
            if details and size > _BYTES_A_MESSAGE:
                break
            details.append(detail)
        copies = (copy for each in details if each["copies"] for copy in each["copies"]["others"])
        in_data = {copy["position"] for copy in copies if "trainingLabel" not in copy}
        return {
            "version": self._session.listing.version,
            "details": details,
            "verdicts": self._rows.verdicts(sorted(in_data)),
        }

    def field_names(self) -> list[str]:
        return [to_text(self._rows.column_name(number), 60) for number in self._fields]

    def _detail(self, position: int, probabilities: Floats) -> Detail:
        rows, data = self._rows, self._session.report.data
        return {
            "position": position,
            "rendered": render_row(self._render, data, position) if self._render else None,
            "prose": rows.cells([position], rows.prose, LONGEST_TEXT // max(1, len(rows.prose)))[0],
            "fields": self._field_values(position, _CHARACTERS_OF_FIELDS),
            "unscored": self._why_unscored(position),
            "evidence": [] if rows.is_blind else self._evidence(position, probabilities),
            "votes": [] if rows.is_blind else votes_on(self._session.report, position),
            "examples": [self._examples_of(code, position) for code in self._compared(position)],
            "copies": self._copies.of(position),
        }

    def _field_values(self, position: int, characters: int) -> list[str]:
        limit = max(12, characters // max(1, len(self._fields)))
        return self._rows.cells([position], self._fields, limit)[0]

    def _why_unscored(self, position: int) -> str | None:
        report = self._session.report
        labels, quality = report.labels, report.findings.quality
        if not labels.labelled[position] or not np.isnan(quality[position]):
            return None
        if self._rows.shown and not any(self._rows.cells([position], self._rows.shown, 2)[0]):
            return "The model could not check this row, since all its features are empty."
        if np.isnan(quality[labels.has_any(labels.members(labels.codes[position]))]).all():
            return "This class has too few rows to be checked, or the model never predicts it."
        return "The model could not check this row: it had nothing to read, or no fold tested it."

    def _evidence(self, position: int, probabilities: Floats) -> list[Evidence]:
        report = self._session.report
        # For a tag, the threshold of "present".
        thresholds = report.findings.thresholds.reshape(len(probabilities), -1)[:, -1]
        if report.votes:  # They are judged with no threshold.
            thresholds = np.full(len(thresholds), np.nan)
        given = report.labels.codes[position]
        suggested = self._session.listing.opinions.suggested[position]
        changed = sorted({*report.labels.members(given)} ^ {*report.labels.members(suggested)})
        wanted = [*self._session.listing.classes_at_issue(position), *changed]
        likeliest = np.argsort(-probabilities, kind="stable")[:_BARS]
        codes = list(dict.fromkeys([*wanted, *likeliest]))[:_BARS]
        return [
            {"code": code, "probability": probabilities[code], "threshold": thresholds[code]}
            for code in sorted(codes, key=lambda code: -probabilities[code])
        ]

    def _compared(self, position: int) -> list[int]:
        """The classes to show examples of."""
        if pairs := self._rows.options([position]):
            return sorted({*pairs[0][0]} ^ {*pairs[0][1]})[:2]
        if self._rows.is_blind:
            return self._rows.labels([position])[0][:2]
        return self._session.listing.classes_at_issue(position)

    def _examples_of(self, code: int, besides: int) -> Examples:
        state = self._session.store.state
        candidates = self._trusted(code)
        examples: dict[str, Example] = {}
        for position in candidates[~state.was_error[candidates] & (candidates != besides)].tolist():
            example = self._example(position)
            content = position if self._rows.has_pictures else (example["text"], example["fields"])
            examples.setdefault(str(content), example)  # no two alike
            if len(examples) == (_PICTURED_EXAMPLES if self._rows.has_pictures else _EXAMPLES):
                break
        return {"code": code, "items": list(examples.values())}

    def _trusted(self, code: int) -> Ints:
        """The unflagged rows of a class that have the highest label quality."""
        if code not in self._candidates:
            report = self._session.report
            quality = report.findings.quality
            rows = np.flatnonzero(report.labels.has_any([code]))
            rows = rows[~report.findings.is_issue[rows] & ~np.isnan(quality[rows])]
            if len(rows) > _CANDIDATES:
                rows = rows[np.argpartition(-quality[rows], _CANDIDATES)[:_CANDIDATES]]
            best = rows[np.argsort(-quality[rows], kind="stable")][: max(_EXAMPLES, len(rows) // 2)]
            # Every fifth one first: the very best rows tend to be near copies of each other.
            self._candidates[code] = best[np.argsort(np.arange(len(best)) % 5, kind="stable")]
        return self._candidates[code]

    def _example(self, position: int) -> Example:
        if position not in self._examples:
            rows = self._rows
            is_tabular = not rows.has_pictures and not rows.prose
            self._examples[position] = {
                "position": position,
                "name": rows.name(position),
                "text": " ".join(rows.cells([position], rows.prose[:1], 200)[0]),
                "fields": self._field_values(position, 1_000) if is_tabular else [],
            }
        return self._examples[position]
