"""The command in a process of its own."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest
from tornado.httpclient import HTTPClientError
from tornado.websocket import websocket_connect

from tests.app.commands import make_tickets, started

posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")

QUICK = "tickets.csv", "--label", "team", "--features", "text"
OURS = ["/", "/app.js"]
OTHERS = [
    *("/api", "/api/contents", "/api/contents/tickets.csv", "/api/kernels", "/api/kernelspecs"),
    *("/api/sessions", "/api/terminals", "/api/shutdown", "/lab", "/tree", "/login", "/metrics"),
    *("/tickets.csv", "/files/tickets.csv", "/team.review.db", "/voila/files/tickets.csv"),
    *("/static/style/index.css", "/favicon.ico", "/robots.txt", "/noise.js", "/../tickets.csv"),
]
LOOSE_SETTINGS = {
    "ServerApp": {"ip": "127.0.0.2", "token": "", "jpserver_extensions": {"jupyterlab": True}},
    "IdentityProvider": {"token": ""},
}


@pytest.fixture
def folder(tmp_path):
    make_tickets(60).to_csv(tmp_path / "tickets.csv", index=False)
    return tmp_path


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """For a user whose own Jupyter asks for no token."""
    folder = tmp_path_factory.mktemp("server")
    make_tickets(60).to_csv(folder / "tickets.csv", index=False)
    for name in ("jupyter_config.json", "jupyter_server_config.json"):
        (folder / name).write_text(json.dumps(LOOSE_SETTINGS))
    environment = {
        "JUPYTER_CONFIG_PATH": folder,
        "JUPYTER_TOKEN": "known",
        "JUPYTER_SERVER_ALLOW_UNAUTHENTICATED_ACCESS": "true",
    }
    with started(folder, *QUICK, "--no-browser", "--port", 0, **environment) as command:
        yield command.wait_for_address()


def fetch(server, path, method="GET", **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    response.read()
    connection.close()
    return response


def ask(server, query, *messages):
    async def talk():
        connection = await websocket_connect(f"ws://127.0.0.1:{server.port}/socket?{query}")
        for message in messages:
            await connection.write_message(json.dumps(message))
        replies = [json.loads(await connection.read_message()) for _ in messages]
        connection.close()
        return replies

    return asyncio.run(talk())


def test_nothing_is_given_without_the_token(server):
    assert server.url.startswith("http://127.0.0.1:")
    for query in ("", "?token=", "?token=known"):
        assert {fetch(server, path + query).status for path in OURS + OTHERS} == {403}
    with pytest.raises(HTTPClientError, match="403"):
        ask(server, "tab=a")


def test_the_token_gives_the_page_and_no_more(server):
    query = f"?token={server.token}"
    pages = [fetch(server, path + query) for path in OURS]
    assert [(page.status, page.getheader("Set-Cookie")) for page in pages] == [(200, None)] * len(
        OURS
    )
    assert {fetch(server, path + query).status for path in OTHERS} == {404}
    for method in ("POST", "PUT", "DELETE"):
        assert {fetch(server, path + query, method).status for path in OURS + OTHERS} <= {403, 405}
    assert fetch(server, "/" + query, Host="elsewhere.invalid").status == 403


def test_the_socket_takes_only_the_reviews_requests(server):
    def request(number, method, **params):
        return {"view": "v", "id": number, "after": 0, "method": method, "params": params}

    execute = {"header": {"msg_type": "execute_request"}, "content": {"code": "1 + 1"}}
    refused = execute, request(1, "__init__"), request(2, "download", format="db")
    replies = ask(server, f"token={server.token}&tab=a", *refused, request(3, "ping"))
    assert ["error" in reply for reply in replies] == [True, True, True, False]
    with pytest.raises(HTTPClientError, match="410"):
        ask(server, f"token={server.token}&tab=forgotten&resume=1")


def test_a_taken_port_is_refused_before_the_analysis(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with started(folder, *QUICK, "--port", port) as command:
            output, errors = command.process.communicate()
    assert (command.process.returncode, output) == (1, "")
    assert errors.startswith(f"clwidgets: Port {port} is in use. Pass another --port")


def test_bad_input_gets_one_line(folder):
    with started(folder, *QUICK, "team") as command:
        _, errors = command.process.communicate()
    assert command.process.returncode == 1
    assert errors.startswith("clwidgets: The features include 'team', which is the label")
    assert errors.count("\n") == 1


@posix_only
@pytest.mark.parametrize(
    ("name", "moment"), [("SIGINT", "Analysing"), ("SIGINT", "token="), ("SIGTERM", "token=")]
)
def test_stopping_leaves_nothing_behind(folder, name, moment):
    with started(folder, *QUICK, "--no-browser", "--port", 0) as command:
        command.read_until(moment)
        command.process.send_signal(getattr(signal, name))
        _, errors = command.process.communicate(timeout=30)
    assert (command.process.returncode, errors) == (0 if moment == "token=" else -signal.SIGINT, "")
    with pytest.raises(ProcessLookupError):
        os.killpg(command.process.pid, 0)
    assert {path.name for path in folder.rglob("*")} - {"team.review.db"} == {
        "scratch",
        "tickets.csv",
    }


@posix_only
def test_the_browser_gets_the_token_from_a_private_file(folder):
    browser, opened = folder / "browser", folder / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}.part"; mv "{opened}.part" "{opened}"\n')
    browser.chmod(0o700)
    with started(folder, *QUICK, "--port", 0, BROWSER=browser) as command:
        command.wait_for_address()
        deadline = time.monotonic() + 30
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        file = Path(opened.read_text().strip().removeprefix("file://"))
        assert command.url in file.read_text()
        assert file.parent.stat().st_mode & 0o077 == 0
    assert not file.exists()


def test_help_loads_no_library():
    arguments = [sys.executable, "-X", "importtime", "-m", "clwidgets", "review", "--help"]
    result = subprocess.run(
        arguments, capture_output=True, text=True, cwd=Path(__file__).parents[2]
    )
    assert "--skip-rows N" in result.stdout
    assert not any(name in result.stderr for name in ("numpy", "pandas", "jupyter_server"))


def test_two_files_in_one_folder_get_a_review_file_each(tmp_path):
    said = []
    for name, rows in [("a.csv", slice(60)), ("b.csv", slice(60, 120)), ("a.csv", slice(60))]:
        make_tickets()[rows].to_csv(tmp_path / name, index=False)
        with started(tmp_path, name, "--label", "team", "--no-browser", "--port", 0) as command:
            said.append(command.read_until("Decisions are saved in").strip().rpartition("/")[2])
    assert said == ["team.review.db", "team-2.review.db", "team.review.db"]
