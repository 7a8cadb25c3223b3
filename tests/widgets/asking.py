"""Speak to a widget's kernel side as the page does."""

from itertools import count

NUMBERS = count(1)


def ask(widget, method, **params):
    """Everything that the kernel sends in answer to one request; the reply is last."""
    sent = []
    widget.send = sent.append
    request = {"view": "v", "id": next(NUMBERS), "after": 0, "method": method, "params": params}
    widget._handle_custom_msg(request, [])
    return sent
