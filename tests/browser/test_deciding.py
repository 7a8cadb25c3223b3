"""Each click and key does what the screen led the reviewer to expect."""

import pytest
from playwright.sync_api import expect

from tests.browser.reviews import LISTED

DECIDED = "[[row, d] for row, d in review.decisions['decision'].items()]"
THREE_ROWS = "review = review_of(pets[:30], p); review.filter('suspected')"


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


def test_the_view_follows_the_cursor(show_review, laptop):
    screen = show_review()
    # As beneath a long cell: only the first rows show above the notebook's lower edge.
    screen.widget.evaluate("widget => widget.style.marginTop = '330px'")
    expect(screen.rows.last).not_to_be_in_viewport()
    screen.expect_to_follow(["r"] * 12 + ["ArrowDown"] * 9 + ["ArrowUp"] * 12)
    screen.expect_saved(12)

    # The row is now within the window, but behind the notebook's toolbar.
    outer = laptop.page.locator(".jp-WindowedPanel-outer")
    hidden_by = screen.detail.bounding_box()["y"] + 150 - outer.bounding_box()["y"]
    outer.evaluate("(outer, by) => outer.scrollBy(0, by)", hidden_by)
    screen.expect_to_follow(["x"])
    assert laptop.value("len(review.history)") == 12


def test_undo_and_redo_show_at_once_while_a_cell_runs(show_review, laptop):
    screen, listed = show_review(), laptop.value(LISTED)
    screen.press("x")
    screen.expect_saved(1)
    with laptop.busy():
        screen.press("r", "u", *["Control+z"] * 4)
        screen.expect_current(listed[0])
        expect(screen.rows.locator(".verdict")).to_have_count(0)
        screen.press("Control+Shift+z")
        expect(screen.rows.first).to_contain_text("excluded")
        screen.press("j", "r", "Control+z", "a")
        screen.expect_current(listed[2])
    screen.expect_saved(2)
    screen.expect_current(listed[2])
    assert dict(laptop.value(DECIDED)) == {listed[0]: "exclude", listed[1]: "accept"}


def test_keys_do_nothing_until_an_undo_of_pythons_decision_shows(show_review, laptop):
    screen = show_review(
        "review = review_of(pets, p); review.filter('suspected')\n"
        "review.reject(review.selection.index[4])"
    )
    listed = laptop.value(LISTED)
    with laptop.busy():
        screen.press("Control+z", "a")
        screen.expect_text("Deciding resumes")
        screen.press("a")
        expect(screen.widget.get_by_text("Deciding resumes")).to_be_in_viewport()
    screen.expect_saved(0)
    screen.expect_current(listed[4])
    assert laptop.value("review.history['action'].tolist()") == ["decide", "undo"]


@pytest.mark.parametrize("change", ["search", "sort"])
def test_keys_do_nothing_to_a_list_that_is_being_replaced(show_review, laptop, change):
    screen = show_review()
    with laptop.busy():
        if change == "search":
            screen.press("/", *"p120", "Enter")
        else:
            screen.table.get_by_role("button", name="Row", exact=True).click()
        screen.press("x")
    first = {"search": 120, "sort": 0}[change]
    screen.expect_current(first)
    screen.press("r")
    screen.expect_saved(1)
    assert laptop.value(DECIDED) == [[first, "reject"]]


def test_the_end_of_the_list_takes_no_key_and_says_what_is_next(
    show_review, laptop, serious_findings
):
    screen, listed = show_review(THREE_ROWS), laptop.value(LISTED)
    screen.press("j", "a", "a", "x", "j", "x")
    expect(screen.end).to_contain_text("1 row is still undecided")
    expect(screen.end).to_be_in_viewport(ratio=0.9)
    assert serious_findings(laptop.page) == []
    screen.press("k")
    screen.expect_current(listed[2])
    screen.press("a")
    screen.button("Go to the first undecided row").click()
    screen.expect_current(listed[0])
    screen.press("a", "x")
    screen.expect_saved(3)
    assert dict(laptop.value(DECIDED)) == dict.fromkeys(listed, "accept")
    screen.end.get_by_role("button", name="Go on with the queue").click()
    screen.expect_text("· 30 rows")


def test_the_end_is_found_past_decided_rows_that_the_page_has_not_loaded(show_review, laptop):
    screen = show_review(
        "review = review_of(pets, p); review.filter('all')\n"
        "review.reject(review.selection.index[1:])"
    )
    screen.press("a")
    expect(screen.end).to_contain_text("All 300 rows")
    screen.press("x")
    screen.expect_saved(300)
    assert "exclude" not in dict(laptop.value(DECIDED)).values()


def test_a_menu_keeps_the_keys_only_when_reached_by_keyboard(show_review, laptop):
    screen, listed = show_review(), laptop.value(LISTED)
    for decided, name in enumerate(["Rows", "Class", "Decision"], start=1):
        screen.widget.get_by_label(name, exact=True).click()
        screen.press("Escape", "a")
        screen.expect_saved(decided)
    screen.expect_names(listed[:10])

    screen.press("/", "Shift+Tab", "c")
    screen.expect_names(listed[:3])
    with laptop.busy():
        screen.press("ArrowUp", "ArrowUp")
    screen.expect_names(listed[3:13])
    screen.press("Escape", "r")
    screen.expect_saved(4)


def test_undo_cancels_a_spot_check_and_leaves_the_decision_before_it(show_review, laptop):
    screen, listed = show_review(), laptop.value(LISTED)
    screen.press("r")
    screen.expect_saved(1)
    screen.button("Spot check").click()
    screen.dialog.get_by_text("1000 rows").click()
    screen.button("Draw the sample").click()
    expect(screen.table.get_by_role("columnheader", name="Suggested")).to_have_count(0)
    screen.start().press("Control+z")
    screen.expect_text("To review")
    assert laptop.value(DECIDED) == [[listed[0], "reject"]]
    assert laptop.value("len(review.session.errors_left.latest_sample())") == 0


def test_a_rows_buttons_say_what_they_do(show_review, laptop):
    screen, listed = show_review(), laptop.value(LISTED)
    expect(screen.rows.first.get_by_role("button")).to_have_text(["Change", "Keep"])
    screen.rows.nth(0).get_by_text("Keep", exact=True).click()
    screen.rows.nth(1).get_by_text("Change", exact=True).click()
    screen.expect_saved(2)
    assert dict(laptop.value(DECIDED)) == {listed[0]: "reject", listed[1]: "accept"}


@pytest.mark.parametrize(
    ("name", "n_decided"), [("Exclude", 3), ("Undo", 1), ("Next page", 2), ("Examples", 2)]
)
def test_a_clicked_button_leaves_space_and_enter_to_the_list(show_review, laptop, name, n_decided):
    screen = show_review()
    screen.press("r", "r")
    screen.button(name).click()
    expect(screen.current.get_by_role("checkbox")).to_be_visible()
    screen.press("Enter", "Space")
    expect(screen.current.get_by_role("checkbox")).to_be_checked()
    screen.expect_saved(n_decided)


def test_a_button_that_was_reached_by_keyboard_is_pressed_by_space(show_review):
    screen = show_review()
    screen.button("Exclude").focus()
    screen.press("Space")
    screen.expect_saved(1)


def test_the_bulk_dialog_counts_the_picked_rows_that_are_decided(show_review):
    screen = show_review()
    screen.press("r", "x")
    screen.table.get_by_role("checkbox", name="Pick this page").click()
    screen.press("b")
    expect(screen.dialog).to_contain_text("2 of them are already decided")

    screen.press("Escape")
    screen.table.get_by_role("button", name="Row", exact=True).click()
    screen.expect_current(0)
    screen.press("u")
    expect(screen.dialog).to_contain_text("2 of them are already decided")


def test_a_spot_check_judges_the_label_that_a_row_has_now(show_review, laptop):
    screen = show_review(
        "review = review_of(pets, p); cats = pets.index[pets['pet'] == 'cat']\n"
        "review.record(pets['pet'].drop(cats)); review.relabel(cats, 'dog')\n"
        "sample = review.spot_check(4).index.tolist()"
    )
    expect(screen.rows.locator("td:nth-child(4)")).to_have_text(["dog"] * 4)
    screen.actions.get_by_role("button", name="Keep dog").click()
    screen.press("u", "l", *"cat", "Enter")
    for place, outcome in enumerate(["kept dog", "unsure", "changed to cat"]):
        expect(screen.rows.nth(place).locator(".verdict")).to_have_text(outcome)

    laptop.execute("review.relabel([sample[3], cats.difference(sample)[0]], 'bird')")
    screen.actions.get_by_role("button", name="Keep bird").click()
    expect(screen.end).to_be_visible()
    expect(screen.status).to_have_text("Saved")
    assert laptop.value("review.decisions.loc[sample, ['decision', 'label']].values.tolist()") == [
        ["relabel", "dog"],
        ["unsure", "dog"],
        ["relabel", "cat"],
        ["relabel", "bird"],
    ]
