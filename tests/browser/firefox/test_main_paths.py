"""The review's and the lab's main paths in Firefox, in JupyterLab."""

import json

import pytest

from tests.browser.conftest import skip_outside_ci
from tests.browser.firefox.bidi import find_firefox, firefox
from tests.browser.hosts import PANEL, Notebook
from tests.browser.reviews import LISTED, REVIEW, SETUP, on_disk


@pytest.fixture(scope="module")
def notebook(lab, tmp_path_factory):
    """The review, and below it the lab."""
    if not find_firefox():
        skip_outside_ci("this test needs Firefox on PATH, or its location in $FIREFOX")
    shown = "lab = clw.NoiseLab(*clw.datasets.make_pump_faults())\nlab"
    url, folder = lab.add_notebook([SETUP, REVIEW, shown])
    with firefox(tmp_path_factory.mktemp("firefox")) as tab:
        tab.goto(url)
        notebook = Notebook(tab, folder)
        notebook.wait_for_kernel()
        notebook.run_all()
        yield notebook
        tab.evaluate(f"{PANEL}.sessionContext.shutdown()")


def parts_of(place):
    """`part(selector, text)` is an expression for an element of the widget in this place."""
    root = f"document.querySelectorAll('.clwidgets')[{place}]?.shadowRoot"
    return lambda selector, text="": (
        f"[...{root}?.querySelectorAll({json.dumps(selector)}) ?? []]"
        f".find(element => element.textContent.includes({json.dumps(text)}))"
    )


def test_the_review(notebook):
    tab, part = notebook.page, parts_of(0)
    cells = notebook.cells()
    tab.click(part("[role=gridcell][aria-label^='given cat, likely bird']"))
    tab.wait_for_function(part(".work", "Given cat, suggested bird"))
    listed = notebook.value(LISTED)
    tab.click(part("tr.current td:nth-child(2)", str(listed[0])))
    tab.press("a")
    tab.click(part("[aria-label=Decide] button", "Keep cat"))
    tab.wait_for_function(part("h2", f"Row {listed[2]}"))
    tab.press("l")
    tab.wait_for_function(part("[role=combobox]:focus"))
    tab.press("d", "o", "Enter")
    tab.wait_for_function(part("tbody tr", "changed to dog"))
    tab.press("x")
    tab.wait_for_function(part("span", "4 reviewed"))
    tab.press("Control+z")
    tab.wait_for_function(f"{part('span', '3 reviewed')} && {part('[role=status]', 'Saved')}")
    decided = list(zip(listed, ["accept", "reject", "relabel"], strict=False))
    assert on_disk(notebook.folder)[:3] == decided
    assert sorted(notebook.value("review.decisions.index.tolist()")) == sorted(listed[:3])
    assert notebook.cells() == cells


def test_the_lab(notebook):
    tab, part = notebook.page, parts_of(1)
    tab.wait_for_function(part("[role=status]", "Up to date"))
    count = "lab.trial.report.findings.counts[1, 0].item()"
    before = notebook.value(count)
    tab.click(part("[aria-label='true 0 labelled 1']"))
    tab.press("3", "5", "Enter")
    cell = "[role=gridcell][aria-label^='given 1, likely 0"
    tab.wait_for_function("!" + part(f"{cell}: {before} ']"))
    assert notebook.value("lab.value[1][0]") == pytest.approx(0.35)
    tab.wait_for_function(part(f"{cell}: {notebook.value(count)} ']"))
