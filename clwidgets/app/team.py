"""Which rows each reviewer at the one address has in hand."""

import math
import time
from collections.abc import Callable
from threading import RLock

import numpy as np

from clwidgets.core.arrays import Ints, Mask

IDLE_SECONDS = 15 * 60


class Team:
    def __init__(self, n_rows: int, overlap: float) -> None:
        self.is_for_two: Mask = np.random.default_rng(0).random(n_rows) < overlap
        """The same rows at each start."""
        self.lock = RLock()
        """To hold from asking what the others have until taking some rows."""
        self._hands: dict[object, tuple[float, Ints]] = {}

    def has_others(self, member: object) -> bool:
        """Whether anybody else has had rows, now or earlier."""
        return bool(self._hands.keys() - {member})

    def held_by_others(self, member: object) -> Ints:
        since = time.monotonic() - IDLE_SECONDS
        hands = (rows for who, (at, rows) in self._hands.items() if who != member and at > since)
        return np.concatenate([np.empty(0, np.intp), *hands])

    def hold(self, member: object, rows: Ints) -> None:
        """In place of those that it held before."""
        with self.lock:
            self._hands[member] = time.monotonic(), rows

    def keep_only(self, member: object, is_kept: Callable[[Ints], Mask]) -> None:
        with self.lock:
            if member in self._hands:
                since, rows = self._hands[member]
                self._hands[member] = since, rows[is_kept(rows)]

    def send_out(self, rows: Ints, n_rows: int) -> Ints:
        """The first of these that nobody holds, for a worksheet, which may be away for days."""
        with self.lock:
            is_held = np.isin(rows, self.held_by_others(None))
            rows = (rows if is_held.all() else rows[~is_held])[:n_rows]
            self._hands[object()] = math.inf, rows
        return rows

    def release(self, member: object) -> None:
        self.hold(member, np.empty(0, np.intp))
