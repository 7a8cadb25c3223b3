"""The map of the rows, by real drags and keys."""

import json

from playwright.sync_api import expect

from tests.browser.reviews import LISTED

PATTERN = """
pets, p, truth = make_pattern()
review = clw.Review(clw.find_issues(pets, "pet", y_proba=p))
is_clump = (truth == "dog") & (pets["shelter"] == "A")
"""
AROUND_THE_CLUMP = """[
    (review.report.map[is_clump].min() - 0.01).astype(float).tolist(),
    (review.report.map[is_clump].max() + 0.01).astype(float).tolist(),
]"""
COLOURED_PIXELS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((value, at) => at % 4 === 3 && value === 255).length;
}"""


def lasso_the_clump(screen, laptop):
    (left, bottom), (right, top) = laptop.value(AROUND_THE_CLUMP)
    screen.drag_on_map((left, bottom), (left, top), (right, top), (right, bottom))
    screen.expect_text("On the map")
    listed, clump = laptop.value(LISTED), laptop.value("pets.index[is_clump].tolist()")
    assert set(clump) <= set(listed)
    assert len(listed) < 2 * len(clump)
    return listed


def coloured_pixels(screen, canvas, unlike=0):
    """Once the map has been drawn again."""
    screen.page.wait_for_function(
        f"([canvas, old]) => ({COLOURED_PIXELS})(canvas) !== old",
        arg=[canvas.element_handle(), unlike],
    )
    return canvas.evaluate(COLOURED_PIXELS)


def test_a_lasso_lists_a_clump_which_gets_one_label(show_review, laptop):
    screen = show_review(PATTERN)
    listed = lasso_the_clump(screen, laptop)
    screen.button(f"Give {len(listed)} rows one label").click()
    screen.dialog.get_by_role("combobox").fill("dog")
    screen.press("Enter")
    screen.dialog.get_by_role("button", name="Change to dog").click()
    screen.expect_text(f"{len(listed)} rows relabelled")
    assert laptop.value(f"review.labels[{listed}].unique().tolist()") == ["dog"]
    screen.button("Undo").click()
    screen.expect_text(f"Undone: {len(listed)} rows relabelled")
    screen.expect_saved(0)


def test_the_label_for_a_lasso_can_be_checked_first(show_review, laptop):
    screen = show_review(PATTERN)
    lasso_the_clump(screen, laptop)
    screen.button("one label").click()
    screen.dialog.get_by_role("combobox").fill("dog")
    screen.press("Enter")
    screen.button("Check a sample first").click()
    screen.expect_text("Which label is right?")
    expect(screen.rows.first).to_contain_text("cat or dog")
    screen.expect_saved(0)


def test_a_cell_lights_its_rows_and_a_decision_recolours_them(show_review, laptop):
    screen = show_review()
    canvas = screen.open_map()
    everything = coloured_pixels(screen, canvas)
    laptop.execute("review.select('cat', 'bird')")
    assert 0 < coloured_pixels(screen, canvas, everything) < everything / 4

    screen.widget.get_by_label("Colour by").select_option(label="Decision")
    screen.button("Back to the queue").click()
    screen.page.wait_for_function(
        f"canvas => !({COLOURED_PIXELS})(canvas)", arg=canvas.element_handle()
    )
    screen.start().press("a")
    assert coloured_pixels(screen, canvas) > 0


def test_it_names_hovers_moves_and_lists_by_keyboard(show_review, laptop, serious_findings):
    screen = show_review()
    canvas = screen.open_map()
    expect(screen.widget.locator(".regions span").first).to_be_visible()
    x, y = laptop.value("review.report.map.iloc[7].astype(float).tolist()")
    screen.drag_on_map((x, y))
    screen.expect_text("On the map")
    assert 7 in laptop.value(LISTED)
    box = canvas.bounding_box()
    scale = min(box["width"], box["height"]) - 24
    at = {"x": box["width"] / 2 + (x - 0.5) * scale + 1, "y": box["height"] / 2 - (y - 0.5) * scale}
    canvas.hover(position=at)
    expect(screen.widget.get_by_role("tooltip")).to_contain_text("seen on day")

    canvas.focus()
    screen.press("Enter")
    screen.expect_text("· 300 rows")
    screen.press("+", "+", "ArrowLeft", "Enter")
    expect(screen.widget.get_by_text("· 300 rows")).to_have_count(0)
    assert len(laptop.value(LISTED)) < 300
    assert len(json.dumps(laptop.cells())) < 20_000

    assert serious_findings(laptop.page) == []
    laptop.set_theme("Dark")
    try:
        assert serious_findings(laptop.page) == []
    finally:
        laptop.set_theme("Light")
