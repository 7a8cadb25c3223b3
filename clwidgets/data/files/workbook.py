"""One sheet of an Excel workbook."""

import warnings
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
from openpyxl.utils.escape import unescape

from clwidgets.data.files.cells import from_values
from clwidgets.data.files.data_file import (
    TOP_ROWS,
    DataFile,
    Edits,
    ReadOptions,
    Rewritten,
    name_columns,
    refuse_title,
)
from clwidgets.data.files.sheet_xml import Package, SheetEditor
from clwidgets.errors import InputError
from clwidgets.wording import did_you_mean, listed

MAX_UNPACKED_BYTES = 500_000_000


class WorkbookFile(DataFile):
    description = "an Excel workbook"
    options = ("sheet", "skip_rows")

    def _read(self, options: ReadOptions) -> pd.DataFrame:
        size = sum(part.file_size for part in ZipFile(BytesIO(self._content)).infolist())
        if size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{self.path.name!r} unpacks to {size / 1e6:,.0f} MB, and the limit is "
                f"{MAX_UNPACKED_BYTES / 1e6:,.0f}. Save the sheet as CSV."
            )
        # openpyxl warns of the styles and extensions that it passes over.
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            pd.ExcelFile(BytesIO(self._content), engine="openpyxl") as book,
        ):
            self._sheet = self._choose_sheet(book, options.sheet)
            as_saved = {"dtype": object, "keep_default_na": False, "na_values": [""]}
            cells = pd.read_excel(book, self._sheet, header=None, **as_saved).to_numpy(
                object, copy=True
            )
        refuse_title(self.path, cells[:TOP_ROWS].tolist(), options.skip_rows)
        self._header_row = (options.skip_rows or 0) + 1
        if len(cells) <= self._header_row:
            return pd.DataFrame()
        merged = [
            r for r in Package(self._content).merged_ranges(self._sheet) if r[1] > self._header_row
        ]
        n_missing = max((bottom for *_, bottom in merged), default=0) - len(cells)
        cells = np.pad(cells, [(0, max(0, n_missing)), (0, 0)], constant_values=np.nan)
        for left, top, _, bottom in merged:
            cells[top:bottom, left - 1 : left] = cells[top - 1, left - 1 : left]
        is_escaped = np.frompyfunc(lambda cell: isinstance(cell, str) and "_x" in cell, 1, 1)(cells)
        is_escaped = is_escaped.astype(bool)
        cells[is_escaped] = list(map(unescape, cells[is_escaped]))
        table = pd.DataFrame(cells[self._header_row :], dtype=object)
        table = table.set_axis(name_columns(cells[self._header_row - 1]), axis=1)
        table = pd.DataFrame({name: from_values(column) for name, column in table.items()})
        return table.set_axis(np.arange(len(table)) + self._header_row + 1)

    def _choose_sheet(self, book: pd.ExcelFile, wanted: str | None) -> str:
        name, sheets = self.path.name, book.sheet_names
        if wanted is not None:
            if wanted not in sheets:
                raise InputError(f"{name!r} has no sheet {wanted!r}.", did_you_mean(wanted, sheets))
            return wanted
        filled = [
            each for each in sheets if len(pd.read_excel(book, each, header=None, nrows=TOP_ROWS))
        ]
        if len(filled) > 1:
            raise InputError(
                f"{name!r} has the sheets {listed(filled, 12)}.", "Pass one as", "sheet"
            )
        return (filled or sheets)[0]

    def rewritten(self, edits: Edits) -> Rewritten:
        if edits.kept.all() and not (edits.changed or edits.added):
            return Rewritten(self._content)
        package = Package(self._content)
        sheet, names = SheetEditor(package, self._sheet), [*self.frame.columns]
        removed = self.row_numbers[~edits.kept]
        touched = [self.row_numbers[values.index] for values in edits.changed.values()]
        sheet.unmerge(removed, None)
        sheet.forget_results(removed, None)
        for (name, values), rows in zip(edits.changed.items(), touched, strict=True):
            sheet.unmerge(rows, names.index(name) + 1)
            sheet.write(rows, names.index(name) + 1, values)
            sheet.forget_results(rows, names.index(name) + 1)
        for name, values in edits.added.items():
            rows = np.append(self._header_row, self.row_numbers)
            sheet.write(rows, sheet.add_column(len(names)), [name, *values])
        sheet.remove_rows(removed)
        return Rewritten(package.saved())
