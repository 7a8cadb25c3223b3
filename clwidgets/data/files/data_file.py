"""What every format has in common."""

import codecs
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.errors import InputError

MAX_BYTES, MAX_COLUMNS = 2_000_000_000, 20_000
TOP_ROWS = 30


class ReadOptions(NamedTuple):
    """None stands for one that was not passed."""

    sep: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_rows: int | None = None


class Edits(NamedTuple):
    changed: dict[str, pd.Series]
    """For some columns, the new values by position."""
    added: dict[str, pd.Series]
    """New columns, with a value for every position."""
    kept: Mask
    decided: Mask


class Rewritten(NamedTuple):
    content: bytes
    n_guarded: int = 0
    """The cells that were kept from running as formulas."""


class DataFile(ABC):
    """A file as `open_data` read it. Pass it to `find_issues` as X."""

    description: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path = path
        self.label: str | None = None
        """The column to check, where the format says which it is."""
        self.votes: dict[str, pd.DataFrame] = {}
        """A long table of votes, for each label that several annotators gave."""
        self.warnings: list[str] = []
        self._content = path.read_bytes() if path.is_file() else b""
        self._exported = b""
        table = self._read(options)
        is_filled = self._are_rows(table)
        self._places: Ints = np.flatnonzero(is_filled)
        """Where each row of the frame stands among those that were read."""
        self.frame: pd.DataFrame = table if is_filled.all() else table[is_filled]
        self.row_numbers: Ints = self.frame.index.to_numpy()
        """As a spreadsheet or an editor would number the rows."""
        self.frame = self.frame.reset_index(drop=True)

    @abstractmethod
    def _read(self, options: ReadOptions) -> pd.DataFrame:
        """With text for the columns' names, and the rows' numbers as its index."""

    @abstractmethod
    def rewritten(self, edits: Edits) -> Rewritten:
        """The file as it was read, with these edits."""

    def _are_rows(self, table: pd.DataFrame) -> Mask:
        is_filled = np.zeros(len(table), bool)
        for _, column in table.items():
            if not is_filled.all():
                is_filled |= column.notna().to_numpy()
        return is_filled

    def check_unchanged(self) -> None:
        """A copy of what was read would undo whatever somebody has done to the file since."""
        if self.path.is_file() and self.path.read_bytes() not in (self._content, self._exported):
            raise InputError(
                f"{self.path.name!r} has changed since it was read, so nothing was written.",
                "Open it again: the decisions are saved, and will find their rows.",
            )

    def expect(self, content: bytes) -> None:
        """This is an export over the file, and no change by somebody else."""
        self._exported = content

    def __repr__(self) -> str:
        n_rows, n_columns = self.frame.shape
        return f"<{self.path.name}: {self.description} of {n_rows:,} × {n_columns:,} cells>"


def name_columns(headers: Iterable[Any]) -> list[str]:
    """As pandas names them, so that a notebook and the command know a column by one name."""
    names: dict[str, None] = {}
    for number, header in enumerate(headers):
        name = first = f"Unnamed: {number}" if pd.isna(header) or header == "" else str(header)
        n_repeats = 0
        while name in names:
            name = f"{first}.{(n_repeats := n_repeats + 1)}"
        names[name] = None
    check_width(len(names))
    return list(names)


def check_width(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise InputError(f"The file has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}.")


def refuse_title(
    path: Path, top: Sequence[Sequence[Any]], skip_rows: int | None, *, has_failed: bool = False
) -> None:
    """`top` has the cells of the first rows. A title has far fewer than the rows below it.

    Where the reading `has_failed`, any fewer will do.
    """
    widths = [sum(not pd.isna(cell) and cell != "" for cell in row) for row in top]
    if skip_rows is not None or not any(widths):
        return
    usual = int(np.median([width for width in widths if width]).round())
    first = next(line for line, width in enumerate(widths) if width >= usual)
    # The header above a saved index is blank.
    starts_blank = widths[0] and (pd.isna(top[0][0]) or top[0][0] == "") and widths[0] + 1 >= usual
    if first and (has_failed or (2 * widths[0] <= usual and not starts_blank)):
        cause = f"In {path.name!r} the column names seem to be on line {first + 1}."
        raise InputError(cause, "Pass", "skip_rows", first)


def decode(path: Path, content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text with any byte-order mark, and the codec that gives the same bytes back."""
    try:
        codec = codecs.lookup(encoding or "utf-8").name.removesuffix("-sig")
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from None
    if codec in ("utf-16", "utf-32"):
        codec += "-be" if content.startswith("\ufeff".encode(f"{codec}-be")) else "-le"
    try:
        text = content.decode(codec)
    except UnicodeError:
        text = "\0"
    if "\0" in text[:100]:  # as in UTF-16 that is read as another encoding
        raise InputError(
            f"{path.name!r} is not {encoding or 'UTF-8'} text. Excel saves CSV as cp1252 in "
            "western Europe and the Americas, and Unicode text as utf-16.",
            "Pass its",
            "encoding",
        )
    if codec != "utf-8" and content.startswith(codecs.BOM_UTF8):
        cause = f"{path.name!r} starts with the byte-order mark of UTF-8."
        raise InputError(cause, "Leave out", "encoding")
    return text, codec


def encode(path: Path, text: str, codec: str) -> bytes:
    try:
        return text.encode(codec)
    except UnicodeEncodeError as error:
        raise InputError(
            f"{path.name!r} is in {codec}, which has no {text[error.start : error.end]!r}.",
            "Rename that class, or export to another format.",
        ) from None
