"""Copies, the other lists, a column's breakdown and the classes, as the page asks for them."""

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from clwidgets.protocol.encoding import values_in_words
from tests.protocol.asking import NOTHING_SEEN, Page
from tests.review.cases import make_copies, make_pets, make_tagged, outcomes, review_of


@pytest.fixture
def review():
    return review_of(*make_copies())


@pytest.fixture
def page(review):
    page = Page(review)
    page.ask("select", seen=NOTHING_SEEN, scope="duplicates")
    return page


def decide_group(page, row, label, keeps_copies, uid="u"):
    key = page.opened["setup"]["classesKey"]
    details = {"classes_key": key, "rows": [], "as_of": [], "seen": NOTHING_SEEN, "uid": uid}
    return page.reply("decide_group", row=row, label=label, keeps_copies=keeps_copies, **details)


def test_the_lists_are_counted_or_say_what_they_need(page):
    copies, leaks = page.wait_for(2, "screened", names=["duplicates", "leaks"])
    assert (copies["rows"], copies["groups"], copies["groupsDiffering"]) == (10, 2, 1)
    assert "train=" in leaks["problem"]
    pets, p = make_pets()
    bare = clw.Review(clw.find_issues(y=pets["pet"], y_proba=p), "bare.db")
    found = Page(bare).wait_for(2, "screened", names=["duplicates", "outliers"])
    assert all("no X" in each["problem"] for each in found)
    with pytest.raises(clw.InputError, match="no X"):
        bare.filter("duplicates")
    assert bare.selection.index.equals(bare.queue(9).index)


def test_a_list_starts_in_its_own_order_and_can_be_sorted(review):
    review.sort("weight")
    review.filter("duplicates")
    assert review.selection.index.tolist() == [1, 91, 90, 2, *range(92, 98)]
    review.sort("row", descending=True)
    assert review.selection.index.tolist() == [*range(97, 89, -1), 2, 1]
    review.filter("duplicates", search="p001")
    assert review.selection.index.tolist() == [1, 91, 90]
    review.filter("all")
    assert review.selection["error_probability"].is_monotonic_decreasing


def test_a_row_has_its_copies_beside_it_and_first_those_with_another_label(page):
    copies = page.details(91)[0]["copies"]
    assert (copies["size"], copies["labelsDiffer"]) == (3, True)
    assert [copy["position"] for copy in copies["others"]] == [90, 1]
    assert copies["others"][0]["differences"] == []
    page.ask("select", seen=NOTHING_SEEN, scope="all")
    assert page.details(91)[0]["copies"] is None


def test_a_group_gets_one_label_in_one_action(page, review):
    label = review.labels[1]
    review.exclude(91)
    for _ in range(2):
        decide_group(page, 90, [review.report.classes.index(label)], True)
    assert outcomes(review) == {
        1: ("reject", label),
        90: ("relabel", label),
        91: ("exclude", label),
    }
    assert review.progress["errors_found"].tolist()[-1] == 2
    review.undo()
    assert review.decisions.index.tolist() == [91]


def test_a_group_too_large_to_see_is_decided_in_bulk(page, review):
    decide_group(page, 2, [0], True)
    assert review.decisions["bulk"].tolist() == [True] * 7
    assert "has no copy" in decide_group(page, 3, [0], True, "v")["error"]


def test_excluded_copies_are_no_errors_found(page, review):
    decide_group(page, 91, [review.report.classes.index(review.labels[91])], False)
    assert review.decisions["decision"].to_dict() == {1: "exclude", 90: "exclude", 91: "reject"}
    assert review.progress.empty and review.breakdown("pet")["errors"].sum() == 0
    review.undo()
    assert review.decisions.empty


def test_spare_copies_leave_a_row_of_each_group_and_every_dispute(page, review):
    def exclude_spare(offer):
        version = page.ask("sync", seen=NOTHING_SEEN)["listing"]["version"]
        reply = page.reply("offer", offer=offer, version=version, spare=True)
        page.reply("decide_offer", seen=NOTHING_SEEN, uid=offer, offer=offer, decision="exclude")
        return reply

    review.exclude(2)
    review.reject(95)
    assert exclude_spare("a")["result"] == 5
    assert review.corrected().index[-3:].tolist() == [90, 91, 95]
    assert "No copy is spare" in exclude_spare("b")["error"]
    review.relabel(90, review.labels[1])
    assert exclude_spare("c")["result"] == 2
    assert review.corrected().index[-2:].tolist() == [90, 95]


def test_a_slice_is_listed_with_the_rows_that_it_counted():
    pets, p = make_pets(300)
    price = pets["weight"].map("{:.3f}".format).mask(pets.index % 50 == 0, "unknown")
    page = Page(review_of(pets.assign(weight=price.mask(pets.index == 1)), p))
    breakdown = page.ask("breakdown", column=1, in_ranges=None, term="")
    assert breakdown["hasRanges"] and breakdown["slices"][0]["text"].startswith("under ")
    assert breakdown["slices"][-1]["rows"] == 7
    for each in breakdown["slices"]:
        where = {"column": 1, "row": each["row"], "in_ranges": True}
        listing = page.ask("where", seen=NOTHING_SEEN, **where)["listing"]
        assert (listing["total"], listing["where"]) == (each["rows"], [[1, each["text"]]])


def test_many_values_come_a_few_at_a_time_and_can_be_searched():
    page = Page(review_of(*make_pets(300)))
    whole = page.ask("breakdown", column=0, in_ranges=None, term="")
    assert (len(whole["slices"]), whole["total"]) == (50, 300)
    found = page.ask("breakdown", column=0, in_ranges=None, term="P299")
    assert [(each["text"], each["row"]) for each in found["slices"]] == [("p299", 299)]


def test_an_overlapping_pair_lists_the_rows_that_it_counts():
    photos, p = make_tagged()
    photos.at[0, "tags"] = ["bird", "dog"]
    tagged = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    for page in Page(review_of(*make_pets(300))), Page(tagged):
        first, second, n_rows, _ = page.ask("classes")["overlaps"][0]
        cell = {"scope": "pair", "given": first, "likely": second}
        assert page.ask("select", seen=NOTHING_SEEN, **cell)["listing"]["total"] == n_rows > 0


def change_class(page, old, new, **seen):
    key = page.ask("sync", seen=NOTHING_SEEN)["setup"]["classesKey"]
    seen = NOTHING_SEEN | seen
    return page.reply(
        "change_class", seen=seen, uid=f"{old}{new}", old=old, new=new, classes_key=key
    )


def test_a_change_of_classes_keeps_the_list_and_the_cursor():
    review = review_of(*make_pets())
    page = Page(review)
    review.filter("all", label=review.labels[40])
    listed = review.selection.index.tolist()
    code = review.report.classes.index(review.labels[40])
    for old, new in [(None, " fish "), (code, "renamed")]:
        snapshot = change_class(page, old, new, cursor=[listed.index(40), 40])["result"]
        assert review.selection.index.tolist() == listed and listed[snapshot["cursor"]] == 40
    assert {"fish", "renamed"} < {*snapshot["setup"]["classes"]}
    change_class(page, code, (code + 1) % 3)
    assert "renamed" not in review.report.classes
    assert sum(page.ask("classes")["sizes"]) == 90


def test_a_typed_number_is_a_number_among_numbered_classes():
    labels = pd.Series(np.arange(30) % 2)
    review = clw.Review(clw.find_issues(y=labels, y_proba=0.1 + 0.8 * labels))
    change_class(Page(review), 1, "7")
    assert review.corrected().tolist() == (7 * labels).tolist()


def test_ranges_are_put_in_words():
    ranges = pd.IntervalIndex.from_breaks([-np.inf, 0.5, 20, np.inf], closed="left")
    words = values_in_words((*ranges, pd.Period("2024-03-06", "W"), None))
    assert words == "under 0.5, 0.5 to under 20, 20 or more, week of 2024-03-04, (empty)"


def test_a_leak_has_the_training_rows_label_and_picture():
    images = np.random.default_rng(0).integers(255, size=(80, 8, 8), dtype=np.uint8)
    images[5], labels = images[71], np.array(["a", "b"] * 40)
    report = clw.find_issues(images[:20], labels[:20], train=(images[20:], labels[20:]))
    page = Page(clw.Review(report))
    assert page.ask("select", seen=NOTHING_SEEN, scope="leaks")["listing"]["total"] == 1
    copies = page.details(5)[0]["copies"]
    (copy,) = copies["others"]
    assert (copy["name"], copy["trainingLabel"], copies["labelsDiffer"]) == ("51", "b", False)
    ours, theirs = page.wait_for(2, "pictures", wanted=[[5, "tile"], [copy["position"], "tile"]])
    assert ours[2]["url"] == theirs[2]["url"]
