"""The nearest rows of a dense or sparse matrix, in bounded memory."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import k_means
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import row_norms

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.pruning import rows_by_class

BLOCK_VALUES = 1 << 22
N_PARTITIONS, CELL_ROWS = 4, 500
LINKS_PER_ROW = 6
# Up to this many rows, each is compared with every other.
EXACT_ROWS = 15_000
CELLS_SEARCHED = 8


def nearest(queries: Any, points: Any, k: int) -> tuple[Floats, Ints]:
    """(Q, k) The distances and positions of each query's nearest points, the nearest first."""
    k, step = min(k, points.shape[0]), BLOCK_VALUES // points.shape[0] + 1
    if not sparse.issparse(points):
        return NearestNeighbors(n_neighbors=k, algorithm="brute").fit(points).kneighbors(queries)
    # scikit-learn compares sparse rows pair by pair, which is far slower than their product.
    lengths, doubled = row_norms(points, squared=True), -2 * points.T.tocsr()
    distances, positions = [], []
    for start in range(0, queries.shape[0], step):
        block = queries[start : start + step]
        squares = (block @ doubled).toarray()
        squares += lengths
        best = squares.argmin(axis=1)[:, None] if k == 1 else squares.argpartition(k - 1)[:, :k]
        best = np.take_along_axis(best, np.take_along_axis(squares, best, 1).argsort(), 1)
        found = np.take_along_axis(squares, best, 1) + row_norms(block, squared=True)[:, None]
        distances.append(np.sqrt(found.clip(0)))
        positions.append(best)
    return np.vstack(distances), np.vstack(positions)


def neighbours(points: Floats, k: int) -> tuple[Floats, Ints]:
    """(N, k) As `nearest`, for each row among the others. Among many rows a few are missed."""
    k = min(k, len(points) - 1)
    is_exact = len(points) <= EXACT_ROWS
    distances, positions = nearest(points, points, k + 1) if is_exact else _by_cells(points, k + 1)
    others = np.argsort(positions == np.arange(len(points))[:, None], kind="stable")[:, :k]
    return np.take_along_axis(distances, others, 1), np.take_along_axis(positions, others, 1)


def _by_cells(points: Floats, k: int) -> tuple[Floats, Ints]:
    """Each row is looked for in the k-means cells that lie nearest to it."""
    n_cells = len(points) // CELL_ROWS
    sample = np.random.default_rng(0).permutation(len(points))[: 50 * n_cells]
    # Centres drawn from the rows are dense where the rows are, which keeps the cells even.
    centres, *_ = k_means(
        points[sample], n_cells, init="random", max_iter=5, random_state=0, n_init=1
    )
    cells = nearest(points, centres, CELLS_SEARCHED)[1]
    distances = np.full((len(points), k), np.inf, np.float32)
    positions = np.tile(np.arange(len(points))[:, None], k)
    for cell, members in rows_by_class(cells[:, 0]):
        rows = np.flatnonzero((cells == cell).any(axis=1))
        for block in np.array_split(rows, len(rows) * points.shape[1] // BLOCK_VALUES + 1):
            found, places = nearest(points[block], points[members], k)
            both = (
                np.hstack([distances[block], found]),
                np.hstack([positions[block], members[places]]),
            )
            best = both[0].argsort(kind="stable")[:, :k]
            distances[block], positions[block] = (np.take_along_axis(a, best, 1) for a in both)
    return distances, positions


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
        for _, rows in rows_by_class(cells):
            distances, positions = nearest(points[rows], points[rows], 1 + LINKS_PER_ROW)
            first, rank = np.nonzero(distances <= radius)
            pairs.append(rows[[first, positions[first, rank]]])
    return np.hstack(pairs)
