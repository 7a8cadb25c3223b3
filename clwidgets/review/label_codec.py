"""Labels as the review file holds them: JSON of the user's own values, never codes.

A class is saved under its key, which is its first name, so that a later change of name or a merge
touches no saved decision.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.labels.classes import by_name
from clwidgets.labels.target import Codes, Target
from clwidgets.review.identity.hashing import Hashes, hash_texts, mix
from clwidgets.review.storage.records import Entries


class ClassKeys(NamedTuple):
    today: list[Any]
    """The key that each of today's classes is saved under."""
    given: list[Any]
    """That of each class in the data."""
    names: dict[str, Any]
    """Today's name for each key, by its text."""


class LabelCodec:
    """A class is saved as a scalar or null, and tags as a list.

    With `keys`, the `labels` have today's classes, and the `given` ones those of the data.
    """

    def __init__(
        self, labels: Target, given: Target | None = None, keys: ClassKeys | None = None
    ) -> None:
        self._labels, self._given = labels, given or labels
        names = [as_json(value) for value in self._given.classes]
        self._keys = keys or ClassKeys(
            names, names, dict(zip(map(str, names), labels.classes, strict=True))
        )
        codes = {name: code for code, name in enumerate(labels.classes)}
        self._codes = {key: codes.get(name, -1) for key, name in self._keys.names.items()}
        self._given_codes = [self._codes[str(key)] for key in self._keys.given]
        # Another spelling of a key is read as the data's name for the class.
        self._codes = dict(zip(map(str, names), self._given_codes, strict=True)) | self._codes
        # A CSV export puts a space before a class that a spreadsheet would run.
        self._codes = {name.lstrip(" "): code for name, code in self._codes.items()} | self._codes
        self._hashes = hash_texts(map(str, self._keys.today))
        self._is_merged = self._keys.given != self._keys.today[: len(names)]

    def write(self, codes: Codes) -> Any:
        """The JSON text of each row's label."""
        kinds = pd.factorize(self.hash_codes(codes))[0]
        firsts = np.unique(kinds, return_index=True)[1]
        return np.array([self._text(codes[first]) for first in firsts], dtype=object)[kinds]

    def write_at(self, positions: Ints, codes: Codes) -> Any:
        """As `write`, but what a row keeps of its given label is saved under the data's own key.

        If a merge is undone, the row then goes back to its own part of the merged class.
        """
        if not self._is_merged:
            return self.write(codes)
        given = self._given.codes[positions]
        pairs = self.hash_codes(codes) + mix(LabelCodec(self._given).hash_codes(given))
        kinds = pd.factorize(pairs)[0]
        firsts = np.unique(kinds, return_index=True)[1]
        texts = [self._text(codes[first], self._given.members(given[first])) for first in firsts]
        return np.array(texts, dtype=object)[kinds]

    def unify(self, entries: Entries) -> Entries:
        """The entries with one key for each of today's classes, so that they compare as text."""
        if self._given is self._labels and len(self._keys.names) == len(self._keys.today):
            return entries
        entries = entries.copy()
        for name in ("given", "suggested", "label"):
            entries[name] = self._rewrite(entries[name], entries[name])
        return entries

    def read(self, texts: Any) -> tuple[Codes, Mask]:
        """The codes for JSON texts, and whether each text is a label that this data can hold."""
        kinds, distinct = pd.factorize(texts)
        found = [self._members_of(json.loads(text)) for text in distinct]
        codes = np.zeros((len(found), *self._labels.codes.shape[1:]), self._labels.codes.dtype)
        for kind, members in enumerate(found):
            codes[kind] = self._labels.from_members(members or [])
        return codes[kinds], np.array([members is not None for members in found], bool)[kinds]

    def respell(self, texts: Any) -> Any:
        """Saved labels as this data writes them, so that they can be compared as text."""
        kinds, distinct = pd.factorize(texts)
        as_read = [json.dumps(self._given.as_read(json.loads(t)), default=str) for t in distinct]
        return self._rewrite(np.array(as_read, dtype=object)[kinds], texts)

    def values(self, texts: Any) -> list[Any]:
        """JSON texts as plain values in today's names, whether or not this data has them."""
        return in_names(texts, lambda key: as_json(self._keys.names.get(str(key), key)))

    def hash_codes(self, codes: Codes) -> Hashes:
        hashes = self._hashes
        if self._labels.is_exclusive:
            return np.append(hashes, np.uint64(0))[codes]
        total = np.zeros(len(codes), np.uint64)
        for tag, value in enumerate(hashes):
            total[codes[:, tag]] += value
        return mix(total)

    def _rewrite(self, texts: Any, otherwise: Any) -> Any:
        codes, is_known = self.read(texts)
        return np.where(is_known, self.write(codes), otherwise)

    def _text(self, codes: Any, given: Sequence[int] = ()) -> str:
        values: list[Any] = []
        for member in self._labels.members(codes):
            own = [self._keys.given[code] for code in given if self._given_codes[code] == member]
            values += dict.fromkeys(own) or [self._keys.today[member]]
        return json.dumps(next(iter(values), None) if self._labels.is_exclusive else values)

    def _members_of(self, value: Any) -> list[int] | None:
        # The same y may have been read as tags once and as classes now, or the other way round.
        value = value if self._labels.is_exclusive else self._given.as_read(value)
        values = value if isinstance(value, list) else [value]
        if self._labels.is_exclusive and len(values) != 1:
            return None
        # By their text, since a trip through a CSV file turns the class "1" into 1.
        named = (by_name(item, self._given.stored_names) for item in values)
        members = [self._codes.get(str(item), -1) for item in named if item is not None]
        return None if -1 in members else members


def in_names(texts: Any, name_of: Callable[[Any], Any]) -> list[Any]:
    """Saved labels as plain values, with a name for each key."""

    def named(label: Any) -> Any:
        if isinstance(label, list):
            return list(dict.fromkeys(map(name_of, label)))
        return None if label is None else name_of(label)

    parsed = {text: named(json.loads(text)) for text in set(texts)}
    return [parsed[text] for text in texts]


def as_json(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value))
    return value if is_plain else str(value)
