"""What every widget shares: carrying a service's messages, and the view with no kernel."""

import uuid
from importlib.resources import files
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from clwidgets.protocol.encoding import detach_buffers
from clwidgets.protocol.messages import Events, Reply
from clwidgets.protocol.service import Service
from clwidgets.widgets.outputs import with_summary


def read_bundle(name: str) -> str:
    return files("clwidgets").joinpath(f"static/{name}.js").read_text(encoding="utf-8")


class Widget(anywidget.AnyWidget):
    """A view that asks the kernel for what it shows.

    Data travels in custom messages and not in traits, for two reasons: hosts merge trait updates,
    and they save traits with the notebook.
    """

    _kind = traitlets.Unicode().tag(sync=True)
    _comm_id = traitlets.Unicode().tag(sync=True)
    # What the view draws from saved state, where no kernel answers.
    _summary = traitlets.Unicode().tag(sync=True)

    def __init__(self, service: Service, *, kind: str, **traits: Any) -> None:
        # The id goes out with the first state: the page needs it when it can hear no update.
        comm_id = uuid.uuid4().hex
        super().__init__(model_id=comm_id, _comm_id=comm_id, _kind=kind, **traits)
        self.on_msg(lambda _widget, message, _buffers: service.answer(message, self._answer))
        self._summarise()

    def _static_html(self) -> str:
        """What a viewer with no kernel shows. It is saved in the notebook: no row data."""
        raise NotImplementedError

    def _summarise(self) -> None:
        self._summary = self._static_html()

    def _ipython_display_(self) -> None:
        if bundle := self._repr_mimebundle_():
            for data, metadata in with_summary(bundle, self.model_id, self._summary):
                display(data, metadata=metadata, raw=True)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle = super()._repr_mimebundle_(**options)
        if bundle is None:
            return None
        data, metadata = bundle
        return {**data, "text/html": self._summary}, metadata

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _answer(self, reply: Reply) -> None:
        self.send(*detach_buffers(reply))

    def _emit(self, events: Events) -> None:
        self.send({"events": events})
