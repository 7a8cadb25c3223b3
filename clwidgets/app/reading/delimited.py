"""CSV and TSV files."""

import csv
import warnings
from contextlib import suppress
from functools import partial
from itertools import islice

import pandas as pd

from clwidgets.app.options import Options
from clwidgets.app.reading.cells import from_texts
from clwidgets.data.csv_options import TOP_ROWS, find_header
from clwidgets.errors import InputError

_LONGEST_CELL = 2**31 - 1


def read_delimited(options: Options) -> pd.DataFrame:
    file = options.file
    read = partial(
        pd.read_csv,
        file,
        sep=_separator(options),
        engine="python",
        encoding=options.text_encoding,
        skiprows=options.skip_rows,
        dtype=str,
        keep_default_na=False,
        na_values=[""],
    )
    csv.field_size_limit(_LONGEST_CELL)
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            try:
                # This lets every line end in a separator, but drops surplus cells with a warning.
                table = read(index_col=False)
            except pd.errors.ParserWarning:
                read(header=None)  # It fails, and names the line.
                raise
    except UnicodeError:
        raise InputError(
            f"{file.name!r} is not {options.encoding or 'UTF-8'} text. Pass its --encoding: Excel "
            "saves CSV as cp1252 in western Europe and the Americas, and Unicode text as utf-16."
        ) from None
    except (ValueError, csv.Error, pd.errors.ParserWarning) as error:
        raise InputError(
            _advise(options)
            or f"{file.name!r} cannot be split into cells: {str(error).rstrip('.')}. Put quotes "
            "around any cell that holds the separator or a quote, and double the quotes in it. "
            "Or pass --sep for another separator, or --skip-rows for lines above the column names."
        ) from None
    # A guessed separator may be the space in a title such as "Tickets by team".
    is_in_doubt = options.label not in table.columns or not (options.sep or options.skip_rows)
    if is_in_doubt and (advice := _advise(options, table)):
        raise InputError(advice)
    columns = {name: from_texts(c, is_label=name == options.label) for name, c in table.items()}
    return pd.DataFrame(columns)


def _separator(options: Options) -> str | None:
    """None has pandas take it from the header."""
    return options.sep or ("\t" if options.file.suffix.lower() == ".tsv" else None)


def _advise(options: Options, table: pd.DataFrame | None = None) -> str | None:
    """The options under which the label would be among the column names, if those are others."""
    if options.label is None:
        return None
    lines: list[list[str]] = []
    with options.file.open(encoding=options.text_encoding) as file, suppress(UnicodeError):
        lines += ([line.rstrip("\n")] for line in islice(file, TOP_ROWS + (options.skip_rows or 0)))
    if (header := find_header(lines, options.label)) is None:
        return None
    above = [line for [line] in lines[options.skip_rows : header.line]]
    if "".join(above).count('"') % 2:
        return f"A column's name in {options.file.name!r} has a line break. Pass its --sep."
    if header.line != (options.skip_rows or 0):
        return skip_rows_advice(options, header.line)
    if header.encoding:
        return f"{options.file.name!r} starts with a byte-order mark. Leave out --encoding."
    if header.separator is None:
        return (
            f"{options.file.name!r} has only the column {options.label!r}: nothing to learn from."
        )
    names = [] if table is None else [name.strip(' "') for name in table.columns]
    if options.label in names or (table is None and _is_split_on(header.separator, lines, options)):
        return None
    separator = "tab" if header.separator == "\t" else f'"{header.separator}"'
    return f"The cells of {options.file.name!r} have run together. Pass --sep {separator}."


def _is_split_on(separator: str, lines: list[list[str]], options: Options) -> bool:
    """Whether pandas used this separator already, so that the fault lies further down."""
    with suppress(csv.Error):
        header = lines[options.skip_rows or 0][0]
        return separator == (_separator(options) or csv.Sniffer().sniff(header).delimiter)
    return False


def skip_rows_advice(options: Options, line: int) -> str:
    fix = f"Pass --skip-rows {line}" if line else "Leave out --skip-rows"
    return f"In {options.file.name!r} the column names are on line {line + 1}. {fix}."
