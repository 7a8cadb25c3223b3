import numpy as np
import openpyxl
import pandas as pd
import pytest
from PIL import Image

import clwidgets as clw
from clwidgets.exchange.worksheet.layout import LineKey
from tests.exchange.spreadsheets import fill, review_with_classes
from tests.review.cases import make_pets, review_of


def drop_down(path):
    book = openpyxl.load_workbook(path)
    (rule,) = book.active.data_validations.dataValidation
    assert book.active.cell(1, next(iter(rule.sqref)).min_col).value == "answer"
    sheet, cells = rule.formula1.split("!")
    return [cell.value for (cell,) in book[sheet][cells]]


def test_is_a_plain_table_of_the_queue_and_decides_nothing(review, pets):
    review.accept(0)
    table, queue = pd.read_excel(review.export_worksheet("w.xlsx", 12)), review.queue(12)
    assert table["row"].tolist() == queue.index.tolist()
    for name in ("given_label", "suggested_label", "remark"):
        assert table[name].tolist() == queue[name].tolist()
    assert table[["answer", "note"]].isna().all(axis=None)
    assert drop_down("w.xlsx") == ["bird", "cat", "dog", "exclude", "unsure"]
    review.undo()
    assert review.decisions.empty


class TestPrivateColumns:
    def sheet(self, pets, p, path=None, **options):
        report = clw.find_issues(pets, "pet", y_proba=p, features=["weight", "age"])
        return pd.read_excel(clw.Review(report, path).export_worksheet("w.xlsx", 5, **options))

    def test_stay_out_unless_they_are_named(self, pets, p):
        assert set(self.sheet(pets, p)) & set(pets) == {"weight", "age"}
        assert set(self.sheet(pets, p, columns=["remark", "age"])) & set(pets) == {"remark", "age"}
        with pytest.raises(clw.InputError, match="Did you mean 'remark'"):
            self.sheet(pets, p, columns="remarks")

    def test_include_an_id_that_the_model_left_out(self, pets):
        review = clw.Review(clw.find_issues(pets[["tag", "weight", "pet"]], "pet"), id="tag")
        assert set(pd.read_excel(review.export_worksheet("w.xlsx"))) & set(pets) == {"weight"}

    def test_include_photographs_that_are_only_shown(self, pets, p):
        Image.new("L", (4, 4)).save("face.png")
        self.sheet(pets.assign(face="face.png"), p)
        assert openpyxl.load_workbook("w.xlsx").active._images == []
        self.sheet(pets.assign(face="face.png"), p, columns="face")
        assert len(openpyxl.load_workbook("w.xlsx").active._images) == 5

    def test_leave_no_trace_in_the_hashes_of_the_hidden_key(self, pets, p):
        sheets = [self.sheet(pets.assign(salary=n), p, f"{n}.db") for n in (1, 2)]
        first, second = (LineKey.from_cell(sheet["clwidgets_key"][0]) for sheet in sheets)
        assert (first.numbers[1:], first.recipe) == (second.numbers[1:], second.recipe)


def test_lists_many_long_classes_with_commas():
    classes = [f"a long class, number {number}" for number in range(77)]
    assert drop_down(review_with_classes(classes).export_worksheet("w.xlsx"))[:-2] == classes


def test_keeps_text_as_text_and_its_own_headers_for_itself(pets, p):
    pets = pets.assign(remark="=1+1", Answer="yes", note="<r>a</r>", long="word " * 9000)
    book = openpyxl.load_workbook(review_of(pets, p).export_worksheet("w.xlsx", 3))
    line = dict(zip(*list(book.active.values)[:2], strict=True))
    assert (line["remark"], line["Answer_data"], line["note_data"]) == ("=1+1", "yes", "<r>a</r>")
    assert line["answer"] is line["note"] is None
    assert not any(cell.data_type == "f" for cells in book.active for cell in cells)


def test_each_picture_is_within_its_own_row(pets, p):
    images = [Image.new("L", (30, 60), 2 * row) for row in range(90)]
    images[0] = "/no/such/file.png"
    sheet = openpyxl.load_workbook(
        review_of(pets, p, images=images).export_worksheet("w.xlsx", 9)
    ).active
    shown = {}
    for picture in sheet._images:
        start, end = picture.anchor._from, picture.anchor.to
        assert (start.row, start.col) == (end.row, end.col)
        shown[sheet.cell(start.row + 1, 1).value] = np.asarray(Image.open(picture.ref)).mean()
    assert shown == pytest.approx({row: 2 * row for row in range(10, 90, 10)}, abs=1)
    assert (0, "cannot be shown") in [cells[:2] for cells in sheet.values]


@pytest.mark.parametrize(
    ("method", "work"),
    [("export", {"answers": {0: "cat"}}), ("export_worksheet", {"notes": {0: "hm"}})],
)
def test_replaces_a_worksheet_only_once_its_answers_are_merged(review, work, method):
    review.export_worksheet("w.xlsx")
    path = fill(review.export_worksheet("w.xlsx"), **work)
    before = path.read_bytes()
    for each in (review, review_of(*make_pets(seed=1))):
        with pytest.raises(clw.InputError, match="answers that this review does not have"):
            getattr(each, method)(path)
    assert path.read_bytes() == before
    review.merge(path, reviewer="second")
    assert getattr(review, method)(path).read_bytes() != before


def test_refusals_write_nothing(review, pets, tmp_path):
    for path, n, message in [("w.csv", 5, "xlsx"), ("w.xlsx", 0, "1 or more")]:
        with pytest.raises(clw.InputError, match=message):
            review.export_worksheet(path, n)
    review.reject(pets.index)
    with pytest.raises(clw.InputError, match="none is left"):
        review.export_worksheet("w.xlsx")
    assert list(tmp_path.iterdir()) == [review.path]
