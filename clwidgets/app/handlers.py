"""All that the server answers: the page, its script, and the socket for its requests."""

import asyncio
import html
import json
from contextlib import suppress
from importlib.resources import files
from string import Template
from typing import Any

from jupyter_server.auth.decorator import ws_authenticated
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado import web
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from clwidgets.app.tabs import Tabs
from clwidgets.protocol.encoding import detach_buffers

_REFUSAL = "Open the whole address that clwidgets review printed. Its token is new at each start."


def routes(tabs: Tabs) -> list[Any]:
    """The last matches every path, which leaves none of Jupyter's own within reach."""
    return [
        ("/", _Page, {"title": tabs.source.name}),
        (r"/app\.js", _Script),
        ("/socket", _Socket, {"tabs": tabs}),
        (".*", _NotFound),
    ]


class _Handler(JupyterHandler):
    @property
    def content_security_policy(self) -> str:
        """With this the browser itself keeps the page off the network."""
        return (
            f"default-src 'none'; script-src 'self'; connect-src ws://{self.request.host}; "
            "style-src 'unsafe-inline'; img-src data: blob:; frame-ancestors 'none'"
        )

    def set_default_headers(self) -> None:
        super().set_default_headers()
        # The address holds the token.
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    def get_login_url(self) -> str:
        raise web.HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(f"{status_code}. {_REFUSAL}")


class _Page(_Handler):
    def initialize(self, title: str) -> None:
        self._title = title

    @web.authenticated
    def get(self) -> None:
        page = Template(files("clwidgets.app").joinpath("page.html").read_text(encoding="utf-8"))
        text = page.substitute(title=html.escape(self._title), token=self.token)
        self.finish(text.encode(errors="replace"))


class _Script(_Handler):
    @web.authenticated
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.finish(files("clwidgets").joinpath("static/app.js").read_bytes())


class _NotFound(_Handler):
    @web.authenticated
    def get(self) -> None:
        raise web.HTTPError(404)


class _Socket(WebSocketMixin, WebSocketHandler, _Handler):
    """It carries the messages that a notebook's widget would."""

    max_message_size = 100_000_000  # A worksheet may come back with its pictures.

    def initialize(self, tabs: Tabs) -> None:
        self._tabs, self._loop = tabs, asyncio.get_running_loop()
        self._key: str | None = None

    @ws_authenticated
    async def get(self) -> None:
        key = self.get_argument("tab")
        # A page that was away for long names places in a list that is gone. It has to reload.
        if self.get_argument("resume", None) and key not in self._tabs:
            raise web.HTTPError(410)
        await super().get()

    def open(self, *_: str, **__: str) -> None:
        super().open()
        self.set_nodelay(True)
        self._key = self.get_argument("tab")
        self._tab = self._tabs.connect(self._key, self._send)

    def on_message(self, message: str | bytes) -> None:
        try:
            self._tab.receive(json.loads(message))
        except ValueError:
            self.close(1007, "A request must be JSON.")

    def on_close(self) -> None:
        if self._key is not None:
            self._tabs.disconnect(self._key, self._send)

    def _send(self, message: Any) -> None:
        """From any thread."""
        message, buffers = detach_buffers(message)
        self._loop.call_soon_threadsafe(self._write, buffers, json.dumps(message))

    def _write(self, buffers: list[bytes], text: str) -> None:
        frames: list[bytes | str] = [*buffers, text]
        # The page asks again for a reply that it has missed.
        with suppress(WebSocketClosedError):
            for frame in frames:
                sending = self.write_message(frame, binary=isinstance(frame, bytes))
                sending.add_done_callback(lambda sent: sent.cancelled() or sent.exception())
