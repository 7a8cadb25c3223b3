import numpy as np
import pandas as pd
import polars as pl
import pytest

import clwidgets as clw
from tests.review.cases import CLASSES, make_tagged, outcomes


def open_review(X, y="tags", path=None, order=slice(None), **options):
    return clw.Review(clw.find_issues(X, y, y_proba=make_tagged()[1][order], **options), path)


@pytest.fixture
def photos():
    return make_tagged()[0]


def test_whole_rows_and_single_tags_are_decided_undone_and_reopened(photos):
    review = open_review(photos)
    review.accept(0)
    review.toggle(1, "bird")
    review.toggle(1, "cat")
    review.undo()
    review.relabel(2, [])
    expected = {0: ("accept", ["bird", "cat"]), 1: ("relabel", ["dog"]), 2: ("relabel", [])}
    assert outcomes(review) == expected
    assert outcomes(open_review(review.corrected()[::-1], order=slice(None, None, -1))) == expected
    assert review.labels[:2].tolist() == [["bird", "cat"], ["dog"]]
    assert photos["tags"][0] == ["bird"]


def test_corrected_comes_back_in_the_form_that_came_in(photos):
    matrix = np.array([np.isin(CLASSES, tags) for tags in photos["tags"]], dtype=np.int8)
    columns = photos[["text"]].join(pd.DataFrame(matrix, columns=CLASSES.tolist()))

    def corrected(name, *data):
        review = open_review(*data, path=name)
        review.accept(0)
        review.exclude(1)
        review.export(f"{name}.xlsx")
        return review.corrected()

    assert corrected("polars", pl.from_pandas(photos))["tags"][0].to_list() == ["bird", "cat"]
    assert corrected("sets", None, list(map(set, photos["tags"])))[0] == {"bird", "cat"}
    result = corrected("matrix", None, matrix)
    assert (result.dtype, len(result), result[0].tolist()) == (np.int8, 119, [1, 1, 0])
    result = corrected("columns", columns, CLASSES.tolist())
    assert result.dtypes.equals(columns.dtypes)
    assert result.iloc[0].tolist() == ["photo number 0", 1, 1, 0]


def test_a_tag_lists_its_missing_and_extra_rows(photos):
    review = open_review(photos)
    for tag, given, rows in [("cat", False, [0]), ("cat", True, []), ("bird", None, [1])]:
        review.select(given, tag=tag)
        assert review.selection.index.tolist() == rows


def test_another_aggregator_gives_another_order(photos):
    review = open_review(photos)
    review.filter("all")
    before = review.selection.index.tolist()
    review.rescore(aggregator="mean")
    assert review.selection.index.tolist() != before
    assert review.selection["label_quality"].is_monotonic_increasing


def test_differing_tag_sets_conflict_on_merging(photos):
    mine, theirs = open_review(photos, path="mine.db"), open_review(photos, path="theirs.db")
    mine.accept([0, 1])
    theirs.toggle([0, 1], "cat")
    assert mine.merge(theirs.path)["other_label"].to_dict() == {1: ["bird", "cat", "dog"]}


def test_an_untagged_row_can_be_given_no_tags(photos):
    photos.loc[[5, 6], "tags"] = None
    review = open_review(photos)
    review.relabel(5, [])
    review.reject(6)
    assert (
        review.corrected()["tags"][[5, 6]].tolist() == review.labels[[5, 6]].tolist() == [[], None]
    )


def test_a_toggle_in_bulk_leaves_the_rows_other_tags_undecided():
    photos, p = make_tagged()
    review = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    review.toggle([0, 1], "dog")
    review.select(tag="cat")
    review.filter(decision="undecided")
    assert review.selection.index.tolist() == [0]
