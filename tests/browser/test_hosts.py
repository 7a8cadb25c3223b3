"""The main path of each widget in the hosts other than JupyterLab."""

import contextlib
import textwrap

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import (
    free_port,
    isolated_environment,
    jupyter,
    listening,
    running,
    write_notebook,
)
from tests.browser.reviews import SETUP, Screen, needs_ipywidgets_8, on_disk

PROGRESS = """from clwidgets import progress
progress.DELAY_SECONDS = 0.001
with progress.progress_bar("Cross-validating") as advance:
    advance(0, 2), time.sleep(0.2), advance(1, 2)
"""
CELLS = [
    SETUP.replace("import *", "import make_pets, review_of") + PROGRESS,
    "review = review_of(pets, p)\nreview",
    "clw.NoiseLab(*clw.datasets.make_pump_faults())",
]


@contextlib.contextmanager
def served(browser, home, arguments):
    """A page on a server that takes its port as `--port`, and the way to stop that server."""
    port = free_port()

    with (
        contextlib.ExitStack() as server,
        browser.new_context(viewport={"width": 1366, "height": 768}) as context,
    ):
        command = [*arguments, f"--port={port}"]
        wait_for = server.enter_context(running(command, isolated_environment(home), home))
        wait_for(lambda: listening(port))
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{port}")
        yield page, server.close


@contextlib.contextmanager
def notebook_7(browser, home):
    with jupyter(home, app="notebook") as server, server.open(browser, CELLS) as notebook:
        yield notebook.page, None
        assert len(notebook.cells()) == len(CELLS)


def voila(browser, home):
    write_notebook(home / "test.ipynb", CELLS)
    options = ["--no-browser", "--Voila.ip=127.0.0.1", "--theme=dark"]
    return served(browser, home, ["voila", "test.ipynb", *options])


def marimo(browser, home, mode=("run",), cells=CELLS):
    cells = [
        f"@app.cell\ndef _():\n{textwrap.indent(cell, '    ')}\n    return\n" for cell in cells
    ]
    header = '# /// script\n# [tool.marimo.display]\n# theme = "dark"\n# ///\n'
    (home / "app.py").write_text(f"{header}import marimo\napp = marimo.App()\n{''.join(cells)}")
    return served(browser, home, ["marimo", *mode, "app.py", "--headless", "--host=127.0.0.1"])


def marimo_edit(browser, home):
    (home / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n")
    return marimo(browser, home, ("edit", "--no-token", "--skip-update-check"))


def decide_rows(page, home):
    """The review's main path. Returns its screen."""
    screen = Screen(page, page.locator(".clwidgets").first)
    screen.matrix.get_by_role("gridcell", name="given cat, likely bird").click()
    screen.expect_text("Given cat, suggested bird")
    listed = screen.names()
    screen.start().press("a")
    screen.actions.get_by_role("button", name="Keep cat").click()
    screen.expect_current(listed[2])
    screen.press("l")
    expect(screen.dialog.get_by_role("combobox")).to_be_focused()
    screen.press("d", "o", "Enter")
    expect(screen.rows.nth(2)).to_contain_text("changed to dog")
    screen.press("x", "Control+z")
    expect(screen.rows.nth(3).get_by_role("button", name="Keep cat")).to_be_visible()
    screen.expect_saved(3)
    folder = next(home.rglob("*.review.db")).parent
    assert on_disk(folder)[:3] == list(zip(listed, ["accept", "reject", "relabel"], strict=False))
    return screen


def edit_noise(page):
    """The lab's main path."""
    lab = page.locator(".clwidgets").last
    cell = lab.get_by_role("gridcell", name="given 1, likely 0")
    before = cell.get_attribute("aria-label")
    field = lab.get_by_role("spinbutton", name="true 0 labelled 1")
    field.click()
    page.keyboard.type("35")
    page.keyboard.press("Enter")
    expect(field).to_have_value("35")
    expect(cell).not_to_have_attribute("aria-label", before)
    expect(lab.get_by_role("status")).to_have_text("Up to date")


@pytest.mark.parametrize(
    ("host", "theme"),
    [
        (notebook_7, "light"),
        (voila, "dark"),
        pytest.param(marimo, "dark", marks=needs_ipywidgets_8),
    ],
)
def test_the_review_and_the_lab_work(browser, tmp_path, host, theme):
    with host(browser, tmp_path) as (page, _):
        screen = decide_rows(page, tmp_path)
        expect(screen.widget.locator(".root")).to_have_attribute("data-theme", theme)
        edit_noise(page)
        for stray in ("Run the notebook", "Error displaying", "Cross-validating:"):
            expect(page.get_by_text(stray).filter(visible=True)).to_have_count(0)


@needs_ipywidgets_8
def test_they_work_in_marimo_edit_which_clips_the_output(browser, tmp_path):
    with marimo_edit(browser, tmp_path) as (page, _):
        screen = decide_rows(page, tmp_path)
        screen.matrix.get_by_role("gridcell", name="given cat, likely cat").click()
        screen.expect_text("Given cat, suggested cat")
        screen.start().expect_to_follow("r" * 12 + "j" * 10 + "k" * 14)
        screen.expect_saved(15)
        edit_noise(page)


@needs_ipywidgets_8
def test_an_edit_in_the_lab_runs_the_marimo_cells_that_depend_on_it(browser, tmp_path):
    cells = [
        f"import clwidgets as clw, marimo as mo\nlab = mo.ui.anywidget({CELLS[2]})\nlab",
        "mo.md(f'Python has {lab.noise_matrix.loc[1, 0]}')",
    ]
    with marimo(browser, tmp_path, cells=cells) as (page, _):
        edit_noise(page)
        expect(page.get_by_text("Python has 0.35")).to_be_visible()


@pytest.mark.parametrize(
    "host",
    [
        voila,
        pytest.param(marimo, marks=needs_ipywidgets_8),
        pytest.param(marimo_edit, marks=needs_ipywidgets_8),
    ],
)
def test_a_stopped_server_is_said_and_takes_no_more_decisions(browser, tmp_path, host):
    with host(browser, tmp_path) as (page, stop_server):
        screen = Screen(page, page.locator(".clwidgets").first).start()
        listed = screen.names()
        screen.press("r")
        screen.expect_saved(1)
        stop_server()
        expect(screen.status).to_have_text("Disconnected")
        screen.press(*"a" * 12)
        screen.expect_current(listed[1])
        expect(screen.widget.get_by_role("alert")).to_contain_text("Every decision was saved")
        expect(screen.widget.get_by_role("alert")).to_be_in_viewport()
