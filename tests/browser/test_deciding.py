"""Each click and key does what the screen led the reviewer to expect."""

from playwright.sync_api import expect

from tests.browser.reviews import LISTED

DECIDED = "[[row, d] for row, d in review.decisions['decision'].items()]"
THREE_ROWS = "review = review_of(pets[:30], p)"


def test_one_click_ticks_or_unticks_any_row(show_review, laptop):
    screen, listed = show_review(), laptop.value(LISTED)
    boxes = screen.rows.get_by_role("checkbox")
    for place in (1, 3, 5):
        boxes.nth(place).click()
    expect(screen.rows.get_by_role("checkbox", checked=True)).to_have_count(3)

    screen.table.get_by_role("checkbox", name="Pick this page").click()
    for place in (0, 2):
        boxes.nth(place).click()
    screen.press("x", "Enter")
    screen.expect_saved(8)
    assert set(dict(laptop.value(DECIDED))) == {listed[1], *listed[3:10]}


def test_the_table_names_a_label_that_another_model_no_longer_suggests(show_review, laptop):
    named = "long = pets.assign(pet='a household ' + pets['pet']); q = p.add_prefix('a household ')"
    screen = show_review(f"{named}\nreview = review_of(long, q, id='tag')")
    row, path = laptop.value("[review.selection.index.tolist()[0], str(review.path)]")
    screen.press("a")
    screen.expect_saved(1)
    label = laptop.value(f"review.labels[{row}]")

    screen = show_review(
        f"q.loc[{row}] = ~q.columns.isin([{label!r}, long['pet'][{row}]]) * 1.0\n"
        f"review = review_of(long, q, {path!r}, id='tag'); review.filter(decision='decided')"
    )
    expect(screen.rows.first.locator(".verdict > :not(.offscreen)")).to_contain_text([label])
    screen.press("n", "z", "Enter")
    expect(screen.status).to_have_text("Saved")
    assert laptop.value(f"review.labels[{row}]") == label


def test_a_bulk_note_outlasts_the_choice_of_another_class(show_review, laptop):
    screen = show_review(THREE_ROWS)
    screen.button("Decide all").click()
    screen.dialog.get_by_label("Note").fill("one litter")
    screen.dialog.get_by_role("button", name="Another class").click()
    screen.dialog.get_by_role("option", name="dog").click()
    screen.dialog.get_by_role("button", name="Change to dog").click()
    screen.expect_saved(3)
    assert laptop.value("review.decisions['note'].tolist()") == ["one litter"] * 3


def test_a_bulk_accept_that_changes_nothing_says_kept(show_review):
    screen = show_review("review = review_of(pets, p); review.select('cat', 'cat')")
    screen.press("b")
    screen.button("Accept the suggestions").click()
    expect(screen.rows.locator(".verdict")).to_have_text(["kept cat"] * 10)
