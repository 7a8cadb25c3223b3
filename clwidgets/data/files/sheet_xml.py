"""Edits to one sheet's XML. Every other part of the workbook is copied as it is.

openpyxl would rebuild the workbook, and lose its charts, its pictures and its formulas' results.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from lxml import etree
from openpyxl.utils import get_column_letter, range_boundaries

from clwidgets.core.arrays import Ints
from clwidgets.data.files.cells import as_plain
from clwidgets.errors import InputError

_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
_RANGE = re.compile(r"(?<![\w.])(\$?[A-Z]{1,3}\$?)(\d+)(?:(:\$?[A-Z]{1,3}\$?)(\d+))?(?![\w(!])")
_COLUMNS = re.compile(r"(?<![\w.$])\$?[A-Z]{1,3}:\$?[A-Z]{1,3}(?![\w($])")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell ref=["']([A-Z\d:]+)""")
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]|_(?=x[\dA-Fa-f]{4}_)")
_RULES = ("{*}formula", "{*}formula1", "{*}formula2")


class Package:
    """The parts of a workbook. Those that have been parsed are written anew."""

    def __init__(self, content: bytes) -> None:
        self._archive = ZipFile(BytesIO(content))
        self._parsed: dict[str, Any] = {}
        self.book = next(
            part for kind, part in self.related("").values() if kind == "officeDocument"
        )

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._archive.namelist() if name.endswith(".xml"))

    def read(self, part: str) -> bytes:
        return self._archive.read(part)

    def edit(self, part: str) -> Any:
        if part not in self._parsed:
            self._parsed[part] = etree.fromstring(self.read(part), _PARSER)
        return self._parsed[part]

    def related(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by the id that it uses."""
        folder, name = posixpath.split(part)
        if (
            listing := posixpath.join(folder, "_rels", f"{name}.rels")
        ) not in self._archive.namelist():
            return {}
        return {
            each.get("Id"): (
                posixpath.basename(each.get("Type")),
                posixpath.normpath(posixpath.join("/", folder, each.get("Target"))).lstrip("/"),
            )
            for each in etree.fromstring(self.read(listing), _PARSER)
        }

    def sheet_part(self, name: str) -> str:
        sheet = next(s for s in self.edit(self.book).iter("{*}sheet") if s.get("name") == name)
        key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
        return self.related(self.book)[key][1]

    def merged_ranges(self, sheet: str) -> list[tuple[int, int, int, int]]:
        """The left, top, right and bottom of each, from 1."""
        found = _MERGED.findall(self.read(self.sheet_part(sheet)))
        return [range_boundaries(each.decode()) for each in found]

    def saved(self) -> bytes:
        with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for name in self._archive.namelist():
                if (root := self._parsed.get(name)) is None:
                    archive.writestr(name, self.read(name))
                else:
                    archive.writestr(name, etree.tostring(root, encoding="UTF-8", standalone=True))
        return content.getvalue()


class SheetEditor:
    """Rows and columns are numbered from 1."""

    def __init__(self, package: Package, name: str) -> None:
        self._package, self._name, self._part = package, name, package.sheet_part(name)
        self._root = package.edit(self._part)
        self._prefix = self._root.tag.removesuffix("worksheet")
        self._data, self._rows, number = self._root.find("{*}sheetData"), {}, 0
        for row in self._data:  # A writer may leave out the numbers.
            self._rows[number := int(row.get("r", number + 1))] = row
            row.set("r", str(number))
        # Formulas may count the labels, and Excel otherwise trusts the results that it saved.
        for settings in package.edit(package.book).iter("{*}calcPr"):
            settings.set("fullCalcOnLoad", "1")

    def write(self, rows: Ints, column: int, values: Iterable[Any]) -> None:
        for row, value in zip(rows.tolist(), map(as_plain, values), strict=True):
            cell = self._cell(row, column)
            if cell.find("{*}f") is not None:
                raise InputError(
                    f"The label in {cell.get('r')} comes from a formula, so nothing was written.",
                    "Paste the labels as values first, or export to another format.",
                )
            cell[:] = []
            cell.attrib.pop("t", None)
            if isinstance(value, bool | int | float):
                cell.set("t", "b" if isinstance(value, bool) else "n")
                self._add(cell, "v").text = str(value + 0)
            elif value is not None:
                cell.set("t", "inlineStr")
                text = self._add(self._add(cell, "is"), "t")
                text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
                text.text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))

    def forget_results(self, rows: Ints, column: int | None) -> None:
        """Those of the formulas that read these cells, or rows, which LibreOffice would trust."""
        others = (part for part in self._parts_with_formulas() if "worksheets/" in part)
        for part in (self._part, *others) if len(rows) else ():
            for formula in self._package.edit(part).iter("{*}f"):
                if (part == self._part or self._is_named_in(formula.text)) and _reads(
                    formula.text or "", rows, column
                ):
                    etree.strip_elements(formula.getparent(), "{*}v")

    def add_column(self, n_read: int) -> int:
        """The first beyond every cell, as one that was read as blank may hold a formula."""
        last = max(max(self._cells(row), default=0) for row in self._rows)
        for each in self._root.findall("{*}dimension"):  # Readers would stop at the old one.
            each.set("ref", f"A1:{get_column_letter(max(last, n_read) + 1)}{max(self._rows)}")
        return max(last, n_read) + 1

    def unmerge(self, rows: Ints, column: int | None) -> None:
        """Give each row of the merged cells that these rows touch its own copy of the value."""
        wanted = set(rows.tolist())
        for merged in self._root.findall("{*}mergeCells/{*}mergeCell"):
            left, top, _, bottom = range_boundaries(merged.get("ref"))
            if top < bottom and column in (None, left) and wanted & {*range(top, bottom + 1)}:
                first = self._cell(top, left)
                for row in range(top + 1, bottom + 1):
                    old, new = self._cell(row, left), deepcopy(first)
                    new.set("r", old.get("r"))
                    etree.strip_elements(new, "{*}f")
                    old.getparent().replace(old, new)
                _remove(merged)

    def remove_rows(self, removed: Ints) -> None:
        if not len(removed):
            return
        related = self._package.related(self._part).values()
        if obstacle := next(self._obstacles(int(removed.min()), related), None):
            raise InputError(
                f"Removing the excluded rows would break {obstacle}, so nothing was written.",
                "To keep those rows and mark them in a new column, pass",
                "mark_excluded",
                True,
            )
        for number in removed.tolist():
            if (row := self._rows.pop(number, None)) is not None:
                self._data.remove(row)
        for number, row in self._rows.items():
            if shift := np.searchsorted(removed, number):
                for column, cell in self._cells(number).items():
                    cell.set("r", f"{get_column_letter(column)}{number - shift}")
                row.set("r", str(number - shift))
        tables = [self._package.edit(part) for kind, part in related if kind == "table"]
        for part in [*(each for each in self._root if each is not self._data), *tables]:
            for element in list(part.iter("{*}*")):
                _shift_ranges(element, removed)
        for name in self._package.edit(self._package.book).iter("{*}definedName"):
            if self._is_named_in(name.text):
                name.text = _shifted(name.text, removed)

    def _obstacles(self, first: int, related: Iterable[tuple[str, str]]) -> Iterator[str]:
        """What names or sits in a row from the `first` on, and is not moved with it."""
        for formula in self._root.iter("{*}f"):
            place = formula.getparent().get("r", "")
            if _last_row(f"{place} {formula.get('ref')} {formula.text}") >= first:
                yield f"the formula in {place or 'an extension of the sheet'}"
        for rule in self._root.iter(*_RULES):
            if _last_row(rule.text or "") > first:
                yield "a rule for formatting or checking cells"
        for part in self._parts_with_formulas():
            for formula in etree.fromstring(self._package.read(part), _PARSER).iter("{*}f"):
                if self._is_named_in(formula.text) and _last_row(formula.text) >= first:
                    yield f"{'a chart' if 'chart' in part else 'a formula'} on {formula.text}"
        for name in self._package.edit(self._package.book).iter("{*}definedName"):
            is_excels = name.get("name").startswith("_xlnm.")  # such as the area to print
            if not is_excels and self._is_named_in(name.text) and _last_row(name.text) >= first:
                yield f"the name {name.get('name')}"
        for kind, part in related:
            if kind == "comments":
                for comment in etree.fromstring(self._package.read(part), _PARSER).iter(
                    "{*}comment"
                ):
                    if _last_row(comment.get("ref")) >= first:
                        yield f"the comment on {comment.get('ref')}"

    def _parts_with_formulas(self) -> list[str]:
        """Other than this sheet."""
        others = (part for part in self._package if part != self._part)
        return [part for part in others if re.search(rb"[<:]f[ >]", self._package.read(part))]

    def _is_named_in(self, formula: str | None) -> bool:
        return bool(re.search(re.escape(self._name.replace("'", "''")) + "'?!", formula or ""))

    def _cells(self, row: int) -> dict[int, Any]:
        cells, column = {}, 0
        for cell in self._rows[row].iterfind("{*}c"):
            column = range_boundaries(name)[0] if (name := cell.get("r")) else column + 1
            cells[column] = cell
        return cells

    def _cell(self, row: int, column: int) -> Any:
        if row not in self._rows:
            above = self._rows[max(number for number in self._rows if number < row)]
            above.addnext(new := above.makeelement(above.tag, r=str(row)))
            self._rows[row] = new
        if column not in (cells := self._cells(row)):
            for number, cell in cells.items():
                cell.set("r", f"{get_column_letter(number)}{row}")
            cells[column] = self._add(self._rows[row], "c")
            cells[column].set("r", f"{get_column_letter(column)}{row}")
            self._rows[row].insert(sum(number < column for number in cells), cells[column])
            self._rows[row].attrib.pop("spans", None)
        return cells[column]

    def _add(self, parent: Any, tag: str) -> Any:
        return etree.SubElement(parent, self._prefix + tag)


def _last_row(formula: str) -> int:
    return max((int(found[4] or found[2]) for found in _RANGE.finditer(formula)), default=0)


def _reads(formula: str, rows: Ints, column: int | None) -> bool:
    """`rows` are in rising order."""
    for found in (*_RANGE.finditer(formula), *_COLUMNS.finditer(formula)):
        left, top, right, bottom = range_boundaries(found[0].replace("$", ""))
        has_row = not top or np.searchsorted(rows, top) < np.searchsorted(rows, bottom, "right")
        if has_row and (column is None or left <= column <= right):
            return True
    return False


def _shifted(ranges: str, removed: Ints) -> str:
    """Less any range that lay wholly in the removed rows."""

    def move(found: re.Match[str]) -> str:
        top, bottom = int(found[2]), int(found[4] or found[2])
        top -= int(np.searchsorted(removed, top))
        bottom -= int(np.searchsorted(removed, bottom, "right"))
        return (
            "" if bottom < top else f"{found[1]}{top}" + (f"{found[3]}{bottom}" if found[3] else "")
        )

    return _RANGE.sub(move, ranges)


def _shift_ranges(element: Any, removed: Ints) -> None:
    """Those of a filter, a table, a link, merged cells or a rule. A selection may stay put."""
    if element.tag.endswith("}sqref"):
        element.text = " ".join(_shifted(element.text, removed).split()) or element.text
    for attribute in {"ref", "sqref"} & set(element.keys()):
        if not element.tag.endswith("}selection"):
            element.set(
                attribute, ranges := " ".join(_shifted(element.get(attribute), removed).split())
            )
            if not ranges:
                _remove(element)


def _remove(element: Any) -> None:
    """With its list, if that is left empty, which Excel would take for damage."""
    if (parent := element.getparent()) is None:
        raise InputError("Every row of a table in the sheet is excluded, so nothing was written.")
    parent.remove(element)
    if "count" in parent.attrib:
        parent.set("count", str(len(parent)))
    if not len(parent):
        _remove(parent)
