"""Work through a tall array in blocks of rows that fit the processor's cache."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

VALUES_PER_BLOCK = 1 << 18
# Work on a row takes room for a few values, however narrow the row itself is.
MIN_WIDTH = 8
# Each thread holds a block's temporaries, and more would only queue for memory and the GIL.
MAX_THREADS, BLOCKS_PER_THREAD = 4, 4


class RowsAt:
    """Some rows of an array, gathered only a block at a time."""

    def __init__(self, array: Any, positions: Any) -> None:
        self.array, self.positions = array, positions
        self.shape = len(positions), array.shape[1]

    def __getitem__(self, rows: Any) -> Any:
        return self.array[self.positions[rows]]


def row_blocks(n_rows: int, n_columns: int = 1) -> Iterator[slice]:
    step = max(1, VALUES_PER_BLOCK // max(MIN_WIDTH, n_columns))
    return (slice(start, start + step) for start in range(0, max(n_rows, 1), step))


def map_blocks(function: Callable[..., Any], array: Any, *row_arrays: Any, bulk: int = 1) -> Any:
    """Call `function(block, *slices of row_arrays)` on each block, and join the results.

    The function returns an array with one entry for each row, or a tuple of such arrays. It may run
    on several threads. Work that takes `bulk` times the room of a float32 copy gets blocks that
    much shorter.
    """

    def compute(rows: slice) -> Any:
        return function(array[rows], *(values[rows] for values in row_arrays))

    def store(rows: slice, result: Any) -> None:
        for output, part in zip(outputs, _as_tuple(result), strict=True):
            output[rows] = part

    first, *rest = row_blocks(array.shape[0], bulk * math.prod(array.shape[1:]))
    result = compute(first)
    outputs = [np.empty((array.shape[0], *p.shape[1:]), p.dtype) for p in _as_tuple(result)]
    store(first, result)
    _for_each(lambda rows: store(rows, compute(rows)), rest)
    return tuple(outputs) if isinstance(result, tuple) else outputs[0]


def _as_tuple(result: Any) -> tuple[Any, ...]:
    return result if isinstance(result, tuple) else (result,)


def _for_each(work: Callable[[slice], None], blocks: list[slice]) -> None:
    """This thread and some helpers draw from one queue. A task for each block costs the gain."""
    n_helpers = min(MAX_THREADS, os.cpu_count() or 1, len(blocks) // BLOCKS_PER_THREAD) - 1
    queue = iter(blocks)

    def drain() -> None:
        try:
            for rows in queue:
                work(rows)
        finally:
            blocks.clear()  # so that an error or an interrupt stops the other threads too

    with ThreadPoolExecutor(MAX_THREADS) as pool:
        helpers = [pool.submit(drain) for _ in range(n_helpers)]
        drain()
    for helper in helpers:
        helper.result()


def sum_blocks(function: Callable[..., Any], array: Any, *row_arrays: Any) -> Any:
    """As `map_blocks`, for a function that returns totals over its rows."""
    blocks = row_blocks(*array.shape)
    return sum(function(array[rows], *(values[rows] for values in row_arrays)) for rows in blocks)


def join_results(results: Sequence[Any]) -> Any:
    """Join what `map_blocks` returned for consecutive stretches of rows."""
    if isinstance(results[0], tuple):
        return tuple(np.concatenate(parts) for parts in zip(*results, strict=True))
    return np.concatenate(results)
