"""Speak to a service as the page does."""

from itertools import count
from typing import get_type_hints

import msgspec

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
    service.answer(request, replies.append)
    (reply,) = replies
    if "result" in reply:
        msgspec.convert(reply["result"], get_type_hints(getattr(service, method))["return"])
    return reply
