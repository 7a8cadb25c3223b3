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
def lab(browser, tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def open_notebook(lab, browser):
    """`open_notebook(*cells)` runs the cells in JupyterLab and returns a `Notebook`."""
    with contextlib.ExitStack() as stack:
        yield lambda *cells, **options: stack.enter_context(lab.open(browser, cells, **options))


@pytest.fixture(scope="module")
def laptop(lab, browser):
    """One notebook for a whole file, on a laptop's screen. Its first cell shows `review`."""
    cells = ["review", "print('\\n' * 60)"]
    with lab.open(browser, cells, width=1366, height=768, run=False) as notebook:
        notebook.execute(SETUP)
        yield notebook


@pytest.fixture
def show_review(laptop):
    """`show_review(code)` shows the `review` that the code makes, in an empty folder."""

    def show(code="review = review_of(pets, p)"):
        laptop.execute(f"import os; os.chdir({tempfile.mkdtemp(dir=laptop.folder)!r})\n{code}")
        laptop.run_all()
        return Screen(laptop.page).start()

    return show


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
