"""The current classes: those of the data, after the changes that stand in a log."""

import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.labels.class_map import ClassMap
from clwidgets.labels.classes import check_class_count
from clwidgets.labels.target import Target
from clwidgets.review.classes import names
from clwidgets.review.classes.changes import ClassChange, ClassHistory
from clwidgets.review.classes.codec import LabelCodec, as_json, keys_in
from clwidgets.review.identity.row_keys import Table
from clwidgets.review.storage.log import Log
from clwidgets.wording import counted, listed


class Classes:
    """`given` are the data's own labels, and `keys` has the key for each of their classes."""

    def __init__(
        self,
        given: Target,
        keys: list[Any],
        log: Log,
        history: ClassHistory,
        proposed: Sequence[ClassChange] = (),
    ) -> None:
        self.history, self._given, self._keys, self._log = history, given, keys, log
        own = {as_json(value): value for value in given.classes}
        self._own_values = {str(name): value for name, value in own.items()} | own
        self.warnings: list[str] = []
        self._later_rows: list[tuple[ClassChange, Mask]] | None = None
        self.naming = history.naming(self._possible([*history.standing(), *proposed]))
        for change in self.naming.overruled:
            self.warn(change, f"an earlier change made it {self._name(change.old_keys[0])!r}.")

        every = [*keys, *self._added()]
        places = self._places(every)
        self.class_map = self._map(places)
        self.labels = given.remapped(self.class_map)

        saved = [self.naming.root(every[places[name]]) for name in self.labels.classes]
        known = history.keys | {str(key): key for key in every}
        key_names = {text: self._name(key) for text, key in known.items()}
        self._roots = list(dict.fromkeys([*saved, *map(self.naming.root, every)]))
        self.codec = LabelCodec(self.labels, saved, given, keys, key_names)

    @property
    def changes(self) -> list[ClassChange]:
        """Those in force, in their order."""
        return self.naming.in_force

    @cached_property
    def label_texts(self) -> Any:
        """Each row's given label, as the file would hold it."""
        return self.codec.write(self.labels.codes)

    @cached_property
    def is_renamed(self) -> Mask:
        """Whether each row has a class that a renaming or a merge, undone or not, has touched."""
        return self._rows_of(change for change in self.history.changes if change.old_keys)

    @cached_property
    def is_merged(self) -> Mask:
        """Whether each row has a class that a merge has made."""
        return self._rows_of(change for change in self.changes if change.is_merge)

    def warn_of_later_rows(self, table: Table, index: pd.Index, is_decided: Mask) -> list[str]:
        """Of the undecided rows that a merge reaches, though it was made before they came.

        Whoever merged the classes never saw them, and the old name may mean something else there.
        """
        if self._later_rows is None:
            self._later_rows = list(self._find_later_rows(table))
        return [
            f"{change.reviewer} {change} on other rows. That now also changes "
            f"{counted(len(rows), 'new row')} labelled {change.old!r} ({listed(index[rows[:6]])}). "
            "Keep or relabel them to settle it; to keep the class apart, add it again first."
            for change, is_later in self._later_rows
            if len(rows := np.flatnonzero(is_later & ~is_decided))
        ]

    def codes_by_name(self, action: int | None) -> dict[str, int]:
        """The current code for each name that a class has had, as it was meant at that action."""
        then = self.history.naming(self.history.standing(action))
        names = {str(c.old): self._name(c.old_keys[0]) for c in self.changes if c.old_keys}
        names |= {str(name): name for name in self.labels.classes}
        names |= {text: self._name(key) for text, key in then.holders.items()}
        codes = {name: code for code, name in enumerate(self.labels.classes)}
        return {text: codes[name] for text, name in names.items() if name in codes}

    def addition(self, name: Any, report: Report) -> ClassChange:
        name = names.read_name(name, self.labels)
        self._check_new(name, report)
        check_class_count(len(self.labels.classes) + 1)
        key = as_json(name)
        renamed = (k for c in self.history.changes for k in c.old_keys)
        if str(key) in map(str, (*renamed, *self._keys)):
            key = f"{key} #{uuid.uuid4().hex[:8]}"
        return self._tried(ClassChange("add_class", None, as_json(name), (), (key,)), name)

    def renaming(self, old: Any, new: Any, report: Report) -> ClassChange | None:
        """None if that is its name already."""
        labels = self.labels
        code = labels.code_of(old)
        old, new = labels.classes[code], names.read_name(new, labels)
        if new == old:
            return None
        if new not in labels.classes:
            self._check_new(new, report, code)
        old_keys, new_keys = self._keys_of(old), self._keys_of(new)
        change = ClassChange("rename_class", as_json(old), as_json(new), old_keys, new_keys)
        return self._tried(change, new)

    def _find_later_rows(self, table: Table) -> Iterator[tuple[ClassChange, Mask]]:
        log, new = self._log, [self._name(key) for key in self._keys]
        classes = list(enumerate(zip(map(str, self._keys), self._given.classes, strict=True)))
        for change in self.changes:
            codes = [
                code
                for code, (key, name) in classes
                if str(name) == str(change.old) and key in map(str, change.old_keys)
                if name != new[code] and (change.is_merge or new.count(new[code]) > 1)
            ]
            if codes:
                version = log.versions[log.actions[change.number].version]
                yield change, self._given.has_any(codes) & table.are_new_since(version)

    def _keys_of(self, name: Any) -> tuple[Any, ...]:
        return tuple(key for key in self._roots if self._name(key) == name)

    def _check_new(self, name: Any, report: Report, renamed: int | None = None) -> None:
        names.check_is_new(name, self.labels, renamed)
        self.labels.format.check_name(name, is_added=renamed is None)
        names.check_fits_table(name, report)

    def _tried(self, change: ClassChange, name: Any) -> ClassChange:
        if change.is_merge and not self._leaves_enough([*self.changes, change]):
            raise InputError(
                f"Merging {change.old!r} into {change.new!r} would give every row the same class. "
                "At least two are needed."
            )
        after = Classes(self._given, self._keys, self._log, self.history, [change])
        names.check_round_trip(after.labels, name)
        return change

    def _possible(self, changes: list[ClassChange]) -> list[ClassChange]:
        """Another review may have had more classes left, or its labels in another type."""
        possible: list[ClassChange] = []
        for change in changes:
            try:
                if not change.is_merge:
                    self._check_held(change)
                elif not self._leaves_enough([*possible, change]):
                    raise InputError("only one class would be left.")
                possible.append(change)
            except InputError as error:
                self.warn(change, f"{str(error)[0].lower()}{str(error)[1:]}")
        return possible

    def _check_held(self, change: ClassChange) -> None:
        name, given = self._as_value(change.new), self._given
        # A matrix has room for any added class, whatever number came next when it was added.
        if name not in given.classes and (change.old_keys or not given.format.has_columns):
            given.format.check_name(name, is_added=not change.old_keys)

    def _leaves_enough(self, changes: list[ClassChange]) -> bool:
        if not self._given.is_exclusive or len(self._keys) > len(changes) + 1:
            return True
        naming = self.history.naming(changes)
        return len({str(naming.name(key)) for key in self._keys}) > 1

    def warn(self, change: ClassChange, cause: str) -> None:
        self.warnings.append(f"{change.reviewer} {change}, which was not applied: {cause}")

    def _added(self) -> list[Any]:
        """A class outlives the undoing of its addition while anybody's decision gives it."""
        keys = self.naming.added
        undone = [c for c in self.history.changes if not c.old_keys and c.new_keys[0] not in keys]
        if undone:
            entries = self._log.entries[self._log.entries["decision"] >= 0]
            texts = entries["label"][self._log.stands(entries["action"])]
            used = {str(key) for text in pd.unique(texts) for key in keys_in(json.loads(text))}
            keys += [change.new_keys[0] for change in undone if str(change.new_keys[0]) in used]
        return [key for key in keys if self._can_hold(self.naming.name(key))]

    def _rows_of(self, changes: Iterable[ClassChange]) -> Mask:
        touched = {self._name(key) for c in changes for key in (*c.old_keys, *c.new_keys)}
        return self.labels.has_any(
            [n for n, name in enumerate(self.labels.classes) if name in touched]
        )

    def _places(self, keys: list[Any]) -> dict[Any, int]:
        """Keys with one name are one class. It stands where the data has the one merged into."""
        ranks = [(n >= len(self._keys), self.naming.root(k) != k, n) for n, k in enumerate(keys)]
        return {self._name(keys[place]): place for *_, place in sorted(ranks, reverse=True)}

    def _name(self, key: Any) -> Any:
        name = self.naming.name(key)
        return self._as_value(name) if self._can_hold(name) else name

    def _can_hold(self, name: Any) -> bool:
        try:
            self._as_value(name)
        except InputError:
            return False
        return True

    def _as_value(self, name: Any) -> Any:
        for spelling in (name, str(name)):
            if spelling in self._own_values:
                return self._own_values[spelling]
        return names.as_type_of(name, self._given.classes)

    def _map(self, places: dict[Any, int]) -> ClassMap:
        classes, order = self._given.classes, sorted(places, key=places.__getitem__)
        new = dict(zip(classes, map(self._name, self._keys), strict=True))
        former = {
            self._as_value(change.old): name
            for change in self.changes
            if change.old_keys and self._can_hold(change.old)
            if (name := self._name(change.old_keys[0])) in places
        }
        if order == classes == list(new.values()) and not former:
            return ClassMap()
        merged = frozenset(c for place, c in enumerate(classes) if places[new[c]] != place)
        return ClassMap(new, merged, tuple(order[len(classes) - len(merged) :]), former)
