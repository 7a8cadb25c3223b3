"""JSON files: an array of objects, or an object on each line."""

import json
from collections.abc import Iterator
from itertools import compress, pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.data.files import json_text, label_studio
from clwidgets.data.files.cells import as_plain, from_values
from clwidgets.data.files.data_file import (
    DataFile,
    Edits,
    ReadOptions,
    Rewritten,
    check_width,
    decode,
    encode,
)
from clwidgets.errors import InputError

Change: TypeAlias = tuple[tuple[str | int, ...], Any]
"""The way to a value within a record, and what it becomes."""

_EXAMPLE = '{"text": "Hello", "team": "sales"}'


class RecordsFile(DataFile):
    description = "JSON"
    options = ("encoding",)

    def _read(self, options: ReadOptions) -> pd.DataFrame:
        self._encoding = options.encoding
        text = decode(self.path, self._content, options.encoding)[0].removeprefix("\ufeff")
        json_text.check_depth(self.path.name, text)
        self._is_array = text.lstrip().startswith("[")
        records = self._array(text) if self._is_array else list(self._lines(text))
        self._tasks = label_studio.Tasks(records) if label_studio.are_tasks(records) else None
        if self._tasks:
            self.label, self.votes = self._tasks.label, self._tasks.votes
            records = self._tasks.rows
        check_width(len({key for record in records for key in record}))
        table = pd.DataFrame(records, np.arange(len(records)) + 1, dtype=object)
        self._are_wrapped = "label" in table and not self._tasks and _hold_one_class(table["label"])
        if self._are_wrapped:
            table["label"] = table["label"].str[0].astype(object)
        self._with_choices = [name for name in table if label_studio.has_choices(table[name])]
        for name in self._with_choices:
            table[name] = table[name].map(label_studio.as_tags, na_action="ignore")
        return pd.DataFrame({name: from_values(column) for name, column in table.items()})

    def _are_rows(self, table: pd.DataFrame) -> Mask:
        """Votes name a task by its place."""
        return np.ones(len(table), bool) if self._tasks else super()._are_rows(table)

    def _array(self, text: str) -> list[dict[str, Any]]:
        for number, record in enumerate(records := json.loads(text), 1):
            if not isinstance(record, dict):
                cause = f"Item {number} of {self.path.name!r} is not a JSON object."
                raise InputError(cause, f"Each row must be one, such as {_EXAMPLE}.")
        return records

    def _lines(self, text: str) -> Iterator[dict[str, Any]]:
        """Not by `read_json`, which makes floats of whole numbers that have a gap among them."""
        for number, line in enumerate(text.split("\n"), 1):
            try:
                record = json.loads(line.strip() or "{}")
            except ValueError:
                record = None
            if not isinstance(record, dict):
                raise InputError(
                    f"Line {number} of {self.path.name!r} is not a JSON object.",
                    f"The rows must be objects such as {_EXAMPLE}: one on each line, or all in "
                    "one array with nothing around it.",
                )
            yield record

    def rewritten(self, edits: Edits) -> Rewritten:
        text, codec = decode(self.path, self._content, self._encoding)
        spans = self._spans(text)
        records = [text[start:end] for start, end in spans]
        for position, changes in self._changes(edits):
            for path, value in changes:
                place = self._places[position]
                records[place] = json_text.with_value(records[place], path, value)
        is_kept = np.ones(len(records), bool)
        is_kept[self._places[~edits.kept]] = False
        # Each record brings what stood after it, but the last leaves that to the end of the file.
        gaps = [text[a[1] : b[0]] for a, b in pairwise(spans)] + [""]
        parts = [
            part for pair in compress(zip(records, gaps, strict=True), is_kept) for part in pair
        ]
        text = "".join([text[: spans[0][0]], *parts[:-1], text[spans[-1][1] :]])
        return Rewritten(encode(self.path, text, codec))

    def _spans(self, text: str) -> list[tuple[int, int]]:
        if self._is_array:
            return [(each.start, each.end) for each in json_text.members(text, text.index("["))]
        spans, start = [], 0
        for line in text.split("\n"):
            spans.append((start + max(0, line.find("{")), start + line.rfind("}") + 1))
            start += len(line) + 1
        return spans

    def _changes(self, edits: Edits) -> Iterator[tuple[int, list[Change]]]:
        for name, values in (edits.changed | edits.added).items():
            # The other rows' votes stand as they are.
            values = values[edits.decided] if name in self.votes else values
            for position, value in zip(values.index, map(as_plain, values), strict=True):
                if self._tasks:
                    yield position, self._tasks.changes(position, name, value)
                elif name == "label" and self._are_wrapped:
                    yield position, [((name,), [] if value is None else [value])]
                else:
                    value = label_studio.as_choices(value) if name in self._with_choices else value
                    yield position, [((name,), value)]


def _hold_one_class(cells: pd.Series) -> bool:
    """doccano saves a list of labels for each row, also where only one can be chosen."""
    return all(
        isinstance(cell, list) and len(cell) < 2 and all(isinstance(each, str) for each in cell)
        for cell in cells.dropna()
    ) and bool(cells.notna().any())
