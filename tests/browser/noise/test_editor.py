import numpy as np
import pytest
from playwright.sync_api import expect

from tests.lesson import NOISE

EDITOR = f"""
import clwidgets as clw
editor = clw.NoiseMatrixEditor([0, 1, 2, 4], {NOISE.tolist()})
seen = []
editor.observe(seen.append, "value")
editor
"""


def cell(page, true, given):
    grid = page.get_by_role("grid", name="Noise matrix")
    return grid.get_by_role("spinbutton", name=f"true {true} labelled {given}", exact=True)


def expect_column(notebook, true, percents):
    """On screen and in Python."""
    for given, percent in zip([0, 1, 2, 4], percents, strict=True):
        expect(cell(notebook.page, true, given)).to_have_value(str(percent))
    for _ in range(50):
        shares = notebook.value(f"editor.noise_matrix[{true}].tolist()")
        if np.allclose(shares, np.divide(percents, 100)):
            return
        notebook.page.wait_for_timeout(100)
    pytest.fail(f"Python has {shares}")


def test_cells_by_typing_keys_and_dragging(show, laptop):
    page, before = show(EDITOR, "editor"), laptop.cells()
    cell(page, 1, 0).click()
    page.keyboard.type("22,5%\n")
    expect_column(laptop, 1, [22.5, 77.5, 0, 0])
    assert laptop.value("seen[-1].new[0][1]") == 0.225

    for key in ("Control+ArrowDown", "Control+ArrowDown", "Shift+ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
    expect_column(laptop, 1, [22.5, 68.5, 9, 0])

    page.keyboard.type("95\n")
    expect_column(laptop, 1, [22.5, 0, 77.5, 0])
    expect(page.get_by_text("this cell stops at 77.5%")).to_be_visible()
    page.keyboard.type("axdd\n-5\n")
    expect(page.get_by_text("Type a percentage")).to_be_visible()
    page.keyboard.press("Control+z")
    expect_column(laptop, 1, [22.5, 68.5, 9, 0])

    box = cell(page, 0, 1).bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    page.mouse.down()
    page.mouse.move(box["x"] + 9, box["y"] + 9 - 60, steps=10)
    page.mouse.up()
    expect_column(laptop, 0, [60, 20, 10, 10])
    page.get_by_role("button", name="Undo", exact=True).click()
    expect_column(laptop, 0, [80, 0, 10, 10])

    cell(page, 0, 0).fill("50")
    expect_column(laptop, 0, [50, 0, 25, 25])
    assert laptop.cells() == before


def test_presets_undo_and_changes_from_python(open_notebook):
    notebook = open_notebook(EDITOR, width=1280, height=720)
    page = notebook.page
    preset, undo = page.get_by_label("Preset"), page.get_by_role("button", name="Undo", exact=True)
    page.get_by_role("slider", name="Overall noise").fill("25")
    expect_column(notebook, 0, [60, 0, 20, 20])
    preset.select_option(label="Next class")
    expect_column(notebook, 4, [25, 0, 0, 75])
    preset.select_option(label="Swap a pair")
    page.get_by_label("Second class").select_option(label="4")
    page.get_by_role("slider").fill("45")
    expect_column(notebook, 0, [55, 0, 0, 45])

    notebook.execute("editor.value = 0.3")
    expect_column(notebook, 0, [70, 10, 10, 10])
    undo.click()
    expect_column(notebook, 0, [55, 0, 0, 45])
    expect(page.get_by_role("slider", name="Noise in the pair")).to_have_value("45")

    preset.select_option(label="Random")
    page.get_by_role("slider", name="Sparsity").fill("100")
    expect(page.locator('[role="spinbutton"][aria-valuenow="45"]')).to_have_count(4)
    page.get_by_role("button", name="Reset").click()
    expect_column(notebook, 0, [80, 0, 10, 10])

    notebook.restart()
    expect(page.get_by_role("alert")).to_contain_text("The kernel has stopped")


def test_thirty_classes_and_a_reports_estimate(open_notebook, serious_findings):
    notebook = open_notebook(
        """
import numpy as np
import clwidgets as clw
true = np.arange(3000) % 30
report = clw.find_issues(y=clw.add_noise(true, 0.1), y_proba=np.eye(30)[true])
editor = clw.NoiseMatrixEditor(report)
editor
""",
        width=1280,
        height=720,
    )
    page = notebook.page
    page.get_by_label("Preset").select_option(label="Estimated")
    expect(cell(page, 29, 29)).to_have_value("90")
    page.get_by_label("Preset").select_option(label="No noise")
    expect(cell(page, 29, 29)).to_have_value("100")
    cell(page, 29, 0).click()
    page.keyboard.type("7\n")
    expect(cell(page, 29, 29)).to_have_value("93")
    expect(page.get_by_role("rowheader", name="0", exact=True)).to_be_in_viewport()
    expect(page.locator('[role="spinbutton"][tabindex="0"]')).to_have_count(1)
    assert page.locator(".clwidgets").bounding_box()["height"] <= 590
    assert serious_findings(page) == []


def test_an_arrow_leaves_a_cell_from_the_end_of_what_is_typed(show, laptop):
    page = show(EDITOR, "editor")
    cell(page, 1, 0).click()
    page.keyboard.type("25")
    for key in ("ArrowLeft", "ArrowRight"):
        page.keyboard.press(key)
        expect(cell(page, 1, 0)).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(cell(page, 2, 0)).to_be_focused()
    expect_column(laptop, 1, [25, 75, 0, 0])


def test_a_refusal_goes_with_the_next_thing_that_is_done(show, laptop):
    page = show(EDITOR, "editor")
    refusal = page.get_by_text("this cell stops at")
    for leave in (
        lambda: laptop.execute("editor.reset()"),
        lambda: page.keyboard.press("Control+z"),
        page.get_by_role("heading", name="Noise matrix").click,
    ):
        cell(page, 0, 1).click()
        page.keyboard.type("95\n")
        expect(refusal).to_be_visible()
        expect_column(laptop, 0, [0, 80, 10, 10])
        leave()
        page.evaluate("new Promise(requestAnimationFrame)")
        assert refusal.count() == 0


def test_the_slider_stops_at_the_noise_that_applies(show, laptop):
    code = "editor = clw.NoiseMatrixEditor([0, 1, 2, 4])\neditor.value = "
    matrix = [[0.9, 0, 0, 0], [0.1, 0.8, 0, 0], [0, 0.2, 1, 0], [0, 0, 0, 1]]
    page = show(f"{code}{matrix}", "editor")
    page.get_by_role("slider").fill("90")
    expect(page.get_by_text("Only 2 of 4 classes have noise")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_value("50")
    expect(page.locator(".slider b")).to_have_text("50%")
    expect_column(laptop, 0, [0, 100, 0, 0])


def test_a_preset_from_python_is_shown_as_it_was_asked_for(show, laptop):
    page = show(f"{EDITOR}editor.apply_preset('swap', 0.45, pair=(1, 4))", "editor")
    expect(page.get_by_role("slider", name="Noise in the pair")).to_have_value("45")
    expect(page.get_by_label("Second class").locator(":checked")).to_have_text("4")
    for preset, name in (("next_class", "Next class"), ("uniform", "Uniform")):
        laptop.execute(f"editor.apply_preset({preset!r}, 0.2)")
        expect(page.get_by_label("Preset").locator(":checked")).to_have_text(name)
    shown = [cell(page, 0, given).input_value() for given in (0, 1, 2, 4)]
    assert shown == ["80", "6.7", "6.7", "6.7"]


def test_each_preset_on_screen_is_the_matrix_that_python_builds(show, laptop):
    page = show(f"{EDITOR}other = clw.NoiseMatrixEditor(editor.classes)", "editor")
    for name, preset in [
        ("Uniform", "uniform"),
        ("Next class", "next_class"),
        ("Random", "random"),
        ("Swap a pair", "swap"),
    ]:
        page.get_by_label("Preset").select_option(label=name)
        page.get_by_role("slider").first.fill("30")
        laptop.execute(f"other.apply_preset({preset!r}, 0.3)")
        shares = laptop.value("other.value")
        expect(cell(page, 0, 0)).to_have_value("70")
        for _ in range(50):
            if np.allclose(laptop.value("editor.value"), shares):
                break
            page.wait_for_timeout(100)
        assert np.allclose(laptop.value("editor.value"), shares), name
    expect_column(laptop, 2, [0, 0, 100, 0])


def test_redo_brings_back_what_was_undone_until_the_next_edit(show, laptop):
    page = show(EDITOR, "editor")
    cell(page, 1, 0).click()
    page.keyboard.type("20\n30\n")
    for keys, percent in [
        (["Control+z"], 20),
        (["Control+Shift+z"], 30),
        (["Control+z", "Control+z", "Control+y"], 20),
        (["ArrowUp", "Control+Shift+z"], 21),
        (["5", "Control+Shift+z"], 5),
        (["Control+z"], 21),
    ]:
        for key in keys:
            page.keyboard.press(key)
        expect_column(laptop, 1, [percent, 100 - percent, 0, 0])
    page.get_by_role("button", name="Redo").click()
    expect_column(laptop, 1, [5, 95, 0, 0])
