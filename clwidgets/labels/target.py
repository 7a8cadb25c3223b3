"""What one label a row and several tags a row have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clwidgets.core.arrays import Ints, Mask
from clwidgets.core.joint import class_sizes
from clwidgets.data.hugging_face import class_names
from clwidgets.labels.classes import code_of
from clwidgets.labels.regrouping import Regrouping

Codes: TypeAlias = NDArray[Any]
"""Some rows' labels: (n,) numbers of classes, with -1 for none, or (n, K) masks of tags."""


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """The rows' labels as codes, with the way back to the user's own values.

    A label's members are the classes that make it up: none or one, or any number of tags.
    """

    noun: ClassVar[str]
    is_exclusive: ClassVar[bool]
    """Whether a row has one class at most, so that its probabilities sum to 1."""

    classes: list[Any]
    codes: Codes
    name: str | None
    original: Any
    """y as it came in."""
    warnings: tuple[str, ...] = field(default=(), kw_only=True)
    joins: dict[Any, Any] = field(default_factory=dict, kw_only=True)
    """The class that each other spelling stands for, and None for each mark of no label."""
    literal: "Target | None" = field(default=None, kw_only=True)
    """y at face value, where that differs. A review file knows its data by this under any model."""
    regrouping: Regrouping | None = field(default=None, kw_only=True)
    """How `classes` differ from those of y, which is then `unregrouped`."""
    unregrouped: "Target | None" = field(default=None, kw_only=True)

    @property
    def has_a_place_for_each_class(self) -> bool:
        """Whether y is a matrix."""
        return False

    @property
    @abstractmethod
    def labelled(self) -> Mask:
        """(N,) False where the label is missing, which is not the same as having no tags."""

    @abstractmethod
    def encode(self, label: Any) -> Any:
        """The codes for one label as the user writes it."""

    @abstractmethod
    def decode(self, codes: Codes) -> Any:
        """An array with the user's value for each row."""

    @abstractmethod
    def members(self, codes: Any) -> list[int]:
        """Those of one row's label."""

    @abstractmethod
    def from_members(self, members: Sequence[int]) -> Any:
        """The codes for one row."""

    @abstractmethod
    def has_any(self, members: Sequence[int] | Ints) -> Mask:
        """(N,) Whether each row's label has one of these members."""

    @abstractmethod
    def rewritten(self, positions: Ints, codes: Codes) -> Any:
        """y in the form that came in, with today's classes and these rows' new labels."""

    @abstractmethod
    def as_series(self, positions: Ints, codes: Codes) -> pd.Series:
        """As `rewritten`, with one value a row."""

    @abstractmethod
    def as_columns(self, y: Any) -> list[pd.Series]:
        """The result of `rewritten`, as it would stand in a table."""

    @abstractmethod
    def read_alike(self, y: Any) -> "Target":
        """Other labels for the same rows, under the same codes."""

    @abstractmethod
    def _with_classes_changed(self, regrouping: Regrouping) -> Any:
        """y in the form that came in, with other classes."""

    def regrouped(self, regrouping: Regrouping) -> Self:
        """These labels with some classes renamed, merged or added. y is rewritten on first use."""
        whole = self.regrouping.then(regrouping) if self.regrouping else regrouping
        joins = {
            spelling: None if to is None else regrouping.names[to]
            for spelling, to in self.joins.items()
            if spelling not in regrouping.classes
        }
        return replace(
            self,
            classes=regrouping.classes,
            codes=regrouping.recode(self.codes),
            joins=joins,
            literal=self.literal or self,
            regrouping=whole,
            unregrouped=self.unregrouped or self,
        )

    def check_name(self, name: Any, *, is_added: bool) -> None:  # noqa: B027
        """Refuse a new name that y's format cannot hold."""

    def column_sources(self, headers: Sequence[Any]) -> dict[Any, Any]:
        """Today's headers for y's columns, each with the one of these that it starts from."""
        return dict(zip(headers, headers, strict=True))

    def as_read(self, value: Any) -> Any:
        """The label that a value of y stands for."""
        return value if isinstance(value, list) else self.joins.get(value, value)

    def sizes(self, codes: Codes) -> Ints:
        """(K,) How many of these rows have each class, or each tag."""
        return class_sizes(codes, len(self.classes)) if self.is_exclusive else codes.sum(axis=0)

    def numbered(self, rows: Ints) -> Ints:
        """One number for the label of each of these labelled rows, or for its set of tags."""
        codes = self.codes[rows]
        if self.is_exclusive:
            return codes
        return pd.factorize(pd.Series(map(bytes, np.packbits(codes, axis=1))))[0]

    def code_of(self, value: Any) -> int:
        return code_of(value, self._codes_by_class, self.noun, self.stored_names)

    @cached_property
    def stored_names(self) -> list[str]:
        """Those of a `ClassLabel`, whose numbers may stand for them."""
        names = class_names(self.original)
        if not (names and self.regrouping and self.unregrouped):
            return names
        return self.regrouping.levels(names, self.regrouping.respelt(self.unregrouped.joins))

    @cached_property
    def _current(self) -> Any:
        """y with today's classes."""
        if self.regrouping and self.unregrouped:
            return self.unregrouped._with_classes_changed(self.regrouping)
        return self.original

    @cached_property
    def _codes_by_class(self) -> dict[Any, int]:
        return {value: code for code, value in enumerate(self.classes)}


def differs(first: Codes, second: Codes) -> Mask:
    """For each row, whether two arrays of codes give it another label."""
    return (first != second).any(axis=tuple(range(1, first.ndim)))
