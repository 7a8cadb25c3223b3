"""Adding, renaming and merging classes in one review."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import clwidgets as clw
from tests.review.cases import make_tagged, outcomes, review_of

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")


def test_a_rename_reaches_every_row_and_decision_and_changes_no_score(review, pets, p):
    original = review.report
    review.relabel(pets.index[pets["pet"] == "dog"][0], "cat")
    review.select("cat", "bird")
    rows, queue, listed = original.rows, review.queue(90), review.selection.index
    labels, remaining = review.labels, review.remaining()
    review.rename_class("cat", "zebra")

    for each in (review, review_of(pets, p)):
        assert each.report.classes == ["bird", "zebra", "dog"]
        assert each.labels.equals(labels.replace("cat", "zebra"))
        assert each.corrected().equals(pets.assign(pet=each.labels))
        assert each.decisions["label"].tolist() == ["zebra"]
        pd.testing.assert_frame_equal(each.report.rows, rows.replace("cat", "zebra"))
        pd.testing.assert_frame_equal(each.queue(90), queue.replace("cat", "zebra"))
        assert each.remaining() == remaining
    assert review.selection.index.equals(listed)
    assert original.classes == ["bird", "cat", "dog"]
    review.undo()
    assert review.report is original


@pytest.mark.parametrize("method", ["confident_joint", "posterior", "prune_by_class"])
def test_a_merge_gives_the_report_that_merged_data_would(pets, p, method):
    review = clw.Review(clw.find_issues(pets, "pet", y_proba=p, method=method))
    review.rename_class("bird", "dog")
    summed = pd.DataFrame({"cat": p["cat"], "dog": p["bird"] + p["dog"]})
    fresh = clw.find_issues(pets.replace("bird", "dog"), "pet", y_proba=summed, method=method)
    pd.testing.assert_frame_equal(review.report.rows, fresh.rows)
    pd.testing.assert_frame_equal(review.report.confident_joint, fresh.confident_joint)
    other = clw.Review(fresh, "other.db")
    pd.testing.assert_frame_equal(review.queue(20), other.queue(20))
    assert review.remaining() == other.remaining()


def test_a_decision_within_a_merged_pair_is_no_change_until_the_merge_is_undone(review, pets, p):
    cats = pets.index[pets["pet"] == "cat"]
    review.relabel(cats[0], "dog")
    before = review.decisions
    review.rename_class("cat", "dog")
    assert review.progress["errors_found"].tolist() == [0]
    assert review.decisions[["given_label", "label"]].to_numpy().tolist() == [["dog", "dog"]]
    review_of(pets, p, reviewer="second").reject(cats[1])
    review.undo()
    pd.testing.assert_frame_equal(review.decisions.loc[[cats[0]]], before)
    assert review.progress["errors_found"].tolist() == [1, 1]
    assert review.labels[cats[1]] == "cat"


def test_an_added_class_can_be_given_and_teaches_the_queue(review, pets, p):
    scores = review.queue(90)["error_probability"]
    review.add_class(" fish ")
    assert review.queue(90)["error_probability"].equals(scores)
    heavy = pets["weight"].nlargest(12).index
    review.relabel(heavy[0], "fish")
    review.record(pd.Series("fish", heavy[1:]))
    assert "fish" in review.queue(20)["suggested_label"].tolist()
    assert review.report.confident_joint.shape == review.report.noise_matrix.shape == (4, 4)
    assert (review_of(pets, p).corrected()["pet"] == "fish").sum() == 12


def test_accept_takes_what_the_queue_offered_before_the_classes_changed(review, pets):
    review.add_class("fish")
    review.record(pd.Series("fish", pets["weight"].nlargest(12).index))
    row = review.queue(20).query("suggested_label == 'fish'").index[0]
    review.rename_class("bird", "cat")
    review.accept(row)
    assert review.labels[row] == "fish"


def test_tags_are_added_renamed_merged_and_rescored():
    photos, p = make_tagged()
    review = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    quality = review.report.rows["label_quality"]
    review.add_class("fish")
    review.toggle(2, "fish")
    review.rename_class("dog", "hound")
    review.rescore(aggregator="mean")
    review.rescore(aggregator="exponential_moving_average")
    assert review.report.rows["label_quality"].equals(quality)
    assert len(review.queue(5)) == 5
    review.rename_class("bird", "cat")
    assert review.report.classes == ["cat", "hound", "fish"]
    assert review.report.issues.index.tolist() == [1]
    assert review.labels[0] == ["cat"]
    assert "fish" in review.labels[2]
    assert review.report.class_summary["rows"].tolist()[-1] == 0
    assert review.report.noise_matrix.shape == (6, 2)


def test_history_has_each_change_and_the_names_of_the_time(review, pets):
    review.relabel(1, "cat")
    review.rename_class("cat", "feline")
    review.add_class("cat")
    review.relabel(2, "cat")
    review.relabel(3, "feline")
    review.rename_class("bird", "dog")
    review.undo()
    lines = review.history[["row", "action", "to_label"]].to_numpy().tolist()
    assert lines == [
        [1, "decide", "cat"],
        [None, "rename_class", "feline"],
        [None, "add_class", "cat"],
        [2, "decide", "cat"],
        [3, "decide", "feline"],
        [None, "rename_class", "dog"],
        [None, "undo", "bird"],
    ]
    assert review.decisions["label"].tolist() == ["feline", "cat", "feline"]
    changes = review.session.store.classes.changes
    assert [(c.kind, c.old, c.new, c.is_merge) for c in changes] == [
        ("rename_class", "cat", "feline", False),
        ("add_class", None, "cat", False),
    ]
    book = openpyxl.load_workbook(review.export("out.xlsx"))
    assert book["history"].max_row == 8
    assert "feline" in [cell.value for cell in book["corrected"]["D"]]


def test_a_repeated_request_changes_nothing(review):
    for _ in range(2):
        review.session.add_class("fish", "first")
        review.session.rename_class("cat", "feline", "second")
    review.rename_class("dog", "dog")
    assert len(review.history) == 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda review: review.add_class(" "), "needs a name"),
        (lambda review: review.add_class(None), "needs a name"),
        (lambda review: review.rename_class("cat", np.nan), "needs a name"),
        (lambda review: review.add_class(["fish"]), "one name"),
        (lambda review: review.add_class("two\nlines"), "one line"),
        (lambda review: review.add_class("cat"), "already a class 'cat'"),
        (lambda review: review.add_class("CAT."), "another spelling"),
        (lambda review: review.rename_class("dog", "Cat"), "To merge the two, rename to 'cat'"),
        (lambda review: review.rename_class("caat", "x"), "Did you mean 'cat'"),
        (lambda review: review.add_class(7), "Pass '7'"),
    ],
)
def test_bad_names_are_refused_before_anything_is_saved(review, call, cause):
    with pytest.raises(clw.InputError, match=cause):
        call(review)
    assert not review.path.exists()


def test_a_class_may_take_another_spelling_but_two_classes_must_remain(review):
    review.rename_class("cat", "Cat")
    review.rename_class("bird", "Cat")
    with pytest.raises(clw.InputError, match="At least two"):
        review.rename_class("dog", "Cat")
    assert review.report.classes == ["Cat", "dog"]


def test_other_spellings_follow_their_class_and_a_mark_is_no_name(pets, p):
    cats = pets.index[pets["pet"] == "cat"]
    pets.loc[cats[:2], "pet"] = ["Cat ", "?"]
    review = review_of(pets, p)
    with pytest.raises(clw.InputError, match="read as no label"):
        review.add_class("?")
    review.rename_class("cat", "feline")
    assert review.labels[cats[:3]].tolist() == ["feline", "?", "feline"]


def test_a_review_of_a_reviews_report_applies_nothing_twice(review, pets):
    review.relabel(1, "bird")
    for old, new in [("cat", "t"), ("dog", "cat"), ("t", "dog")]:
        review.rename_class(old, new)
    again = clw.Review(review.report)
    assert outcomes(again) == outcomes(review)
    again.rename_class("bird", "cat")
    assert again.corrected().equals(review.corrected())
