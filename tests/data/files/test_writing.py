"""A file comes back as it was, but for the edits."""

import csv
import io
import json
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from pyarrow import parquet

import clwidgets as clw
from clwidgets.data.files.data_file import Edits

TEXTS = st.text('ab 07é,;"\t\n\r', max_size=6)
ROWS = st.lists(st.tuples(TEXTS, TEXTS, st.sampled_from(["cat", "dog"])), min_size=2, max_size=8)
NAMES = ["first", "second", "pet"]


def opened(content, name, **options):
    with TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(content)
        return clw.open_data(Path(folder, name), **options)


def rewritten(file, changed=None, removed=(), added=None):
    changed = {name: pd.Series(cells, dtype=object) for name, cells in (changed or {}).items()}
    kept = ~np.isin(range(len(file.frame)), removed)
    return file.rewritten(Edits(changed, added or {}, kept, np.ones_like(kept))).content


def as_rows(file):
    return [tuple(row) for row in file.frame.astype(object).fillna("").astype(str).to_numpy()]


def edit(rows):
    """The first row gets an awkward label, and the last is removed."""
    label = 'a, "big"; bird'
    return {"pet": {0: label}}, [len(rows) - 1], [(*rows[0][:2], label), *rows[1:-1]]


@given(
    ROWS,
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["", "A title\r\n\r\n"]),
    st.sampled_from(["", "\r\n", "\n\n"]),
)
def test_a_text_table(rows, sep, quoting, encoding, title, ending):
    def saved(rows):
        csv.writer(text := io.StringIO(), delimiter=sep, quoting=quoting).writerows([NAMES, *rows])
        return (title + text.getvalue().removesuffix("\r\n") + ending).encode(encoding)

    file = opened(saved(rows), "a.csv", sep=sep, encoding=encoding, skip_rows=title.count("\n"))
    assert as_rows(file) == rows and rewritten(file) == saved(rows)
    changed, removed, expected = edit(rows)
    after = rewritten(file, changed, removed).decode(encoding)
    assert after.rstrip("\r\n") == saved(expected).decode(encoding).rstrip("\r\n")


@given(ROWS, st.sampled_from([None, 0, 2]), st.booleans(), st.booleans())
def test_json(rows, indent, is_ascii, are_lines):
    def saved(rows):
        more = {"deep": {"n": [2**70, 1.5, None, {"pet": "]"}]}}
        records = [dict(zip(NAMES, row, strict=True)) | more for row in rows]
        if are_lines:
            return "".join(json.dumps(r, ensure_ascii=is_ascii) + "\r\n" for r in records).encode()
        return json.dumps(records, indent=indent, ensure_ascii=is_ascii).encode()

    file = opened(saved(rows), "a.json")
    assert rewritten(file) == saved(rows)
    changed, removed, expected = edit(rows)
    assert rewritten(file, changed, removed) == saved(expected)


@given(ROWS, st.booleans())
def test_parquet(rows, is_dictionary):
    def table_of(rows):
        table = pa.table(list(map(list, zip(*rows, strict=True))), NAMES)
        table = table.append_column("ids", pa.array([[2**62 + 1, None]] * len(rows)))
        return table.replace_schema_metadata({"owner": "lab"})

    table = table_of(rows)
    if is_dictionary:
        table = table.set_column(2, "pet", table["pet"].dictionary_encode())
    parquet.write_table(table, content := io.BytesIO(), compression="zstd")
    file, before = opened(content.getvalue(), "a.parquet"), parquet.read_table(content)
    assert file.frame["ids"][0] == [2**62 + 1, None]
    assert parquet.read_table(io.BytesIO(rewritten(file))).equals(before, check_metadata=True)
    changed, removed, expected = edit(rows)
    after = parquet.read_table(io.BytesIO(rewritten(file, changed, removed)))
    assert after.schema.equals(before.schema, check_metadata=True)
    assert after.to_pylist() == table_of(expected).to_pylist()


def book_of(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.title = "My data"
    for row in [NAMES, *rows]:
        book.active.append(row)
    change(book.active)
    book.save(content := io.BytesIO())
    return content.getvalue()


def parts_of(content):
    archive = ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


@given(ROWS.map(lambda rows: [tuple(f"x{c}".replace("\r", "") for c in row) for row in rows]))
def test_a_workbook(rows):
    file = opened(content := book_of(rows), "a.xlsx")
    assert as_rows(file) == rows and rewritten(file) == content
    changed, removed, expected = edit(rows)
    assert as_rows(opened(rewritten(file, changed, removed), "a.xlsx")) == expected


PETS = [(n, n * 2, ["cat", "dog"][n > 3]) for n in range(8)]


def add_chart(sheet):
    (chart := BarChart()).add_data(Reference(sheet, 1, 1, 1, 9))
    sheet.add_chart(chart, "F2")


def test_a_new_label_leaves_every_other_part_of_a_workbook_as_it_was():
    before = parts_of(content := book_of(PETS, add_chart))
    after = parts_of(rewritten(opened(content, "a.xlsx"), {"pet": {1: "=1+1"}}))
    differing = {name for name in before if before[name] != after[name]}
    assert (
        differing == {"xl/workbook.xml", "xl/worksheets/sheet1.xml"}
        and b"<f>" not in after["xl/worksheets/sheet1.xml"]
    )


def test_what_spans_the_rows_of_a_sheet_moves_up_with_them():
    def change(sheet):
        sheet.add_table(Table(displayName="Pets", ref="A1:C9"))
        sheet.add_data_validation(DataValidation("list", formula1='"cat,dog"', sqref="C2:C9"))
        sheet["A3"].hyperlink, sheet["A8"].hyperlink = "gone.txt", "kept.txt"
        sheet["B8"].number_format, sheet.row_dimensions[8].height, sheet.print_area = (
            "0.0%",
            40,
            "A1:C9",
        )

    content = rewritten(opened(book_of(PETS, change), "a.xlsx"), removed=[1, 2])
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [cell.value for cell in sheet["A"]] == ["first", 0, 3, 4, 5, 6, 7]
    assert sheet.tables["Pets"].ref == "A1:C7" and sheet.print_area.endswith("$C$7")
    assert sheet.data_validations.dataValidation[0].sqref == "C2:C7"
    assert [cell.row for cell in sheet["A"] if cell.hyperlink] == [6]
    assert (sheet["B6"].number_format, sheet.row_dimensions[6].height) == ("0.0%", 40)


@pytest.mark.parametrize(("changed", "removed"), [({"pet": {0: "dog"}}, []), ({}, [0])])
def test_the_other_rows_of_a_merged_label_keep_it(changed, removed):
    def merge(sheet):
        sheet.merge_cells("C2:C5")
        sheet.merge_cells("C6:C9")

    file = opened(book_of(PETS, merge), "a.xlsx")
    assert file.frame["pet"].tolist() == ["cat"] * 4 + ["dog"] * 4
    after = opened(rewritten(file, changed, removed), "a.xlsx").frame["pet"].tolist()
    assert after == ["dog"] * len(changed) + ["cat"] * 3 + ["dog"] * 4


@pytest.mark.parametrize(
    ("change", "obstacle"),
    [
        (lambda sheet: sheet.cell(1, 4, "=SUM(A2:A9)"), "the formula in D1"),
        (lambda sheet: sheet.cell(9, 4, "=A2"), "the formula in D9"),
        (
            lambda sheet: sheet.parent.create_sheet("Sums").cell(1, 1, "='My data'!A9"),
            "a formula on",
        ),
        (add_chart, "a chart on"),
        (lambda sheet: setattr(sheet["A9"], "comment", Comment("odd", "lab")), "the comment on A9"),
    ],
)
def test_rows_are_not_removed_where_that_would_break_something(change, obstacle):
    file = opened(book_of(PETS, change), "a.xlsx", sheet="My data")
    with pytest.raises(clw.InputError, match=f"break {obstacle}.*mark_excluded=True"):
        rewritten(file, removed=[3])
    marked = rewritten(file, added={"excluded": pd.Series(np.arange(8) == 3)})
    assert opened(marked, "a.xlsx", sheet="My data").frame["excluded"].tolist() == [
        n == 3 for n in range(8)
    ]


def test_a_formula_keeps_its_result_unless_it_reads_an_edited_cell():
    with pd.ExcelWriter(content := io.BytesIO(), engine="xlsxwriter") as book:
        pd.DataFrame(PETS, columns=NAMES).to_excel(book, sheet_name="Pets", index=False)
        sums = book.book.add_worksheet("Sums")
        for row, formula in enumerate(
            ['=COUNTIF(Pets!C:C,"cat")', "=Pets!$C$3", "=SUM(Pets!A2:B9)"]
        ):
            sums.write_formula(row, 0, formula, value=4)
    after = rewritten(opened(content.getvalue(), "a.xlsx", sheet="Pets"), {"pet": {0: "dog"}})
    sums = openpyxl.load_workbook(io.BytesIO(after), data_only=True)["Sums"]
    assert [cell.value for cell in sums["A"]] == [None, 4, 4]
