"""Tell from a table which options of `read_csv` would have given it a column that it lacks."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import pandas as pd

from clwidgets.inputs.wording import listed

_TOP_ROWS = 30
_SEPARATORS = ";\t|,"


def advise_on_reading(frame: pd.DataFrame, name: str) -> str | None:
    """Look for the name in the header and the first rows, however they were split and decoded."""
    has_header = frame.columns.inferred_type != "integer"
    lines = enumerate(_top_lines(frame, has_header))
    found = {n: ways[0] for n, cells in lines if (ways := list(_ways_to_read(cells, name)))}
    # A name in several rows is a value, such as a class that was given in place of its column.
    if len(found) == 1 or 0 in found:
        line = min(found)
        if not (causes := _causes(*found[line], line, has_header)):
            return None  # Only spaces or quotes are amiss, which the nearest name will show.
        return (
            f"Its columns are {listed(frame.columns, 3)}, as {' and '.join(causes)}. "
            f"Read the file with {', '.join(causes.values())}."
        )
    if sum(str(header).startswith("Unnamed: ") for header in frame) > max(1, frame.shape[1] / 2):
        return f"Its columns are {listed(frame.columns, 3)}: skip the file's title with skiprows=."
    return None


def _top_lines(frame: pd.DataFrame, has_header: bool) -> Iterator[list[Any]]:
    if has_header:
        yield list(frame.columns)
    # Under a title of fewer cells than the rows have, pandas makes the first columns an index.
    for index, *cells in frame.head(_TOP_ROWS).itertuples(name=None):
        yield [*(index if isinstance(index, tuple) else [index]), *cells]


def _ways_to_read(cells: list[Any], name: str) -> Iterator[tuple[str | None, str | None]]:
    """The encodings and separators, if any, under which a cell holds the name."""
    texts = (cell for cell in cells if isinstance(cell, str))
    for encoding, text in chain.from_iterable(map(_decodings, texts)):
        for separator in (None, *_SEPARATORS):
            parts = text.split(separator) if separator else [text]
            if name in (part.strip(' "') for part in parts):
                yield encoding, separator


def _decodings(cell: str) -> Iterator[tuple[str | None, str]]:
    yield None, cell
    yield "utf-8-sig", cell.removeprefix("\ufeff")
    for mistaken in ("latin-1", "cp1252"):
        yield "utf-8-sig", cell.encode(mistaken, "replace").decode("utf-8-sig", "replace")


def _causes(
    encoding: str | None, separator: str | None, line: int, has_header: bool
) -> dict[str, str]:
    """What went wrong, with the option that mends it."""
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
