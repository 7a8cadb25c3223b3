import contextlib
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import chromium, find_chromium, jupyter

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
