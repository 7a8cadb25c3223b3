"""Labels as the review file holds them: JSON of the user's own values, never codes.

Codes are (N,) numbers for single labels and (N, K) masks for tags. This is the one place in the
review that has to tell the two apart.
"""

import json
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError
from clwidgets.inputs.tables.hugging_face import class_names
from clwidgets.inputs.targets.classes import by_name
from clwidgets.review.identity.hashing import Hashes, hash_texts, mix


def differs(first: Any, second: Any) -> Mask:
    """For each row, whether two arrays of codes give it another label."""
    unequal = first != second
    return unequal.any(axis=1) if unequal.ndim == 2 else unequal


class LabelCodec:
    def __init__(self, labels: Any) -> None:
        self._labels = labels
        self._is_tags = labels.codes.ndim == 2
        self._classes = [_as_json(value) for value in labels.classes]
        # A ClassLabel's classes may have been saved as its numbers.
        self._stored_names = class_names(labels.original)
        self._codes = {str(value): code for code, value in enumerate(self._classes)}

    def encode(self, label: Any) -> Any:
        """The codes for one label as the user writes it: a class, or a list of tags."""
        if not self._is_tags:
            return self._labels.code_of(label)
        if not pd.api.types.is_list_like(label):
            raise InputError(
                f"Pass the row's whole list of tags, such as [{label!r}]. "
                "To add or remove one tag, use toggle()."
            )
        return self.from_members([self._labels.code_of(tag) for tag in label])

    def members(self, codes: Any) -> list[int]:
        """The classes that make up one row's label: none or one, or any number of tags."""
        if self._is_tags:
            return np.flatnonzero(codes).tolist()
        return [int(codes)] if codes >= 0 else []

    def from_members(self, members: list[int]) -> Any:
        if self._is_tags:
            return np.isin(np.arange(len(self._classes)), members)
        return members[0] if members else -1

    def holds(self, codes: Any, member: int) -> Mask:
        """For each row, whether its label is this class, or has this tag."""
        return codes[:, member] if self._is_tags else codes == member

    def write(self, codes: Any) -> Any:
        """The JSON text of each row's label."""
        keys = (
            pd.Series([row.tobytes() for row in np.packbits(codes, axis=1)])
            if self._is_tags
            else codes
        )
        kinds = pd.factorize(keys)[0]
        firsts = np.unique(kinds, return_index=True)[1]
        return np.array([self._text(codes[first]) for first in firsts], dtype=object)[kinds]

    def read(self, texts: Any) -> tuple[Any, Mask]:
        """The codes for JSON texts, and whether each text is a label that this data can hold."""
        kinds, distinct = pd.factorize(texts)
        found = [self._members_of(json.loads(text)) for text in distinct]
        codes = np.zeros((len(found), *self._labels.codes.shape[1:]), self._labels.codes.dtype)
        for kind, members in enumerate(found):
            codes[kind] = self.from_members(members or [])
        return codes[kinds], np.array([members is not None for members in found], bool)[kinds]

    def respell(self, texts: Any) -> Any:
        """Saved labels as this data writes them, so that they can be compared as text."""
        codes, is_known = self.read(texts)
        return np.where(is_known, self.write(codes), texts)

    def values(self, texts: Any) -> list[Any]:
        """JSON texts as plain values, whether or not they are labels of this data."""
        parsed = {text: json.loads(text) for text in set(texts)}
        return [parsed[text] for text in texts]

    def hash_codes(self, codes: Any) -> Hashes:
        hashes = hash_texts(self._codes)
        if not self._is_tags:
            return np.append(hashes, np.uint64(0))[codes]
        total = np.zeros(len(codes), np.uint64)
        for tag, value in enumerate(hashes):
            total[codes[:, tag]] += value
        return mix(total)

    def _text(self, codes: Any) -> str:
        values = [self._classes[member] for member in self.members(codes)]
        return json.dumps(values if self._is_tags else next(iter(values), None))

    def _members_of(self, value: Any) -> list[int] | None:
        if isinstance(value, list) != self._is_tags:
            return None
        values = value if self._is_tags else [] if value is None else [value]
        # By their text, since a trip through a CSV file turns the class "1" into 1.
        named = (by_name(item, self._stored_names) for item in values)
        members = [self._codes.get(str(item), -1) for item in named if item is not None]
        return None if -1 in members else members


def _as_json(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value))
    return value if is_plain else str(value)
