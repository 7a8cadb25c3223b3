"""Classes that have been renamed, merged or added."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from clwidgets.core.arrays import CODE, Ints, freeze


@dataclass(frozen=True, eq=False)
class Regrouping:
    names: dict[Any, Any]
    """Today's name for each of y's classes, in their order."""
    absorbed: frozenset[Any]
    """Those of y's classes that gave up their place in the order to one that they joined."""
    classes: list[Any]
    """Today's. The added ones come last."""
    former: dict[Any, Any]
    """Today's name for each that a class has had, in y or before it."""

    @cached_property
    def codes(self) -> Ints:
        """Today's code for each of y's."""
        codes = {name: code for code, name in enumerate(self.classes)}
        return np.array([codes[name] for name in self.names.values()], CODE)

    @property
    def added(self) -> list[Any]:
        return self.classes[len(self.names) - len(self.absorbed) :]

    def then(self, later: "Regrouping") -> "Regrouping":
        names = {old: later.names[new] for old, new in self.names.items()}
        absorbed = self.absorbed | {old for old, new in self.names.items() if new in later.absorbed}
        former = {old: later.names[new] for old, new in self.former.items()} | later.former
        return Regrouping(names, absorbed, later.classes, former)

    def recode(self, codes: Any) -> Any:
        """Some rows' classes or masks of tags, in today's codes."""
        if codes.ndim == 1:
            recoded = np.append(self.codes, CODE(-1))[codes] if self.absorbed else codes
        elif self.absorbed or self.added:
            recoded = join_columns(codes, self.codes, len(self.classes))
        else:
            return codes
        freeze(recoded)
        return recoded

    def respelt(self, joins: Mapping[Any, Any]) -> dict[Any, Any]:
        """The new value for each value of y that has to change, given y's other spellings."""
        changed = {old: new for old, new in self.names.items() if old != new}
        others = {v: to for v, to in joins.items() if to is not None}
        return changed | {
            value: self.names[to]
            for value, to in others.items()
            if to in changed or value in self.former
        }

    def levels(self, levels: Iterable[Any], respelt: Mapping[Any, Any]) -> list[Any]:
        """A type's list of categories as it is today, in its own order."""
        gone = self.absorbed | (set(respelt) | set(self.classes)) - set(self.names)
        kept = [respelt.get(level, level) for level in levels if level not in gone]
        return list(dict.fromkeys([*kept, *self.added]))

    def columns(self, headers: Sequence[Any], classes: Sequence[Any]) -> dict[Any, Any]:
        """Today's headers for a matrix of these `classes`, each with the old one it starts from."""
        kept = {
            header if self.names[value] == value else self.names[value]: header
            for header, value in zip(headers, classes, strict=True)
            if value not in self.absorbed
        }
        return kept | dict.fromkeys(self.added, headers[0])

    def meanings(self, values: Collection[Any]) -> dict[Any, Any]:
        """Today's name for each name that other labels, such as a test set's, may use.

        Where a name has passed to another class, they are taken to use it as y does, unless their
        other names are today's.
        """
        own, today = set(self.names), set(self.classes)
        is_current = not (today - own).isdisjoint(values) and (own - today).isdisjoint(values)
        unchanged = dict(zip(self.classes, self.classes, strict=True))
        return self.former | (self.names | unchanged if is_current else unchanged | self.names)


def join_columns(block: Any, codes: Ints, n_columns: int) -> Any:
    """Add each column into the one that its code names. For masks, that is their union."""
    targets, firsts = np.unique(codes, return_index=True)
    joined = np.zeros((len(block), n_columns), block.dtype)
    joined[:, targets] = block[:, firsts]
    for column in np.setdiff1d(np.arange(len(codes)), firsts):
        joined[:, codes[column]] += block[:, column]
    return joined
