"""Timing, memory and Markdown tables, for every benchmark."""

import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def timed(function: Callable[[], Any]) -> tuple[Any, float]:
    """The function's result, and the seconds that it took."""
    start = time.perf_counter()
    result = function()
    return result, time.perf_counter() - start


def cpu_timed(function: Callable[[], Any]) -> tuple[Any, float]:
    """As `timed`, in CPU seconds."""
    start = time.process_time()
    result = function()
    return result, time.process_time() - start


def best_time(function: Callable[[], Any], repeats: int = 3) -> float:
    """The least of several wall times, in seconds: other work can only add to a time."""
    return min(timed(function)[1] for _ in range(repeats))


def time_in_a_new_process(statement: str, setup: str = "pass") -> float:
    """The least of three wall times, with whatever the statement has to import."""
    program = f"import timeit; print(timeit.timeit({statement!r}, {setup!r}, number=1))"
    command = [sys.executable, "-c", program]
    return min(float(subprocess.check_output(command, stderr=subprocess.DEVNULL)) for _ in range(3))


def peak_memory(function: Callable[[], Any]) -> int:
    """The most bytes that Python and NumPy held during the call, beyond those held before."""
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print("| " + " | ".join(headers) + " |")
    print("|" + "---|" * len(headers))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
