import datetime
import shutil

import pandas as pd
import pytest

import clwidgets as clw
from tests.exchange.spreadsheets import (
    fill,
    review_with_classes,
    through_libreoffice,
    through_pandas,
)
from tests.review.cases import CLASSES, make_tagged, outcomes, review_of

pytestmark = pytest.mark.filterwarnings("error::clwidgets.LabelWarning")

ODD = ["exclude", "Unsure", "007", "7", "=1+1", "2020-03-04", "a, b", "Cat", "cat", "TRUE", "1.50"]


@pytest.fixture
def sheet(review):
    return review.export_worksheet("sent.xlsx", 20)


@pytest.fixture
def odd():
    return review_with_classes(ODD)


def test_answers_are_single_decisions_that_teach_the_queue(review, sheet, pets, p):
    given, suggested = review.queue(9).sort_index()[["given_label", "suggested_label"]].T.to_numpy()
    (third,) = set(CLASSES) - {given[2], suggested[2]}
    answers = {0: f" {given[0].upper()}\xa0", 10: suggested[1], 20: third, 30: "Exclude"}
    fill(sheet, answers | {40: "unsure ", 50: " "}, {10: "plain to see", 60: "ask me"})
    assert review.merge(sheet).empty
    assert outcomes(review) == {
        0: ("reject", given[0]),
        10: ("accept", suggested[1]),
        20: ("relabel", third),
        30: ("exclude", given[3]),
        40: ("unsure", given[4]),
    }
    history = review.history.set_index("row")
    assert history["note"].dropna().to_dict() == {10: "plain to see", 60: "ask me"}
    assert not history["bulk"].any()
    assert len(review.progress) == 4
    assert outcomes(review_of(pets, p)) == outcomes(review)


@pytest.mark.parametrize(
    ("argument", "written", "name"), [("a", "b", "a"), (None, " b ", "b"), (None, None, "sent")]
)
def test_whose_they_are(review, sheet, argument, written, name):
    review.merge(fill(sheet, {0: "cat"}, name=written), reviewer=argument)
    assert review.history["reviewer"].tolist() == [name]


def test_a_repeat_changes_nothing_even_after_being_overruled(review, sheet):
    review.merge(fill(sheet, {0: "cat", 10: "dog"}, {0: "sure", 20: "hm"}))
    assert len(review.decisions) == 2
    review.exclude(0)
    before = review.path.read_bytes()
    for path in (sheet, through_pandas(sheet, lambda table: table[::-1])):
        assert review.merge(path).empty
    assert review.path.read_bytes() == before


def test_a_note_under_another_name_does_not_repeat_the_answer(review, sheet):
    review.merge(fill(sheet, {0: "cat"}))
    for note in ("one", "two"):
        review.merge(fill(sheet, notes={0: note}, to="copy.xlsx"))
    assert review.history["action"].tolist() == ["decide", "note", "note"]


def test_a_later_return_brings_only_its_changes_and_an_old_copy_none(review, sheet):
    review.merge(fill(sheet, {0: "cat", 10: "dog", 20: "dog"}, name="second"))
    first = shutil.copy(sheet, "first.xlsx")
    for path in (fill(sheet, {0: "bird", 20: None, 30: "cat"}, {10: "late"}), first):
        assert review.merge(path).empty
        assert sorted(review.history["row"][3:]) == [0, 10, 30]
        assert review.decisions["label"].to_dict() == {0: "bird", 10: "dog", 20: "dog", 30: "cat"}
    review.merge(fill(sheet, {0: "cat"}))
    assert review.labels[0] == "cat"


def test_disagreeing_with_a_decision_made_meanwhile_is_a_conflict(review, sheet):
    review.exclude([0, 10])
    conflicts = review.merge(fill(sheet, {0: "cat", 10: "exclude"}), reviewer=review.session.login)
    assert conflicts[["decision", "other_label"]].T.to_dict("list") == {0: ["exclude", "cat"]}
    review.relabel(0, "dog")
    assert review.merge(sheet).empty


def test_two_people_with_copies_of_one_sheet_can_disagree(review, sheet):
    review.merge(fill(sheet, {0: "cat"}, to="a.xlsx"))
    conflicts = review.merge(fill(sheet, {0: "dog"}, to="b.xlsx"))
    assert conflicts.loc[0, ["reviewer", "other_reviewer"]].tolist() == ["a", "b"]


def test_an_answer_that_names_no_class_is_listed_until_it_is_mended(review, sheet):
    review.exclude(0)
    number = pd.read_excel(sheet)["row"].tolist().index(0) + 2
    fill(sheet, {0: "catt", 10: "dog"})
    for _ in range(2):
        with pytest.warns(clw.LabelWarning, match=f"'catt' in row {number} of the sheet"):
            assert review.merge(sheet).empty
        assert review.unmatched["label"].to_dict() == {"0": "catt"}
        assert (review.decisions["decision"][0], review.labels[10]) == ("exclude", "dog")
    assert review.merge(fill(sheet, {0: "cat"})).index.tolist() == [0]
    assert review.unmatched.empty


def test_a_doubled_line_and_one_with_no_key_are_listed(review, sheet):
    def spoil(table):
        table = pd.concat([table[:3], table[:1]]).assign(answer=["cat", "cat", "cat", "dog"])
        table.loc[1, "clwidgets_key"] = table["clwidgets_key"][1][:-9]
        return table

    with pytest.warns(clw.LabelWarning) as caught:
        review.merge(through_pandas(sheet, spoil))
    assert ["twice" in str(caught[0].message), "damaged" in str(caught[1].message)] == [True, True]
    assert review.decisions.index.tolist() == [pd.read_excel(sheet)["row"][2]]


@pytest.mark.parametrize("save", [lambda path: path, through_libreoffice])
def test_odd_classes_are_told_apart(odd, save):
    answers = dict(enumerate(ODD[::-1])) | {20: "exclude (this row)", 21: "UNSURE (this row)"}
    odd.merge(save(fill(odd.export_worksheet("w.xlsx"), answers)))
    assert odd.decisions["label"].tolist()[:-2] == ODD[::-1]
    assert odd.decisions["decision"].tolist()[-2:] == ["exclude", "unsure"]


def test_text_that_became_a_value_counts_if_only_one_class_fits(odd):
    answers = {0: 1.5, 1: True, 2: datetime.datetime(2020, 3, 4), 3: 7, 4: "CAT"}
    with pytest.warns(clw.LabelWarning, match="2 answers"):
        odd.merge(fill(odd.export_worksheet("w.xlsx"), answers))
    assert odd.decisions["label"].tolist() == ["1.50", "TRUE", "2020-03-04"]


@pytest.mark.parametrize("classes", [[-1, 0, 1], [False, True], [1.0, 2.0]])
def test_classes_that_are_not_text(classes):
    review = review_with_classes(classes)
    path = fill(review.export_worksheet("w.xlsx"), {0: classes[1], 1: str(classes[0])})
    for each in (path, through_pandas(path)):
        review.merge(each)
        assert review.history.set_index("row")["to_label"].to_dict() == {
            0: classes[1],
            1: classes[0],
        }


def test_tags():
    photos, p = make_tagged()
    review = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    answers = {0: "As suggested", 1: "as given", 2: "Dog; bird ,cat,", 3: "no tags", 4: "cat, cow"}
    with pytest.warns(clw.LabelWarning, match="'cat, cow'"):
        review.merge(fill(review.export_worksheet("w.xlsx"), answers))
    assert review.decisions["label"].tolist() == [["bird", "cat"], ["bird", "dog"], [*CLASSES], []]
    assert review.decisions["decision"].tolist()[:2] == ["accept", "reject"]


def test_an_answer_follows_its_class_through_later_changes(review, sheet):
    review.rename_class("cat", "feline")
    review.rename_class("dog", "cat")
    review.merge(fill(sheet, {0: "cat", 10: "Dog", 20: "feline"}))
    assert review.decisions["label"].tolist() == ["feline", "cat", "feline"]
    later = fill(review.export_worksheet("later.xlsx"), {30: "cat"})
    review.rename_class("bird", "feline")
    for path in (later, through_pandas(sheet)):
        assert review.merge(path).empty
    assert review.decisions["label"].tolist() == ["feline", "cat", "feline", "cat"]


def test_an_unknown_answer_lands_once_it_is_a_class(review, sheet):
    with pytest.warns(clw.LabelWarning):
        review.merge(fill(sheet, {0: "fish"}))
    review.add_class("fish")
    review.merge(sheet)
    assert (review.labels[0], len(review.unmatched)) == ("fish", 0)
    assert "fish" in review.export("out.html").read_text(encoding="utf-8")
    assert pd.read_csv(review.export("out.csv"))["pet"][0] == "fish"


def test_whoever_merged_an_answer_can_overrule_it(review, sheet, pets, p):
    review.relabel(40, "cat")
    review.merge(fill(sheet, dict.fromkeys([0, 10, 20, 30, 40], "cat")))
    review.relabel(0, "dog")
    review.relabel(40, "dog")
    review.exclude([10, 20])
    review_of(pets, p, reviewer="bystander").exclude(30)
    assert review.merge(sheet).index.tolist() == [10, 20, 30]
    assert review.decisions["label"].tolist() == ["dog", "cat", "cat", "cat", "dog"]


def test_an_unknown_answer_gives_way_to_a_later_decision(review, sheet, pets, p):
    with pytest.warns(clw.LabelWarning):
        review.merge(fill(sheet, {0: "fish"}))
    review.relabel(0, "dog")
    assert review.unmatched.empty
    review.undo()
    assert review.unmatched["label"].tolist() == ["fish"]
    review.redo()
    review.merge(sheet)
    assert review_of(pets, p).unmatched.empty
    review.add_class("fish")
    assert (review.labels[0], len(review.conflicts)) == ("dog", 0)


def test_a_row_that_was_excluded_and_has_gone_gets_no_warning(review, sheet, p):
    review.merge(fill(sheet, {0: "exclude"}))
    later = review_of(review.corrected(), p)
    assert later.merge(sheet).empty
    assert later.unmatched.empty
