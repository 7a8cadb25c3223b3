from functools import partial
from queue import Queue

import pytest

from clwidgets.app.analysis import analyse
from clwidgets.app.service import open_review
from clwidgets.app.tabs import CLOSED_TABS_KEPT, Tabs
from clwidgets.app.team import Team
from tests.app.commands import make_tickets, options_for

SEEN = {"reportVersion": -1, "listingVersion": -1, "positions": [], "shown": [], "window": None}


@pytest.fixture
def tabs(tmp_path):
    make_tickets(60).to_csv(tmp_path / "tickets.csv", index=False)
    options = options_for(tmp_path / "tickets.csv", "--features", "text")
    tabs = Tabs(partial(open_review, *analyse(options)), options.file, Team(150, 0))
    yield tabs
    tabs.close()


def test_nothing_is_saved_without_a_name(tabs, tmp_path):
    replies = Queue()
    params = {"seen": SEEN, "uid": "a", "row": 0, "text": "odd"}
    request = {"view": "v", "id": 1, "after": 0, "method": "note", "params": params}
    tabs.connect("tab", replies.put).receive(request)
    assert "Give your name first" in replies.get(timeout=60)["error"]
    assert not list(tmp_path.glob("*.db"))


def test_open_tabs_stay_and_only_the_last_closed_ones(tabs):
    keys = [str(number) for number in range(CLOSED_TABS_KEPT + 3)]
    tabs.connect("idle", print)
    for key in keys:
        tabs.connect(key, print)
        tabs.disconnect(key, print)
    assert [key for key in ["idle", *keys] if key in tabs] == ["idle", *keys[3:]]
