"""What every widget shares: the bundle, requests and replies, and the view with no kernel."""

import logging
import uuid
from importlib.resources import files
from threading import RLock
from typing import Any, TypeAlias

import anywidget
import traitlets

from clwidgets.errors import InputError
from clwidgets.widgets.encoding import Json, to_json, to_text

Message: TypeAlias = dict[str, Any]

_log = logging.getLogger("clwidgets")


class Widget(anywidget.AnyWidget):
    """A view that asks the kernel for what it shows.

    Data travels in custom messages and not in traits, for two reasons: hosts merge trait updates,
    and they save traits with the notebook.

    A request for `name` calls the method `_serve_name` with keyword arguments. The page repeats a
    request whose reply goes missing, so those methods must bear repeating. Some hosts run them on
    a second thread, beside the user's cells.
    """

    _esm = files("clwidgets").joinpath("static/widgets.js").read_text(encoding="utf-8")
    _kind = traitlets.Unicode().tag(sync=True)
    _comm_id = traitlets.Unicode().tag(sync=True)

    # In ipywidgets 7 this hook would take the place of `_repr_mimebundle_`, and of the static view.
    _ipython_display_ = None

    def __init__(self, *, kind: str, **traits: Any) -> None:
        self._last_served: dict[str, int] = {}
        self._serving = RLock()
        # The id goes out with the first state: the page needs it when it can hear no update.
        comm_id = uuid.uuid4().hex
        super().__init__(model_id=comm_id, _comm_id=comm_id, _kind=kind, **traits)
        self.on_msg(self._answer)

    def _static_html(self) -> str:
        """What a viewer with no kernel shows. It is saved in the notebook: no row data."""
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle = super()._repr_mimebundle_(**options)
        if bundle is None:
            return None
        data, metadata = bundle
        return {**data, "text/html": self._static_html()}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _emit(self, event: str, data: object = None) -> None:
        """Tell every view of this widget, unasked."""
        self.send({"event": event, "data": to_json(data)})

    def _answer(self, _widget: object, message: Message, _buffers: object) -> None:
        """Serve each view's requests in order, though a kernel with two threads can mix them up.

        A request that comes before the one it is `after` is turned back, and the page sends both
        again. One that has been overtaken by its own repeat is dropped.
        """
        view, number = message["view"], message["id"]
        with self._serving:
            last = self._last_served.get(view, 0)
            if message["after"] > last:
                self.send({"view": view, "id": number, "isEarly": True})
            elif number > last:
                self._last_served[view] = number
                self.send({"view": view, "id": number, **self._outcome(message)})

    def _outcome(self, request: Message) -> dict[str, Json]:
        try:
            return {"result": to_json(self._call(request["method"], request["params"]))}
        except InputError as error:
            return {"error": to_text(error)}
        except (Exception, KeyboardInterrupt) as error:
            # No host shows a handler's traceback, so the failure has to travel as a reply.
            _log.debug("A request failed", exc_info=True)
            return {"error": to_text(f"{type(error).__name__}: {error}")}

    def _call(self, method: str, params: Message) -> object:
        handler = getattr(self, f"_serve_{method}", None)
        if handler is None:
            raise InputError(f"The kernel does not know the request {method!r}. Reload the page.")
        return handler(**params)

    def _serve_ping(self) -> None:
        """The reply alone tells the page which earlier replies it has missed."""
