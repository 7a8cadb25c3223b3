"""The changes to the classes in a log, and what the classes are called after them.

A name can pass from one class to another, so the log knows each class by a key that never changes:
its first name. Keys and names are compared as text, since a CSV file turns the class "1" into 1.
"""

import json
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import CLASS_KINDS, Action, Kind


@dataclass(frozen=True)
class ClassChange:
    kind: Kind
    """Either "add_class" or "rename_class"."""
    old: Any
    """None for an addition."""
    new: Any
    old_keys: tuple[Any, ...] = ()
    """Several, where classes have come to share a name."""
    new_keys: tuple[Any, ...] = ()
    """Those of the class that is added, or merged into."""
    reviewer: str = ""
    number: int = -1
    """Its place in the log, or -1 until it is saved."""

    @property
    def is_merge(self) -> bool:
        return bool(self.old_keys and self.new_keys)

    def as_saved(self) -> dict[str, str]:
        sides = {"old_class": (self.old, self.old_keys), "new_class": (self.new, self.new_keys)}
        return {
            column: json.dumps({"name": name, "keys": keys})
            for column, (name, keys) in sides.items()
            if name is not None
        }

    @classmethod
    def from_saved(cls, action: Action, number: int) -> Self:
        old, new = (json.loads(side or "{}") for side in (action.old_class, action.new_class))
        keys = tuple(old.get("keys", ())), tuple(new["keys"])
        return cls(action.kind, old.get("name"), new["name"], *keys, action.reviewer, number)

    def __str__(self) -> str:
        if self.kind == "add_class":
            return f"added {self.new!r}"
        if self.is_merge:
            return f"merged {self.old!r} into {self.new!r}"
        return f"renamed {self.old!r} to {self.new!r}"


class Naming:
    """The classes after some changes. A key that none of them mentions is its own name."""

    def __init__(self, log: Log, changes: Iterable[ClassChange], every: list[ClassChange]) -> None:
        """`every` change in the log, whether or not it is one of these, tells of some keys."""
        self._log = log
        self._names = {str(c.new_keys[0]): c.new for c in every if not c.old_keys}
        mentioned = (key for change in every for key in (*change.old_keys, *change.new_keys))
        self._data_keys = [key for key in mentioned if str(key) not in self._names]
        self._merged_into: dict[str, Any] = {}
        self._last_renamed: dict[str, int] = {}
        self._last_holders: dict[str, Any] = {}
        self.in_force: list[ClassChange] = []
        self.overruled: list[ClassChange] = []
        """Those that came after another's change to their class, until that is changed again."""
        for change in changes:
            self._apply(change)

    def root(self, key: Any) -> Any:
        """The key of the class that this one has been merged into, or else its own."""
        while str(key) in self._merged_into:
            key = self._merged_into[str(key)]
        return key

    def name(self, key: Any) -> Any:
        root = self.root(key)
        return self._names.get(str(root), root)

    def key_for(self, name: Any) -> Any:
        """Of the class that has this name, or was the last to have it."""
        return self.holders.get(str(name), self._last_holders.get(str(name), name))

    @cached_property
    def holders(self) -> dict[str, Any]:
        """The key for each name that is in use, among the classes that the log mentions."""
        keys = *self._data_keys, *self.added
        return {str(self.name(key)): self.root(key) for key in keys}

    @property
    def added(self) -> list[Any]:
        """The keys of the added classes."""
        return [change.new_keys[0] for change in self.in_force if not change.old_keys]

    def _apply(self, change: ClassChange) -> None:
        if change.kind == "add_class":
            (key,) = change.new_keys
            self.in_force += [] if key in self.added else [change]
            self._last_holders[str(change.new)] = key
            return
        target = self.root(change.new_keys[0]) if change.is_merge else None
        if change.is_merge:
            keys = [key for key in change.old_keys if str(self.root(key)) != str(target)]
        else:
            keys = [key for key in change.old_keys if str(self.name(key)) != str(change.new)]
        if any(self._is_forestalled(key, change) for key in keys):
            self.overruled.append(change)
        elif keys:  # Otherwise somebody else has done the same.
            self.in_force.append(change)
            self.overruled = [c for c in self.overruled if not set(c.old_keys) & set(keys)]
            if change.is_merge:
                self._merged_into |= dict.fromkeys(map(str, keys), target)
            else:
                self._names |= dict.fromkeys(map(str, keys), change.new)
                self._last_renamed |= dict.fromkeys(map(str, keys), change.number)
                self._last_holders[str(change.new)] = keys[0]

    def _is_forestalled(self, key: Any, change: ClassChange) -> bool:
        rival = self._last_renamed.get(str(key), -1)
        has_rival = not change.is_merge and min(rival, change.number) >= 0
        is_unaware = has_rival and not self._log.knew_of(change.number, rival)
        return is_unaware or str(key) in self._merged_into


class ClassHistory:
    def __init__(self, log: Log, ignored_versions: Container[str] = ()) -> None:
        self._log = log
        changes = {
            action.uid: ClassChange.from_saved(action, number)
            for number, action in enumerate(log.actions)
            if action.kind in CLASS_KINDS and action.version not in ignored_versions
        }
        self._steps = [
            (number, changes[action.target].number, action.kind == "undo")
            for number, action in enumerate(log.actions)
            if action.kind in ("undo", "redo") and action.target in changes
        ]
        self.changes = sorted(changes.values(), key=lambda c: self._sort_key(c, changes.values()))
        """Undone or not, in an order that is the same in every file that holds them."""
        self.keys = {str(k): k for c in self.changes for k in (*c.old_keys, *c.new_keys)}

    def standing(self, seen_by: int | None = None) -> tuple[ClassChange, ...]:
        """The changes that are not undone: now, or in the file where that action was made."""

        def is_known(number: int) -> bool:
            return seen_by is None or self._log.knew_of(seen_by, number)

        is_undone = {change: is_undo for step, change, is_undo in self._steps if is_known(step)}
        return tuple(c for c in self.changes if is_known(c.number) and not is_undone.get(c.number))

    def naming(self, changes: Iterable[ClassChange]) -> Naming:
        return Naming(self._log, changes, self.changes)

    def namings(self) -> list[Naming]:
        """Every naming under which corrected data could have been taken out, the current last."""
        steps = (step[0] for step in self._steps)
        moments = [*(change.number for change in self.changes), *steps, *self._log.merges]
        earlier = dict.fromkeys([(), *map(self.standing, sorted(moments))])
        return [self.naming(changes) for changes in (*earlier, self.standing())]

    def _sort_key(self, change: ClassChange, every: Iterable[ClassChange]) -> tuple[str, int, str]:
        """By time, but after all that its reviewer knew of, whatever the clocks said."""
        actions = self._log.actions
        known = [actions[c.number] for c in every if self._log.knew_of(change.number, c.number)]
        return max(action.time for action in known), len(known), actions[change.number].uid
