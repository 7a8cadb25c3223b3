"""A change of classes: some renamed, merged or added."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clwidgets.core.arrays import CODE, Ints


@dataclass(frozen=True)
class ClassMap:
    """From the classes of y to the current ones. The empty map changes nothing, and is false."""

    names: dict[Any, Any] = field(default_factory=dict)
    """The current name of each of y's classes, or None for a tag that was removed."""
    merged: frozenset[Any] = frozenset()
    """Those that gave up their place in the order to a class that they became part of."""
    added: tuple[Any, ...] = ()
    former: dict[Any, Any] = field(default_factory=dict)
    """The current name for each that a class has had, in y or before it."""

    def __bool__(self) -> bool:
        return bool(self.names)

    def name(self, value: Any) -> Any:
        return self.names.get(value, value)

    def apply(self, classes: Iterable[Any]) -> list[Any]:
        """Classes or categories as they are now, in their own order. The added ones come last."""
        kept = (self.name(value) for value in classes if value not in self.merged)
        return list(dict.fromkeys([*kept, *self.added]))

    def codes(self, old: Iterable[Any], new: Iterable[Any]) -> Ints:
        """Where each of the `old` classes is among the `new` ones, or -1."""
        codes = {name: code for code, name in enumerate(new)}
        return np.array([codes.get(self.name(value), -1) for value in old], CODE)

    def then(self, later: "ClassMap") -> "ClassMap":
        if not (self and later):
            return self or later
        return ClassMap(
            {old: later.name(new) for old, new in self.names.items()},
            self.merged | {old for old, new in self.names.items() if new in later.merged},
            tuple(later.apply(self.added)),
            {old: later.name(new) for old, new in self.former.items()} | later.former,
        )

    def with_aliases(self, aliases: Mapping[Any, Any]) -> "ClassMap":
        """Of just the values of y that have to be rewritten, its other spellings among them."""
        names = {old: new for old, new in self.names.items() if old != new}
        spellings = {
            value: self.name(to)
            for value, to in aliases.items()
            if to is not None and (to in names or value in self.former)
        }
        return replace(self, names=names | spellings, merged=self.merged.union(spellings))

    def meanings(self, values: Collection[Any]) -> dict[Any, Any]:
        """The current name for each that other labels, such as a test set's, may use.

        Where a name has passed to another class, they are taken to use it as y does, unless their
        other names are the current ones.
        """
        old, new = set(self.names), set(self.apply(self.names))
        is_current = not (new - old).isdisjoint(values) and (old - new).isdisjoint(values)
        unchanged = {name: name for name in new}
        return self.former | (self.names | unchanged if is_current else unchanged | self.names)


def sum_columns(block: Any, codes: Ints, n_columns: int) -> Any:
    """Add each column into the one that its code names, if any. For masks, that is their union."""
    sources = np.flatnonzero(codes >= 0)
    targets, firsts = np.unique(codes[sources], return_index=True)
    summed = np.zeros((len(block), n_columns), block.dtype)
    summed[:, targets] = block[:, sources[firsts]]
    for column in np.delete(sources, firsts):
        summed[:, codes[column]] += block[:, column]
    return summed
