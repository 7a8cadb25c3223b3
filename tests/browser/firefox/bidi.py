"""A stock Firefox, driven by the WebDriver BiDi that is built into it.

Debian has no geckodriver for Selenium, and Playwright sends commands that Firefox ESR lacks.
"""

import contextlib
import json
import os
import shutil
import time

from websockets.sync.client import connect

from tests.browser.hosts import running_program

PREFERENCES = {
    # Under remote control Firefox stops its updates and telemetry. With no name lookups and no
    # proxy, nothing else can call out either.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
KEYS = {"Enter": "\ue006", "Control": "\ue009"}


def find_firefox():
    names = [os.environ.get("FIREFOX", ""), "firefox-esr", "firefox"]
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def firefox(profile):
    """A `Tab` of 1366 x 768. All that Firefox writes is under `profile`."""
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [find_firefox(), "--headless", "--remote-debugging-port=0", "--profile", profile]
    with running_program(command, os.environ | {"HOME": str(profile)}, profile) as wait_for:
        server = wait_for(lambda: json.loads((profile / "WebDriverBiDiServer.json").read_text()))
        address = f"ws://127.0.0.1:{server['ws_port']}/session"
        with connect(address, proxy=None, max_size=None) as socket:
            yield Tab(socket)


class Tab:
    """`evaluate` and `wait_for_function` are named as in Playwright, so `Notebook` can use them."""

    def __init__(self, socket):
        self._socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 768}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def send(self, method, **params):
        # With no subscriptions, the next message is the reply.
        self._socket.send(json.dumps({"id": 0, "method": method, "params": params}))
        reply = json.loads(self._socket.recv(timeout=120))
        if reply["type"] == "error":
            raise RuntimeError(f"{method}: {reply['message']}")
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        as_json = f"Promise.resolve({expression}).then(value => JSON.stringify(value ?? null))"
        return json.loads(self._evaluate(as_json)["value"])

    def wait_for_function(self, expression):
        deadline = time.monotonic() + 60
        while not self.evaluate(f"Boolean({expression})"):
            assert time.monotonic() < deadline, f"This never held: {expression}"
            time.sleep(0.05)

    def click(self, element):
        """Click, with the mouse, the element that the expression comes to give."""
        self.wait_for_function(element)
        self.evaluate(f"{element}.scrollIntoView({{block: 'nearest'}})")
        origin = {"type": "element", "element": {"sharedId": self._evaluate(element)["sharedId"]}}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform("pointer", [move, *presses])

    def press(self, *chords):
        for chord in chords:
            keys = [KEYS.get(key, key) for key in chord.split("+")]
            downs = [{"type": "keyDown", "value": key} for key in keys]
            self._perform("key", downs + [down | {"type": "keyUp"} for down in reversed(downs)])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def _evaluate(self, expression):
        target = {"context": self.context}
        reply = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        if reply["type"] == "exception":
            raise RuntimeError(f"{expression}: {reply['exceptionDetails']['text']}")
        return reply["result"]
