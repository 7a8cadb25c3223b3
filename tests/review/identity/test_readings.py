"""Decisions that were saved while the same y was read in another way."""

import numpy as np
import pytest

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit

CASE = base_case()


@pytest.mark.parametrize("X", [CASE.X, None], ids=["with X", "without X"])
def test_no_label_that_was_a_class(X):
    y = np.where(np.arange(300) < 12, "?", NAMES[CASE.y])
    proba = np.column_stack([np.full(300, 0.04), 0.96 * CASE.proba])
    before = clw.Review(find(X, y, y_proba=proba, classes=["?", *NAMES]))
    before.relabel([0], "cat")
    before.exclude([1])
    before.reject([2])
    before.relabel([20], "?")
    review = clw.Review(find(X, y, y_proba=proba))
    assert review.path == before.path
    assert review.decisions.index.tolist() == [0, 1, 2]
    assert review.labels[:3].tolist() == ["cat", "?", "?"]
    assert review.unmatched["label"].tolist() == ["?"]


@pytest.mark.parametrize("is_next_round", [False, True])
@pytest.mark.parametrize("value", ["unknown", "Total", "cat."])
def test_a_class_that_was_no_label_or_another_spelling(value, is_next_round):
    y = [value] * 4 + NAMES[CASE.y[4:]].tolist()
    before = clw.Review(find(CASE.X, y, y_proba=CASE.proba))
    before.relabel([0], "dog")
    before.reject([1, 20])
    before.unsure([2])
    review = clw.Review(fit(*before.corrected() if is_next_round else (CASE.X, y)))
    assert value in review.report.classes and value not in before.report.classes
    assert review.decisions.index.tolist() == [0, 1, 2, 20]
    assert review.corrected()[1] == before.corrected()[1] == ["dog", *y[1:]]


def test_a_spelling_that_was_a_class():
    y = ["Cat"] * 4 + NAMES[CASE.y[4:]].tolist()
    before = clw.Review(fit(CASE.X, y, classes=["Cat", *NAMES]))
    before.reject([0])
    before.relabel([y.index("dog")], "Cat")
    review = clw.Review(fit(CASE.X, y))
    assert review.labels[review.decisions.index].tolist() == ["Cat", "cat"]


def test_a_label_that_somebody_else_has_filled_in_is_still_a_change():
    y = [None, "pending", *NAMES[CASE.y[2:]].tolist()]
    clw.Review(fit(CASE.X, y)).relabel([0, 1], "dog")
    assert len(clw.Review(fit(CASE.X, ["cat", "unknown", *y[2:]])).unmatched) == 2


def test_joined_tags_that_were_classes():
    names = np.array(["a", "b", "a|b"])
    before = clw.Review(fit(CASE.X, names[CASE.y], classes=names))
    before.relabel([0, 1, 2], "a|b")
    before.reject([3])
    review = clw.Review(fit(CASE.X, names[CASE.y]))
    assert review.report.is_multilabel
    assert review.decisions.index.tolist() == [0, 1, 2, 3]
    assert (review.corrected()[1] == before.corrected()[1]).all()


def test_one_hot_rows_that_were_tags():
    y = np.eye(3, dtype=int)[CASE.y]
    before = clw.Review(find(y=y, y_proba=0.9 * CASE.proba))
    before.relabel([0], [(CASE.y[0] + 1) % 3])
    before.relabel([1], [0, 1])
    review = clw.Review(find(y=y, y_proba=CASE.proba))
    assert review.decisions.index.tolist() == [0]
    assert (review.corrected()[0] == before.corrected()[0]).all()
    assert len(review.unmatched) == 1
