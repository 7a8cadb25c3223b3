"""Answering requests: in order, once each, and with every failure as a reply."""

import inspect
import logging
from collections.abc import Callable
from threading import RLock
from typing import Any, TypeAlias, TypeVar

from clwidgets.errors import InputError
from clwidgets.protocol.encoding import to_json, to_text
from clwidgets.protocol.messages import Events, Reply, Request
from clwidgets.protocol.shapes import read_fields

Emit: TypeAlias = Callable[[Events], None]
_Method = TypeVar("_Method", bound=Callable[..., Any])

_log = logging.getLogger("clwidgets")


def request(method: _Method) -> _Method:
    """Let the page call this method. Its annotations are the shapes of the request and reply.

    The page repeats a request whose reply goes missing, so the method must bear repeating. Some
    hosts run it on a second thread, beside the user's cells.
    """
    vars(method)["is_request"] = True
    return method


class Service:
    def __init__(self) -> None:
        self._last_served: dict[str, int] = {}
        self._serving = RLock()

    @classmethod
    def requests(cls) -> dict[str, Callable[..., Any]]:
        return dict(inspect.getmembers(cls, lambda member: hasattr(member, "is_request")))

    def answer(self, message: Request, send: Callable[[Reply], None]) -> None:
        """Serve each view's requests in order, though a kernel with two threads can mix them up.

        A request that comes before the one it is `after` is turned back, and the page sends both
        again. One that has been overtaken by its own repeat is dropped.
        """
        try:
            read_fields(message, Request)
        except InputError as error:
            send({"error": to_text(error)})
            return
        view, number = message["view"], message["id"]
        with self._serving:
            last = self._last_served.get(view, 0)
            if message["after"] > last:
                send({"view": view, "id": number, "isEarly": True})
            elif number > last:
                self._last_served[view] = number
                reply = self._reply(message["method"], message["params"])
                send(reply | {"view": view, "id": number})

    @request
    def ping(self) -> None:
        """The reply alone tells the page which earlier replies it has missed."""

    def _reply(self, method: str, params: dict[str, Any]) -> Reply:
        try:
            handler = getattr(type(self), method, None)
            if not hasattr(handler, "is_request"):
                raise InputError(f"There is no request {method!r}. Reload the page.")
            return {"result": to_json(self._call(method, read_fields(params, handler)))}
        except InputError as error:
            return {"error": self._word(error.message)}
        except KeyboardInterrupt:
            return {"error": "The kernel was interrupted. Try again."}
        except Exception as error:
            # No host shows a handler's traceback, so the failure has to travel as a reply.
            _log.debug("A request failed", exc_info=True)
            return {"error": to_text(f"{type(error).__name__}: {error}")}

    def _call(self, method: str, params: dict[str, Any]) -> object:
        return getattr(self, method)(**params)

    def _word(self, message: str) -> str:
        """An error or a warning, for this page."""
        return to_text(message)
