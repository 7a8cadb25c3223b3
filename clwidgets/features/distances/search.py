"""The nearest rows of a matrix, in a time that follows their number."""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints

# The rows are halved until each can be compared with all of its cell, for about so many pairs.
CELL_ROWS, PAIRS = 256, 2_000_000
# An edited photograph is not much nearer than the rest, so it takes more trees to find.
FEW_TREES, MANY_TREES = 3, 6


def neighbours(points: Floats, k: int, n_trees: int = FEW_TREES) -> tuple[Floats, Ints]:
    """(N, k) The distances and positions of each row's nearest others, the nearest first.

    Among many rows they come from a few random projection trees. Some are then missed, but seldom
    one that is much nearer than the rest.
    """
    n_rows, random = len(points), np.random.default_rng(0)
    k, depth = min(k, n_rows - 1), np.log2(n_rows / max(CELL_ROWS, PAIRS / n_rows))
    depth = int(np.ceil(depth)) if depth > 1 else 0
    n_trees = n_trees if depth else 1
    squares = np.empty((n_rows, n_trees, k), np.float32)
    positions, cell_of = np.empty(squares.shape, np.int32), np.empty((n_trees, n_rows), np.int32)
    for tree in range(n_trees):
        for number, rows in enumerate(_cells(points, depth, random)):
            cell_of[tree, rows] = number
            block = _squared_distances(points[rows])
            for earlier in cell_of[:tree, rows]:
                np.putmask(block, earlier[:, None] == earlier, np.inf)
            squares[rows, tree], best = _least(block, k)
            positions[rows, tree] = rows[best]
    found, best = _least(squares.reshape(n_rows, -1), k)
    return np.sqrt(found), np.take_along_axis(positions.reshape(n_rows, -1), best, 1)


def _least(values: Any, k: int) -> tuple[Floats, Ints]:
    """The least k of each row of float32, which it overwrites, and their columns.

    The columns ride in the lowest bits, since NumPy sorts values several times as fast as it finds
    their order. Floats that are not negative sort as their bits do.
    """
    low_bits, bits = (1 << values.shape[1].bit_length()) - 1, values.view(np.int32)
    bits &= ~low_bits
    bits |= np.arange(values.shape[1], dtype=np.int32)
    bits.sort()
    return (bits[:, :k] & ~low_bits).view(np.float32).clip(0), bits[:, :k] & low_bits


def _cells(points: Floats, depth: int, random: np.random.Generator) -> list[Ints]:
    """Each cut runs across the line between two rows, and so follows the way that rows vary."""
    first, second = points[random.integers(len(points), size=(2, depth))]
    cells: list[Ints] = [np.arange(len(points))]
    for heights in (first - second) @ points.T:
        ordered = (rows[heights[rows].argpartition(len(rows) // 2)] for rows in cells)
        cells = [half for rows in ordered for half in np.split(rows, [len(rows) // 2])]
    return cells


def _squared_distances(points: Floats) -> Floats:
    """A row is infinitely far from itself."""
    # Far from the origin, rounding would lose the differences.
    points = points - points.mean(axis=0)
    squares = points @ points.T
    lengths = squares.diagonal().copy()
    squares *= -2
    squares += lengths
    squares += lengths[:, None]
    squares = squares.astype(np.float32, copy=False)
    np.fill_diagonal(squares, np.inf)
    return squares
