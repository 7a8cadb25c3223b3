"""A value that is computed on first use, once, whichever threads ask for it."""

from collections.abc import Callable
from threading import Lock
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Lazy(Generic[T]):
    """Unlike `cached_property`, it has a lock of its own on every version of Python."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._values: list[T] = []

    @property
    def is_ready(self) -> bool:
        return bool(self._values)

    def get(self, compute: Callable[[], T]) -> T:
        """After a failure, the next call tries again."""
        with self._lock:
            if not self._values:
                self._values.append(compute())
        return self._values[0]

    def __reduce__(self) -> tuple[Any, ...]:
        """A lock cannot be pickled."""
        return Lazy, (), {"_values": self._values}
