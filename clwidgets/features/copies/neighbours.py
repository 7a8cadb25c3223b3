"""The nearest rows of a dense or sparse matrix, in bounded memory."""

from typing import Any

import numpy as np
from scipy import sparse

from clwidgets.core.arrays import Floats, Ints

BLOCK_VALUES = 1 << 22
N_PARTITIONS, CELL_ROWS = 4, 500
LINKS_PER_ROW = 6


def nearest(queries: Any, points: Any, k: int) -> tuple[Floats, Ints]:
    """(Q, k) The distances and positions of each query's nearest points, the nearest first."""
    k, step = min(k, points.shape[0]), BLOCK_VALUES // points.shape[0] + 1
    lengths = _squared_lengths(points)
    doubled = -2 * (points.T.tocsr() if sparse.issparse(points) else points.T)
    distances, positions = [], []
    for start in range(0, queries.shape[0], step):
        block = queries[start : start + step]
        squares = (block @ doubled).toarray() if sparse.issparse(block) else block @ doubled
        squares += lengths
        best = squares.argmin(axis=1)[:, None] if k == 1 else squares.argpartition(k - 1)[:, :k]
        best = np.take_along_axis(best, np.take_along_axis(squares, best, 1).argsort(), 1)
        found = np.take_along_axis(squares, best, 1) + _squared_lengths(block)[:, None]
        distances.append(np.sqrt(found.clip(0)))
        positions.append(best)
    return np.vstack(distances), np.vstack(positions)


def pairs_within(points: Any, radius: float) -> Ints:
    """(2, P) Enough of the close pairs to link nearly every tight group, in N √N steps.

    Rows are compared only if they have the same nearest pivot. Other pivots catch the pairs that
    a border has split.
    """
    n_rows, random, pairs = points.shape[0], np.random.default_rng(0), []
    n_pivots = max(1, min(n_rows // CELL_ROWS, int(n_rows**0.5)))
    for _ in range(N_PARTITIONS if n_pivots > 1 else 1):
        pivots = points[random.choice(n_rows, n_pivots, replace=False)]
        cells = nearest(points, pivots, 1)[1].ravel()
        order = np.argsort(cells, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(cells[order])) + 1):
            distances, positions = nearest(points[rows], points[rows], 1 + LINKS_PER_ROW)
            first, rank = np.nonzero(distances <= radius)
            pairs.append(rows[[first, positions[first, rank]]])
    return np.hstack(pairs)


def _squared_lengths(rows: Any) -> Floats:
    squares = rows.multiply(rows) if sparse.issparse(rows) else rows**2
    return np.asarray(squares.sum(axis=1)).ravel()
