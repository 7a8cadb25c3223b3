"""Several tags for each row, joined in one cell of text."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.data import containers
from clwidgets.data.containers import as_column
from clwidgets.data.renaming import categories_of, with_categories, with_cells_renamed
from clwidgets.errors import InputError
from clwidgets.labels.classes import is_missing, read_classes
from clwidgets.labels.labels import Labels, own_copy
from clwidgets.labels.marks import describe_marks, is_written_mark
from clwidgets.labels.regrouping import Regrouping
from clwidgets.labels.tag_formats import TagFormat, find_format, refuse_two_separators
from clwidgets.labels.tags import Tags, first_label, holds_tags, read_tags

SAMPLE_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class JoinedTags(Tags):
    tag_format: TagFormat

    def encode(self, label: Any) -> Mask:
        return super().encode(self.as_read(label))

    def as_read(self, value: Any) -> Any:
        return self.tag_format.split(value) if isinstance(value, str) else value

    def rewritten(self, positions: Any, masks: Any) -> Any:
        cells = as_column(self._current, "y").iloc[np.asarray(positions, dtype=np.intp)]
        before = _as_lists(cells, self.tag_format, self.classes)
        values = [
            self._usual_cells.get(frozenset(new))
            or self.tag_format.join(self._in_style_of(old, new))
            for old, new in zip(before, self.decode(masks), strict=True)
        ]
        return containers.with_values(self._current, positions, values)

    def read_alike(self, y: Any) -> Tags:
        if not holds_tags(y):
            y = _as_lists(as_column(y, "y_true"), self.tag_format, self.classes)
        return super().read_alike(y)

    def check_name(self, name: Any, *, is_added: bool) -> None:
        tag_format = self.tag_format
        if tag_format.split(tag_format.join([name, name])) != [name, name]:
            raise InputError(
                f"A row's tags are joined by {tag_format.separator!r} in one cell, so {name!r} "
                "would not be read back as one tag. Choose a name without that."
            )
        if not tag_format.brackets and is_written_mark(name):
            raise InputError(f"A cell with just {name!r} is read as no label. Choose another name.")

    def _with_classes_changed(self, regrouping: Regrouping) -> Any:
        column, names = as_column(self.original, "y"), regrouping.respelt(self.joins)
        levels, cells = categories_of(self.original), {}
        for cell in levels or _count_cells(column):
            if not names.keys().isdisjoint(tags := self.tag_format.split(cell)):
                cells[cell] = self.tag_format.join([*dict.fromkeys(names.get(t, t) for t in tags)])
        y = with_cells_renamed(self.original, column, cells)
        if levels is None:
            return y
        return with_categories(y, list(dict.fromkeys(cells.get(cell, cell) for cell in levels)))

    @cached_property
    def _usual_cells(self) -> dict[frozenset[Any], str]:
        """How y writes each set of tags, unless the order is each row's own."""
        cells = _count_cells(as_column(self._current, "y"))
        by_tags = {frozenset(self.tag_format.split(cell)): cell for cell in cells}
        return by_tags if len(by_tags) == len(cells) else {}


def read_joined_tags(y: Any, classes: Any, columns: Sequence[Any] | None) -> JoinedTags | None:
    """The tags in y, or None if its cells are the names of classes."""
    if not isinstance(first_label(y), str):
        return None
    original = own_copy(y)
    column = as_column(original, "y")
    sample = column.iloc[:: len(column) // SAMPLE_ROWS + 1]
    if not _holds_text(sample):
        return None
    declared = None if classes is None else read_classes(classes)
    counts = _count_cells(sample)
    counts = {cell: n for cell, n in counts.items() if not _is_untagged(cell, declared or ())}
    tag_format = find_format(counts, declared, None if columns is None else len(columns))
    if tag_format is None or not _holds_text(column):
        return None
    if declared and isinstance(declared[0], str):
        tag_format = replace(tag_format, are_numbers=False)
    tags = read_tags(_as_lists(column, tag_format, declared or ()), declared, columns=columns)
    if declared is None and columns is None:
        refuse_two_separators(tag_format, tags.classes)
    counts, (codes, cells) = _count_cells(column), pd.factorize(column)
    marks = [cell for cell in counts if _is_untagged(cell, declared or ())]
    reading = _describe(tag_format, counts, len(column))
    parts: dict[str, Any] = {field.name: getattr(tags, field.name) for field in fields(tags)} | {
        "name": None if column.name is None else str(column.name),
        "original": original,
        "warnings": (reading, *describe_marks(marks, counts), *tags.warnings),
        "literal": Labels(list(cells), codes, None, original),
    }
    return JoinedTags(**parts, tag_format=tag_format)


def _describe(tag_format: TagFormat, counts: dict[str, int], n_rows: int) -> str:
    example = max(islice(counts, 20), key=lambda cell: len(tag_format.split(cell)) > 1)
    message = (
        f"Each label was read as a list of tags: {example!r} as {tag_format.split(example)}. "
        "If each is the name of one class, list them in classes=."
    )
    if tag_format.brackets or sum(counts.values()) == n_rows:
        return message
    return (
        f"{message} A blank cell was read as no label. If it means no tags, pass "
        f"y.fillna('').str.split({tag_format.separator!r}, regex=False)."
    )


def _holds_text(column: pd.Series) -> bool:
    return all(isinstance(cell, str) for cell in column.dropna())


def _count_cells(column: pd.Series) -> dict[str, int]:
    counts = column.value_counts().items()
    return {str(cell): n_rows for cell, n_rows in counts if n_rows and not is_missing(cell)}


def _is_untagged(cell: Any, classes: Sequence[Any]) -> bool:
    return is_missing(cell) or (is_written_mark(cell) and cell not in classes)


def _as_lists(column: pd.Series, tag_format: TagFormat, classes: Sequence[Any]) -> list[Any]:
    codes, cells = pd.factorize(column)
    lists = [None if _is_untagged(cell, classes) else tag_format.split(cell) for cell in cells]
    return [lists[code] if code >= 0 else None for code in codes]
