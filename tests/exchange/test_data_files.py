import csv
import datetime
from io import BytesIO
from pathlib import Path

import datasets
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from PIL import Image
from polars.testing import assert_frame_equal

import clwidgets as clw
from tests.exchange.spreadsheets import review_with_classes, through_libreoffice
from tests.review.cases import decide_some, make_tagged, outcomes, review_of

READERS = {"out.csv": pd.read_csv, "out.parquet": pd.read_parquet}
TEXTS = ["=1+1", "+cmd|' /C calc'!A0", "- a list", "@SUM(1)", "\t=1", "-1", "+1.5", "a\rb", "ƙasa"]


def decided(X, y, p):
    review = clw.Review(clw.find_issues(X, y, y_proba=np.asarray(p)))
    review.accept(review.labels.index[0])
    review.exclude(review.labels.index[1])
    return review


def cells(path, column):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [line[column] for line in csv.DictReader(file)]


@pytest.mark.parametrize("index", [None, "tag", ["tag", "age"]])
def test_a_frame_reads_back_equal(pets, p, index):
    review = decided(pets.set_index(index) if index else pets, "pet", p)
    expected = review.corrected()
    pd.testing.assert_frame_equal(pd.read_parquet(review.export("out.parquet")), expected)
    expected = expected.reset_index(drop=not index)
    pd.testing.assert_frame_equal(pd.read_csv(review.export("out.csv")), expected)


def test_polars_and_datasets_keep_their_types(pets, p):
    frame = pl.from_pandas(pets).cast({"age": pl.Int8}).with_columns(gaps=pl.Series([1, None] * 45))
    review = decided(frame, "pet", p)
    assert_frame_equal(pl.read_parquet(review.export("out.parquet")), review.corrected())
    assert cells(review.export("out.csv"), "gaps")[:3] == ["1", "1", ""]
    review.path.unlink()
    review = decided(datasets.Dataset.from_pandas(pets).class_encode_column("pet"), "pet", p)
    table = pd.read_parquet(review.export("out.parquet"))
    assert table.to_dict("list") == review.corrected().to_dict()


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize(
    ("X", "first"),
    [(None, "row"), (np.ones((90, 4, 4)), "row"), (np.ones((90, 2)), "0"), (["a"] * 90, "text")],
)
def test_rows_that_are_not_in_the_file_are_numbered(pets, p, name, X, first):
    review = decided(X, pets["pet"], p)
    table = READERS[name](review.export(name))
    assert (table.columns[0], table["pet"].tolist()) == (first, review.labels.drop(1).tolist())


@pytest.mark.filterwarnings("ignore:Each label was read as a list", "ignore:The model agrees")
@pytest.mark.parametrize("name", READERS)
def test_tags_serve_for_a_second_round(name):
    photos, p = make_tagged()
    review = decided(photos.assign(tags=photos["tags"].map(np.array)), "tags", p)
    table = READERS[name](review.export(name))
    later = clw.Review(clw.find_issues(table, "tags", y_proba=np.delete(p, 1, 0)), review.path)
    assert later.decisions["label"].tolist() == [["bird", "cat"]]


def test_images_and_mixed_columns(pets, p):
    Image.new("RGB", (4, 3)).save("photo.png")
    with Image.open("photo.png") as photo:
        photo.load()
    images = [photo, *[Image.new("L", (3, 2), 9)] * 89]
    review = review_of(pets.assign(image=images, mixed=[1, "a", None] * 30), p)
    names = cells(review.export("out.csv"), "image")[:2]
    assert [Path(names[0]).name, names[1]] == ["photo.png", "(image, 3 × 2)"]
    assert pd.read_excel(review.export("out.xlsx"))["image"][:2].tolist() == names
    table = pd.read_parquet(review.export("out.parquet"))
    assert Image.open(BytesIO(table["image"][1])).getpixel((0, 0)) == (9, 9, 9)
    assert table["mixed"][:3].fillna("gap").tolist() == ["1", "a", "gap"]


class TestFormulasInCsv:
    @pytest.fixture
    def review(self, pets, p):
        pets = pets.assign(remark=TEXTS * 10, tag="-" + pets["tag"], **{"=a": -1})
        return review_of(pets, p, id="tag")

    def test_text_gets_a_space_and_numbers_and_ids_do_not(self, review):
        path = review.export("out.csv")
        assert cells(path, "remark")[:9] == [*(f" {text}" for text in TEXTS[:5]), *TEXTS[5:]]
        assert (cells(path, "tag")[0], cells(path, " =a")[0]) == ("-p000", "-1")

    def test_libreoffice_finds_no_formula(self, review):
        sheet = openpyxl.load_workbook(through_libreoffice(review.export("out.csv"))).active
        assert {cell.data_type for line in sheet for cell in line} == {"s", "n"}

    def test_a_second_round_finds_its_decisions(self, pets, p):
        review = review_of(pets.assign(remark=TEXTS * 10), p)
        decide_some(review)
        assert outcomes(review_of(pd.read_csv(review.export("out.csv")), p)) == outcomes(review)

    def test_so_does_one_whose_ids_got_the_space(self, pets, p):
        review = review_of(pets.assign(tag="=" + pets["tag"]), p, id="tag")
        decide_some(review)
        later = review_of(pd.read_csv(review.export("out.csv")), p, id="tag")
        assert outcomes(later) == outcomes(review)

    def test_a_label_is_altered_only_if_it_could_run(self):
        review = review_with_classes(["-", "+ve", "@home", "=1+1", "-SUM(1)"])
        labels = cells(review.export("out.csv"), "kind")[:5]
        assert labels == ["-", "+ve", "@home", " =1+1", " -SUM(1)"]

    def test_such_a_label_still_finds_its_decisions(self, pets, p):
        names = {"cat": "=cat()"}
        review = review_of(pets.replace({"pet": names}), p.rename(columns=names))
        review.relabel([0, 10, 20], "=cat()")
        table = pd.read_csv(review.export("out.csv"))
        later = review_of(table, p.rename(columns={"cat": " =cat()"}))
        assert later.decisions["label"].to_dict() == dict.fromkeys([0, 10, 20], " =cat()")


def test_unnamed_levels_of_the_index_get_names_of_their_own(pets, p):
    pets.index = pd.MultiIndex.from_product([range(30), list("abc")])
    review = clw.Review(clw.find_issues(y=pets["pet"], y_proba=p.to_numpy()))
    assert list(pd.read_parquet(review.export("out.parquet"))) == ["row", "row_2", "pet"]


def test_the_index_leaves_a_column_called_row_its_name(pets, p):
    review = review_of(pets.rename(columns={"age": "row"})[::-1], p)
    assert pd.read_csv(review.export("out.csv"))["row"].tolist() == pets["age"][::-1].tolist()


def test_ranges_become_text_in_parquet(pets, p):
    review = review_of(pets.assign(age=pd.cut(pets["age"], [0, 7, 14])), p)
    assert set(pd.read_parquet(review.export("out.parquet"))["age"]) == {"(0, 7]", "(7, 14]"}


@pytest.mark.filterwarnings("ignore:The model agrees with every label")
def test_a_new_name_like_a_formula_is_recognised_in_the_next_round(review):
    review.rename_class("cat", "=cat")
    review.add_class("@fish(es)")
    review.relabel([0, 10], "=cat")
    review.relabel([20, 30], "@fish(es)")
    table = pd.read_csv(review.export("out.csv"))
    later = clw.Review(clw.find_issues(table, "pet", y_proba=pd.get_dummies(table["pet"]) * 1.0))
    assert later.unmatched.empty
    assert later.labels.tolist() == review.labels.tolist()


@pytest.mark.parametrize("zone", [None, datetime.UTC])
def test_times_of_day_among_dates_survive_parquet(pets, p, zone):
    seen = [datetime.date(2024, 3, 1), datetime.datetime(2024, 3, 2, 14, 30, tzinfo=zone)] * 45
    back = pd.read_parquet(review_of(pets.assign(seen=seen), p).export("out.parquet"))["seen"]
    assert [pd.Timestamp(cell) for cell in back[:2]] == [pd.Timestamp(cell) for cell in seen[:2]]
