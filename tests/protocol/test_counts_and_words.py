"""A count agrees with the list that it opens, and each action says what it did."""

import pytest

import clwidgets as clw
from tests.protocol.asking import NOTHING_SEEN, Page
from tests.review.cases import make_pets, review_of


def test_a_class_lists_as_many_rows_as_it_counts():
    review = review_of(*make_pets())
    review.add_class("fish")
    review.relabel([1, 2, 3], "fish")
    review.exclude(4)
    sizes = Page(review).ask("classes")["sizes"]
    for name, size in zip(review.report.classes, sizes, strict=True):
        review.filter("all", label=name)
        assert len(review.selection) == size
    assert sizes[review.report.classes.index("fish")] == 3


def test_kept_and_changed_go_by_what_became_of_the_label():
    review = review_of(*make_pets())
    review.accept([0, 1])  # The second row's suggestion is the label that it has.
    review.reject(10)
    review.exclude(20)
    for name, rows in {"changed": [0], "kept": [1, 10]}.items():
        review.filter("all", decision=name)
        assert sorted(review.selection.index) == rows


def test_the_last_action_is_put_in_words():
    review = review_of(*make_pets())
    page = Page(review)

    def said():
        return page.ask("sync", seen=NOTHING_SEEN)["status"]["lastAction"]

    assert said() == ""
    review.accept(0)
    assert said() == f"Row 0 changed to {review.labels[0]}"
    review.reject([10, 20])
    assert said() == "2 rows kept"
    review.undo()
    assert said() == "Undone: 2 rows kept"
    review.redo()
    assert said() == "Redone: 2 rows kept"
    review.add_class("fish")
    assert said() == "Class added"


def test_a_dropped_spot_check_leaves_its_decisions_and_no_interval():
    review = review_of(*make_pets())
    sample = review.spot_check(50)
    review.record(sample["label"][:3])
    review.drop_spot_check()
    assert len(review.decisions) == 3
    assert (review.remaining().is_rough, review.remaining().high) == (True, 87)
    with pytest.raises(clw.InputError, match="no spot check"):
        review.drop_spot_check()
