"""Values that may stand for "no label": a mark such as ? or -1, or a spreadsheet's total."""

import re
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

from clwidgets.labels.classes import as_number
from clwidgets.labels.spellings import as_word
from clwidgets.wording import counted, joined

_MARK = re.compile(
    r"[-–—−?._]+|#?n[./]?a|<na>|na[nt]|\\n|null|nil|none|unk(nown)?|missing|blank|empty|tb[acd]"
    r"|to ?do|pending|undefined|un(labell?ed|assigned|specified)|no[ _]label"
    r"|not[ _](labell?ed|available|applicable|set)"
)
_TOTAL = re.compile(r"((grand |sub)?totals?|totale|totaal|sum|summe|gesamt(ergebnis)?|合计):?")
_NUMBERS = (-1, -9, -99, -100, -999, -9999, 99, 255, 999, 9999)
_ROWS_TO_SUM = 10


def find_marks(counts: Mapping[Any, int]) -> list[Any]:
    """The labels, given with their numbers of rows, that look like no label."""
    numbers = {label: number for label in counts if (number := _number(label)) is not None}
    ordinary = [number for number in numbers.values() if number not in _NUMBERS]
    low, high = min(ordinary, default=0), max(ordinary, default=0)
    # A number among its neighbours, as in -2, -1, 0 or 98, 99, is one more of them.
    apart = [n for n in _NUMBERS if n < 0 <= low or n > 2 * high]
    marks = [label for label in counts if is_written_mark(label) or numbers.get(label) in apart]
    return list(dict.fromkeys(marks + _totals(counts)))


def is_written_mark(label: Any) -> bool:
    return isinstance(label, str) and bool(_MARK.fullmatch(as_word(label).strip("()[]") or label))


def may_end_a_scale(mark: Any, labels: Collection[Any]) -> bool:
    """Whether it is as likely a class: -1 beside 0 and 1, "-" beside "+", or "none"."""
    if _number(mark) == -1:
        return {_number(label) for label in labels} - {None} == {-1, 0, 1}
    return as_word(str(mark)) == "none" or (mark == "-" and "+" in labels)


def describe_marks(marks: Collection[Any], counts: Mapping[Any, int]) -> list[str]:
    if not marks:
        return []
    totals = _totals(counts)
    each = (
        f"{mark!r} ({'a row of totals' if mark in totals else counted(counts[mark], 'row')})"
        for mark in marks
    )
    return [
        f"Read as no label, and left unscored: {joined(each, len(marks))}. Your data is "
        "unchanged. If that is a class, list it with the others in classes=."
    ]


def _totals(counts: Mapping[Any, int]) -> list[Any]:
    """The label of one row that reads "Total", or is the sum of all the other labels."""
    singles = [label for label, n_rows in counts.items() if n_rows == 1]
    found = [s for s in singles if isinstance(s, str) and _TOTAL.fullmatch(as_word(s))]
    if sum(counts.values()) > _ROWS_TO_SUM and all(isinstance(label, Real) for label in counts):
        total = sum(label * n_rows for label, n_rows in counts.items())
        found += [label for label in singles if 2 * label == total and label - 1 not in counts]
    return found


def _number(label: Any) -> float | None:
    return as_number(label.replace("−", "-") if isinstance(label, str) else label)
