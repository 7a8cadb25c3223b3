"""Rows of numbers, pixels or embeddings that lie far closer together than chance would put them.

Where rows fill m dimensions, a ball of r times the radius holds r ** m times as many. That gives
the chance of each close pair, so no distance is fixed: among photographs a pair stands out at two
thirds of the distance to its other neighbours, and in a plane hardly at a thousandth.
"""

from itertools import compress

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.discoveries import beyond_chance
from clwidgets.features.distances.search import nearest, neighbours
from clwidgets.features.duplicates.groups import NO_PAIRS
from clwidgets.features.row_groups import components, fill_a_class

# The outer third of them measure the dimension, so a row may have up to 20 near copies.
NEIGHBOURS, FEWEST_NEIGHBOURS, MIN_ROWS = 30, 6, 12
PROBES = 500
FALSE_SHARE, MAX_CHANCE = 0.02, 0.002
# In hundreds of dimensions even a slight likeness is beyond chance, but is no copy.
MAX_RATIO = 0.75
# A pair is also judged among so few neighbours, if at under this share of the way to the last.
CLOSEST, PAIR_RATIO = 4, 0.2
# A column is coarse if two rows share its value this often.
COARSE = 0.1
MANY_COLUMNS = 20
ROWS_OF_A_CLUSTER, WITHIN_A_CLUSTER = 4, 0.25


def near_vectors(points: Floats, codes: Ints) -> Ints:
    """(2, P) The near copies, the closest first. `codes` are the rows' labels, or -1."""
    if len(points) < MIN_ROWS or not points.size:
        return NO_PAIRS
    distances, others = neighbours(points, _n_neighbours(codes))
    reach = np.minimum(distances[:, -1:], distances[others, -1])
    rows, ranks = np.nonzero(distances < MAX_RATIO * reach)
    estimates = (each(points, distances, others) for each in (_chances, _chances_among_closest))
    chances = np.minimum(*(estimate[rows, ranks] for estimate in estimates))
    found = np.flatnonzero(beyond_chance(chances, len(points) * chances, FALSE_SHARE, MAX_CHANCE))
    found = found[np.argsort(distances[rows, ranks][found], kind="stable")]
    pairs = np.array([rows, others[rows, ranks]])[:, found]
    return pairs[:, ~_join_a_class(pairs, distances[rows, ranks][found], codes)]


def _chances(points: Floats, distances: Floats, others: Ints) -> Floats:
    """(N, k) That of a neighbour so close, beside the last of both rows' neighbours."""
    dimension, grain, fine_share = _fine_space(points, distances, others)
    reach = fine_share * np.minimum(distances[:, -1:], distances[others, -1])
    ratios = np.hypot(distances, grain) / reach.clip(1e-12)
    return others.shape[1] * ratios.clip(max=1) ** dimension


def _chances_among_closest(points: Floats, distances: Floats, others: Ints) -> Floats:
    """(N, k) As `_chances`, for a pair that stands well apart from its closest few neighbours.

    In a small or clustered table the outer neighbours reach its edge, and understate its dimension.
    """
    closest, chances = distances[:, :CLOSEST], np.full(distances.shape, np.inf)
    is_apart = closest < PAIR_RATIO * closest[:, -1:]
    chances[:, :CLOSEST] = np.where(
        is_apart, _chances(points, closest, others[:, :CLOSEST]), np.inf
    )
    return chances


def _n_neighbours(codes: Ints) -> int:
    """Fewer than a class has rows, or all of its rows would stand out from the other classes."""
    class_size = np.median(np.bincount(codes + 1)[codes + 1])
    return int(np.clip(class_size * 2 / 3, FEWEST_NEIGHBOURS, NEIGHBOURS))


def _fine_space(points: Floats, distances: Floats, others: Ints) -> tuple[float, float, float]:
    """The dimension in which close rows differ, what rounding may hide, and its share of the reach.

    Unless there are many, coarse columns are left out. They part a row from most of its neighbours,
    but the one that happens to share their values can differ only in the rest.
    """
    probes = np.random.default_rng(0).permutation(len(points))[:PROBES]
    sample = points[probes]
    if np.median((sample != points[others[probes, -1]]).sum(axis=1)) >= MANY_COLUMNS:
        return min(_growth(distances[probes]), points.shape[1]), 0, 1
    levels = [np.unique(column, return_counts=True) for column in sample.T]
    is_fine = np.array([n @ (n - 1) < COARSE * len(sample) ** 2 and len(n) > 1 for _, n in levels])
    if not is_fine.any():
        return 0, 0, 1
    steps = [np.diff(values).min() for values, _ in compress(levels, is_fine)]
    within = nearest(sample[:, is_fine], points[:, is_fine], 1 + others.shape[1])[0][:, 1:]
    fine_share = within[:, -1].sum() / max(distances[probes, -1].sum(), 1e-12)
    return min(_growth(within), len(steps)), float(np.linalg.norm(steps) / 2), fine_share


def _growth(distances: Floats) -> float:
    """The power of the radius by which the number of neighbours grows."""
    outer, inner = distances.shape[1], distances.shape[1] * 2 // 3
    distances = distances[distances[:, inner - 1] > 0]
    if not len(distances):
        return 0
    logs = np.log(distances[:, -1] / distances[:, inner - 1])
    # Among whole numbers most distances are tied, and the median alone would be 0.
    spread = max(np.median(logs), logs.mean() / 2)
    return float(np.log(outer / inner) / max(spread, 1e-6))


def _join_a_class(pairs: Ints, distances: Floats, codes: Ints) -> Mask:
    """(P,) A small class that lies far from all others looks like the copies of one item."""
    groups = components(pairs, len(codes))
    is_class = fill_a_class(groups, codes + 1) & (codes >= 0)
    is_cluster = (np.bincount(groups, is_class) >= ROWS_OF_A_CLUSTER)[groups[pairs[0]]]
    usual = pd.Series(distances).groupby(groups[pairs[0]]).transform("median").to_numpy()
    return is_cluster & (distances > WITHIN_A_CLUSTER * usual)
