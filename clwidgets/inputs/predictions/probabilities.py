"""Probabilities in memory, on disk or on a cluster, behind one way of reading them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.blocks import RowsAt, join_results, map_blocks, sum_blocks
from clwidgets.data.containers import is_dask
from clwidgets.errors import InputError
from clwidgets.inputs.predictions.dask_arrays import on_chunks, take_rows
from clwidgets.labels.class_map import sum_columns


@dataclass(frozen=True, eq=False)
class Probabilities:
    """(N, K) probabilities with columns in class order. A large array is never copied."""

    source: Any
    """A NumPy array, a memory map, or a Dask array whose chunks hold whole rows."""
    order: Ints | None = None
    """The column of `source` for each class, where those differ. It may leave some out."""
    is_second_class: bool = False
    """Whether the one column of `source` is the second of two classes."""
    checksums: Floats | None = None
    """One for each row, where the user still holds `source` and could edit it."""
    adjust: Callable[[Floats], Floats] | None = None
    """Applied to each block as it is read."""
    n_classes: int | None = None
    """Where `adjust` changes the number of columns."""

    @property
    def shape(self) -> tuple[int, int]:
        n_columns = 2 if self.is_second_class else self.source.shape[1]
        return self.source.shape[0], self.n_classes or (
            n_columns if self.order is None else len(self.order)
        )

    def take(self, positions: Any) -> Floats:
        """These rows, (n, K), as float64."""
        positions = np.asarray(positions, dtype=np.intp).reshape(-1)
        rows = take_rows(self.source, positions) if is_dask(self.source) else self.source[positions]
        checksums = None if self.checksums is None else self.checksums[positions]
        return _read(self.order, self.is_second_class, self.adjust, rows, checksums).astype(float)

    def at(self, positions: Ints) -> "Probabilities":
        """Some rows, in rising order, still unread."""
        source = self.source[positions] if is_dask(self.source) else RowsAt(self.source, positions)
        checksums = None if self.checksums is None else self.checksums[positions]
        return replace(self, source=source, checksums=checksums)

    def among(self, codes: Ints) -> "Probabilities":
        """Those of some classes, given that the row is of one of them."""
        kept = replace(self.unguarded(), order=codes if self.order is None else self.order[codes])
        return kept if self.checksums is None else replace(kept, checksums=kept.map(row_checksums))

    def summed(self, table: Ints, n_classes: int) -> "Probabilities":
        """With each column added into the one that the `table` names for it."""
        adjust = partial(_summed, self.adjust, table, n_classes)
        return replace(self, adjust=adjust, n_classes=n_classes)

    def unguarded(self) -> "Probabilities":
        """The same, without the check for edits: for use before the user has had a chance."""
        return replace(self, checksums=None)

    def map(self, function: Callable[..., Any], *row_arrays: Any) -> Any:
        """Call `function(block, *slices of row_arrays)` on blocks of rows, and join the results.

        A block is float32 or float64 and must not be changed. The function returns an array with
        one entry for each row, or a tuple of them.
        """
        return self._run(map_blocks, join_results, function, row_arrays)

    def sum(self, function: Callable[..., Any], *row_arrays: Any) -> Any:
        """As `map`, for a function that returns an array of totals over its rows."""
        return self._run(sum_blocks, sum, function, row_arrays)

    def _run(self, over_blocks: Any, join: Any, function: Any, row_arrays: Any) -> Any:
        read = partial(_read, self.order, self.is_second_class, self.adjust)
        call = partial(_call, function, read, self.checksums is not None)
        arrays = row_arrays if self.checksums is None else (self.checksums, *row_arrays)
        if is_dask(self.source):
            return join(on_chunks(partial(over_blocks, call), self.source, *arrays))
        return over_blocks(call, self.source, *arrays)


def row_checksums(block: Floats) -> Floats:
    return (block @ _weights(block.shape[1], block.dtype)).astype(np.float32, copy=False)


def _summed(adjust: Any, table: Ints, n_classes: int, block: Floats) -> Floats:
    return sum_columns(block if adjust is None else adjust(block), table, n_classes).clip(max=1)


def _differ(checksums: Floats, before: Floats) -> bool:
    """By more than a sum taken in another order would."""
    return not (np.abs(checksums - before) <= 2e-5 * (1 + before)).all()


@cache
def _weights(n_columns: int, dtype: Any) -> Floats:
    """Spread over [1, 2) by the golden ratio, so that no two columns weigh alike."""
    return (1 + np.arange(n_columns) * 0.6180339887 % 1).astype(dtype)


def _call(function: Any, read: Any, is_checked: bool, block: Any, *row_arrays: Any) -> Any:
    checksums, arrays = (row_arrays[0], row_arrays[1:]) if is_checked else (None, row_arrays)
    return function(read(block, checksums), *arrays)


def _read(
    order: Ints | None, is_second_class: bool, adjust: Any, rows: Any, checksums: Floats | None
) -> Floats:
    block: Floats = np.asarray(rows, dtype=np.float32 if rows.dtype.itemsize <= 4 else np.float64)
    if is_second_class:
        block = np.hstack([1 - block, block])
    if order is not None:
        block = block.take(order, axis=1)
    if block.shape[1] < rows.shape[1]:
        block += 1e-12  # A row that was all in the columns left out gets even odds.
        block /= block.sum(axis=1, keepdims=True)
    if checksums is not None and _differ(row_checksums(block), checksums):
        raise InputError(
            "y_proba has been changed in place since find_issues read it, and it was too large "
            "to copy. Run find_issues again, or pass it y_proba.copy()."
        )
    return block if adjust is None else adjust(block)
