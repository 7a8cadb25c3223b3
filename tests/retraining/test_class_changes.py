"""A change of classes is no gain."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

import clwidgets as clw

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

NAMES = np.array(["a", "b", "c", "d"])


def make_points(seed):
    """The classes a and b cannot be told apart."""
    generator = np.random.default_rng(seed)
    codes = generator.integers(4, size=200)
    centres = np.array([[0, 0], [0, 0], [6, 0], [0, 6]])
    points = pd.DataFrame(generator.normal(centres[codes]), columns=["x", "z"])
    return points.assign(label=NAMES[codes])


def as_tags(points):
    return points.assign(label=[[name, "far"][: 1 + (name > "b")] for name in points["label"]])


def as_indicators(points):
    tags = as_tags(points)["label"].str.join("|").str.get_dummies()
    return points.drop(columns="label").join(tags)


def as_one_hot(points):
    return as_indicators(points).drop(columns="far")


def open_on(table, path=None):
    y = "label" if "label" in table else list(table.columns[2:])
    return clw.Review(clw.find_issues(table, y, estimator=GaussianNB(), cv=2), path)


@pytest.mark.parametrize("form", [pd.DataFrame, as_tags, as_indicators, as_one_hot])
def test_a_merge_and_a_swap_are_no_gain_whichever_names_the_test_set_has(form):
    review, test = open_on(form(make_points(0))), form(make_points(1))
    held_out = open_on(test, "test.db")
    for old, new in [("a", "b"), ("c", "t"), ("d", "c"), ("t", "d"), ("b", "near")]:
        review.rename_class(old, new)
        held_out.rename_class(old, new)
    for rows in (None, test, held_out.corrected()):
        result = review.compare(GaussianNB(), rows)
        assert result.before == result.after > 0.95
        assert "merged 'a' into 'near'" in repr(result)


def test_a_later_round_still_takes_a_test_set_with_the_old_names():
    first = open_on(make_points(0))
    first.rename_class("a", "b")
    first.rename_class("c", "east")
    assert open_on(first.corrected()).compare(GaussianNB(), make_points(1)).after > 0.95


@pytest.mark.parametrize("form", [pd.DataFrame, as_tags])
def test_rows_moved_to_an_added_class_are_no_gain(form):
    points = make_points(0)
    review = open_on(form(points))
    review.add_class("unused")
    review.add_class("new")
    rows = points.index[(points["label"] == "c") & (points["z"] > 0)]
    (review.toggle if review.report.is_multilabel else review.relabel)(rows, "new")
    for test in (None, form(make_points(1))):
        result = review.compare(GaussianNB(), test)
        assert result.difference == 0
        assert "added 'unused', 'new'" in repr(result)


def test_class_weights_may_keep_the_old_names():
    review = open_on(make_points(0))
    model = LogisticRegression(class_weight={"a": 1, "b": 1, "c": 1e-6, "d": 1})
    before = review.compare(model).after
    review.rename_class("c", "east")
    assert review.compare(model).after == before


def test_relabelling_one_of_two_classes_as_the_other_is_no_gain():
    points = make_points(0).query("label > 'b'")
    review = open_on(points)
    review.relabel(points["label"] == "c", "d")
    result = review.compare(GaussianNB())
    assert result.before == result.after == 1
