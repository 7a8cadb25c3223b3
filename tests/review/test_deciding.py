from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import clwidgets as clw
from tests.review.cases import CLASSES, make_pets, other_than, outcomes, review_of


def test_each_decision_gives_its_label(review, pets):
    suggested = review.report.rows["suggested_label"]
    review.accept(0)
    review.reject(10)
    review.relabel(20, "bird")
    review.exclude(30)
    review.unsure(40)
    assert suggested[0] != pets["pet"][0]
    assert outcomes(review) == {
        0: ("accept", suggested[0]),
        10: ("reject", pets["pet"][10]),
        20: ("relabel", "bird"),
        30: ("exclude", pets["pet"][30]),
        40: ("unsure", pets["pet"][40]),
    }
    assert review.labels[0] == suggested[0]
    assert review.corrected().index.tolist() == pets.index.drop(30).tolist()


def test_accepting_a_sound_row_changes_nothing(review, pets):
    review.accept(1)
    pd.testing.assert_frame_equal(review.corrected(), pets)


def test_one_undo_takes_back_a_whole_action_and_restores_what_it_replaced(review):
    review.reject(0)
    review.accept([0, 10, 20])
    review.undo()
    assert review.decisions["decision"].to_dict() == {0: "reject"}
    review.redo()
    assert review.decisions["decision"].to_dict() == dict.fromkeys([0, 10, 20], "accept")


def test_a_new_decision_ends_redo_and_an_empty_undo_makes_no_file(review):
    review.undo()
    assert not review.path.exists()
    review.accept(0)
    review.undo()
    review.reject(10)
    review.redo()
    assert list(outcomes(review)) == [10]


def test_undo_survives_a_restart_but_never_takes_another_reviewers_decision(pets, p):
    review_of(pets, p, reviewer="first").accept(0)
    review_of(pets, p, reviewer="second").accept(10)
    reopened = review_of(pets, p, reviewer="first")
    reopened.undo()
    reopened.undo()
    assert list(outcomes(reopened)) == [10]


def test_history_says_who_when_from_what_to_what_and_why(pets, p):
    review = review_of(pets, p, reviewer="night shift")
    label = other_than(pets["pet"][1])
    review.relabel(1, label, note="it has feathers")
    review.reject([2, 3])
    review.undo()
    history = review.history
    assert history["row"].tolist() == [1, 2, 3, 2, 3]
    assert history["action"].tolist() == ["decide"] * 3 + ["undo"] * 2
    assert history["bulk"].tolist() == [False] + [True] * 4
    first = history.iloc[0]
    assert (first.reviewer, first.note) == ("night shift", "it has feathers")
    assert (first.from_label, first.to_label) == (pets["pet"][1], label)
    assert abs(pd.Timestamp.now("UTC") - first.time) < pd.Timedelta("10min")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda review: review.accept([0, 999]), "999"),
        (lambda review: review.relabel(0, "fish"), "fish"),
        (lambda review: review.reject(0, note="x" * 3000), "note"),
        (lambda review: review.toggle(0, "cat"), "multi-label"),
        (lambda review: review.sort("wieght"), "weight"),
        (lambda review: review.filter(decision="done"), "done"),
        (lambda review: review.spot_check(0), "whole number"),
    ],
)
def test_bad_calls_name_the_cause_and_decide_nothing(review, call, cause):
    with pytest.raises(clw.InputError, match=cause):
        call(review)
    assert review.decisions.empty


@pytest.mark.parametrize(
    "index",
    [
        pd.date_range("2020-01-01", periods=90),
        pd.MultiIndex.from_product([list("abc"), range(30)]),
        pd.Index([f"r{number}" for number in range(90)][::-1]),
    ],
)
def test_rows_are_named_by_any_index(pets, p, index):
    review = review_of(pets.set_axis(index), p.set_axis(index))
    review.accept(index[10])
    review.sort("row")
    assert review.decisions.index.tolist() == review.history["row"].tolist() == [index[10]]
    assert review.selection.index.is_monotonic_increasing
    assert review.corrected().index.equals(index)


def test_a_repeated_index_label_is_refused_as_ambiguous(pets, p):
    report = clw.find_issues(pets.set_axis(np.arange(90) // 2), "pet", y_proba=p.to_numpy())
    review = clw.Review(report)
    with pytest.raises(clw.InputError, match="ambiguous"):
        review.accept(0)
    review.accept(report.rows["is_issue"].to_numpy())
    assert len(review.decisions) == len(review.selection) == 9


def test_a_row_with_no_label_can_be_given_one(pets, p):
    pets.loc[[1, 2], "pet"] = None
    review = review_of(pets, p)
    review.relabel(1, "cat")
    review.reject(2)
    assert review.corrected()["pet"][1] == "cat"
    assert pd.isna(review_of(pets, p).labels[2])


def test_threads_and_two_reviews_on_one_file_lose_nothing(pets, p):
    reviews = [review_of(pets, p), review_of(pets, p)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: reviews[row % 2].reject(row), range(60)))
    assert [len(review.decisions) for review in reviews] == [60, 60]
    assert len(review_of(pets, p).history) == 60


NAMES = [*CLASSES.tolist(), "fish"]
STEPS = st.one_of(
    st.sampled_from(["undo", "redo"]),
    st.tuples(st.lists(st.integers(0, 5), min_size=1, max_size=3), st.sampled_from(NAMES)),
    st.tuples(st.sampled_from([None, *NAMES]), st.sampled_from(NAMES)),
)


def after(steps, given):
    """The classes, every row's label and the decided rows, worked out in the plainest way."""
    classes, labels, decided = CLASSES.tolist(), given.copy(), set()
    for what, name in steps:
        if isinstance(what, list):
            labels[what], decided = name, decided | set(what)
        else:
            classes += [name] * (name not in classes)
            classes = [each for each in classes if each != what]
            labels = labels.mask(labels == what, name)
    return set(classes), labels.tolist(), decided


def take(review, what, name):
    if isinstance(what, list):
        review.relabel(what, name)
    elif what is None:
        review.add_class(name)
    else:
        review.rename_class(what, name)


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, min_size=4, max_size=14))
def test_any_run_of_steps_matches_a_plain_stack_and_reopens_alike(tmp_path_factory, steps):
    pets, p = make_pets()
    path = tmp_path_factory.mktemp("steps") / "steps.db"
    review, done, undone = review_of(pets, p, path), [], []
    for step in steps:
        if step in ("undo", "redo"):
            getattr(review, step)()
            origin, destination = (done, undone) if step == "undo" else (undone, done)
            destination += [origin.pop()] if origin else []
        elif step[0] != step[1]:
            with suppress(clw.InputError):  # A refused step must leave no trace.
                take(review, *step)
                done, undone = [*done, step], []
    classes, labels, decided = after(done, pets["pet"])
    names = sorted(set(labels))
    sure = pd.DataFrame({name: np.equal(labels, name) * 1.0 for name in names})
    later = [review_of(review.corrected(), sure, path)] if len(names) > 1 else []
    for each in (review, review_of(pets, p, path), *later):
        assert each.labels.tolist() == labels
        assert outcomes(each) == {row: ("relabel", labels[row]) for row in decided}
    assert set(review.report.classes) == classes
