"""Labels as a worksheet writes them, and what an answer means. Only this file knows class names."""

import datetime
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from clwidgets.labels.classes import as_number
from clwidgets.labels.target import Target
from clwidgets.review.classes.codec import LabelCodec
from clwidgets.review.storage.records import ACCEPT, EXCLUDE, REJECT, RELABEL, UNSURE

AS_GIVEN, AS_SUGGESTED, NO_TAGS = "as given", "as suggested", "no tags"
_SEPARATORS = (", ", "; ", " | ", "\n")


@dataclass(frozen=True)
class Answer:
    decision: int
    label: str
    """As the review file holds it. If it names no class, it is what the person wrote."""
    is_known: bool = True


class Choices:
    """Labels come and go as the review file's JSON, so that they outlast the classes' order."""

    def __init__(
        self, labels: Target, codec: LabelCodec, codes: dict[str, int] | None = None
    ) -> None:
        """`codes` has the class for each name that an answer may use, beyond the current ones."""
        self._labels, self._codec = labels, codec
        self.has_tags = not labels.is_exclusive
        self.names = [str(name) for name in labels.classes]
        taken = set(map(_folded, self.names))
        words = [AS_GIVEN, AS_SUGGESTED, NO_TAGS] * self.has_tags + ["exclude", "unsure"]
        self.words = {word: _free_wording(word, taken) for word in words}
        """What the person writes for each answer that is not a class."""
        free = [each for each in _SEPARATORS if each.strip(" ") not in "".join(self.names)]
        self._separators = free or ["\n"]

        # A meaning is a class's code, or one of the words.
        named: list[tuple[str, Any]] = [(name, code) for code, name in enumerate(self.names)]
        named = list(codes.items()) if codes else named
        named += [(wording, word) for word, wording in self.words.items()]
        self._by_text = [(key, _grouped(named, key)) for key in (str, str.strip, _folded)]
        self._by_value = _grouped(named, _as_value)

    @property
    def listed(self) -> list[str]:
        """The drop-down."""
        words = list(self.words.values())
        return words + self.names if self.has_tags else self.names + words

    @property
    def separator(self) -> str:
        return self._separators[0]

    def text(self, label: str) -> str:
        codes = self._codec.read(np.array([label], object))[0][0]
        names = [self.names[code] for code in self._labels.members(codes)]
        return self.separator.join(names) or self.words.get(NO_TAGS, "")

    def read(self, cell: Any, given: str, suggested: str) -> Answer:
        """The answer in a cell that is not blank, on a row that showed these labels."""
        meaning = self._meaning(cell)
        if meaning in ("exclude", "unsure"):
            return Answer(EXCLUDE if meaning == "exclude" else UNSURE, given)
        if meaning in (AS_GIVEN, AS_SUGGESTED):
            label = given if meaning == AS_GIVEN else suggested
        elif (members := self._members(cell, meaning)) is not None:
            label = self._codec.write(np.array([self._labels.from_members(members)]))[0]
        else:
            # Not even the review file may take a number for one of the classes that it could be.
            written = f"{cell}?" if len(self._meanings(cell)) > 1 else str(cell).strip()
            label = json.dumps([written] if self.has_tags else written)
            return Answer(RELABEL, label, is_known=False)
        if self.are_same(label, given):
            return Answer(REJECT, given)
        return Answer(ACCEPT if self.are_same(label, suggested) else RELABEL, label)

    def are_same(self, label: str, other: str) -> bool:
        return label == other or len(set(self._codec.respell(np.array([label, other], object)))) < 2

    def _members(self, cell: Any, meaning: Any) -> list[int] | None:
        if meaning is not None or not self.has_tags:
            return None if meaning is None else [] if meaning == NO_TAGS else [meaning]
        pattern = "|".join(re.escape(each.strip(" ")) for each in self._separators)
        parts = [part for part in re.split(pattern, str(cell)) if part.strip()]
        members = list(map(self._meaning, parts))
        return members if members and all(isinstance(code, int) for code in members) else None

    def _meaning(self, cell: Any) -> Any:
        meanings = self._meanings(cell)
        return meanings[0] if len(meanings) == 1 else None

    def _meanings(self, cell: Any) -> list[Any]:
        """By the strictest comparison that finds any."""
        by_value = self._by_value.get(_as_value(str(cell)), [])
        if not isinstance(cell, str):  # A spreadsheet has made a number or a date of the text.
            return by_value
        by_text = (found for key, groups in self._by_text if (found := groups.get(key(cell))))
        numbers = [m for m in by_value if isinstance(m, int) and self._is_number(m)]
        return next(by_text, numbers)

    def _is_number(self, code: int) -> bool:
        return isinstance(self._labels.classes[code], int | float)


def _free_wording(word: str, taken: set[str]) -> str:
    while word in taken:
        word += " (this row)"
    return word


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _as_value(text: str) -> Any:
    text = _folded(text)
    if (number := {"true": 1.0, "false": 0.0}.get(text, as_number(text))) is not None:
        return number
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text)
    return text


def _grouped(named: Iterable[tuple[str, Any]], key: Callable[[str], Any]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = defaultdict(list)
    for text, meaning in named:
        if meaning not in groups[key(text)]:
            groups[key(text)].append(meaning)
    return groups
