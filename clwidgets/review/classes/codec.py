"""Labels as the review file holds them: JSON of the user's own values, never codes.

A class is saved under its key, which is its first name, so that a later change of name or a merge
touches no saved decision.
"""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.labels.classes import by_name, may_mean_no_label
from clwidgets.labels.spellings import as_word
from clwidgets.labels.target import Codes, Target
from clwidgets.review.identity.hashing import Hashes, hash_texts, mix
from clwidgets.review.storage.records import Entries


class LabelCodec:
    """A class is saved as a scalar or null, and tags as a list."""

    def __init__(
        self,
        labels: Target,
        keys: list[Any],
        given: Target,
        given_keys: list[Any],
        names: dict[str, Any],
    ) -> None:
        """The `labels` have the current classes and the `given` ones the data's, each with a key.

        `names` has the current name for every key, by its text.
        """
        self._labels, self._keys, self._names = labels, keys, names
        self._given, self._given_keys = given, given_keys
        codes = {name: code for code, name in enumerate(labels.classes)}
        by_key = {key: codes.get(name, -1) for key, name in names.items()}
        self._given_codes = [by_key[str(key)] for key in given_keys]
        # A text that is no key may be the data's name for a class, or another spelling of that.
        own = dict(zip(given.classes, self._given_codes, strict=True))
        own |= {value: own[to] for value, to in given.format.aliases.items() if to in own}
        self._codes = {str(as_json(value)): code for value, code in own.items()} | by_key
        # A CSV export puts a space before a class that a spreadsheet would run.
        self._codes = {name.lstrip(" "): code for name, code in self._codes.items()} | self._codes
        self._hashes = class_hashes(keys)

    def write(self, codes: Codes) -> Any:
        """The JSON text of each row's label."""
        hashes = label_hashes(self._hashes, codes)
        return _for_each_kind(hashes, lambda row: self._text(codes[row]))

    def write_at(self, positions: Ints, codes: Codes) -> Any:
        """As `write`, but what a row keeps of its given label is saved under the data's own key.

        If a merge is undone, the row then goes back to its own part of the merged class.
        """
        if self._given_keys == self._keys[: len(self._given_keys)]:
            return self.write(codes)
        given, members = self._given.codes[positions], self._given.members
        pairs = mix(label_hashes(class_hashes(self._given.classes), given))
        pairs += label_hashes(self._hashes, codes)
        return _for_each_kind(pairs, lambda row: self._text(codes[row], members(given[row])))

    def read(self, texts: Any) -> tuple[Codes, Mask]:
        """The codes for JSON texts, and whether each text is a label that this data can hold."""
        kinds, distinct = pd.factorize(texts)
        found = [self._members_of(json.loads(text)) for text in distinct]
        codes = np.zeros((len(found), *self._labels.codes.shape[1:]), self._labels.codes.dtype)
        for kind, members in enumerate(found):
            codes[kind] = self._labels.from_members(members or [])
        return codes[kinds], np.array([members is not None for members in found], bool)[kinds]

    def unify(self, entries: Entries, rows: Ints) -> Entries:
        """These rows' entries with one key for each current class, so that they compare as text."""
        entries = self.reread(entries, rows)
        if self._given is self._labels and len(self._codes) == len(self._keys):
            return entries
        entries = entries.copy()
        for name in ("given", "suggested", "label"):
            entries[name] = self._rewrite(entries[name], entries[name])
        return entries

    def reread(self, entries: Entries, rows: Ints) -> Entries:
        """With the labels that these rows have now, where only the reading of them has changed.

        "unknown" or a rare spelling may be a class under one `classes=` or release, and not under
        another. A decision that kept the label still keeps it.
        """
        if not len(lines := np.flatnonzero((rows >= 0) & self._may_be_reread[rows])):
            return entries
        now, given = self.write(self._labels.codes[rows[lines]]), entries["given"][lines]
        is_other = (now != given) & (now != entries["label"][lines])
        is_other[is_other] = list(map(_are_readings_of_one_value, given[is_other], now[is_other]))
        is_kept = is_other & (given == entries["label"][lines])
        entries = entries.copy()
        entries["given"][lines[is_other]] = now[is_other]
        entries["label"][lines[is_kept]] = now[is_kept]
        return entries

    def respell(self, texts: Any) -> Any:
        """Saved labels as this data writes them, so that they can be compared as text."""
        form, (kinds, distinct) = self._given.format, pd.factorize(texts)
        labels = (form.as_label(json.loads(text)) for text in distinct)
        labels = (
            each if isinstance(each, list) else form.aliases.get(each, each) for each in labels
        )
        as_read = np.array([json.dumps(label, default=str) for label in labels], dtype=object)
        return self._rewrite(as_read[kinds], texts)

    def values(self, texts: Any) -> list[Any]:
        """JSON texts as plain values in the current names, whether or not this data has them."""
        return in_names(texts, lambda key: as_json(self._names.get(str(key), key)))

    @cached_property
    def _may_be_reread(self) -> Mask:
        given = self._given
        words = [as_word(str(value)) for value in given.classes]
        uses = Counter(words)
        codes = [
            n for n, c in enumerate(given.classes) if uses[words[n]] > 1 or may_mean_no_label(c)
        ]
        return given.has_any(codes) | ~given.labelled

    def _rewrite(self, texts: Any, otherwise: Any) -> Any:
        codes, is_known = self.read(texts)
        return np.where(is_known, self.write(codes), otherwise)

    def _text(self, codes: Any, given: Sequence[int] = ()) -> str:
        values: list[Any] = []
        for member in self._labels.members(codes):
            own = [self._given_keys[code] for code in given if self._given_codes[code] == member]
            values += dict.fromkeys(own) or [self._keys[member]]
        return json.dumps(next(iter(values), None) if self._labels.is_exclusive else values)

    def _members_of(self, value: Any) -> list[int] | None:
        # The same y may have been read as tags once and as classes now, or the other way round.
        form, is_exclusive = self._given.format, self._labels.is_exclusive
        keys = keys_in(value if is_exclusive else form.as_label(value))
        if is_exclusive and isinstance(value, list) and len(value) != 1:
            return None
        # By their text, since a trip through a CSV file turns the class "1" into 1.
        named = (by_name(key, form.stored_names) for key in keys)
        members = [self._codes.get(str(key), -1) for key in named if key is not None]
        return None if -1 in members else members


def class_hashes(classes: Sequence[Any]) -> Hashes:
    return hash_texts(str(as_json(value)) for value in classes)


def label_hashes(of_classes: Hashes, codes: Codes) -> Hashes:
    """One for each row. They are part of the review file's format."""
    if codes.ndim == 1:
        return np.append(of_classes, np.uint64(0))[codes]
    total = np.zeros(len(codes), np.uint64)
    for tag, value in enumerate(of_classes):
        total[codes[:, tag]] += value
    return mix(total)


def keys_in(label: Any) -> list[Any]:
    """Those of a saved label, once it is parsed."""
    return label if isinstance(label, list) else [] if label is None else [label]


def in_names(texts: Any, name_of: Callable[[Any], Any]) -> list[Any]:
    """Saved labels as plain values, with a name for each key."""

    def named(label: Any) -> Any:
        names = list(dict.fromkeys(map(name_of, keys_in(label))))
        return names if isinstance(label, list) else next(iter(names), None)

    parsed = {text: named(json.loads(text)) for text in set(texts)}
    return [parsed[text] for text in texts]


def as_json(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value))
    return value if is_plain else str(value)


def _for_each_kind(hashes: Hashes, text_at: Callable[[int], str]) -> Any:
    """A text for each row, worked out once for each distinct hash."""
    kinds = pd.factorize(hashes)[0]
    return np.array(list(map(text_at, np.unique(kinds, return_index=True)[1])), object)[kinds]


def _are_readings_of_one_value(first: str, second: str) -> bool:
    """Whether they differ just in spelling, or in that one takes "unknown" for no label."""
    sides = [keys_in(json.loads(text)) for text in (first, second)]
    words = [{as_word(str(key)) for key in keys} for keys in sides]
    sure = [{as_word(str(key)) for key in keys if not may_mean_no_label(key)} for keys in sides]
    return words[0] in (words[1], sure[1]) or words[1] == sure[0]
