"""The user's own questions: any rows, the values of columns, and similar rows."""

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from tests.review.cases import review_of


@pytest.mark.parametrize(
    "rows", [[5, 7, 9], pd.Index([9, 7, 5]), np.isin(np.arange(90), [5, 7, 9]), slice(5, 9, 2)]
)
def test_any_rows_can_be_listed_and_narrowed(review, pets, rows):
    review.filter(rows)
    assert sorted(review.selection.index) == [5, 7, 9]
    review.filter(search=pets["tag"][7])
    assert review.selection.index.tolist() == [7]


def test_a_lists_name_comes_before_a_rows_and_a_slip_is_named(pets, p):
    pets.index = p.index = ["all", *pets["tag"][1:]]
    review = review_of(pets, p)
    for rows, size in ("all", 90), (["all"], 1), ("p001", 1):
        review.filter(rows)
        assert len(review.selection) == size
    with pytest.raises(clw.InputError, match="suspected"):
        review.filter("suspect")


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ({"sex": "Male"}, [0]),
        ({"sex": ["Male", "Female"], "litter": 2}, [1]),
        ({"sex": None, "litter": 7}, [2]),
        ({"born": "2020-02-09"}, [3]),
        ({"kind": "x"}, [4]),
        ({"kind": "absent"}, []),
    ],
)
def test_a_column_is_filtered_by_whole_values(pets, p, where, rows):
    pets["sex"] = ["Male", "Female", *[None] * 88]
    pets["litter"] = pd.array([1, 2, 7, *[None] * 87], "Int64")
    pets["born"] = pd.to_datetime(np.where(pets.index == 3, "2020-02-09", "2021-01-01"))
    pets["kind"] = pd.Categorical(np.where(pets.index == 4, "x", "y"))
    review = review_of(pets, p)
    review.filter("all", where=where)
    assert review.selection.index.tolist() == rows


def test_where_takes_the_label_column_and_names_an_unknown_one(review, pets):
    review.filter("all", where={"pet": "cat"})
    assert set(review.selection.index) == set(pets.index[pets["pet"] == "cat"])
    with pytest.raises(clw.InputError, match="weight"):
        review.filter("suspected", where={"wieght": 1})
    assert len(review.selection) == (pets["pet"] == "cat").sum()


def test_the_label_column_takes_lists_and_gaps_as_any_other_does(pets, p):
    pets.loc[[1, 2], "pet"] = None
    review = review_of(pets, p)
    for wanted in ["cat", "dog"], [None], ["bird", None]:
        review.filter("all", where={"pet": wanted})
        is_wanted = pets["pet"].isin(wanted) | (pets["pet"].isna() & (None in wanted))
        assert set(review.selection.index) == set(pets.index[is_wanted])
    review.filter("all", label="cat", where={"pet": "dog"})
    assert review.selection.empty


def test_a_search_matches_words_as_the_type_ahead_does(pets, p):
    pets["pet"] = "card_" + pets["pet"]
    review = review_of(pets, p.add_prefix("card_"))
    review.filter("all", search="Cat card")
    assert set(review.selection["given_label"]) == {"card_cat"}


def test_a_list_sorted_by_decision_is_sorted_afresh_when_it_changes(review):
    review.sort("decision")
    review.filter("all")
    assert review.selection.index[0] == 0
    review.reject(50)
    review.filter("all")
    assert review.selection.index[0] == 50


def test_similar_lists_a_row_and_its_nearest_neighbours(pets, p):
    review = review_of(pets[["weight", "pet"]], p)
    similar = review.similar(3, 5)
    assert similar.index[0] == 3
    assert set(similar.index) == set((pets["weight"] - pets["weight"][3]).abs().nsmallest(6).index)
    assert similar["distance"].is_monotonic_increasing
    assert review.selection.index.equals(similar.index)
    assert len(review.similar(3, 500)) == 90


def test_an_empty_text_is_like_no_other(pets, p):
    texts = ["", *(f"{'abc'[n % 3] * 4} shared word{n} more{n // 2}" for n in range(89))]
    review = clw.Review(clw.find_issues(texts, pets["pet"], y_proba=p))
    assert 0 not in review.similar(1, 89).index
    with pytest.raises(clw.InputError, match="no features"):
        review.similar(0)


def test_similar_says_what_it_needs(pets, p):
    with pytest.raises(clw.InputError, match="Pass X"):
        clw.Review(clw.find_issues(y=pets["pet"], y_proba=p)).similar(0)
    with pytest.raises(clw.InputError, match="one row"):
        review_of(pets, p).similar([0, 1])
