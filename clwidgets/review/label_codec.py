"""Labels as the review file holds them: JSON of the user's own values, never codes."""

import json
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.inputs.targets.classes import by_name
from clwidgets.inputs.targets.target import Codes, Target
from clwidgets.review.identity.hashing import Hashes, hash_texts, mix


class LabelCodec:
    """A class is saved as a scalar or null, and tags as a list."""

    def __init__(self, labels: Target) -> None:
        self._labels = labels
        self._classes = [_as_json(value) for value in labels.classes]
        self._codes = {str(value): code for code, value in enumerate(self._classes)}
        self._hashes = hash_texts(map(str, self._classes))

    def write(self, codes: Codes) -> Any:
        """The JSON text of each row's label."""
        kinds = pd.factorize(self.hash_codes(codes))[0]
        firsts = np.unique(kinds, return_index=True)[1]
        return np.array([self._text(codes[first]) for first in firsts], dtype=object)[kinds]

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
        as_read = [json.dumps(self._labels.as_read(json.loads(t)), default=str) for t in distinct]
        codes, is_known = self.read(np.array(as_read, dtype=object)[kinds])
        return np.where(is_known, self.write(codes), texts)

    def values(self, texts: Any) -> list[Any]:
        """JSON texts as plain values, whether or not they are labels of this data."""
        parsed = {text: json.loads(text) for text in set(texts)}
        return [parsed[text] for text in texts]

    def hash_codes(self, codes: Codes) -> Hashes:
        hashes = self._hashes
        if self._labels.is_exclusive:
            return np.append(hashes, np.uint64(0))[codes]
        total = np.zeros(len(codes), np.uint64)
        for tag, value in enumerate(hashes):
            total[codes[:, tag]] += value
        return mix(total)

    def _text(self, codes: Any) -> str:
        values = [self._classes[member] for member in self._labels.members(codes)]
        return json.dumps(next(iter(values), None) if self._labels.is_exclusive else values)

    def _members_of(self, value: Any) -> list[int] | None:
        # The same y may have been read as tags once and as classes now, or the other way round.
        value = value if self._labels.is_exclusive else self._labels.as_read(value)
        values = value if isinstance(value, list) else [value]
        if self._labels.is_exclusive and len(values) != 1:
            return None
        # By their text, since a trip through a CSV file turns the class "1" into 1.
        named = (by_name(item, self._labels.stored_names) for item in values)
        members = [self._codes.get(str(item), -1) for item in named if item is not None]
        return None if -1 in members else members


def _as_json(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    is_plain = isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value))
    return value if is_plain else str(value)
