"""The rows' labels as codes: one class a row, or any number of tags."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clwidgets.core.arrays import CODE, Ints, Mask, freeze
from clwidgets.core.joint import class_sizes
from clwidgets.data.hugging_face import class_names
from clwidgets.errors import InputError
from clwidgets.labels.class_map import ClassMap, sum_columns
from clwidgets.labels.classes import (
    Reading,
    by_name,
    check_among,
    code_of,
    is_missing,
    match_headers,
    no_label_values,
)
from clwidgets.wording import listed

Codes: TypeAlias = NDArray[Any]
"""Some rows' labels: (n,) numbers of classes, with -1 for none, or (n, K) masks of tags."""


@dataclass(frozen=True, eq=False)
class LabelFormat(ABC):
    """The form in which y came, and the way to write it back. `formats.py` has one for each."""

    has_columns: ClassVar[bool] = False
    """Whether each class has a place of its own in y."""

    y: Any
    name: str | None
    reading: Reading = field(default_factory=Reading, kw_only=True)
    class_map: ClassMap = field(default_factory=ClassMap, kw_only=True)
    face_value: "Target | None" = field(default=None, kw_only=True)
    """y as a review file knows it, however it is read or changed. None where that is the same."""

    @abstractmethod
    def write(self, labels: "Target", positions: Ints, codes: Codes) -> Any:
        """A copy of y with the current classes, and these rows' new labels."""

    @abstractmethod
    def as_columns(self, y: Any) -> list[pd.Series]:
        """The result of `write`, as it would stand in a table."""

    @abstractmethod
    def parse_other(self, y: Any) -> "Target":
        """Other labels for such rows, in this form or a plainer one, with each value a class."""

    def as_series(self, labels: "Target", positions: Ints, codes: Codes) -> pd.Series:
        """As `write`, with one value a row."""
        return pd.Series(labels.relabelled(positions, codes).values(), name=self.name)

    def as_label(self, cell: Any) -> Any:
        """A row of y as a class, or as a list of tags."""
        return cell

    def check_name(self, name: Any, *, is_added: bool) -> None:  # noqa: B027
        """Refuse a new name that this form cannot hold."""

    def column_sources(self, headers: Sequence[Any]) -> dict[Any, Any]:
        """The current headers for y's columns, each with the one of these that it starts from."""
        return dict(zip(headers, headers, strict=True))

    def categories(self, old: list[Any]) -> list[Any]:
        """Those that y's type lists, under the current classes."""
        return self._changes.apply(old)

    @cached_property
    def aliases(self) -> dict[Any, Any]:
        """Those of the reading, under the current classes."""
        classes = set(self.class_map.apply(self.reading.classes))
        aliases = self.reading.aliases.items()
        return {value: self.class_map.name(to) for value, to in aliases if value not in classes}

    @cached_property
    def stored_names(self) -> list[str]:
        """The current names in a `ClassLabel`, whose numbers may stand for them."""
        names = class_names(self.y)
        return names and self.categories(names)

    @cached_property
    def _changes(self) -> ClassMap:
        return self.class_map.with_aliases(self.reading.aliases)


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """A label's members are the classes that make it up: none or one, or any number of tags."""

    noun: ClassVar[str]
    is_exclusive: ClassVar[bool]
    """Whether a row has one class at most, so that its probabilities sum to 1."""

    classes: list[Any]
    codes: Codes
    labelled: Mask
    """(N,) False where the label is missing, which is not the same as having no tags."""
    format: LabelFormat

    def __post_init__(self) -> None:
        freeze(self.codes, self.labelled)

    @abstractmethod
    def encode(self, label: Any) -> Any:
        """The codes for one label as the user writes it."""

    @abstractmethod
    def decode(self, codes: Codes) -> Any:
        """An array with the user's value for each row."""

    @abstractmethod
    def values(self, positions: Any = slice(None)) -> Any:
        """The given labels of these rows, decoded, with a gap where there is none."""

    @abstractmethod
    def members(self, codes: Any) -> list[int]:
        """Those of one row's label."""

    @abstractmethod
    def from_members(self, members: Sequence[int]) -> Any:
        """The codes for one row."""

    @abstractmethod
    def masks(self, codes: Codes, members: Sequence[int] | Ints | None = None) -> Mask:
        """(n, K) Whether each of these rows has each class, or each of some `members`."""

    @abstractmethod
    def has_any(self, members: Sequence[int] | Ints, codes: Codes | None = None) -> Mask:
        """Whether each row's label, as given or as in `codes`, has one of these members."""

    @abstractmethod
    def is_label(self, codes: Codes) -> Mask:
        """Whether each of these gives its row a label. No tags are one."""

    @abstractmethod
    def sizes(self, codes: Codes) -> Ints:
        """(K,) How many of these rows have each class, or each tag."""

    @abstractmethod
    def numbered(self, rows: Ints) -> Ints:
        """One number for the label of each of these labelled rows, or for its set of tags."""

    @abstractmethod
    def recode(self, codes: Codes, table: Ints, n_classes: int) -> Codes:
        """With each class replaced by its entry in the `table`, where -1 is none."""

    @abstractmethod
    def _keeps_label(self, codes: Codes) -> Mask:
        """Whether each row still has a label in these codes, which may lack some of its members."""

    @abstractmethod
    def _alike(self, other: "Target", names: dict[Any, Any]) -> "Target":
        """The `other` labels under these codes, given the class that some of their values name."""

    @property
    def name(self) -> str | None:
        return self.format.name

    @property
    def counts(self) -> dict[Any, int]:
        """The rows of each class that has any."""
        sizes = zip(self.classes, self.sizes(self.codes).tolist(), strict=True)
        return {value: size for value, size in sizes if size and not is_missing(value)}

    @cached_property
    def placeholders(self) -> Ints:
        """The codes of the classes, such as "unknown", that are never suggested for another row.

        A class stays one under a new name, but not when it is merged with an ordinary one.
        """
        reading, name = self.format.reading, self.format.class_map.name
        ordinary = (value for value in reading.classes if value not in reading.placeholders)
        names = set(map(name, reading.placeholders)).difference(map(name, ordinary))
        return np.flatnonzero([value in names for value in self.classes])

    def gains_placeholder(self, before: Codes, after: Codes) -> Mask:
        """Whether each of these changes gives its row a placeholder that it did not have."""
        if not len(self.placeholders):
            return np.zeros(len(before), dtype=bool)
        had, has = (self.masks(codes, self.placeholders) for codes in (before, after))
        return np.asarray((has & ~had).any(axis=1))

    def is_outside(self, unchecked: Ints) -> Mask:
        """Whether each row can be judged without these classes. A row of tags has others."""
        return ~(self.has_any(unchecked) & self.is_exclusive)

    def code_of(self, value: Any) -> int:
        return code_of(value, self._codes_by_class, self.noun, self.format.stored_names)

    def rewritten(self, positions: Any, codes: Any) -> Any:
        """y in the form that came in, with the current classes and these rows' new labels."""
        return self.format.write(self, np.asarray(positions, np.intp), np.asarray(codes))

    def take(self, rows: Any, y: Any) -> Self:
        """The labels of some rows, which came in as `y`."""
        face_value = self.format.face_value and self.format.face_value.take(rows, y)
        part = replace(self.format, y=y, face_value=face_value)
        return replace(self, codes=self.codes[rows], labelled=self.labelled[rows], format=part)

    def relabelled(self, positions: Ints, codes: Codes) -> Self:
        new, labelled = self.codes.copy(), self.labelled.copy()
        new[positions], labelled[positions] = codes, self.is_label(codes)
        return replace(self, codes=new, labelled=labelled)

    def under(self, classes: list[Any], names: Mapping[Any, Any]) -> Self:
        """With these classes, and some of its own under other `names`. The rest are no label."""
        table = ClassMap(dict(names)).codes(self.classes, classes)
        if np.array_equal(table, np.arange(len(classes))):
            return replace(self, classes=classes)
        codes = self.recode(self.codes, table, len(classes))
        return replace(self, classes=classes, codes=codes, labelled=self._keeps_label(codes))

    def remapped(self, class_map: ClassMap) -> Self:
        """With some classes renamed, merged or added. y is rewritten on first use."""
        if not class_map:
            return self
        whole, face_value = self.format.class_map.then(class_map), self.format.face_value or self
        labels = self.under(class_map.apply(self.classes), class_map.names)
        return replace(labels, format=replace(self.format, class_map=whole, face_value=face_value))

    def read_alike(self, y: Any) -> "Target":
        """Other labels, such as a test set's, under the same codes. They may use earlier names."""
        other, stored_names = self.format.parse_other(y), class_names(self.format.y)
        own = list(other.counts)
        values = [by_name(value, stored_names) for value in own]
        values = [self.format.reading.aliases.get(value, value) for value in values]
        meanings = {name: name for name in self.classes} | self.format.class_map.meanings(values)
        names = dict.fromkeys(no_label_values(own))
        names |= {old: None for old, value in zip(own, values, strict=True) if value is None}
        spelt = match_headers(values, list(meanings)).items()
        names |= {own[n]: meanings[value] for n, value in spelt if values[n] is not None}
        return self._alike(other, names)

    @cached_property
    def _codes_by_class(self) -> dict[Any, int]:
        return {value: code for code, value in enumerate(self.classes)}


class Labels(Target):
    """One class for each row."""

    noun = "class"
    is_exclusive = True

    @classmethod
    def one_each(cls, tags: Target) -> Self:
        """A row that has not exactly one tag has no label."""
        has_one = np.count_nonzero(tags.codes, axis=1) == 1
        codes = np.where(has_one, tags.codes.argmax(axis=1), -1).astype(CODE)
        return cls(tags.classes, codes, has_one, tags.format)

    def encode(self, label: Any) -> int:
        return self.code_of(self.format.as_label(label))

    def decode(self, codes: Any) -> Any:
        codes = np.asarray(codes, dtype=np.intp)
        values = pd.Series(self.classes)
        has_gaps = codes.min(initial=0) < 0
        if has_gaps and values.dtype.kind in "iub":
            values = values.convert_dtypes()
        array = values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array
        return pd.api.extensions.take(array, codes, allow_fill=True) if has_gaps else array[codes]

    def values(self, positions: Any = slice(None)) -> Any:
        return self.decode(self.codes[positions])

    def members(self, codes: Any) -> list[int]:
        return [int(codes)] if codes >= 0 else []

    def from_members(self, members: Sequence[int]) -> int:
        return members[0] if members else -1

    def masks(self, codes: Codes, members: Sequence[int] | Ints | None = None) -> Mask:
        return codes[:, None] == (np.arange(len(self.classes)) if members is None else members)

    def has_any(self, members: Sequence[int] | Ints, codes: Codes | None = None) -> Mask:
        return np.isin(self.codes if codes is None else codes, members)

    def is_label(self, codes: Codes) -> Mask:
        return codes >= 0

    def sizes(self, codes: Codes) -> Ints:
        return class_sizes(codes, len(self.classes))

    def numbered(self, rows: Ints) -> Ints:
        return self.codes[rows]

    def recode(self, codes: Codes, table: Ints, n_classes: int) -> Codes:
        return np.append(table, CODE(-1))[codes]

    def _keeps_label(self, codes: Codes) -> Mask:
        return codes >= 0

    def _alike(self, other: Target, names: dict[Any, Any]) -> Target:
        """New classes come last."""
        new = [value for value in other.counts if value not in names]
        if all(name is None for name in names.values()):
            raise InputError(
                f"None of the true labels ({listed(new)}) is a class ({listed(self.classes)}). "
                "Give them in the same values as y."
            )
        other = other.under(self.classes + new, names)
        return other if other.is_exclusive else Labels.one_each(other)


class Tags(Target):
    """Any number of tags for each row."""

    noun = "tag"
    is_exclusive = False

    def encode(self, label: Any) -> Mask:
        if not pd.api.types.is_list_like(tags := self.format.as_label(label)):
            raise InputError(
                f"Pass the row's whole list of tags, such as [{label!r}]. "
                "To add or remove one tag, use toggle()."
            )
        return self.from_members([self.code_of(tag) for tag in tags])

    def decode(self, masks: Any) -> Any:
        rows, codes = np.nonzero(np.reshape(masks, (-1, len(self.classes))))
        names = map(self.classes.__getitem__, codes.tolist())
        sizes = np.bincount(rows, minlength=np.size(masks) // len(self.classes)).tolist()
        return np.fromiter((list(islice(names, size)) for size in sizes), object, len(sizes))

    def values(self, positions: Any = slice(None)) -> Any:
        values = self.decode(self.codes[positions])
        values[~self.labelled[positions]] = None
        return values

    def members(self, codes: Any) -> list[int]:
        return np.flatnonzero(codes).tolist()

    def from_members(self, members: Sequence[int]) -> Mask:
        return np.isin(np.arange(len(self.classes)), members)

    def masks(self, codes: Codes, members: Sequence[int] | Ints | None = None) -> Mask:
        return codes if members is None else codes[:, members]

    def has_any(self, members: Sequence[int] | Ints, codes: Codes | None = None) -> Mask:
        return np.asarray((self.codes if codes is None else codes)[:, members].any(axis=1))

    def is_label(self, codes: Codes) -> Mask:
        return np.ones(len(codes), dtype=bool)

    def sizes(self, codes: Codes) -> Ints:
        return codes.sum(axis=0)

    def numbered(self, rows: Ints) -> Ints:
        return pd.factorize(pd.Series(map(bytes, np.packbits(self.codes[rows], axis=1))))[0]

    def recode(self, codes: Codes, table: Ints, n_classes: int) -> Codes:
        return sum_columns(codes, table, n_classes)

    def _keeps_label(self, codes: Codes) -> Mask:
        return self.labelled & (codes.any(axis=1) | ~self.codes.any(axis=1))

    def _alike(self, other: Target, names: dict[Any, Any]) -> Target:
        if other.is_exclusive:
            raise InputError("y_true must hold each row's tags, as lists or as a 0/1 matrix.")
        check_among((value for value in other.counts if value not in names), self.classes)
        return other.under(self.classes, names)


def differs(first: Codes, second: Codes) -> Mask:
    """For each row, whether two arrays of codes give it another label."""
    return (first != second).any(axis=tuple(range(1, first.ndim)))
