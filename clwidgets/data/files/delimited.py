"""CSV and TSV files. Arrow reads the cells, and an edit replaces bytes within one record."""

import re
from contextlib import suppress
from io import StringIO
from itertools import compress, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute
from pyarrow import csv as arrow_csv

from clwidgets.core.arrays import Mask
from clwidgets.data.files.cells import SAMPLE_ROWS, as_plain, from_texts, holds_fractions
from clwidgets.data.files.data_file import (
    TOP_ROWS,
    DataFile,
    Edits,
    ReadOptions,
    Rewritten,
    decode,
    encode,
    name_columns,
    refuse_title,
)
from clwidgets.data.files.dialect import QUOTED, Dialect
from clwidgets.data.files.formulas import LIKE_A_CALL, guarded
from clwidgets.errors import InputError, Message
from clwidgets.wording import counted

SEPARATORS = ",;\t|"
_MARK = "\ufeff"
_TOP_BYTES = 1_000_000
_MEND = (
    "Put quotes around any cell that holds the separator or a quote, and double the quotes in it."
)
# Arrow takes only an ASCII separator. This one is in no text that anybody types.
_STAND_IN = "\x1f"


class DelimitedFile(DataFile):
    description = "a text table"
    options = ("sep", "encoding", "skip_rows")

    def _read(self, options: ReadOptions) -> pd.DataFrame:
        self._encoding, self._skip_rows = options.encoding, options.skip_rows or 0
        content = self._content
        if options.encoding or not content.isascii() or b"\0" in content[:100]:
            content = decode(self.path, content, options.encoding)[0].removeprefix(_MARK).encode()
        lines = StringIO(_top(content), None).readlines()[self._skip_rows :][:TOP_ROWS]
        ranked = [options.sep] if options.sep else self._likely_separators(lines)
        in_header = (each for each in ranked if each in re.sub(QUOTED, "", "".join(lines[:1])))
        self._separator = next(in_header, ranked[0])
        if self._separator != (arrow_separator := _ascii(self._separator)):
            content = content.replace(self._separator.encode(), arrow_separator.encode())
        self._dialect = Dialect(arrow_separator, has_quotes=True)
        refuse_title(self.path, _top_cells(lines, self._separator), options.skip_rows)
        try:
            table = self._parse(content)
        except InputError:
            refuse_title(
                self.path, _top_cells(lines, ranked[0]), options.skip_rows, has_failed=True
            )
            raise
        columns = [
            compute.replace_substring(column, _STAND_IN, self._separator)
            if self._separator != arrow_separator and column.type == pa.string()
            else column
            for column in table
        ]
        frame = pd.DataFrame(
            dict(zip(table.column_names, map(from_texts, columns), strict=True)), copy=False
        )
        return frame.set_axis(pd.RangeIndex(len(frame)) + self._skip_rows + 2)

    def _likely_separators(self, lines: list[str]) -> list[str]:
        """Those that are in the most lines come first."""
        known = "\t" if self.path.suffix.lower() == ".tsv" else SEPARATORS
        return sorted(known, key=lambda each: -sum(each in line for line in lines))

    def _parse(self, content: bytes) -> pa.Table:
        title = "".join(islice(self._dialect.records(_top(content)), self._skip_rows))
        body, is_tsv = content[len(title.encode()) :], self._separator == "\t"
        if b'"' not in body:
            return self._to_table(body)
        n_lines = body.count(b"\n") + (not body.endswith(b"\n"))
        with suppress(InputError):
            if not is_tsv and (table := self._to_table(body)).num_rows + 1 == n_lines:
                return table  # No quote has joined two lines.
        # The standard for tab-separated text has no quotes, though many programs write them.
        if line := self._dialect.line_of_stray_quote(body.decode()):
            if not is_tsv:
                line += len(title.splitlines())
                self._refuse(f"a quote on line {line} opens a cell and does not close it")
            self._dialect = Dialect("\t", has_quotes=False)
        table = self._to_table(body)
        n_separators = n_lines * (table.num_columns - 1)
        if (
            n_lines > table.num_rows + 1
            and body.count(self._dialect.separator.encode()) == n_separators
        ):
            if is_tsv:
                self._dialect = Dialect("\t", has_quotes=False)
                return self._to_table(body)
            cause = (
                f"Quotes join the {n_lines - 1:,} lines of {self.path.name!r} into "
                f"{counted(table.num_rows, 'row')}, though each line looks like a row."
            )
            self.warnings.append(Message(cause, f"If the quotes are stray: {_MEND.lower()}"))
        return table

    def _to_table(self, content: bytes) -> pa.Table:
        dialect = self._dialect
        header, *top = list(islice(dialect.records(_top(content)), SAMPLE_ROWS)) or [""]
        names = name_columns(c.replace(_STAND_IN, self._separator) for c in dialect.values(header))
        rows, types = (
            pa.py_buffer(content)[len(header.encode()) :],
            dict.fromkeys(names, pa.string()),
        )
        if not top:
            return pa.table({name: pa.array([], pa.string()) for name in names})
        # On every core, with the columns that start as fractions read as numbers at once.
        with suppress(pa.ArrowInvalid):
            sample = _read_csv(pa.py_buffer("".join(top[:-1]).encode()), dialect, types)
            numbers = {name: pa.float64() for name in names if holds_fractions(sample[name])}
            return _read_csv(rows, dialect, types | numbers)
        uneven: dict[int, list[str]] = {}
        table = _read_csv(rows, dialect, types, uneven)
        return self._with_rows(table, uneven) if uneven else table

    def _with_rows(self, table: pa.Table, rows: dict[int, list[str]]) -> pa.Table:
        """A row may stop short, or end in spare separators."""
        width = table.num_columns
        for number, cells in rows.items():
            if any(cells[width:]):
                line = number + self._skip_rows + 2
                self._refuse(f"row {line} has {len(cells)} cells under {counted(width, 'name')}")
        columns = zip(*((cells + [""] * width)[:width] for cells in rows.values()), strict=True)
        added = [pa.array([cell or None for cell in column], pa.string()) for column in columns]
        whole = pa.concat_tables([table, pa.table(added, table.column_names)])
        places = np.append(np.delete(np.arange(whole.num_rows), list(rows)), list(rows))
        return whole.take(np.argsort(places))

    def _refuse(self, cause: str) -> None:
        raise InputError(
            f"{self.path.name!r} cannot be split into cells: {cause}.",
            f"{_MEND} If the separator is not {self._separator!r}, pass",
            "sep",
        )

    def rewritten(self, edits: Edits) -> Rewritten:
        text, codec = decode(self.path, self._content, self._encoding)
        mark, dialect = _MARK * text.startswith(_MARK), self._dialect
        text = text.removeprefix(mark).replace(self._separator, dialect.separator)
        records, places = dialect.all_records(text), self._places + self._skip_rows + 1
        new: dict[int, dict[int, Any]] = {place: {} for place in range(self._skip_rows + 1)}
        new |= {place: {} for place in places[_have_calls(self.frame)].tolist()}
        names = [*self.frame.columns, *edits.added]
        new[self._skip_rows] = {names.index(name): name for name in edits.added}
        for name, values in (edits.changed | edits.added).items():
            column = names.index(name)
            for place, value in zip(places[values.index].tolist(), values.tolist(), strict=True):
                new.setdefault(place, {})[column] = value
        is_kept, n_guarded = np.ones(len(records), bool), 0
        is_kept[places[~edits.kept]] = False
        for place in filter(is_kept.__getitem__, new):
            records[place], n_more = self._edited(records[place], new[place])
            n_guarded += n_more
        text = "".join(compress(records, is_kept.tolist())).replace(
            dialect.separator, self._separator
        )
        return Rewritten(encode(self.path, mark + text, codec), n_guarded)

    def _edited(self, record: str, values: dict[int, Any]) -> tuple[str, int]:
        dialect, n_guarded = self._dialect, 0
        cells = dialect.cells(record)
        ending = record[len(dialect.separator.join(cells)) :]
        cells += [""] * (max(values, default=0) + 1 - len(cells))
        for column, old in enumerate(cells):
            value = as_plain(values[column]) if column in values else dialect.value(old)
            value = "" if value is None else str(value)
            n_guarded += (safe := guarded(value)) != value
            if safe != value or column in values:
                cells[column] = dialect.cell(safe, like=old)
        return dialect.separator.join(cells) + ending, n_guarded


def _top_cells(lines: list[str], separator: str) -> list[list[str]]:
    dialect = Dialect(separator, has_quotes=True)
    return list(map(dialect.values, dialect.records("".join(lines))))


def _ascii(separator: str) -> str:
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"A separator is one character, such as ';', and not {separator!r}.")
    return separator if separator.isascii() else _STAND_IN


def _top(content: bytes) -> str:
    return content[:_TOP_BYTES].decode(errors="ignore")


def _read_csv(
    rows: pa.Buffer,
    dialect: Dialect,
    types: dict[str, Any],
    uneven: dict[int, list[str]] | None = None,
) -> pa.Table:
    """With `uneven`, the rows that have too few or too many cells go there, by their number."""

    def set_aside(row: Any) -> str:
        assert uneven is not None
        uneven[row.number - 1] = dialect.values(row.text) if row.text.strip() else []
        return "skip"

    # Only on one thread does Arrow number those rows. No record may outgrow a block.
    careful = {} if uneven is None else {"use_threads": False, "block_size": rows.size + 1}
    return arrow_csv.read_csv(
        pa.BufferReader(rows),
        arrow_csv.ReadOptions(column_names=list(types), **careful),
        arrow_csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.has_quotes and '"',
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=None if uneven is None else set_aside,
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False, column_types=types, null_values=[""], strings_can_be_null=True
        ),
    )


def _have_calls(frame: pd.DataFrame) -> Mask:
    found = np.zeros(len(frame), bool)
    for _, column in frame.select_dtypes(exclude="number").items():
        texts = pa.array(column, pa.large_string(), from_pandas=True)
        matches = compute.match_substring_regex(texts, f"^(?:{LIKE_A_CALL.pattern})")
        found |= np.asarray(matches.fill_null(False))
    return found
