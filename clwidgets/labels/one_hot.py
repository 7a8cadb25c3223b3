"""One class for each row, saved as a 0/1 matrix with a column for each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from clwidgets.core.arrays import CODE, Ints, freeze
from clwidgets.labels.classes import read_classes
from clwidgets.labels.labels import Labels
from clwidgets.labels.regrouping import Regrouping
from clwidgets.labels.tags import Tags, holds_tags, read_matrix, read_tags


@dataclass(frozen=True, eq=False)
class OneHotLabels(Labels):
    matrix: Tags

    @property
    def has_a_place_for_each_class(self) -> bool:
        return True

    def regrouped(self, regrouping: Regrouping) -> Self:
        """The matrix keeps its own order of columns."""
        names = {value: regrouping.names[value] for value in self.matrix.classes}
        classes = [*regrouping.levels(names, names)]
        matrix = self.matrix.regrouped(replace(regrouping, names=names, classes=classes))
        return replace(super().regrouped(regrouping), matrix=matrix)

    def check_name(self, name: Any, *, is_added: bool) -> None:
        self.matrix.check_name(name, is_added=is_added)

    def column_sources(self, headers: Sequence[Any]) -> dict[Any, Any]:
        return self.matrix.column_sources(headers)

    def encode(self, label: Any) -> int:
        return super().encode(self.as_read(label))

    def as_read(self, value: Any) -> Any:
        """A list of one tag is that class."""
        return next(iter(value), None) if isinstance(value, list) and len(value) < 2 else value

    def rewritten(self, positions: Any, codes: Any) -> Any:
        columns = np.array([*map(self.matrix.code_of, self.classes), -1])[np.asarray(codes, int)]
        return self.matrix.rewritten(positions, columns[:, None] == np.arange(len(self.classes)))

    def as_series(self, positions: Ints, codes: Ints) -> pd.Series:
        decided = self.codes.copy()
        decided[positions] = codes
        return pd.Series(self.decode(decided), name=self.name)

    def as_columns(self, y: Any) -> list[pd.Series]:
        return self.matrix.as_columns(y)

    def read_alike(self, y: Any) -> Labels:
        if holds_tags(y):
            return _as_labels(self.matrix.read_alike(y), self.classes)
        return super().read_alike(y)


def read_one_hot(y: Any, classes: Any) -> Labels | None:
    """None unless y is a matrix with one 1 a row. `classes` rename its columns, or order them."""
    tags = read_matrix(y, None)
    if tags is None or np.count_nonzero(tags.codes.any(axis=0)) < 2:
        return None
    if (np.count_nonzero(tags.codes, axis=1) != tags.labelled).any():
        return None
    names = tags.classes if classes is None else read_classes(classes)
    return _as_labels(tags if set(names) == set(tags.classes) else read_tags(y, names), names)


def _as_labels(tags: Tags, classes: list[Any]) -> OneHotLabels:
    """A row that has not exactly one 1 has no label."""
    code_of_column = np.argsort([tags.code_of(value) for value in classes]).astype(CODE)
    has_one = np.count_nonzero(tags.codes, axis=1) == 1
    codes = np.where(has_one, code_of_column[tags.codes.argmax(axis=1)], CODE(-1))
    freeze(codes)
    return OneHotLabels(classes, codes, tags.name, tags.original, tags, literal=tags)
