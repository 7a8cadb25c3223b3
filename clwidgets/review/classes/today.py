"""Today's classes: those of the data, after the changes that stand in a log."""

import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.labels.classes import check_class_count
from clwidgets.labels.regrouping import Regrouping
from clwidgets.labels.target import Target
from clwidgets.review.classes import names
from clwidgets.review.classes.changes import ClassChange, ClassHistory
from clwidgets.review.label_codec import ClassKeys, LabelCodec, as_json
from clwidgets.review.storage.log import Log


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
        self.naming = history.naming(self._possible([*history.standing(), *proposed]))
        for change in self.naming.overruled:
            self.warn(change, f"an earlier change made it {self._name(change.old_keys[0])!r}.")

        every = [*keys, *self._added()]
        places = self._places(every)
        self.names = sorted(places, key=places.__getitem__)
        self.regrouping = self._regroup(set(places.values()))
        self.labels = given.regrouped(self.regrouping) if self.regrouping else given

        saved = [self.naming.root(every[places[name]]) for name in self.names]
        known = history.keys | {str(key): key for key in every}
        key_names = {text: self._name(key) for text, key in known.items()}
        self._roots = list(dict.fromkeys([*saved, *map(self.naming.root, every)]))
        self.codec = LabelCodec(self.labels, given, ClassKeys(saved, keys, key_names))

    @property
    def changes(self) -> list[ClassChange]:
        """Those in force, in their order."""
        return self.naming.in_force

    @property
    def outcome(self) -> object:
        """Equal for two of these that need the same report."""
        regrouping = self.regrouping
        return self.names, regrouping and (regrouping.names, regrouping.former)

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

    def merged_rows(self) -> Iterator[tuple[ClassChange, Mask]]:
        """Each change that puts rows of this data in with another class, and those rows."""
        today = [self._name(key) for key in self._keys]
        for change in self.changes:
            old_keys = set(map(str, change.old_keys))
            codes = [
                code
                for code, (key, name) in enumerate(
                    zip(self._keys, self._given.classes, strict=True)
                )
                if str(key) in old_keys and str(name) == str(change.old) and name != today[code]
                if change.is_merge or today.count(today[code]) > 1
            ]
            if codes:
                yield change, self._given.has_any(codes)

    def codes_by_name(self, action: int | None) -> dict[str, int]:
        """Today's code for each name that a class has had, as it was meant at that action."""
        then = self.history.naming(self.history.standing(action))
        names = {str(c.old): self._name(c.old_keys[0]) for c in self.changes if c.old_keys}
        names |= {str(name): name for name in self.names}
        names |= {text: self._name(key) for text, key in then.holders.items()}
        codes = {name: code for code, name in enumerate(self.names)}
        return {text: codes[name] for text, name in names.items() if name in codes}

    def addition(self, name: Any, report: Report) -> ClassChange:
        name = names.read_name(name, self.labels)
        self._check_new(name, report)
        check_class_count(len(self.names) + 1)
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

    def _keys_of(self, name: Any) -> tuple[Any, ...]:
        return tuple(key for key in self._roots if self._name(key) == name)

    def _check_new(self, name: Any, report: Report, renamed: int | None = None) -> None:
        names.check_is_new(name, self.labels, renamed)
        self.labels.check_name(name, is_added=renamed is None)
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
        if name not in given.classes and (change.old_keys or not given.has_a_place_for_each_class):
            given.check_name(name, is_added=not change.old_keys)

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
            labels = map(json.loads, pd.unique(texts))
            used = {str(k) for v in labels for k in (v if isinstance(v, list) else [v])}
            keys += [change.new_keys[0] for change in undone if str(change.new_keys[0]) in used]
        return [key for key in keys if self._can_hold(self.naming.name(key))]

    def _rows_of(self, changes: Iterable[ClassChange]) -> Mask:
        touched = {self._name(key) for c in changes for key in (*c.old_keys, *c.new_keys)}
        return self.labels.has_any([n for n, name in enumerate(self.names) if name in touched])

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

    def _regroup(self, places: set[int]) -> Regrouping | None:
        given = self._given
        today = dict(zip(given.classes, map(self._name, self._keys), strict=True))
        former = {
            self._as_value(change.old): name
            for change in self.changes
            if change.old_keys and self._can_hold(change.old)
            if (name := self._name(change.old_keys[0])) in self.names
        }
        if self.names == given.classes == list(today.values()) and not former:
            return None
        absorbed = frozenset(c for place, c in enumerate(given.classes) if place not in places)
        return Regrouping(today, absorbed, self.names, former)
