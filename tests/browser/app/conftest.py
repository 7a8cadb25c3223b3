import contextlib

import pytest

from tests.app.commands import make_tickets
from tests.browser.reviews import Screen


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").mkdir()
    tickets = make_tickets()
    tickets.loc[1, "team"] = "Delivery"
    tickets.to_csv(tmp_path / "data" / "tickets.csv", index=False)
    return tmp_path / "data" / "tickets.csv"


@pytest.fixture
def visit(browser):
    """`visit(url)` opens the page in a browser of its own."""
    with contextlib.ExitStack() as stack:

        def visit(url):
            context = browser.new_context(viewport={"width": 1366, "height": 768})
            page = stack.enter_context(context).new_page()
            screen = Screen(page)
            screen.requests, screen.errors = [], []
            page.on("request", lambda request: screen.requests.append(request.url))
            page.on("pageerror", lambda error: screen.errors.append(error))
            page.goto(url)
            return screen

        yield visit
