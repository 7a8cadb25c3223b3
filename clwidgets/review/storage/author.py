"""Who is writing to a log, what they can undo, and their actions before those are saved."""

import datetime
import os
import uuid
from collections.abc import Container
from typing import Any

import numpy as np

from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import (
    CLASS_KINDS,
    ENTRY,
    Action,
    Entries,
    Kind,
    Records,
    Version,
)

_UNDOABLE = ("decide", "note", "spot_check", "propose", "adopt", *CLASS_KINDS)
_INTERPRETER = uuid.uuid4().hex[:12]


class Author:
    """One open review. Of others' work under its name, only the log's first actions are its own."""

    def __init__(self, name: str, log: Log, n_earlier: int) -> None:
        self._log, self._n_earlier = log, n_earlier
        self._uids: set[str] = set()
        self.rename(name)

    def rename(self, name: str) -> None:
        self.name = name
        self.last: Action | None = None
        """The latest own action, undo or redo since the review was opened."""
        # Dictionaries serve as stacks from which another kernel's undo can remove any item.
        self._stacks: dict[Kind, dict[str, None]] = {"undo": {}, "redo": {}}
        earlier = self._log.actions[: self._n_earlier]
        self.follow(earlier, {a.uid for a in earlier if a.reviewer == name and not a.merged})
        self.follow(self._log.actions[self._n_earlier :])

    def follow(self, actions: list[Action], own: Container[str] | None = None) -> None:
        for action in actions:
            is_own = action.uid in (self._uids if own is None else own)
            if action.uid in self._uids and action.kind in (*_UNDOABLE, *self._stacks):
                self.last = action
            if action.kind in _UNDOABLE and is_own:
                self._stacks["undo"][action.uid] = None
                self._stacks["redo"].clear()
            elif action.kind in self._stacks and action.target:
                self._stacks[action.kind].pop(action.target, None)
                if is_own:
                    self._stacks["redo" if action.kind == "undo" else "undo"][action.target] = None

    def next_to(self, kind: Kind, wanted: str | None = None) -> str | None:
        """The last own action to undo or redo; or just the `wanted` one, if it can be."""
        return next((uid for uid in reversed(self._stacks[kind]) if wanted in (None, uid)), None)

    def sign(self, kind: Kind, uid: str | None, **details: Any) -> Action:
        uid = uid or uuid.uuid4().hex
        self._uids.add(uid)
        return Action(
            uid,
            kind,
            datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds"),
            self.name,
            kernel=f"{_INTERPRETER}-{os.getpid()}",
            opened_after=self._log.actions[self._n_earlier - 1].uid if self._n_earlier else None,
            **details,
        )


class Draft:
    def __init__(self, log: Log, version: Version, author: Author) -> None:
        self._log, self._version, self._author = log, version, author
        self._parent = log.last_uid
        self._versions, self._chunks = [version], [np.empty(0, ENTRY)]
        self._actions: list[Action] = []

    def add(
        self, kind: Kind, uid: str | None = None, entries: Entries | None = None, **details: Any
    ) -> None:
        """An action whose `uid` is already in the log is a second delivery, and is dropped."""
        if uid in self._log.numbers:
            return
        if entries is not None:
            entries["action"] = self._next_number()
            self._chunks.append(entries)
        details |= {"version": self._version.uid, "parent": self._parent}
        self._actions.append(self._author.sign(kind, uid, **details))
        self._parent = self._actions[-1].uid

    def take_in(self, other: Log, file_name: str) -> None:
        news = self._log.news_from(other, self._next_number())
        if news.actions:
            self._versions = [*news.versions, *self._versions]
            self._actions += news.actions
            self._chunks.append(news.entries)
            self.add("merge", target=other.last_uid, note=file_name)

    def records(self) -> Records:
        versions = [v for v in self._versions if self._actions and v.uid not in self._log.versions]
        return Records(versions, self._actions, np.concatenate(self._chunks))

    def _next_number(self) -> int:
        return len(self._log.actions) + len(self._actions)
