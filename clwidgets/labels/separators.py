"""The ways in which several tags are written in one cell, and how to tell them from a name."""

import ast
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from clwidgets.errors import InputError
from clwidgets.wording import listed

# For each separator: the share of parts that must be free to come first and last, and how often
# the distinct cells must have it. More is asked of those that are at home in a name.
_SEPARATORS = dict.fromkeys("|;\n\t,", (1 / 3, 1)) | dict.fromkeys("/+&# ", (0.9, 4))
_BRACKETS = ("[]", "()", "{}")
_QUOTED = re.compile(r"""(?:np\.str_\()?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')(?:\)(?!$))?""")
_INDICATORS = re.compile(r"\[[01]\.?(,? ?[01]\.?)+\]")
_CHOICES = re.compile(r'\s*\{"choices": ?\[(?:"(?:[^"\\]|\\.)*"(?:, ?(?="))?)*\]\}\s*')
_WHOLE_NUMBER = re.compile(r"0|[1-9]\d*")
_HALF_STEP = re.compile(r"-?\d+(,(0|5|25|75))?")
_FEWEST_ROWS, _LEAST_SHARE = 5, 0.05


@dataclass(frozen=True)
class Notation:
    """Such as a|b, {a,b} or ["a", "b"]."""

    separator: str
    """With the spaces around it."""
    brackets: str = ""
    quote: str = ""
    are_numbers: bool = False

    def split(self, cell: str) -> list[Any]:
        cell = "{}" if cell == "set()" else cell.strip()
        is_enclosed = cell[:1] + cell[-1:] == self.brackets
        if self.quote and is_enclosed:
            return [_unquoted(text) for text in _QUOTED.findall(cell)]
        inner = cell[1:-1] if is_enclosed else cell
        parts = filter(None, map(str.strip, inner.split(self.separator.strip(" ") or None)))
        return [int(p) if self.are_numbers and _WHOLE_NUMBER.fullmatch(p) else p for p in parts]

    def join(self, tags: Sequence[Any]) -> str:
        texts = [json.dumps(t, ensure_ascii=False) if self.quote == '"' else t for t in tags]
        inner = self.separator.join(map(repr if self.quote == "'" else str, texts))
        # As Python writes them, so that literal_eval reads a tuple or a set back.
        if self.quote == "'" and (self.brackets, len(tags)) in [("()", 1), ("{}", 0)]:
            return f"({inner},)" if tags else "set()"
        return f"{self.brackets[:1]}{inner}{self.brackets[1:]}"


class Choices(Notation):
    """Label Studio's: one tag stands bare, and several are {"choices": ["a", "b"]}."""

    def split(self, cell: str) -> list[Any]:
        return json.loads(cell)["choices"] if _CHOICES.fullmatch(cell) else [cell]

    def join(self, tags: Sequence[Any]) -> str:
        return str(tags[0]) if len(tags) == 1 else json.dumps({"choices": tags}, ensure_ascii=False)


def find_notation(
    counts: Mapping[str, int], declared: Collection[Any] | None, n_columns: int | None
) -> Notation | None:
    """How cells with these numbers of rows hold tags, or None if each is the name of a class.

    The `declared` classes settle it, and so does a column of probabilities for each tag or cell.
    """
    if all(map(_INDICATORS.fullmatch, counts)) and len({len(cell) for cell in counts}) == 1:
        if declared is None and any(cell.count("1") > 1 for cell in counts):
            raise InputError(
                f"The labels are rows of 0/1 tags that were saved as text ({listed(counts, 2)}). "
                "Read them back with y.map(lambda t: [int(d) for d in re.findall('[01]', t)])."
            )
        return None
    if any(map(_CHOICES.fullmatch, counts)):
        return Choices(", ", "{}", '"')
    candidates = _candidates(list(counts))
    return next((c for c in candidates if _holds_tags(c, counts, declared, n_columns)), None)


def refuse_two_separators(first: Notation, tags: Collection[Any]) -> None:
    if not first.quote and (second := find_notation(dict.fromkeys(map(str, tags), 1), None, None)):
        pattern = "|".join(re.escape(each.separator) for each in (first, second))
        raise InputError(
            f"The labels are tags, joined by both {first.separator!r} and {second.separator!r}. "
            "Only one separator can be read.",
            f"Pass y.str.split({pattern!r}, regex=True) as",
            "y",
        )


def _holds_tags(
    candidate: Notation,
    counts: Mapping[str, int],
    declared: Collection[Any] | None,
    n_columns: int | None,
) -> bool:
    rows = [list(dict.fromkeys(candidate.split(cell))) for cell in counts]
    tags = {str(tag) for row in rows for tag in row}
    n_joined = sum(n for row, n in zip(rows, counts.values(), strict=True) if len(row) > 1)
    # Where a person could not choose for a row or two, the rest still have one class each.
    is_common = n_joined >= min(_FEWEST_ROWS, _LEAST_SHARE * sum(counts.values()))
    if declared is not None:
        names = set(map(str, declared))
        fits_better = len(tags - names) < len(set(counts) - names) and bool(tags & names)
        return fits_better and (is_common or bool(candidate.quote))
    if candidate.quote or n_columns == len(tags) < len(counts):
        return True
    return is_common and n_columns != len(counts) and _combine_freely(rows, candidate)


def _candidates(cells: list[str]) -> Iterator[Notation]:
    cells = [cell.strip() for cell in cells if cell != "set()"]
    enclosed = {ends: [c for c in cells if c[:1] + c[-1:] == ends] for ends in _BRACKETS}
    brackets = next((ends for ends in _BRACKETS if 2 * len(enclosed[ends]) > len(cells)), "")
    cells = enclosed.get(brackets, cells)
    if brackets and (quoted := _quoted_notation(cells, brackets)):
        yield quoted
    elif not all(map(_HALF_STEP.fullmatch, cells)):  # 1, 1,5 and 2 have a decimal comma
        text = "\0".join(cell[1:-1].strip() if brackets else cell for cell in cells)
        for separator in map(re.escape, _SEPARATORS):
            if found := re.search(f" ?{separator} ?" if separator != r"\ " else " ", text):
                parts = filter(None, map(str.strip, re.split(f"\0|{separator}", text)))
                yield Notation(found[0], brackets, "", all(map(_WHOLE_NUMBER.fullmatch, parts)))


def _quoted_notation(cells: list[str], brackets: str) -> Notation | None:
    """That of JSON, or of a list, tuple, set or NumPy array as Python prints it."""
    skeletons = "".join(_QUOTED.sub("\0", cell)[1:-1] + "|" for cell in cells)
    if "\0" not in skeletons or not re.fullmatch(r"[\0\s,|]*", skeletons):
        return None
    between = re.search(r"\0(, ?| )\0", skeletons)
    is_python = any(text[0] == "'" for cell in cells for text in _QUOTED.findall(cell))
    return Notation(between[1] if between else ", ", brackets, "'" if is_python else '"')


def _unquoted(text: str) -> str:
    if "\\" not in text:
        return text[1:-1]
    try:
        return str(json.loads(text) if text[0] == '"' else ast.literal_eval(text))
    except (ValueError, SyntaxError):
        return text[1:-1]


def _combine_freely(rows: list[list[Any]], notation: Notation) -> bool:
    """A tag that follows another also comes first in some cell, and one that leads also ends one.

    The parts of a name, as in "Paris, France", "very good" or a path, keep to their places.
    """
    firsts, lasts = ({row[end] for row in rows if row} for end in (0, -1))
    are_free = (
        [tag in firsts for row in rows for tag in row[1:]],
        [tag in lasts for row in rows for tag in row[:-1]],
    )
    least, fewest = _SEPARATORS[notation.separator.strip(" ") or " "]
    is_varied = len(are_free[0]) >= fewest
    return is_varied and all(sum(free) >= least * len(free) for free in are_free)
