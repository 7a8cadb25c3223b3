"""Choose the reader for a file, and check that the options suit it."""

import json
from collections.abc import Callable
from contextlib import chdir
from typing import NamedTuple

import pandas as pd

from clwidgets.app.options import Options
from clwidgets.app.reading.cells import from_values
from clwidgets.app.reading.delimited import read_delimited
from clwidgets.app.reading.workbook import read_workbook
from clwidgets.data.images.folders import read_images
from clwidgets.errors import InputError


class _Format(NamedTuple):
    name: str
    read: Callable[[Options], pd.DataFrame]
    options: tuple[str, ...] = ()


def read_table(options: Options) -> pd.DataFrame:
    """The columns have text for names, and the rows are numbered from 0. Blank ones are dropped."""
    file, kind = options.file, _format_of(options)
    for option in ("sep", "encoding", "sheet", "skip_rows"):
        if getattr(options, option) is not None and option not in kind.options:
            raise InputError(f"--{option.replace('_', '-')} is not for {kind.name}. Leave it out.")
    try:
        table = kind.read(options) if file.is_dir() or file.stat().st_size else pd.DataFrame()
    except InputError:
        raise
    except Exception as error:  # Readers raise all sorts on bytes that are not theirs.
        reason = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise InputError(f"{file.name!r} cannot be read as {kind.name}: {reason}.") from None
    table = table.dropna(how="all").reset_index(drop=True)
    if table.empty:
        raise InputError(
            f"{file.name!r} has no rows. It needs column names, and a row for each item."
        )
    return table


def _format_of(options: Options) -> _Format:
    file = options.file
    if file.is_dir():
        return _Format("a folder of images", _read_folder)
    if not file.exists():
        raise InputError(f"There is no file or folder {str(file)!r}.")
    if kind := _FORMATS.get(file.suffix.lower(), options.sep and _DELIMITED):
        return kind
    raise InputError(
        f"{file.name!r} is not a .csv, .tsv, .xlsx, .parquet or .jsonl file. Save it as one of "
        "those, or if it is text with a separator between its cells, pass --sep."
    )


def _read_folder(options: Options) -> pd.DataFrame:
    # Paths that start at the folder's name still name the same rows once it has been moved.
    with chdir(options.file.parent):
        return read_images(options.file.name)


def _read_parquet(options: Options) -> pd.DataFrame:
    with options.file.open("rb") as file:
        table = pd.read_parquet(file, dtype_backend="numpy_nullable")
    return table.reset_index(drop=not any(table.index.names)).rename(columns=str)


def _read_json_lines(options: Options) -> pd.DataFrame:
    """Not by `read_json`, which makes floats of whole numbers that have a gap among them."""
    name, records = options.file.name, []
    try:
        text = options.file.read_text(encoding=options.text_encoding)
    except UnicodeError:
        raise InputError(
            f"{name!r} is not {options.encoding or 'UTF-8'} text. Pass its --encoding, such as "
            "cp1252 or utf-16."
        ) from None
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records.append(json.loads(line.strip() or "{}"))
        except ValueError:
            records.append(None)
        if not isinstance(records[-1], dict):
            raise InputError(
                f"Line {number} of {name!r} is not a JSON object. Each row needs a line of its "
                'own, such as {"text": "Hello", "team": "sales"}.'
            )
    table = pd.DataFrame([record for record in records if record], dtype=object)
    return pd.DataFrame({name: from_values(column) for name, column in table.items()})


_DELIMITED = _Format("a text table", read_delimited, ("sep", "encoding", "skip_rows"))
_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".txt"], _DELIMITED),
    **dict.fromkeys(
        [".xlsx", ".xlsm"], _Format("an Excel workbook", read_workbook, ("sheet", "skip_rows"))
    ),
    **dict.fromkeys([".parquet", ".pq"], _Format("a Parquet file", _read_parquet)),
    **dict.fromkeys(
        [".jsonl", ".ndjson", ".json"], _Format("JSON lines", _read_json_lines, ("encoding",))
    ),
}
