"""One sheet of an Excel workbook."""

import warnings

import pandas as pd

from clwidgets.app.options import Options
from clwidgets.app.reading.cells import from_values
from clwidgets.app.reading.delimited import skip_rows_advice
from clwidgets.data.csv_options import TOP_ROWS, find_header
from clwidgets.errors import InputError
from clwidgets.wording import did_you_mean, listed


def read_workbook(options: Options) -> pd.DataFrame:
    # openpyxl warns of the styles and extensions that it passes over.
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),
        pd.ExcelFile(options.file, engine="openpyxl") as book,
    ):
        sheet = _choose_sheet(book, options)
        as_saved = {"dtype": object, "keep_default_na": False, "na_values": [""]}
        table = pd.read_excel(book, sheet, skiprows=options.skip_rows, **as_saved)
        table = table.rename(columns=str)
        if options.label is not None and options.label not in table.columns:
            top = pd.read_excel(book, sheet, header=None, nrows=TOP_ROWS, **as_saved)
            header = find_header(top.to_numpy().tolist(), options.label)
            if header and not header.separator and header.line != (options.skip_rows or 0):
                raise InputError(skip_rows_advice(options, header.line))
    return pd.DataFrame({name: from_values(column) for name, column in table.items()})


def _choose_sheet(book: pd.ExcelFile, options: Options) -> str:
    name, sheets = options.file.name, book.sheet_names
    if options.sheet is not None:
        if options.sheet not in sheets:
            advice = did_you_mean(options.sheet, sheets)
            raise InputError(f"{name!r} has no sheet {options.sheet!r}, named in --sheet. {advice}")
        return options.sheet
    filled = [
        sheet for sheet in sheets if len(pd.read_excel(book, sheet, header=None, nrows=TOP_ROWS))
    ]
    if len(filled) > 1:
        raise InputError(f"{name!r} has the sheets {listed(filled, 12)}. Pass one as --sheet.")
    return (filled or sheets)[0]
