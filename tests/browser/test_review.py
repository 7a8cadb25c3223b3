"""Looking and deciding, in JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.reviews import LISTED, REVIEW, SETUP, Screen, needs_ipywidgets_8, on_disk


@pytest.mark.main_path
def test_click_sort_accept_reject_restart_and_find_both(open_notebook):
    notebook = open_notebook(SETUP, REVIEW)
    screen = Screen(notebook.page)
    cells = [(cell["cell_type"], cell["source"]) for cell in notebook.cells()]
    rows = notebook.value("review.report.cell('cat', 'bird').index.tolist()")
    by_weight = notebook.value(f"pets.loc[{rows}].sort_values('weight').index.tolist()")
    screen.expect_text("Saves to pet.review.db")
    screen.expect_text("Start with the top row")

    def open_cell():
        name = f"given cat, likely bird: {len(rows)} rows"
        screen.matrix.get_by_role("gridcell", name=name).click()
        screen.expect_text("Given cat, suggested bird")
        screen.table.get_by_role("button", name="weight").click()
        screen.expect_names(by_weight[:10])

    open_cell()
    screen.rows.first.get_by_role("button", name="Change to bird").click()
    screen.expect_current(by_weight[1])
    screen.press("r", "d", "d", "z", "m", "1", "Delete")
    screen.expect_saved(2)
    assert on_disk(notebook.folder) == [(by_weight[0], "accept"), (by_weight[1], "reject")]

    notebook.restart()
    notebook.run_all()
    screen.expect_saved(2)
    open_cell()
    expect(screen.rows.nth(0)).to_contain_text("changed to bird")
    expect(screen.rows.nth(1)).to_contain_text("kept cat")
    assert notebook.value(f"review.labels[{by_weight[:2]}].tolist()") == ["bird", "cat"]
    assert [(cell["cell_type"], cell["source"]) for cell in notebook.cells()] == cells


def test_the_matrix_explains_and_lists_by_mouse_and_keyboard(show_review, laptop):
    screen = show_review()
    joint = laptop.value("review.report.confident_joint.to_numpy().tolist()")
    diagonal = screen.matrix.get_by_role("gridcell", name="given bird, likely bird")

    diagonal.click()
    expect(screen.widget.get_by_role("tooltip")).to_contain_text(
        f"{joint[0][0]} rows labelled bird"
    )
    screen.expect_text(f"· {joint[0][0]} rows")
    screen.press("ArrowDown", "Enter")
    screen.expect_text("Given cat, suggested bird")
    assert len(laptop.value(LISTED)) == joint[1][0]
    screen.matrix.get_by_role("rowheader", name="dog").click()
    screen.expect_text(f"· {sum(joint[2])} rows")
    screen.matrix.get_by_role("columnheader", name="cat").click()
    screen.expect_text(f"· {sum(line[1] for line in joint)} rows")
    screen.button("Show the method").click()
    screen.button("in no cell").click()
    screen.expect_text(f"· {laptop.value('len(review.report.uncounted)')} rows")

    screen.button("Estimate").click()
    expect(diagonal).to_have_text(laptop.value("str(review.report.calibrated_joint.iloc[0, 0])"))
    screen.button("%").click()
    expect(diagonal).to_contain_text("%")


def test_every_decision_by_keyboard_alone(show, laptop, serious_findings):
    page = show("review = review_of(pets, p)", "review")
    screen, keyboard = Screen(page), page.keyboard
    listed = laptop.value(LISTED)
    other = laptop.value(f"other_than(pets['pet'][{listed[2]}])")
    screen.table.focus()

    screen.press("a", "n")
    keyboard.type("a rare axolotl")
    screen.press("Enter", "r", "l")
    assert serious_findings(laptop.page) == []
    keyboard.type(other[:2])
    screen.press("Enter", "x", "u")
    screen.expect_saved(5)
    kinds = ["accept", "reject", "relabel", "exclude", "unsure"]
    assert on_disk(laptop.folder) == list(zip(listed[:5], kinds, strict=True))
    assert laptop.value("review.history['note'][1]") == "a rare axolotl"
    assert laptop.value(f"review.labels[{listed[2]}]") == other
    expect(screen.matrix.locator(".reviewed").first).to_be_visible()

    screen.press("Control+z")
    screen.expect_saved(4)
    screen.expect_current(listed[4])
    screen.press("Control+Shift+z")
    screen.expect_saved(5)
    screen.press("j", "j", "k", "PageDown")
    screen.expect_text("11–20 of 300")
    screen.expect_current(screen.names()[5])

    screen.press("?")
    expect(screen.dialog).to_contain_text("Change to the suggested label")
    screen.press("a", "Escape", "/")
    keyboard.type("p120")
    screen.expect_names([120])
    screen.expect_saved(5)
    assert len(laptop.cells()) == 2

    assert serious_findings(laptop.page) == []
    light = screen.widget.locator(".root").evaluate("e => getComputedStyle(e).color")
    laptop.set_theme("Dark")
    try:
        expect(screen.widget.locator(".root")).not_to_have_css("color", light)
        assert serious_findings(laptop.page) == []
    finally:
        laptop.set_theme("Light")


def test_no_row_is_decided_unseen(show_review, laptop):
    screen, keyboard = show_review(), laptop.page.keyboard
    for _ in range(6):
        keyboard.down("a")
    keyboard.up("a")
    screen.expect_saved(1)
    screen.actions.get_by_role("button", name="Exclude").dblclick()
    screen.expect_saved(2)
    screen.actions.get_by_role("button", name="Exclude").focus()
    for _ in range(6):
        keyboard.down("Enter")
    keyboard.up("Enter")
    screen.expect_saved(3)

    laptop.page.locator(".jp-WindowedPanel-outer").evaluate("e => e.scrollTop = e.scrollHeight")
    expect(screen.detail).not_to_be_in_viewport()
    screen.press("r")
    expect(screen.table).to_be_in_viewport()
    assert laptop.value("len(review.history)") == 3


def test_bulk_decisions_show_their_count_and_take_one_undo(show_review, laptop):
    screen = show_review("review = review_of(pets, p); review.filter('suspected')")
    listed = laptop.value(LISTED)
    screen.press("Space", "Shift+ArrowDown", "Shift+ArrowDown", "r")
    expect(screen.dialog).to_contain_text("Decide 3 picked rows")
    assert laptop.value("len(review.decisions)") == 0
    screen.press("Enter")
    screen.expect_saved(3)

    screen.press("b")
    expect(screen.dialog).to_contain_text(f"Decide {len(listed) - 3} undecided rows")
    screen.button("Accept the suggestions").click()
    screen.expect_saved(len(listed))
    assert laptop.value("review.history['bulk'].all().item()")
    screen.widget.get_by_label("Decision", exact=True).select_option(label="Kept")
    screen.expect_names(listed[:3])
    screen.button("Go on with the queue").click()
    screen.expect_text("· 300 rows")
    screen.expect_current(laptop.value("review.queue(1).index.tolist()[0]"))
    screen.button("Undo").click()
    screen.expect_saved(3)


@needs_ipywidgets_8
def test_linked_widgets_sit_in_boxes_and_share_the_selected_cell(open_notebook):
    notebook = open_notebook(
        SETUP,
        """review = review_of(pets, p)
matrix, table, heard = clw.ConfidentJointMatrix(review), clw.IssueTable(review), []
matrix.observe(lambda change: heard.append([*change.new, len(review.selection)]), "selected_cell")
ipywidgets.Tab([ipywidgets.HBox([matrix, table])])""",
        "clw.ConfidentJointMatrix(review.report)",
    )
    outputs = notebook.page.locator(".jp-OutputArea-output")
    boxed, alone = (Screen(notebook.page, outputs.nth(n).locator(".clwidgets")) for n in (0, 1))
    boxed.matrix.get_by_role("gridcell", name="given dog, likely cat").click()
    boxed.expect_text("Given dog, suggested cat")
    expect(boxed.table).to_have_count(1)
    n_rows = notebook.value("len(review.report.cell('dog', 'cat'))")
    assert notebook.value("heard") == [["dog", "cat", n_rows]]

    notebook.execute(
        "table.selected_cell = ('bird', 'dog'); review.reject(review.selection.index[0])"
    )
    expect(boxed.matrix.get_by_role("gridcell", selected=True)).to_have_accessible_name(
        re.compile("given bird, likely dog")
    )
    expect(boxed.rows.first).to_contain_text("kept bird")
    assert boxed.table.bounding_box()["x"] > boxed.matrix.bounding_box()["x"] + 100
    expect(boxed.table.get_by_role("columnheader", name="Decision")).to_be_in_viewport(ratio=0.99)

    alone.matrix.get_by_role("gridcell", name="given cat, likely cat").click()
    alone.expect_text("Given cat, suggested cat")


ITEMS = """
from IPython.display import HTML
from PIL import Image
Image.new("RGB", (300, 200), "teal").save("teal.jpg")
pets["photo"] = ["teal.jpg", "absent.jpg"] * 150
pets["remark"] = "<img src=x onerror='window.ran = true'>"

def render(row):
    return [HTML("<em>marked up</em>"), "<em>plain</em>", None][row.name] or 1 / 0

review = review_of(pets, p, images="photo", render=render)
review.filter("all")
review.sort("row")
"""


def test_the_detail_shows_pictures_and_keeps_text_as_text(show_review, laptop):
    screen = show_review(ITEMS)
    expect(screen.detail.locator("em")).to_have_text("marked up")
    expect(screen.detail.get_by_role("img", name="Row 0")).to_have_js_property("naturalWidth", 300)
    expect(screen.rows.first.get_by_role("img")).to_have_js_property("naturalWidth", 300)
    expect(screen.detail).to_contain_text("The model expected “dog”")
    screen.button("Examples").click()
    expect(screen.detail.get_by_role("listitem").get_by_role("img", name="Row")).to_have_count(6)
    expect(screen.detail.get_by_role("img", name="No such file")).to_have_count(0)
    screen.press("j")
    expect(screen.detail).to_contain_text("<em>plain</em>")
    expect(screen.detail).to_contain_text("No such file: absent.jpg")
    screen.press("j")
    expect(screen.detail).to_contain_text("render= raised ZeroDivisionError")
    expect(screen.rows.first).to_contain_text("<img src=x")
    assert laptop.page.evaluate("window.ran") is None


def test_a_spot_check_is_blind_and_ends_in_an_interval(show_review, laptop):
    screen = show_review()
    screen.expect_errors_left()
    screen.press(*"rrarrrar")
    screen.expect_text("2 of the last 8 were errors")
    expect(screen.widget.get_by_role("img", name="Errors found against rows")).to_be_visible()

    screen.button("Spot check").click()
    screen.button("50 rows").click()
    screen.button("Draw the sample").click()
    screen.expect_text("A random sample")
    expect(screen.widget.get_by_text(re.compile("Suggested$|Change to|threshold"))).to_have_count(0)
    screen.press("a")
    for row in laptop.value(LISTED):
        screen.expect_current(row)
        screen.press("r")
    screen.expect_text("95% interval, 50 checked")
    low, high = laptop.value("[review.remaining().low, review.remaining().high]")
    expect(screen.end).to_contain_text(f"Between {low} and {high} errors")


THOUSAND = """
generator = np.random.default_rng(0)
true = np.arange(8000) % 1000
given = np.where((true == 700) & (np.arange(8000) < 4000), 30, true)
given[:100] += 1
p = np.full((8000, 1000), 1e-4, dtype="float32")
p[np.arange(8000), true] = 0.9001
review = clw.Review(clw.find_issues(y=[f"kind {c:03}" for c in given], y_proba=p))
"""


def test_a_thousand_classes_stay_clickable(show_review, laptop, serious_findings):
    screen, keyboard = show_review(THOUSAND), laptop.page.keyboard
    name = "given kind 030, likely kind 700: 4 rows"
    pairs = screen.widget.get_by_role("list", name="Most confused pairs")
    expect(pairs.get_by_role("listitem").first.get_by_label(name)).to_be_visible()
    screen.widget.get_by_role("combobox", name="Find a class").fill("555")
    screen.press("Enter")
    screen.matrix.get_by_role("gridcell", name="given kind 555, likely kind 555: 8 rows").click()
    screen.expect_text("Given kind 555, suggested kind 555")

    screen.button("Overview").click()
    screen.widget.locator("canvas").click(position={"x": 0.705 * 220, "y": 0.035 * 220})
    screen.button("Zoom in").click()
    screen.expect_text("333 classes around the selection")
    screen.button("Overview").click()
    expect(screen.matrix.get_by_role("gridcell", selected=True)).to_have_accessible_name(name)
    assert serious_findings(laptop.page) == []

    screen.start().press("l")
    keyboard.type("987")
    screen.press("Enter")
    expect(screen.rows.first).to_contain_text("changed to kind 987")


TAGS = """
photos, p = make_tagged()
review = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
review
"""


def test_a_toggled_tag_is_there_after_a_restart(open_notebook, serious_findings):
    notebook = open_notebook(SETUP, TAGS)
    screen = Screen(notebook.page)
    screen.button("cat probably missing: 1 row").click()
    screen.expect_names([0])
    chip = screen.table.get_by_role("button", name="cat, probably missing, most in question")
    expect(chip).to_have_attribute("aria-pressed", "false")
    chip.click()
    screen.expect_saved(1)
    assert serious_findings(notebook.page) == []

    notebook.restart()
    notebook.run_all()
    screen.expect_saved(1)
    expect(chip).to_have_attribute("aria-pressed", "true")
    assert notebook.value("review.corrected()['tags'][0]") == ["bird", "cat"]

    screen.widget.get_by_label("Rows", exact=True).select_option(label="All rows")
    expect(screen.rows).to_have_count(10)
    before = screen.names()
    screen.button("Show the method").click()
    screen.widget.get_by_label("Aggregator").select_option(label="mean")
    after = "review.report.rescored(aggregator='mean').rows.nsmallest(10, 'label_quality').index"
    screen.expect_names(notebook.value(f"{after}.tolist()"))
    assert screen.names() != before


def test_the_page_follows_a_new_report_with_other_classes(show_review, laptop):
    screen = show_review()
    screen.press("l")
    expect(screen.dialog.get_by_role("option", name="dog")).to_be_visible()
    laptop.execute(
        """two = pets["pet"].replace({"cat": "mammal", "dog": "mammal"})
merged = pd.DataFrame({"bird": p["bird"], "mammal": 1 - p["bird"]})
with review.session.working() as session:
    session.replace_report(clw.find_issues(pets.assign(pet=two), "pet", y_proba=merged))"""
    )
    expect(screen.matrix.get_by_role("rowheader")).to_have_text(["bird", "mammal"])
    expect(screen.dialog).to_have_count(0)
    screen.expect_names(laptop.value(LISTED)[:10])
    screen.start().press("a")
    expect(screen.rows.first).to_contain_text(re.compile("changed to (bird|mammal)"))
    screen.expect_saved(1)
