"""An answer lands on the row that it was given for, or on none."""

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from tests.exchange.spreadsheets import fill, through_libreoffice, through_pandas
from tests.review.cases import make_pets, review_of

pytestmark = pytest.mark.filterwarnings("error::clwidgets.LabelWarning")

ANSWERS = {0: "cat", 10: "dog", 20: "bird", 80: "cat"}
BY_TAG = {f"p{row:03}": label for row, label in ANSWERS.items()}


@pytest.fixture
def sheet(review):
    return fill(review.export_worksheet("sent.xlsx", 20), ANSWERS, name="second")


def by_tag(review):
    decided = review.decisions["label"]
    return dict(zip(review.report.data.frame["tag"][decided.index], decided, strict=True))


def renumbered(pets, p, order):
    return pets.loc[order].reset_index(drop=True), p.loc[order].reset_index(drop=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.sort_values("remark"),
        lambda table: table.dropna(subset="answer"),
        lambda table: table.iloc[:, ::-1].assign(mine=1),
        lambda table: table[["clwidgets_key", "answer"]].rename(columns={"answer": "Answer "}),
        lambda table: table.assign(tag="edited", given_label="dog"),
    ],
)
def test_after_pandas(review, sheet, change):
    review.merge(through_pandas(sheet, change, startrow=2))
    assert by_tag(review) == BY_TAG


def test_after_libreoffice(review, sheet):
    review.merge(through_libreoffice(fill(sheet, {40: '="do"&"g"'})))
    assert by_tag(review) == BY_TAG | {"p040": "dog"}
    assert set(review.decisions["reviewer"]) == {"second"}


@pytest.mark.parametrize("path", [None, "another.db"])
@pytest.mark.parametrize("order", [np.arange(90), np.random.default_rng(0).permutation(90)])
def test_in_a_review_that_is_opened_later(sheet, pets, p, path, order):
    later = review_of(*renumbered(pets, p, order), path)
    later.merge(through_pandas(sheet, lambda table: table[table["row"] != 30]))
    later.merge(sheet)
    assert (by_tag(later), len(later.history)) == (BY_TAG, 4)


def test_a_sheet_with_few_columns_does_not_narrow_what_another_review_knows_rows_by(
    review, pets, p
):
    path = fill(review.export_worksheet("few.xlsx", 20, columns="weight"), ANSWERS)
    other = review_of(*renumbered(pets, p, pets.index[::-1]), "other.db")
    other.merge(path)
    assert by_tag(other) == BY_TAG
    review_of(pets, p, "other.db").reject(1)
    pets.loc[1, "tag"] = "another"
    with pytest.warns(clw.LabelWarning, match="1 decision"):
        assert by_tag(review_of(pets, p, "other.db")) == BY_TAG


def test_on_corrected_data(review, sheet, p):
    review.relabel([0, 10], "dog")
    review.exclude([5, 20])
    corrected = review.corrected()
    later = review_of(*renumbered(corrected, p, corrected.index[::-1]))
    with pytest.warns(clw.LabelWarning, match="1 answer .* 'bird' .* changed or gone"):
        conflicts = later.merge(sheet)
    assert by_tag(later) == {"p000": "dog", "p010": "dog", "p080": "cat"}
    assert conflicts["other_label"].tolist() == ["cat"]


def test_copies_keep_their_own_answers_while_they_keep_their_index(pets, p):
    coarse = pets[["pet"]].assign(age=pets["age"] % 4)
    path = fill(review_of(coarse, p).export_worksheet("w.xlsx"), ANSWERS)
    later = review_of(coarse.sample(frac=1, random_state=0), p)
    later.merge(path)
    assert later.decisions["label"].to_dict() == ANSWERS


def test_with_no_x(pets, p):
    report = clw.find_issues(y=pets["pet"], y_proba=p)
    path = fill(clw.Review(report).export_worksheet("w.xlsx"), ANSWERS)
    other = clw.Review(report, "other.db")
    other.merge(path)
    assert other.decisions["label"].to_dict() == ANSWERS


@pytest.mark.parametrize("path", [None, "pet.review.db"])
def test_other_data_is_refused(sheet, path):
    other = review_of(*make_pets(seed=1), path)
    with pytest.raises(clw.InputError, match="worksheet of other data"):
        other.merge(sheet)
    assert other.history.empty


def test_other_files_are_refused(review, sheet, tmp_path):
    (tmp_path / "broken.xlsx").write_bytes(sheet.read_bytes()[:999])
    unsorted = through_pandas(
        sheet, lambda t: t.assign(clwidgets_key=t["clwidgets_key"].values[::-1])
    )
    refusals = {
        review.export("results.xlsx"): "not a worksheet",
        "broken.xlsx": "cannot be read as a workbook",
        "absent.xlsx": "No such file",
        "sent.ods": "as .xlsx",
        unsorted: "without the rest of their row",
        through_pandas(sheet, lambda t: t.drop(columns="answer"), "cut.xlsx"): "named 'answer'",
    }
    for path, message in refusals.items():
        with pytest.raises(clw.InputError, match=message):
            review.merge(path)
    assert review.history.empty


def test_answers_travel_on_in_the_review_file(review, sheet, pets, p):
    review.merge(sheet)
    third = review_of(pets[::-1], p, "third.db")
    third.merge(review.path)
    third.merge(sheet)
    pd.testing.assert_frame_equal(third.history, review.history)
