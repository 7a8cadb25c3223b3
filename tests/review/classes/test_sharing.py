"""Changes of classes that come from another kernel, or from a colleague's file."""

import openpyxl
import pandas as pd
import pytest

from tests.review.cases import outcomes, review_of

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")


@pytest.fixture
def pair(pets, p):
    return [review_of(pets, p, f"{name}.db", reviewer=name) for name in ("first", "second")]


def exchange(first, second):
    for _ in range(2):
        first.merge(second.path)
        second.merge(first.path)
    assert first.report.classes == second.report.classes
    assert first.corrected().equals(second.corrected())
    assert first.unmatched.empty
    assert first.conflicts.empty


def test_another_kernel_follows_and_its_listeners_hear(review, pets, p):
    other, heard = review_of(pets, p, reviewer="second"), []
    other.session.listeners.append(lambda: heard.append(other.session.report.classes))
    review.rename_class("bird", "dog")
    assert other.labels.equals(review.labels)
    review.undo()
    assert other.labels.equals(pets["pet"])
    assert heard == [["cat", "dog"], ["bird", "cat", "dog"]]
    assert other.session.report_version == 2


def test_a_change_that_arrives_during_a_decision_does_not_misplace_it(review, pets, p):
    with review.session.working() as session:
        code = session.report.labels.encode("cat")
        review_of(pets, p).rename_class("bird", "dog")
        session.decide(session.positions(1), "relabel", code)
    assert outcomes(review) == {1: ("relabel", "cat")}


def test_a_colleagues_decisions_under_old_names_follow_a_swap(pair, pets):
    first, second = pair
    for old, new in [("cat", "t"), ("dog", "cat"), ("t", "dog")]:
        first.rename_class(old, new)
    first.relabel(1, "dog")
    second.relabel([1, 2], "cat")
    second.relabel(3, "dog")
    exchange(first, second)
    assert second.labels[1:4].tolist() == ["dog", "dog", "cat"]


def test_a_freed_name_is_a_new_class(pair):
    first, second = pair
    first.rename_class("cat", "feline")
    first.add_class("cat")
    first.relabel(1, "cat")
    second.relabel(2, "cat")
    exchange(first, second)
    assert second.labels[1:3].tolist() == ["cat", "feline"]


def test_the_same_changes_by_both_count_once(pair):
    for row, review in enumerate(pair):
        review.add_class("fish")
        review.rename_class("cat", "feline")
        review.relabel([row, 5], "fish")
    exchange(*pair)
    assert pair[0].report.classes == ["bird", "feline", "dog", "fish"]
    assert len(pair[0].session.store.classes.changes) == 2
    assert pair[0].warnings == []


def test_of_two_names_for_one_class_the_earlier_stands_in_both_files(pair):
    first, second = pair
    first.rename_class("cat", "feline")
    second.rename_class("cat", "kitten")
    second.relabel(1, "kitten")
    exchange(first, second)
    assert second.labels[1] == "feline"
    assert "second renamed 'cat' to 'kitten', which was not applied" in first.warnings[0]
    second.rename_class("feline", "kitten")
    exchange(first, second)
    assert first.labels[1] == "kitten"
    assert first.warnings == []


@pytest.mark.parametrize(
    ("theirs", "classes"),
    [
        (("dog", "cat"), ["bird", "dog"]),
        (("cat", "bird"), ["bird", "dog"]),
        (("bird", "dog"), ["bird", "dog"]),
        (("dog", "hound"), ["bird", "hound"]),
    ],
)
def test_a_merge_beside_a_colleagues_change_joins_no_more_than_was_asked(pair, theirs, classes):
    pair[0].rename_class("cat", "dog")
    pair[1].rename_class(*theirs)
    exchange(*pair)
    assert pair[0].report.classes == classes


def test_classes_that_come_to_share_a_name_are_one(pair, pets):
    first, second = pair
    first.rename_class("cat", "pet")
    second.add_class("pet")
    second.relabel(1, "pet")
    exchange(first, second)
    first.rename_class("pet", "tame")
    assert first.report.classes == ["bird", "tame", "dog"]
    assert first.labels[1] == "tame"


@pytest.mark.parametrize("is_undone_first", [False, True])
def test_a_class_that_a_colleague_has_given_outlives_its_undoing(pair, is_undone_first):
    first, second = pair
    first.add_class("fish")
    second.merge(first.path)
    if is_undone_first:
        first.undo()
        assert "fish" not in first.report.classes
    second.relabel(1, "fish")
    first.merge(second.path)
    first.undo()
    exchange(first, second)
    assert first.labels[1] == "fish"
    second.undo()
    assert "fish" not in second.report.classes


def test_a_merge_of_classes_settles_a_conflict_between_them(pair):
    first, second = pair
    first.relabel(1, "cat")
    second.relabel(1, "dog")
    first.merge(second.path)
    first.rename_class("dog", "hound")
    assert first.conflicts[["label", "other_label"]].to_numpy().tolist() == [["cat", "hound"]]
    first.rename_class("cat", "hound")
    assert first.conflicts.empty
    first.undo()
    assert len(first.conflicts) == 1


def test_names_that_two_reviewers_passed_around_are_read_rightly_in_the_next_round(pair, p):
    first, second = pair
    for review, names in [(first, ["cat", "x", "y"]), (second, ["dog", "y", "x"])]:
        review.rename_class(*names[:2])
        review.rename_class(*names[1:])
    exchange(first, second)
    later = review_of(first.corrected(), p.rename(columns={"cat": "y", "dog": "x"}), first.path)
    assert later.corrected().equals(first.corrected())


def test_a_name_is_looked_up_after_another_kernels_change_has_been_taken_in(review, pets, p):
    other = review_of(pets, p)
    other.rename_class("bird", "dog")
    review.relabel(1, "cat")
    other.undo()
    review.record(pd.Series({2: "cat"}))
    other.add_class("fish")
    assert review.report.classes == ["bird", "cat", "dog", "fish"]
    assert review.labels[1:3].tolist() == ["cat", "cat"]


def test_a_worksheet_is_read_in_the_names_that_it_went_out_with(review):
    rows = review.queue(3).index
    book = openpyxl.load_workbook(path := review.export_worksheet("sheet.xlsx", 3))
    sheet = book.worksheets[0]
    column = [cell.value for cell in sheet[1]].index("answer") + 1
    for line, answer in enumerate(["cat", "dog", "bird"], 2):
        sheet.cell(line, column, answer)
    book.save(path)
    for old, new in [("cat", "t"), ("dog", "cat"), ("t", "dog"), ("bird", "hen")]:
        review.rename_class(old, new)
    review.merge(path)
    assert review.labels[rows].tolist() == ["dog", "cat", "hen"]
    assert review.unmatched.empty
