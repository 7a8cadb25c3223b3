"""Slow work that must not hold up a decision. The page asks again for what is not ready."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

# Long enough for small work to be in the first reply, and too short to be felt.
_PATIENCE_SECONDS = 0.025


class Background(Generic[Key, Value]):
    def __init__(self, work: Callable[[Key], Value], *, kept: int, threads: int = 1) -> None:
        self._work, self._kept = work, kept
        self._pool = ThreadPoolExecutor(threads, "clwidgets")
        self._results: dict[Key, Future[Value]] = {}

    def ready(self, wanted: Sequence[Key]) -> dict[Key, Value]:
        """Those that are done. The rest are queued in this order, in place of any earlier wish."""
        started = {key: future for key, future in self._results.items() if not future.cancel()}
        futures = {
            key: started.pop(key) if key in started else self._pool.submit(self._work, key)
            for key in dict.fromkeys(wanted)
        }
        self._results = dict(list(started.items())[-self._kept :]) | futures
        wait(futures.values(), _PATIENCE_SECONDS)
        return {key: future.result() for key, future in futures.items() if future.done()}
