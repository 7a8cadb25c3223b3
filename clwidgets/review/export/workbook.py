"""Tables as an Excel workbook, in which text stays text."""

import datetime
import math
import numbers
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.errors import InputError

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767
_LARGEST_EXACT = 10**15
_FIRST_SOUND_YEAR = 1901
_INSTEAD = "Save review.corrected() in another format, such as Parquet."


def write_workbook(path: Path, sheets: dict[str, pd.DataFrame]) -> None:
    """Write the whole workbook, or leave whatever was at `path` as it was."""
    import xlsxwriter

    for name, table in sheets.items():
        if len(table) > _MOST_ROWS or table.shape[1] > _MOST_COLUMNS:
            raise InputError(
                f"The sheet {name!r} would have {len(table):,} rows and {table.shape[1]:,} "
                f"columns; Excel holds {_MOST_ROWS:,} and {_MOST_COLUMNS:,}. {_INSTEAD}"
            )
    content = BytesIO()
    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with xlsxwriter.Workbook(content, options) as book:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            _write_sheet(book.add_worksheet(name), table, bold)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content.getvalue())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def _write_sheet(sheet: Any, table: pd.DataFrame, header_format: Any) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, table.shape[1] - 1, 20)
    sheet.set_row(0, None, header_format)
    lines = table.itertuples(index=False, name=None)
    for column, name in enumerate(table.columns):
        _write_text(sheet, 0, column, str(name))
    for row, values in enumerate(lines, 1):
        for column, value in enumerate(values):
            _write_cell(sheet, row, column, value)


def _write_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    """Each kind by its own method: the general one would turn "=1+1" into a formula."""
    if pd.isna(value) is True:
        return
    if isinstance(value, bool | np.bool_):
        sheet.write_boolean(row, column, value)
    elif _is_exact_number(value):
        sheet.write_number(row, column, value)
    elif _is_plain_time(value):
        sheet.write_datetime(row, column, value)
    elif isinstance(value, list | tuple | set | np.ndarray):
        _write_text(sheet, row, column, ", ".join(map(str, value)))
    else:
        _write_text(sheet, row, column, str(value))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _LONGEST_TEXT:
        raise InputError(
            f"Line {row + 1}, column {column + 1} of the sheet {sheet.name!r} has {len(text):,} "
            f"characters, and Excel would cut it at {_LONGEST_TEXT:,}. {_INSTEAD}"
        )
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and not escape it.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, numbers.Integral):
        return abs(int(value)) < _LARGEST_EXACT
    return isinstance(value, numbers.Real) and math.isfinite(value)


def _is_plain_time(value: Any) -> bool:
    """Excel has no time zones and no early dates, so those go as text."""
    is_naive = isinstance(value, datetime.date) and getattr(value, "tzinfo", None) is None
    return is_naive and value.year >= _FIRST_SOUND_YEAR
