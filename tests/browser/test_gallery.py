"""Photographs: the gallery, and zooming."""

import pytest
from playwright.sync_api import expect

PHOTOS = """
from PIL import Image
Image.new("RGB", (4000, 3000), "teal").save("large.jpg")
review = review_of(pets, p, images=["large.jpg"] * 300)
"""
DECIDED = "review.decisions[['decision', 'bulk']].reset_index().to_numpy().tolist()"
LISTED = "review.session.listing.positions[:8].tolist()"


def test_the_exceptions_are_marked_and_the_rest_is_decided_as_looked_at(
    show_review, laptop, serious_findings
):
    screen, listed = show_review(PHOTOS), laptop.value(LISTED)
    screen.button("Gallery").click()
    expect(screen.tiles.get_by_role("img")).to_have_count(8)
    assert screen.tiles.first.get_by_role("img").bounding_box()["width"] > 150
    screen.tiles.nth(1).click()
    screen.press("ArrowDown", "Space")
    expect(screen.tiles.get_by_role("checkbox", checked=True)).to_have_count(2)
    assert serious_findings(laptop.page) == []

    screen.button("Accept the other 6").click()
    screen.expect_saved(6)
    rest = sorted(set(listed) - {listed[1], listed[5]})
    assert laptop.value(DECIDED) == [[row, "accept", False] for row in rest]
    assert laptop.value("len(review.progress)") == 6

    screen.press("x", "u")
    screen.expect_text("9–16 of 300")
    expect(screen.button("Keep all 8")).to_be_enabled()
    screen.press("Shift+R")
    screen.expect_saved(16)
    assert laptop.value(f"review.decisions['decision'][{listed[1]}]") == "exclude"
    screen.press("Control+z")
    screen.expect_saved(8)


def test_a_page_is_not_decided_before_its_tiles_show_and_slow_files_stop_no_key(
    show_review, laptop
):
    slow = """
import threading
go_on, decode = threading.Event(), review.images.open
vars(review.images)["open"] = lambda *given: go_on.wait(60) and decode(*given)
"""
    screen = show_review(PHOTOS + slow)
    screen.press("g", "Shift+A", "r")
    screen.expect_saved(1)
    laptop.execute("go_on.set()")
    expect(screen.button("Accept all 7")).to_be_enabled()


def test_the_next_picture_is_there_before_its_row_is(show_review, laptop):
    screen = show_review(PHOTOS)
    picture = screen.detail.get_by_role("button", name="Zoom").get_by_role("img")
    expect(picture).to_have_js_property("naturalWidth", 1000)
    assert picture.bounding_box()["height"] > 230
    expect(screen.rows.get_by_role("img")).to_have_count(8)
    with laptop.busy():
        screen.press("r")
        screen.expect_current(screen.names()[1])
        expect(picture).to_have_attribute("alt", f"Row {screen.names()[1]}")


def test_the_item_zooms_and_pans_at_full_resolution(show_review, laptop, serious_findings):
    screen, mouse = show_review(PHOTOS), laptop.page.mouse
    screen.press("z")
    picture = screen.dialog.get_by_role("img")
    expect(picture).to_have_js_property("naturalWidth", 4000)
    assert serious_findings(laptop.page) == []
    whole = picture.bounding_box()
    screen.press("+", "+")
    expect(screen.dialog).to_contain_text("2.3×")
    zoomed = picture.bounding_box()
    assert zoomed["width"] > 2 * whole["width"]
    mouse.move(whole["x"] + 300, whole["y"] + 200)
    mouse.down()
    mouse.move(whole["x"] + 400, whole["y"] + 200, steps=4)
    mouse.up()
    assert picture.bounding_box()["x"] > zoomed["x"] + 50
    screen.press("Escape", "r")
    screen.expect_saved(1)


def test_a_zoomed_picture_is_decided_there_and_its_tile_shows_the_new_label(show_review, laptop):
    screen, listed = show_review(PHOTOS), laptop.value(LISTED)
    screen.press("g", "z")
    expect(screen.dialog.get_by_role("img")).to_be_visible()
    screen.press("Enter", "a")
    expect(screen.dialog.get_by_role("heading")).to_have_text(f"Row {listed[1]}")
    screen.dialog.get_by_role("button", name="Keep").click()
    screen.press("Escape")
    screen.expect_saved(2)
    assert laptop.value("review.history['decision'].tolist()") == ["accept", "reject"]
    label = laptop.value(f"review.labels[{listed[0]}]")
    expect(screen.tiles.first.locator(".caption")).to_have_text(label)


@pytest.mark.parametrize(
    ("keys", "n_decided"), [(["Shift+A"] * 2, 8), (["PageDown", "Shift+R"], 0)]
)
def test_a_page_that_has_only_just_come_up_is_not_decided(show_review, laptop, keys, n_decided):
    screen = show_review("review = review_of(pets, p, images=np.zeros((300, 8, 8)))")
    screen.press("g")
    expect(screen.button("Accept all 8")).to_be_enabled()
    laptop.page.wait_for_timeout(2000)  # The next page's pictures are fetched meanwhile.
    screen.press(*keys)
    expect(screen.button("Accept all 8")).to_be_enabled()
    screen.expect_saved(n_decided)
    screen.press("Shift+A")
    screen.expect_saved(n_decided + 8)
