"""Tell from a table which options of `read_csv` would have given it a column that it lacks."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from clwidgets.data.files.data_file import TOP_ROWS, DataFile
from clwidgets.errors import InputError
from clwidgets.wording import listed

_SEPARATORS = ";\t|,"


class Header(NamedTuple):
    """Where the column names are, and what else it takes to read them."""

    line: int
    encoding: str | None
    separator: str | None


def find_header(lines: Iterable[list[Any]], name: str) -> Header | None:
    """Look for a column's name in the cells of each line, however they were split and decoded."""
    ways = (next(_ways_to_read(cells, name), None) for cells in lines)
    found = [Header(line, *way) for line, way in enumerate(ways) if way]
    # A name in several rows is a value, such as a class that was given in place of its column.
    return found[0] if len(found) == 1 or (found and found[0].line == 0) else None


def advise_on_reading(frame: pd.DataFrame, name: str) -> str | None:
    has_header = frame.columns.inferred_type != "integer"
    if header := find_header(_top_lines(frame, has_header), name):
        if not (causes := _causes(header, has_header)):
            return None  # Only spaces or quotes are amiss, which the nearest name will show.
        return (
            f"Its columns are {listed(frame.columns, 3)}, as {' and '.join(causes)}. "
            f"Read the file with {', '.join(causes.values())}."
        )
    if sum(str(header).startswith("Unnamed: ") for header in frame) > max(1, frame.shape[1] / 2):
        return f"Its columns are {listed(frame.columns, 3)}: skip the file's title with skiprows=."
    return None


def refuse_misreading(file: DataFile, name: str) -> None:
    """Where the name of a column that the file lacks is further down, or within another."""
    header = find_header(_top_lines(file.frame, has_header=True), name)
    if header and header.line and "skip_rows" in file.options:
        line = int(file.row_numbers[header.line - 1])
        cause = f"In {file.path.name!r} the column names are on line {line}."
        raise InputError(cause, "Pass", "skip_rows", line - 1)
    if header and header.separator and "sep" in file.options:
        cause = f"The cells of {file.path.name!r} have run together."
        raise InputError(cause, "Pass", "sep", header.separator)


def _top_lines(frame: pd.DataFrame, has_header: bool) -> Iterator[list[Any]]:
    if has_header:
        yield list(frame.columns)
    # Under a title of fewer cells than the rows have, pandas makes the first columns an index.
    for index, *cells in frame.head(TOP_ROWS).itertuples(name=None):
        yield [*(index if isinstance(index, tuple) else [index]), *cells]


def _ways_to_read(cells: list[Any], name: str) -> Iterator[tuple[str | None, str | None]]:
    """The encodings and separators, if any, under which a cell holds the name."""
    texts = (cell for cell in cells if isinstance(cell, str))
    for encoding, text in chain.from_iterable(map(_decodings, texts)):
        for separator in (None, *_SEPARATORS):
            parts = text.split(separator) if separator else [text]
            if name.casefold() in (part.strip(' "').casefold() for part in parts):
                yield encoding, separator


def _decodings(cell: str) -> Iterator[tuple[str | None, str]]:
    yield None, cell
    yield "utf-8-sig", cell.removeprefix("\ufeff")
    for mistaken in ("latin-1", "cp1252"):
        yield "utf-8-sig", cell.encode(mistaken, "replace").decode("utf-8-sig", "replace")


def _causes(header: Header, has_header: bool) -> dict[str, str]:
    """What went wrong, with the option that mends it."""
    line, encoding, separator = header
    causes = {}
    if line:
        causes["the names are further down"] = f"skiprows={line} (more for any blank lines)"
    if not has_header:
        causes["the names were read as a row"] = "header=0"
    if separator:
        causes["the cells have run together"] = f"sep={separator!r}"
    if encoding:
        causes["the text was decoded wrongly"] = f"encoding={encoding!r}"
    return causes
