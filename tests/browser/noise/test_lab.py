import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.lesson import NOISE

SETUP = f"""
import pathlib, time
from sklearn.naive_bayes import GaussianNB

X, y = clw.datasets.make_pump_faults()
noise = {NOISE.tolist()}

class Moody(GaussianNB):
    '''Waits while the file "wait" exists, and fails while "fail" does.'''
    n_fits = 0

    def fit(self, X, y, sample_weight=None):
        Moody.n_fits += 1
        while pathlib.Path("wait").exists():
            time.sleep(0.02)
        if pathlib.Path("fail").exists():
            raise RuntimeError("out of <b>steam</b>")
        return super().fit(X, y, sample_weight)
"""
DIGITS = """from sklearn.datasets import load_digits
digits = load_digits()
lab = clw.NoiseLab(digits.images, digits.target, noise_matrix=0.3)"""
TEXTS = """tickets, teams = clw.datasets.make_support_tickets(200)
texts = "<b>Help</b> " + tickets.text
lab = clw.NoiseLab(texts, teams, noise_matrix=0.3, live=True)"""
BLOBS = """from sklearn.datasets import make_blobs
X, codes = make_blobs(900, 6, centers={}, random_state=0)
y = [f"Home > Kitchen > item {{code:02}}" for code in codes]
lab = clw.NoiseLab(X, y, noise_matrix=0.2, live=True)"""


@pytest.fixture(scope="module", autouse=True)
def projector(laptop):
    laptop.page.set_viewport_size({"width": 1280, "height": 720})
    laptop.page.evaluate("jupyterapp.shell.expandLeft()")


def button(page, name):
    return page.locator(".clwidgets").get_by_role("button", name=name)


def listed_rows(page):
    return page.get_by_role("table", name="Training rows").locator("tbody tr")


def status(page):
    return page.locator(".clwidgets").get_by_role("status")


def saved_state(notebook):
    (saved,) = json.loads(notebook.save().read_bytes())["metadata"]["widgets"].values()
    return [model["state"] | {"_esm": ""} for model in saved["state"].values()]


def type_share(page, percent):
    field = page.get_by_role("spinbutton", name="true 1 labelled 0")
    field.fill(str(percent))
    field.press("Enter")


@pytest.mark.main_path
def test_an_edit_updates_every_panel(show, laptop, serious_findings):
    page = show(f"{SETUP}lab = clw.NoiseLab(X, y, noise_matrix=noise, live=True)", "lab")
    expect(page.get_by_text("46.4 flips asked for, 46 made")).to_be_visible()
    type_share(page, 30)
    expect(page.get_by_text("58.4 flips asked for, 58 made")).to_be_visible()
    figures = laptop.value("lab.trial.figures")
    counts = [figures[name] for name in ("found", "missed", "false_alarms")]
    shares = [f"{figures[name]:.0%}" for name in ("precision", "recall")]
    expect(page.locator(".tiles dd")).to_have_text([*map(str, counts), *shares])
    for verdict, count in zip(("found", "missed", "false alarm"), counts, strict=True):
        expect(page.locator(f'.plot [data-verdict="{verdict}"]')).to_have_count(count)
    expect(page.locator(".bars .cleaned")).to_contain_text(f"{figures['error_cleaned']:.1%}")

    n_rows = laptop.value("len(lab.trial.report.cell(0, 1))")
    page.get_by_role("gridcell", name=f"given 0, likely 1: {n_rows} rows").click()
    expect(page.locator(".highlighted")).to_have_count(n_rows)
    names = laptop.value("[str(row) for row in lab.trial.report.cell(0, 1).index]")
    expect(listed_rows(page).get_by_role("button")).to_have_text(names)
    assert laptop.value("len(lab.selection)") == n_rows
    laptop.execute("lab.select()")
    expect(page.locator(".highlighted")).to_have_count(0)

    first_point = page.locator(".point path").first
    place = first_point.get_attribute("d")
    page.get_by_label("Horizontal axis").select_option(label="component 1")
    expect(first_point).not_to_have_attribute("d", place)

    assert serious_findings(page) == []

    button(page, "Estimated noise").click()
    estimate = page.get_by_role("table", name="Estimated noise").locator(".cell")
    percents = np.array(estimate.all_inner_texts(), dtype=int).reshape(4, 4)
    exact = laptop.value("lab.trial.report.noise_matrix.to_numpy().tolist()")
    assert np.abs(percents - 100 * np.array(exact)).max() <= 0.5
    assert serious_findings(page) == []


@pytest.mark.parametrize("n_classes", [2, 30])
def test_an_edit_and_its_effects_are_in_view_together(show, laptop, serious_findings, n_classes):
    page = show(BLOBS.format(n_classes), "lab")
    given, true = (f"Home > Kitchen > item {code:02}" for code in (n_classes - 1, n_classes - 2))
    expect(status(page)).to_have_text("Up to date")
    page.locator(".clwidgets").evaluate("widget => widget.scrollIntoView({block: 'end'})")
    field = page.get_by_role("spinbutton", name=f"true {true} labelled {given}")
    cell = page.get_by_role("gridcell", name=f"given {given}, likely {true}")
    before = cell.get_attribute("aria-label")
    field.click()
    page.keyboard.type("30\n")
    expect(cell).not_to_have_attribute("aria-label", before)
    expect(cell).to_be_in_viewport(ratio=0.9)
    cell.click()
    expect(page.get_by_role("button", name="List all rows")).to_be_visible()
    for part in (field, cell, listed_rows(page).first, page.locator(".highlighted").first):
        expect(part).to_be_in_viewport(ratio=0.5)
    for panel in page.locator(".lab > .panel").all():
        expect(panel).to_be_in_viewport(ratio=0.99)
        assert panel.evaluate("panel => panel.scrollHeight <= panel.clientHeight")
    assert page.locator(".clwidgets").bounding_box()["height"] <= 590

    names = page.locator(".lab").get_by_role("rowheader").locator("span")
    shown = names.all_inner_texts()
    assert shown[:n_classes] == shown[n_classes:]
    assert len(set(shown)) == n_classes
    assert names.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")
    assert serious_findings(page) == []


def test_the_largest_cell_of_many_is_found_from_a_menu(show):
    swap = "lab.apply_preset('swap', 0.3, pair=lab.classes[-2:])"
    page = show(f"{BLOBS.format(30)}\n{swap}", "lab")
    page.get_by_label("Largest cells").scroll_into_view_if_needed()
    page.get_by_label("Largest cells").select_option(index=1)
    selected = page.get_by_role("gridcell", selected=True)
    expect(selected).to_have_accessible_name(re.compile(r"item 2[89], likely .* item 2[89]:"))
    expect(selected).to_be_in_viewport()


def test_one_chosen_row_can_be_followed_by_hand(show, laptop, serious_findings):
    page = show(f"{SETUP}lab = clw.NoiseLab(X, y, noise_matrix=noise, live=True)", "lab")
    row = listed_rows(page).nth(3).get_by_role("button")
    name = row.inner_text()
    row.press("Enter")
    expect(button(page, "1 Probabilities")).to_be_focused()
    steps = page.get_by_role("region", name="Step by step")
    for words in ("other folds", "Their mean is", "off the diagonal", "scaled up", "It ranks 4 of"):
        expect(steps).to_contain_text(words)
        expect(steps).to_contain_text(f"Row {name}")
        assert steps.evaluate("steps => steps.scrollHeight <= steps.clientHeight")
        assert serious_findings(page) == []
        button(page, "Next step").click(force=True)

    given, rival = (
        float(steps.get_by_role("row").filter(has_text=role).locator(".gauge").inner_text())
        for role in ("given", "rival")
    )
    quality = laptop.value("lab.trial.report.rows.label_quality[lab.row]")
    assert (given - rival + 1) / 2 == pytest.approx(quality, abs=0.0005)
    expect(steps).to_contain_text(f"({given:.3f} − {rival:.3f} + 1) / 2 = {quality:.3f}")

    type_share(page, 30)
    expect(page.get_by_text("58 made")).to_be_visible()
    expect(steps).to_contain_text(f"of {laptop.value('lab.trial.figures')['flagged']} suspected")
    expect(steps).to_contain_text(f"Row {name}")
    laptop.execute("lab.row = lab.trial.report.uncounted.index[0]; lab.step = 'counting'")
    expect(steps).to_contain_text("No class passes, so this row is in no cell")
    page.locator(".point").filter(has_text=f"Row {name}:").dispatch_event("click")
    expect(steps).to_contain_text(f"Row {name}")


def test_a_cell_lists_its_texts_as_text(show, laptop):
    page = show(TEXTS, "lab")
    page.get_by_role("gridcell", name="given billing, likely billing").click()
    first = laptop.value("texts[lab.trial.report.cell('billing', 'billing').index[0]]")
    expect(listed_rows(page).first).to_contain_text(first)
    assert first.startswith("<b>")


def test_a_cell_lists_its_digits_and_highlights_every_one(show, laptop, serious_findings):
    page = show(DIGITS, "lab")
    page.get_by_role("gridcell", name="given 0, likely 0").click()
    names = laptop.value("[str(row) for row in lab.trial.report.cell(0, 0).index]")
    expect(page.locator(".highlighted")).to_have_count(len(names))
    button(page, "Next rows").click()
    expect(listed_rows(page).get_by_role("img").first).to_have_accessible_name(f"Row {names[25]}")
    laptop.set_theme("Dark")
    try:
        assert serious_findings(page) == []
    finally:
        laptop.set_theme("Light")


def test_a_folded_editor_stays_folded_and_its_matrix_is_not_saved(open_notebook):
    cell = "import clwidgets as clw\nlab = clw.NoiseLab(*clw.datasets.make_pump_faults())\nlab"
    notebook = open_notebook(cell, width=1280, height=720)
    page = notebook.page
    type_share(page, 37.5)
    page.get_by_role("switch", name="Show the truth").click()
    button(page, "Noise to add").click()
    expect(button(page, "Noise to add")).to_be_focused()
    expect(listed_rows(page).first).to_be_visible()
    assert notebook.value("lab.value[0][1]") == 0.375
    assert not re.search(r"0\.375|0\.0333", json.dumps(saved_state(notebook)))
    page.reload()
    notebook.wait_for_kernel()
    expect(page.locator(".tiles dd")).to_have_text(["?"] * 5)
    expect(page.get_by_role("spinbutton")).to_have_count(0)
    notebook.execute("lab.value = 0.3")
    flagged = notebook.value("lab.trial.figures['flagged']")
    expect(page.get_by_text(f"{flagged} rows suspected")).to_be_visible()

    button(page, "Noise to add").click()
    field = page.get_by_role("spinbutton", name="true 1 labelled 0")
    expect(field).to_have_value("10")
    type_share(page, 20)
    assert notebook.value("lab.value[0][1]") == pytest.approx(0.2)
    button(page, "Reset").click()
    expect(field).to_have_value("3.3")


def test_the_truth_stays_hidden_until_it_is_shown(show, laptop):
    page = show(f"{SETUP}lab = clw.NoiseLab(X, y, show_truth=False, step='ranking')", "lab")
    expect(page.locator(".tiles dd")).to_have_text(["?"] * 5)
    flagged = laptop.value("lab.trial.figures['flagged']")
    expect(page.locator('.plot [data-verdict="suspected"]')).to_have_count(flagged)
    expect(page.get_by_text("It ranks 1 of")).to_be_visible()
    button(page, "Estimated noise").click()
    markup = page.locator(".lab").inner_html()
    assert not re.search('truly|asked for|>[Tt]rue<|title="found"', markup)

    page.get_by_role("switch", name="Show the truth").click()
    expect(page.locator(".tiles dd").first).to_have_text(re.compile(r"\d+"))
    assert laptop.value("lab.show_truth") is True
    cells = laptop.cells()
    page.locator(".plot").click()
    page.keyboard.type("axr")
    assert laptop.cells() == cells


def test_only_the_latest_edit_is_computed_and_a_failure_is_shown(show, laptop):
    page = show(f"{SETUP}lab = clw.NoiseLab(X, y, Moody(), noise, live=True)", "lab")
    wait, fail = laptop.folder / "wait", laptop.folder / "fail"
    expect(status(page)).to_have_text("Up to date")
    wait.touch()
    type_share(page, 15)
    expect(page.get_by_role("progressbar", name="Models fitted")).to_be_visible()
    for percent in (20, 25, 30):
        type_share(page, percent)
        page.wait_for_timeout(150)
    expect(page.locator(".lab.stale")).to_be_visible()
    wait.unlink()
    expect(page.get_by_text("58 made")).to_be_visible()
    assert laptop.value("Moody.n_fits") == 8 + 7 + 7

    fail.touch()
    type_share(page, 10)
    expect(page.get_by_role("alert")).to_contain_text("out of <b>steam</b>")
    expect(status(page)).to_have_text("Out of date")
    fail.unlink()
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text("46 made")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_slow_model_waits_for_the_run_button(show, laptop):
    page = show(f"{SETUP}open('wait', 'w').close()", "clw.NoiseLab(X, y, Moody(), noise)")
    expect(page.get_by_role("progressbar", name="Models fitted")).to_have_attribute("max", "8")
    page.wait_for_timeout(1600)
    (laptop.folder / "wait").unlink()
    expect(status(page)).to_have_text("Up to date")
    type_share(page, 30)
    expect(status(page)).to_have_text("Out of date")
    page.wait_for_timeout(300)
    assert laptop.value("Moody.n_fits") == 8
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text("58 made")).to_be_visible()
