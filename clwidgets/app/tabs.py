"""A review for each tab of a browser: one report and one file, but its own name and list."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from clwidgets.app.service import AppService
from clwidgets.app.team import Team
from clwidgets.protocol.messages import Request
from clwidgets.review.review import Review

Send: TypeAlias = Callable[[Any], None]

# So that a reload, or a connection that comes back, finds its list as it was.
CLOSED_TABS_KEPT = 4


class Tab:
    """It answers on a thread of its own, so a long download holds up no other reviewer."""

    def __init__(self, new_service: Callable[[Send], AppService]) -> None:
        self.connections: list[Send] = []
        self.service: AppService | None = None
        self._new_service = new_service
        self._thread = ThreadPoolExecutor(1, "clwidgets-tab")

    def receive(self, message: Request) -> None:
        self._thread.submit(self._answer, message)

    def leave(self) -> None:
        """After the requests that have arrived, which would take rows again."""
        with suppress(RuntimeError):  # The server is stopping.
            self._thread.submit(lambda: self.service.leave() if self.service else None)

    def close(self, *, wait: bool) -> None:
        """Requests that have arrived are still answered, since they may be decisions."""
        self._thread.shutdown(wait)

    def _answer(self, message: Request) -> None:
        try:
            self.service = self.service or self._new_service(self._send)
        except Exception as error:  # The review file may have been damaged since the start.
            self._send({"view": message["view"], "id": message["id"], "error": str(error)})
        else:
            self.service.answer(message, self._send)

    def _send(self, message: Any) -> None:
        for send in list(self.connections):
            send(message)


class Tabs:
    def __init__(self, new_review: Callable[[], Review], source: Path, team: Team) -> None:
        self.source, self._new_review, self._team = source, new_review, team
        self._tabs: dict[str, Tab] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._tabs

    def connect(self, key: str, send: Send) -> Tab:
        if key not in self._tabs:
            self._tabs[key] = Tab(self._new_service)
        self._tabs[key].connections.append(send)
        return self._tabs[key]

    def disconnect(self, key: str, send: Send) -> None:
        self._tabs[key] = self._tabs.pop(key)  # The last to close comes last.
        self._tabs[key].connections.remove(send)
        if not self._tabs[key].connections:
            self._tabs[key].leave()
        closed = [key for key, tab in self._tabs.items() if not tab.connections]
        for oldest in closed[:-CLOSED_TABS_KEPT]:
            self._tabs.pop(oldest).close(wait=False)

    def close(self) -> None:
        for tab in self._tabs.values():
            tab.close(wait=True)

    def _new_service(self, send: Send) -> AppService:
        review = self._new_review()
        review.session.listeners.append(self._announce_change)
        return AppService(review, lambda events: send({"events": events}), self.source, self._team)

    def _announce_change(self) -> None:
        """To every tab, so that each reviewer sees which rows the others have decided."""
        for tab in list(self._tabs.values()):
            if tab.service:
                tab.service.announce_change()
