"""What somebody sees who has never heard of the method."""

import re

from playwright.sync_api import expect

from tests.browser.reviews import LISTED

LONG_NAMES = """
names = {name: f"{name}_that_was_brought_in_from_the_shelter" for name in CLASSES}
pets["remark"] = [f"Where do I find the lead for the dog that came on day {n}?" for n in p.index]
review = review_of(pets.replace({"pet": names}), p.rename(columns=names))
"""
JARGON = re.compile(r"in no cell|threshold|P\(error\)|Quality|[Ff]lagged|[Ll]ikely")


def test_a_text_is_whole_beside_long_class_names_and_the_method_is_a_click_away(show_review):
    screen = show_review(LONG_NAMES)
    text = screen.rows.first.get_by_text("Where do I find")
    assert text.evaluate("span => span.scrollWidth <= span.clientWidth")
    screen.actions.scroll_into_view_if_needed()
    screen.expect_in_view()
    screen.button("Model").click()
    screen.expect_text("What the model expected")
    assert not JARGON.search(screen.widget.locator(".root").inner_text())
    screen.button("Show the method").click()
    for term in ("in no cell", "threshold", "Quality"):
        expect(screen.widget.get_by_text(term).first).to_be_attached()


def test_an_undo_says_what_it_took_back_from_another_list(show_review, laptop):
    screen, top = show_review(), laptop.value(LISTED)[0]
    screen.press("x")
    screen.expect_text(f"Row {top} excluded")
    screen.matrix.get_by_role("gridcell", name="given bird, likely bird").click()
    screen.expect_text("Given bird, suggested bird")
    screen.button("Undo").click()
    screen.expect_text(f"Undone: row {top} excluded")


def test_a_spot_check_is_dropped_and_its_decisions_stay(show_review):
    screen = show_review()
    screen.button("Spot check").click()
    screen.button("Draw the sample").click()
    screen.expect_text("A random sample")
    screen.start().press("r", "r")
    screen.expect_saved(2)
    screen.button("Drop this spot check").click()
    screen.expect_text("To review")
    screen.expect_saved(2)
    expect(screen.button("to go")).to_have_count(0)


def test_copies_that_are_given_one_label_no_longer_differ(show_review):
    screen = show_review("review = review_of(*make_copies()); review.filter('duplicates')")
    screen.tab("Lists").click()
    screen.expect_text("In 1 the labels differ")
    screen.start().press("s")
    screen.expect_text("No group's labels differ")
    expect(screen.start().detail).to_contain_text(
        "3 rows are the same or nearly, and they have one"
    )


def test_a_conflict_is_settled_by_taking_a_side(show_review, laptop):
    screen = show_review("""
review, other = (review_of(pets, p, f"{name}.db", reviewer=name) for name in ("ours", "theirs"))
review.accept(0, note="long " * 80)
other.exclude(0, note="long " * 80)
review.merge("theirs.db")
review.filter("all", decision="conflict")
""")
    expect(screen.detail.get_by_text("seen on day")).to_be_in_viewport(ratio=0.99)
    screen.button("Take theirs's decision").click()
    screen.expect_text("Row 0 excluded")
    assert laptop.value("[len(review.conflicts), review.decisions['decision'][0]]") == [
        0,
        "exclude",
    ]
