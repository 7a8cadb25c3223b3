import numpy as np
import pandas as pd
import pytest

from clwidgets.review.columns import sort_order
from tests.review.cases import CLASSES, review_of


def test_opens_on_the_suspects_likeliest_error_first(review):
    selection = review.selection
    assert set(selection.index) == set(review.report.issues.index)
    assert selection["error_probability"].is_monotonic_decreasing


def test_a_cell_lists_exactly_the_rows_that_it_counts(review):
    report = review.report
    review.filter(search="day 1", decision="accept")
    for given in CLASSES:
        for likely in CLASSES:
            review.select(given=given, likely=likely)
            assert set(review.selection.index) == set(report.cell(given, likely).index)
        review.select(given=given)
        assert len(review.selection) == report.confident_joint.loc[given].sum()
        review.select(likely=given)
        assert len(review.selection) == report.confident_joint[given].sum()
    review.filter("uncounted")
    assert set(review.selection.index) == set(report.uncounted.index)


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(
    "by", ["weight", "remark", "given_label", "suggested_label", "label_quality"]
)
def test_sorts_by_any_column(review, by, descending):
    review.filter("all")
    review.sort(by, descending=descending)
    assert review.selection[by].tolist() == sorted(review.selection[by], reverse=descending)


def test_sorts_awkward_columns_with_gaps_last(pets, p):
    pets["mixed"] = [2, "b", None, "A", [1], 1.5] * 15
    pets["level"] = pd.Categorical(["high", "low", None] * 30, ["low", "high"], ordered=True)
    review = review_of(pets, p)
    review.filter("all")
    review.sort("mixed")
    assert review.selection["mixed"].tolist()[::15] == [1.5, 2, [1], "A", "b", None]
    review.sort("level", descending=True)
    assert review.selection["level"].tolist()[::30] == ["high", "low", np.nan]


@pytest.mark.parametrize(
    ("term", "rows"),
    [("P007", [7]), ("(a+", [3]), ("12345.5", [4]), ("2020-02", [5]), ("photo", [6]), ("zzz", [])],
)
def test_searches_text_numbers_dates_and_notes(pets, p, term, rows):
    pets.loc[3, "remark"], pets.loc[4, "weight"] = "odd (a+b) text", 12345.5
    pets["day"] = pd.to_datetime(np.where(pets.index == 5, "2020-02-09", "2021-01-01"))
    review = review_of(pets, p)
    review.reject(6, note="Photo is blurred")
    review.filter("all", search=term)
    assert review.selection.index.tolist() == rows


def test_filters_combine_and_rows_stay_put_as_they_are_decided(review, pets):
    review.unsure([1, 2, 3])
    review.filter("all", label=pets["pet"][1], decision="unsure")
    expected = {row for row in (1, 2, 3) if pets["pet"][row] == pets["pet"][1]}
    listed = review.selection.index.tolist()
    assert set(listed) == expected
    review.reject(1)
    assert review.selection.index.tolist() == listed


@pytest.mark.parametrize("last", ["z", "z\ud800"])
def test_python_strings_sort_in_any_case_with_gaps_last(last):
    column = pd.Series([last, None, "b", "A", "B"], dtype=object)
    assert sort_order(column, descending=False).tolist() == [3, 2, 4, 0, 1]
    assert sort_order(column, descending=True).tolist() == [0, 2, 4, 3, 1]
