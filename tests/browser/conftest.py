import contextlib
import os
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import chromium, find_chromium, jupyter
from tests.browser.reviews import SETUP, Screen

AXE = Path(__file__).parents[2] / "js" / "node_modules" / "axe-core" / "axe.min.js"

expect.set_options(timeout=30_000)


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.browser)


def skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        skip_outside_ci("browser tests need Chromium on PATH, or its location in $CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    saving = {"@jupyter-widgets/jupyterlab-manager:plugin": {"saveState": True}}
    with jupyter(tmp_path_factory.mktemp("lab"), settings=saving) as server:
        yield server


@pytest.fixture
def open_notebook(lab, browser):
    """`open_notebook(*cells)` runs the cells in JupyterLab and returns a `Notebook`."""
    with contextlib.ExitStack() as stack:
        yield lambda *cells, **options: stack.enter_context(lab.open(browser, cells, **options))


@pytest.fixture(scope="module")
def laptop(lab, browser):
    """One notebook for a whole file, on a laptop's screen. Its first cell shows `shown`."""
    cells = ["shown", "print('\\n' * 60)"]
    with lab.open(browser, cells, width=1366, height=768, run=False) as notebook:
        notebook.page.evaluate("jupyterapp.shell.expandLeft()")
        notebook.execute(SETUP)
        yield notebook


@pytest.fixture
def show(laptop, tmp_path):
    """`show(code, name)` shows the `name` that the code makes, in an empty folder."""

    def show(code, name):
        laptop.folder = Path(tempfile.mkdtemp(dir=tmp_path))
        start = f"import os; os.chdir({str(laptop.folder)!r}); pets, p = make_pets(300)"
        laptop.execute(f"{start}\n{code}\nshown = {name}")
        laptop.run_all()
        return laptop.page

    return show


@pytest.fixture
def show_review(show):
    return lambda code="review = review_of(pets, p)": Screen(show(code, "review")).start()


@pytest.fixture
def serious_findings():
    """`serious_findings(page)` lists what axe-core rates serious or worse in the widgets."""
    if not AXE.exists():
        skip_outside_ci("the accessibility check needs axe-core: run `npm ci` in js/")

    def check(page):
        page.evaluate(f"() => {{ const define = undefined; {AXE.read_text()} }}")
        return [
            (
                violation["id"],
                [node["html"] + node["failureSummary"] for node in violation["nodes"]],
            )
            for violation in page.evaluate("axe.run('.clwidgets')")["violations"]
            if violation["impact"] in ("serious", "critical")
        ]

    return check
