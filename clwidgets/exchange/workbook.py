"""Tables as an Excel workbook, in which text stays text."""

import datetime
import math
import numbers
import traceback
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from clwidgets.errors import InputError
from clwidgets.progress import report_within_step
from clwidgets.review.storage.records import storable

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_575, 16_384, 32_767
_MOST_DIGITS = 15
_FIRST_SOUND_YEAR = 1901
_INSTEAD = "Export to .parquet or .csv instead."


def tables_as_workbook(sheets: dict[str, pd.DataFrame]) -> bytes:
    for name, table in sheets.items():
        if len(table) > _MOST_ROWS or table.shape[1] > _MOST_COLUMNS:
            raise InputError(
                f"The sheet {name!r} would have {len(table):,} rows and {table.shape[1]:,} "
                f"columns; Excel holds {_MOST_ROWS:,} and {_MOST_COLUMNS:,}. {_INSTEAD}"
            )

    def write(book: Any) -> None:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            _write_sheet(book.add_worksheet(name), table, bold)

    return workbook_bytes(write, constant_memory=True, default_date_format="yyyy-mm-dd hh:mm:ss")


def workbook_bytes(write: Callable[[Any], None], **options: Any) -> bytes:
    """The file of an XlsxWriter workbook with these options, which `write` fills."""
    try:
        return _as_bytes(write, options)
    except OSError as error:
        raise InputError(
            f"The workbook cannot be put together in the temporary folder: {error.strerror}. Free "
            "some space there, or set TMPDIR to another folder and restart Python."
        ) from error


def write_cell(sheet: Any, row: int, column: int, value: Any, style: Any = None) -> None:
    """Each kind by its own method: the general one would turn "=1+1" into a formula."""
    if pd.isna(value) is True:
        sheet.write_blank(row, column, None, style)
    elif isinstance(value, bool | np.bool_):
        sheet.write_boolean(row, column, value, style)
    elif _is_exact_number(value):
        sheet.write_number(row, column, value, style)
    elif _is_plain_time(value):
        sheet.write_datetime(row, column, value, style)
    else:
        _write_text(sheet, row, column, str(as_cell(value)), style)


def _as_bytes(write: Callable[[Any], None], options: dict[str, Any]) -> bytes:
    import xlsxwriter

    content = BytesIO()
    # XlsxWriter keeps rows in temporary files, which it closes and removes only if all goes well.
    with TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(content, options | {"tmpdir": folder})
        try:
            write(book)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as wrapper:
            error = wrapper.args[0]
            # Its abandoned ZipFile must go before `content` does, or it prints a traceback.
            traceback.clear_frames(error.__traceback__)
            raise error from None
        finally:
            for sheet in book.worksheets():
                _close_files(sheet)
    return content.getvalue()


def _close_files(sheet: Any) -> None:
    for file in filter(None, (sheet.row_data_fh, sheet.fh)):
        with suppress(OSError):  # Closing flushes, which fails again on a full disk.
            file.close()


def _write_sheet(sheet: Any, table: pd.DataFrame, header_format: Any) -> None:
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, table.shape[1] - 1, 20)
    sheet.set_row(0, None, header_format)
    for column, name in enumerate(table.columns):
        _write_text(sheet, 0, column, str(name))
    for row, values in enumerate(table.itertuples(index=False, name=None), 1):
        for column, value in enumerate(values):
            write_cell(sheet, row, column, value)
        if row % 1000 == 0:
            report_within_step(row / len(table))


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if len(text) > _LONGEST_TEXT:
        raise InputError(
            f"Line {row + 1}, column {column + 1} of the sheet {sheet.name!r} has {len(text):,} "
            f"characters, and Excel would cut it at {_LONGEST_TEXT:,}. {_INSTEAD}"
        )
    text = storable(text)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text markup, and not escape it.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [style]))
    else:
        sheet.write_string(row, column, text, style)


def _is_exact_number(value: Any) -> bool:
    if isinstance(value, float | str):  # The abstract classes are slow to check.
        return isinstance(value, float) and math.isfinite(value)
    if isinstance(value, numbers.Integral):
        return abs(int(value)) < 10**_MOST_DIGITS
    if isinstance(value, Decimal):
        return value.is_finite() and Decimal(f"{float(value):.{_MOST_DIGITS}g}") == value
    return isinstance(value, numbers.Real) and math.isfinite(value)


def _is_plain_time(value: Any) -> bool:
    """Excel has no time zones and no early dates, so those go as text."""
    is_naive = isinstance(value, datetime.date) and getattr(value, "tzinfo", None) is None
    return is_naive and value.year >= _FIRST_SOUND_YEAR


def as_cell(value: Any) -> Any:
    """A collection as its items with commas between them, and an image as a few words."""
    value = without_pixels(value)
    is_collection = isinstance(value, list | tuple | set | frozenset | np.ndarray)
    return ", ".join(str(without_pixels(item)) for item in value) if is_collection else value


def without_pixels(value: Any) -> Any:
    """An image as the name of its file, or else its size. Any other value stays as it is."""
    if isinstance(value, Image.Image):
        return str(getattr(value, "filename", "") or f"(image, {value.width} × {value.height})")
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return f"(array, {' × '.join(map(str, value.shape))})"
    is_binary = isinstance(value, bytes) and not value.isascii()
    return f"({len(value):,} bytes)" if is_binary else value
