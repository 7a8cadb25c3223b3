"""Run block functions where the chunks of a Dask array are. Only per-row results come back."""

import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints


def with_known_shape(array: Any) -> Any:
    """A Dask array of the same values, whose length is known. A Dask frame becomes an array."""
    if hasattr(array, "to_dask_array"):
        return array.to_dask_array(lengths=True)
    return array.copy().compute_chunk_sizes() if np.isnan(array.shape).any() else array.copy()


def in_whole_rows(array: Any) -> Any:
    """Rechunk, if need be, so that each chunk holds whole rows and is no larger than before."""
    if array.numblocks[1] == 1:
        return array
    height, width = array.chunksize
    return array.rechunk((max(1, height * width // array.shape[1], min(height, 1024)), -1))


def on_chunks(function: Callable[..., Any], array: Any, *row_arrays: Any) -> Any:
    """The result of `function(chunk, *slices of row_arrays)` for each chunk that has rows."""
    import dask

    run = dask.delayed(function)
    edges = pairwise(np.cumsum([0, *array.chunks[0]]))
    tasks = [
        run(chunk, *(values[start:stop] for values in row_arrays))
        for chunk, (start, stop) in zip(array.to_delayed().ravel(), edges, strict=True)
        if stop > start
    ]
    with warnings.catch_warnings():
        # The labels travel in the graph on purpose: unlike scattered data, they outlive a worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        return dask.compute(*tasks)


def take_rows(array: Any, positions: Ints) -> Floats:
    if not len(positions):
        return np.empty((0, array.shape[1]), dtype=array.dtype)
    ascending, back = np.unique(positions, return_inverse=True)
    return array[ascending].compute()[back]
