"""What a notebook shows once its kernel is gone: reopened, and exported."""

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.browser.hosts import PANEL, isolated_environment
from tests.browser.reviews import REVIEW, SETUP, Screen

SECRET = "0.3719"
CELLS = [
    f"{SETUP}import clwidgets.progress; clwidgets.progress.DELAY_SECONDS = 0.001",
    "X, y = clw.datasets.make_pump_faults()\n_ = clw.simulate(X, y, 0.1, repeats=1, cv=2)",
    REVIEW,
    "clw.ConfidentJointMatrix(review)",
    "clw.IssueTable(review)",
    "clw.NoiseMatrixEditor(['a', 'b'], 0.25)",
    "lab = clw.NoiseLab(X, y, noise_matrix=np.eye(4), show_truth=False, show_editor=False)\n"
    "lab.apply_preset('next_class', 3719 / 10_000)\nlab",
]
HEADLINES = ["300 rows"] * 3 + ["Noise matrix · 25.0% noise", "Noise lab · 353 training rows"]


def expect_a_summary_of_each_widget(page):
    shown = page.locator(".jp-OutputArea-output").filter(visible=True, has_text="Run the notebook")
    expect(shown).to_have_count(len(HEADLINES))
    expect(shown).to_contain_text(HEADLINES)
    for stale in ("Error displaying", "Waiting for the kernel", "reviewed", "Simulating"):
        expect(page.get_by_text(stale).filter(visible=True)).to_have_count(0)


def check_export(browser, notebook):
    html, _ = HTMLExporter().from_notebook_node(notebook)
    for private in ("seen on day", "p010", SECRET, "Simulating"):
        assert private not in nbformat.writes(notebook) + html
    with browser.new_context() as context:
        context.route("**/*", lambda route: route.abort())  # an export asks for scripts
        page = context.new_page()
        page.set_content(html)
        expect_a_summary_of_each_widget(page)


def reopen(notebook, edit=lambda saved: None):
    """Save, shut the kernel down, close and open. Returns what was saved."""
    file = notebook.save()
    path = notebook.page.evaluate(f"{PANEL}.context.path")
    notebook.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
    notebook.page.evaluate(f"{PANEL}.dispose()")
    saved = nbformat.read(file, 4)
    if edit(saved):
        nbformat.write(saved, file)
    notebook.page.evaluate(
        "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => {})", path
    )
    notebook.wait_for_kernel()
    return saved


def test_a_notebook_that_was_run_and_saved(open_notebook, browser):
    notebook = open_notebook(*CELLS, height=4000)
    page = notebook.page
    screen = Screen(page, page.locator(".clwidgets").first).start()
    screen.press("a")
    screen.expect_saved(1)
    expect(page.get_by_text("Up to date")).to_be_visible()
    expect(page.get_by_text("Run the notebook").filter(visible=True)).to_have_count(0)

    with_state = reopen(notebook)
    expect(page.locator(".clwidgets-saved")).to_have_count(len(HEADLINES))
    expect_a_summary_of_each_widget(page)
    check_export(browser, with_state)

    # JupyterLab saves the state of live widgets only.
    without_state = reopen(notebook)
    expect(page.get_by_text("model not found")).to_have_count(len(HEADLINES))
    expect_a_summary_of_each_widget(page)
    check_export(browser, without_state)

    # A notebook that was changed elsewhere is not trusted.
    reopen(notebook, edit=lambda saved: saved.metadata.pop("widgets"))
    expect_a_summary_of_each_widget(page)
    expect(page.locator(".jp-OutputArea style")).to_have_count(0)


def test_a_notebook_that_nbconvert_runs(browser, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook).execute(env=isolated_environment(tmp_path), cwd=tmp_path)
    (bar,) = notebook.cells[1].outputs
    assert not any(bar.data.values())
    check_export(browser, notebook)


LAB = """
import clwidgets as clw, numpy as np
share = 3719 / 10_000
matrix = (1 - share) * np.eye(4) + share * np.roll(np.eye(4), 1, axis=0)
def lab_with(**choices):
    return clw.NoiseLab(*clw.datasets.make_pump_faults(), noise_matrix=matrix, **choices)
"""


def test_no_way_of_hiding_a_labs_matrix_leaves_it_in_the_file(open_notebook):
    notebook = open_notebook(LAB, "lab = lab_with(show_truth=False)\nlab", height=1200)
    page = notebook.page
    fold = page.get_by_role("button", name="Noise to add")

    def saved():
        text = notebook.save().read_text()
        assert "noise-lab" in text
        return text

    page.get_by_role("spinbutton", name="true 0 labelled 2").click()
    page.keyboard.type("12.83\n")
    expect(page.get_by_text("Up to date")).to_be_visible()
    assert notebook.value("lab.value[2][0]") == 0.1283
    with notebook.busy():
        fold.click()
        expect(fold).to_have_attribute("aria-expanded", "false")
        text = saved()
        assert not any(share in text for share in (SECRET, "0.1283"))

    # The lab of a cell's earlier run lives on, unseen, and is saved too.
    notebook.execute("earlier = lab_with(); lab.value = matrix")
    assert not saved().count(SECRET)
    fold.click()
    expect(page.get_by_role("spinbutton", name="true 0 labelled 1")).to_have_value("37.2")


def test_nbconvert_saves_no_labs_matrix(tmp_path):
    cells = [LAB, "lab = lab_with(show_truth=False)\nlab", "lab = lab_with(show_editor=False)\nlab"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook).execute(env=isolated_environment(tmp_path), cwd=tmp_path)
    text = nbformat.writes(notebook)
    assert "noise-lab" in text
    assert not text.count(SECRET)
