"""The lines of a worksheet that has come back, in whatever order and by whatever program."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from io import BytesIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

from clwidgets.errors import InputError, ReviewFileError
from clwidgets.exchange.worksheet.layout import (
    ANSWER,
    HEADERS,
    KEY,
    NAME_PROMPT,
    NOTE,
    LineKey,
    cell_hashes,
)
from clwidgets.labels.classes import is_missing
from clwidgets.wording import joined

_TOP_LINES = 20


class NoWorksheetError(InputError):
    """The file was not made by `export_worksheet`, or nothing in it shows that any more."""


@dataclass(frozen=True)
class Line:
    number: int
    """As the spreadsheet shows it."""
    key: LineKey | None
    answer: Any
    """None if it is blank."""
    formula: Any
    """What was typed for the answer. A class such as "=1" may have been taken for a formula."""
    note: str


@dataclass(frozen=True)
class Worksheet:
    lines: list[Line]
    reviewer: str
    """Empty if they gave no name."""
    digest: str
    """Of the file, byte for byte."""


def read_worksheet(path: Path) -> Worksheet:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise ReviewFileError(f"The worksheet {path} cannot be read: {error.strerror}.") from error
    with _opened(content, path, data_only=True) as book:
        tops = {sheet.title: list(islice(_values(sheet), _TOP_LINES)) for sheet in book.worksheets}
        places = [
            (title, number)
            for title, top in tops.items()
            for number, cells in enumerate(top)
            if KEY in map(_header, cells)
        ]
        values = [list(_values(book[title])) for title, _ in places]
    if not places:
        raise NoWorksheetError(
            f"{path.name} is not a worksheet: it has no column {KEY!r}. merge() takes a workbook "
            "from export_worksheet(), in which that column is hidden, and not one from export(). "
            "If the answers were copied to a new workbook, ask for the original."
        )
    with _opened(content, path, data_only=False) as book:
        formulas = [list(_values(book[title])) for title, _ in places]
    sheets = zip(places, values, formulas, strict=True)
    lines = [line for (_, top), *cells in sheets for line in _lines(path, top, *cells)]
    name = _name(chain.from_iterable(tops.values()))
    return Worksheet(lines, name, blake2b(content, digest_size=8).hexdigest())


@contextmanager
def _opened(content: bytes, path: Path, *, data_only: bool) -> Iterator[Any]:
    import openpyxl

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # of features that a save would lose
            closing(openpyxl.load_workbook(BytesIO(content), True, data_only=data_only)) as book,
        ):
            yield book
    except Exception as error:  # A damaged workbook can make its parser raise anything.
        raise NoWorksheetError(
            f"{path.name} cannot be read as a workbook ({error}). Open it in a spreadsheet, and "
            "save it as .xlsx with no password."
        ) from error


def _values(sheet: Any) -> Iterator[list[Any]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs understate them.
    for cells in sheet.values:
        yield [unescape(cell) if isinstance(cell, str) else cell for cell in cells]


def _lines(path: Path, top: int, values: list[list[Any]], formulas: list[list[Any]]) -> list[Line]:
    headers = list(map(_header, values[top]))
    for name in (KEY, ANSWER):
        if headers.count(name) != 1:
            raise InputError(
                f"{path.name} has {headers.count(name) or 'no'} columns named {name!r}, and needs "
                "one. Put its header right, and merge it again."
            )

    numbers = [n for n, cells in enumerate(formulas, 1) if n > top + 1 and any(cells)]

    def column(name: str, sheet: list[list[Any]] = values) -> list[Any]:
        place = headers.index(name) if name in headers else None
        lines = (sheet[number - 1] for number in numbers)
        cells = (None if place is None or place >= len(line) else line[place] for line in lines)
        return [None if is_missing(cell) else cell for cell in cells]

    keys = list(map(LineKey.from_cell, column(KEY)))
    shown = [cell_hashes(name, column(name)) for name in {*headers} - {KEY, ANSWER, NOTE}]
    _check_alignment(path, numbers, keys, shown)
    # As typed, since a note such as "- see above" is no formula, whatever a spreadsheet thinks.
    notes = ["" if note is None else str(note).strip() for note in column(NOTE, formulas)]
    return list(map(Line, numbers, keys, column(ANSWER), column(ANSWER, formulas), notes))


def _check_alignment(
    path: Path, numbers: list[int], keys: list[LineKey | None], shown: list[list[int]]
) -> None:
    """A line may be edited, but it may not show what another line's key was made for."""
    expected = {key.shown for key in keys if key}
    parted = [
        number
        for number, key, *hashes in zip(numbers, keys, *shown, strict=True)
        if key and key.shown not in hashes and not expected.isdisjoint(hashes)
    ]
    if parted:
        raise InputError(
            f"In {path.name}, some cells were sorted, moved or copied without the rest of their "
            f"row (row {joined(map(str, parted), len(parted))} of the sheet), so it is not clear "
            "which row each answer is for. Nothing was merged. Undo that in the spreadsheet, or "
            "copy the answers to a new worksheet."
        )


def _name(lines: Iterator[list[Any]]) -> str:
    beside = (cells[1] for cells in lines if len(cells) > 1 and cells[0] == NAME_PROMPT)
    return next((str(cell).strip() for cell in beside if not is_missing(cell)), "")


def _header(cell: Any) -> str:
    """Ours may have been retyped in another case."""
    plain = str(cell).strip().casefold()
    return plain if plain in HEADERS else str(cell)
