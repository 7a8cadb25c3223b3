"""Changes of classes on data that may or may not have them already."""

import io

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from tests.review.cases import make_pets, make_tagged, review_of

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

CHANGES = {
    "rename": [("cat", "feline")],
    "merge": [("cat", "dog")],
    "swap": [("cat", "t"), ("dog", "cat"), ("t", "dog")],
    "chain": [("cat", "feline"), ("dog", "cat")],
    "freed name": [("cat", "feline"), (None, "cat")],
    "merge and freed name": [("cat", "dog"), ("bird", "cat")],
}
TRIPS = {
    "as it is": lambda frame: frame,
    "csv": lambda frame: pd.read_csv(io.StringIO(frame.to_csv(index=False))),
    "shuffled": lambda frame: frame.sample(frac=1, random_state=0).reset_index(drop=True),
}


def open_on(frame, path=None, **options):
    n_classes = frame["pet"].nunique()
    p = np.random.default_rng(0).dirichlet(np.ones(n_classes), len(frame))
    p = (p + np.eye(n_classes)[pd.factorize(frame["pet"], sort=True)[0]]) / 2
    return clw.Review(clw.find_issues(frame, "pet", y_proba=p), path, **options)


def change(review, changes):
    for old, new in changes:
        review.add_class(new) if old is None else review.rename_class(old, new)


def by_tag(review):
    return review.corrected().set_index("tag")["pet"].to_dict()


@pytest.mark.parametrize(
    ("changes", "trip"),
    [*((changes, "shuffled") for changes in CHANGES), ("swap", "as it is"), ("chain", "csv")],
)
def test_changes_apply_once_to_the_original_and_not_again_to_its_correction(pets, changes, trip):
    first = open_on(pets)
    first.relabel([1, 2], "cat")
    first.exclude(3)
    change(first, CHANGES[changes])
    first.relabel([4, 5], first.report.classes[-1])
    expected = by_tag(first)
    for data in (pets, first.corrected()):
        later = open_on(TRIPS[trip](data))
        assert by_tag(later) == expected
        assert later.unmatched.empty
        assert len(later.decisions) >= 4

    later.rename_class(later.report.classes[0], "last")
    later.relabel(7, "last")
    later.queue(3)
    assert by_tag(first) == by_tag(open_on(later.corrected())) == by_tag(later)


@pytest.mark.parametrize("changes", CHANGES)
def test_with_no_decision_at_all_the_file_is_still_found(pets, changes):
    first = open_on(pets)
    change(first, CHANGES[changes])
    for data in (pets, first.corrected()):
        later = open_on(TRIPS["shuffled"](data))
        assert (later.path, by_tag(later)) == (first.path, by_tag(first))


def test_a_swap_of_labels_with_no_x_is_applied_once(pets, p):
    first = clw.Review(clw.find_issues(y=pets["pet"], y_proba=p), "only_y.db")
    change(first, CHANGES["swap"])
    swapped = p.rename(columns={"cat": "dog", "dog": "cat"})
    later = clw.Review(clw.find_issues(y=first.corrected(), y_proba=swapped), "only_y.db")
    assert later.corrected().equals(first.corrected())


@pytest.mark.parametrize(("old", "new"), [("cat", "feline"), ("cat", "dog"), ("cat", "Cat")])
def test_new_rows_that_still_have_the_old_name_get_the_new_one(pets, old, new):
    first = open_on(pets)
    first.relabel(1, old)
    first.rename_class(old, new)
    more = make_pets(30, seed=1)[0].assign(tag=lambda frame: "new " + frame["tag"])
    later = open_on(pd.concat([first.corrected(), more], ignore_index=True))
    assert by_tag(later) == by_tag(first) | dict(more.replace(old, new)[["tag", "pet"]].to_numpy())
    assert sorted(later.report.classes) == sorted(first.report.classes)
    assert later.decisions["label"].tolist() == [new]


@pytest.mark.parametrize("id", [None, "tag"])
@pytest.mark.parametrize("is_corrected", [False, True])
def test_a_merge_names_the_later_rows_that_it_reaches_until_they_are_decided(
    pets, is_corrected, id
):
    first = open_on(pets, id=id)
    first.rename_class("cat", "dog")
    earlier = first.corrected() if is_corrected else pets
    assert open_on(TRIPS["shuffled"](earlier), id=id).warnings == []

    more = make_pets(30, seed=1)[0].assign(tag=lambda frame: "new " + frame["tag"])
    cats = 90 + more.index[more["pet"] == "cat"]
    with pytest.warns(clw.LabelWarning, match=rf"{len(cats)} new rows labelled 'cat' \({cats[0]},"):
        later = open_on(pd.concat([earlier, more], ignore_index=True), id=id)
    later.add_class("cat")
    later.relabel(cats, "cat")
    assert later.warnings == []
    assert later.labels.tolist() == [*first.labels, *more["pet"]]
    assert by_tag(open_on(later.corrected(), id=id)) == by_tag(later)


def test_a_merge_does_not_reach_a_table_whose_sorted_labels_alone_agree(pets):
    pets, other = (t.assign(pet=sorted(pets["pet"])) for t in (pets, make_pets(seed=1)[0]))
    open_on(pets, "job.db").rename_class("cat", "dog")
    later = open_on(other, "job.db")
    assert later.corrected().equals(other)
    assert "made on other data" in later.warnings[-1]


def test_a_rename_can_be_undone_in_a_later_round(pets):
    first = open_on(pets)
    first.relabel(1, "cat")
    before = by_tag(first)
    first.rename_class("cat", "feline")
    later = open_on(first.corrected())
    later.undo()
    assert by_tag(later) == before


def test_ids_still_follow_edited_rows_when_every_class_is_renamed(pets):
    first = open_on(pets, id="tag")
    first.relabel(1, "cat")
    change(first, [(name, name + "s") for name in first.report.classes])
    later = open_on(first.corrected().assign(weight=pets["weight"] * 2), id="tag")
    assert later.decisions["label"].to_dict() == {1: "cats"}


def test_a_decision_among_shuffled_copies_survives_a_merge(pets):
    copies = pd.concat([pets, pets.loc[[1, 1]].assign(pet=["cat", "dog"])], ignore_index=True)
    first = open_on(copies)
    first.reject(90)
    first.rename_class("cat", "dog")
    for data in (copies, first.corrected()):
        later = open_on(TRIPS["shuffled"](data))
        assert later.decisions["label"].tolist() == ["dog"]


def test_a_name_that_the_labels_can_no_longer_hold_is_reported(pets):
    numbered = pets.assign(pet=pets["pet"].map({"bird": "1", "cat": "2", "dog": "3"}))
    first = open_on(numbered)
    change(first, [("1", "7"), ("2", "two")])
    later = open_on(TRIPS["csv"](numbered))
    assert later.report.classes == [7, 2, 3]
    assert "cannot hold 'two'" in later.warnings[0]


def test_swapped_tags_are_swapped_once():
    photos, p = make_tagged()
    first = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    first.toggle(0, "cat")
    change(first, CHANGES["swap"])
    later = clw.Review(clw.find_issues(first.corrected(), "tags", y_proba=p[:, [0, 2, 1]]))
    assert later.corrected().equals(first.corrected())
    assert later.decisions["label"].tolist() == [["bird", "dog"]]


def test_changes_to_another_label_column_in_the_same_file_do_not_apply(pets, p):
    table = pets.assign(guess=pets["pet"])
    open_on(table, "both.db").rename_class("cat", "feline")
    other = clw.Review(clw.find_issues(table, "guess", y_proba=p), "both.db")
    assert other.report.classes == ["bird", "cat", "dog"]


def test_one_hot_columns_are_recognised_under_their_new_names(pets, p):
    table = pets.drop(columns="pet").join(pd.get_dummies(pets["pet"]))
    first = clw.Review(clw.find_issues(table, list(p), y_proba=p))
    first.relabel(1, "cat")
    change(first, CHANGES["chain"])
    names = first.report.classes
    later = clw.Review(clw.find_issues(first.corrected(), names, y_proba=p.set_axis(names, axis=1)))
    assert later.corrected().equals(first.corrected())
    assert later.decisions["label"].to_dict() == {1: "feline"}


def test_changes_that_were_made_on_other_data_do_not_apply(review):
    review.rename_class("cat", "dog")
    others, p = make_pets(seed=1)
    others["tag"] += "b"
    with pytest.warns(clw.LabelWarning, match="not applied: it was made on other data"):
        later = review_of(others, p, review.path)
    later.reject(0)
    assert later.corrected().equals(others)
