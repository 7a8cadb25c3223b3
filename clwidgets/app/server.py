"""Jupyter Server, on loopback and with none of its services.

The review runs in this process. With no kernel, a visitor has nowhere to send code, and stopping
leaves no process behind.
"""

import asyncio
import logging
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_server.auth import IdentityProvider
from jupyter_server.serverapp import ServerApp
from traitlets.config import Config

from clwidgets.app.handlers import routes
from clwidgets.app.options import DEFAULT_PORT
from clwidgets.app.signals import on_stop
from clwidgets.app.tabs import Tabs
from clwidgets.errors import InputError

_LOOPBACK = "127.0.0.1"
_PORTS_TO_TRY = 50
_POLL_SECONDS = 0.2


class _TokenOnly(IdentityProvider):
    """No cookie stands in for the token: a browser would send it to every port of this host."""

    def get_user_cookie(self, handler: Any) -> None:
        return None

    def set_login_cookie(self, handler: Any, user: Any) -> None:
        pass


class _Server(ServerApp):
    default_services = ()  # type: ignore[assignment]

    def migrate_config(self) -> None:
        pass

    def load_config_file(self, *_: Any, **__: Any) -> None:
        """The user's settings are for their notebooks, and may turn the token off."""

    def init_signal(self) -> None:
        """Jupyter's own would ask whether Ctrl+C was meant."""


def choose_port(wanted: int | None) -> int:
    """One that is free at this moment."""
    ports = [*range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TO_TRY), 0] if wanted is None else [wanted]
    for port in ports:
        try:
            with socket.create_server((_LOOPBACK, port)) as probe:
                return probe.getsockname()[1]
        except OSError as error:
            problem = "is not open to you" if isinstance(error, PermissionError) else "is in use"
    raise InputError(f"Port {port} {problem}. Pass another --port, or leave it out for a free one.")


def serve(tabs: Tabs, port: int, *, opens_browser: bool, announce: Callable[[str], None]) -> None:
    """Until a signal comes. `announce` is given the address once the server listens."""
    signals: list[int] = []
    on_stop(lambda number, _frame: signals.append(number))

    async def run(folder: str) -> None:
        server = _new_server(port, folder)
        server.web_app.add_handlers(".*", routes(tabs))
        await asyncio.sleep(0)  # Jupyter starts to listen in a callback.
        announce(f"http://{_LOOPBACK}:{server.port}/?token={server.identity_provider.token}")
        if opens_browser:
            _open_browser(server)
        # Polled, since on Windows a signal does not wake the loop.
        while not signals:
            await asyncio.sleep(_POLL_SECONDS)
        server.http_server.stop()
        tabs.close()
        await server.http_server.close_all_connections()

    with TemporaryDirectory(prefix="clwidgets-") as folder:
        asyncio.run(run(folder))


def _new_server(port: int, folder: str) -> ServerApp:
    """Each of these settings would otherwise come from the environment or the user's folders."""
    settings = {
        "ip": _LOOPBACK,
        "port": port,
        "port_retries": 0,
        "allow_unauthenticated_access": False,
        "cookie_secret": secrets.token_bytes(32),
        "identity_provider_class": _TokenOnly,
        "default_url": "/",
        "log_level": logging.ERROR,
    }
    config = Config(
        ServerApp=settings,
        IdentityProvider={"token": secrets.token_hex(24)},
        GatewayClient={"url": ""},
    )
    folders = dict.fromkeys(["root_dir", "config_dir", "data_dir", "runtime_dir"], folder)
    server = _Server(config=config, **folders)
    server.initialize([], find_extensions=False)
    return server


def _open_browser(server: ServerApp) -> None:
    """By way of a private file, since other users can read a command line."""
    server.write_browser_open_file()
    address = Path(server.browser_open_file).as_uri()
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
