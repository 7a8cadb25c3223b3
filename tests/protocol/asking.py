"""Speak to a service as the page does."""

import json
from itertools import count
from typing import get_type_hints

import msgspec

from clwidgets.protocol.review.service import ReviewService

NUMBERS = count(1)
NOTHING_SEEN = {
    "reportVersion": -1,
    "listingVersion": -1,
    "positions": [],
    "shown": [],
    "window": None,
}


def ask(service, method, **params):
    """The reply to one request. Arrays hide their contents from mypy, so its shape is checked."""
    replies = []
    request = {"view": "v", "id": next(NUMBERS), "after": 0, "method": method, "params": params}
    service.answer(json.loads(json.dumps(request)), replies.append)
    (reply,) = replies
    if "result" in reply:
        msgspec.convert(reply["result"], get_type_hints(getattr(service, method))["return"])
    return reply


MEGABYTE = 1_000_000


class Page:
    def __init__(self, review):
        self.service = ReviewService(review, [].append)
        self.opened = self.ask("open", seen=NOTHING_SEEN)

    def reply(self, method, **params):
        reply = ask(self.service, method, **params)
        text = json.dumps(reply, allow_nan=False, ensure_ascii=False).encode()
        assert len(text) < MEGABYTE
        return json.loads(text)

    def ask(self, method, **params):
        reply = self.reply(method, **params)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def rejection(self, rows, uid):
        details = {
            "decision": "reject",
            "labels": [[0]],
            "as_of": [0],
            "bulk": False,
            "seen": NOTHING_SEEN,
        }
        return {
            "rows": rows,
            "uid": uid,
            "classes_key": self.opened["setup"]["classesKey"],
            **details,
        }

    def decide(self, rows, uid):
        return self.reply("decide", **self.rejection(rows, uid))

    def wait_for(self, n_results, method, **params):
        while len(results := self.ask(method, **params)) < n_results:
            pass
        return results

    def details(self, *positions):
        return self.ask("details", positions=positions)["details"]
