"""Rows of numbers, pixels or embeddings that lie far closer together than chance would put them.

Where rows fill m dimensions, a ball of r times the radius holds r ** m times as many. That gives
the chance of each close pair, so no distance is fixed: among photographs a pair stands out at two
thirds of the distance to its other neighbours, and in a plane hardly at a thousandth.
"""

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints
from clwidgets.data.profile import FEW_VALUES, SAMPLE_ROWS
from clwidgets.features.copies.groups import MAX_COPIES, NO_PAIRS, beyond_chance
from clwidgets.features.distances.search import neighbours

# The outer third of them measure the dimension.
NEIGHBOURS = MAX_COPIES * 3 // 2
FEWEST_NEIGHBOURS = 3
# In hundreds of dimensions even a slight likeness is beyond chance, but is no copy.
MAX_RATIO = 0.75
# Rows that were labelled one by one never agree within so many groups.
MANY_GROUPS = 50


def near_vectors(points: Floats, codes: Ints, n_trees: int, is_table: bool = False) -> Ints:
    """(2, P) The near copies, the closest first. `codes` are the rows' labels, or -1."""
    if len(points) <= 4 * FEWEST_NEIGHBOURS:
        return NO_PAIRS
    grain = 0.0
    if is_table:
        points, grain = _standardised(points)
    distances, others = neighbours(points, NEIGHBOURS, n_trees)
    every, last = np.arange(len(points)), _last_neighbours(codes, others)
    reach = distances[every, last]
    ratios = np.hypot(distances, grain) / np.minimum(reach[:, None], reach[others]).clip(1e-12)
    rows, ranks = np.nonzero((ratios < MAX_RATIO) & (others > every[:, None]))
    # Rows that share most of their values, such as zeros, vary in only the rest.
    n_varying = (points != points[others[every, last]]).sum(axis=1)
    # In a small table the outer neighbours reach its edge, and understate its dimension.
    dimension = _dimension(distances, last.clip(max=max(FEWEST_NEIGHBOURS, len(points) // 20)))
    dimensions = np.minimum(dimension, n_varying[rows])
    chances = (last[rows] + 1) * ratios[rows, ranks] ** dimensions
    found = np.flatnonzero(beyond_chance(chances, len(points)))
    found = found[np.argsort(distances[rows, ranks][found], kind="stable")]
    pairs = np.array([rows, others[rows, ranks]])[:, found]
    return NO_PAIRS if _are_clusters(pairs, others, codes) else pairs


def is_fine(values: Floats) -> bool:
    """Whether a column of numbers has many values, and none that most of its rows share."""
    sizes = np.unique(values[:: len(values) // SAMPLE_ROWS + 1], return_counts=True)[1]
    return len(sizes) > FEW_VALUES and sizes.max() <= sizes.sum() / 2


def rounding_step(values: Floats) -> float:
    """The least of the usual differences between them, so that a few odd values do not count."""
    gaps = np.diff(np.sort(values))
    logs, counts = np.unique(np.log(gaps[gaps > 0], dtype=float).round(6), return_counts=True)
    if not len(logs):
        return 1e-30
    # Where no difference recurs, nothing was rounded.
    is_rounded = counts.max() > 2 or len(logs) < FEW_VALUES
    return float(np.exp(logs[counts >= counts.max() / 2][0])) * (1 if is_rounded else 1e-6)


def _standardised(points: Floats) -> tuple[Floats, float]:
    """With the distance that rounding may hide in a few columns: half a step in each."""
    sample, is_narrow = points[:: len(points) // SAMPLE_ROWS + 1], points.shape[1] < FEW_VALUES
    steps = [rounding_step(each) for each in sample.T.astype(float)] if is_narrow else 0
    # Among a few columns, float32 would put chance neighbours at no distance.
    kind, centre = float if is_narrow else np.float32, pd.DataFrame(sample).mean().to_numpy()
    points = np.subtract(points, centre, np.empty(points.shape, kind))
    points[~np.isfinite(points)] = 0
    scales = np.sqrt(np.einsum("ij,ij->j", points, points, dtype=float) / len(points))
    scales[scales == 0] = 1
    points /= scales
    return points, float(np.linalg.norm(steps / scales) / 2)


def _last_neighbours(codes: Ints, others: Ints) -> Ints:
    """For each row, the rank at which its neighbours take in most of a class, or else the last.

    A small class that lies far from all others would look like the copies of one item. The class is
    the row's own or, as that may be wrong, a near neighbour's.
    """
    needed = np.maximum(np.bincount(codes + 1) * 2 // 3, FEWEST_NEIGHBOURS)
    classes = np.array([codes, codes[others[:, FEWEST_NEIGHBOURS]]])[..., None]
    n_met = np.cumsum(codes[others[:, :-1]] == classes, axis=2, dtype=np.int8)
    return (n_met < needed[classes + 1]).sum(axis=2).min(axis=0)


def _are_clusters(pairs: Ints, others: Ints, codes: Ints) -> bool:
    """Whether most rows are in tight groups, and only its own group tells a row's label.

    Such groups are what a model has to learn, and not items that it must be kept from.
    """
    n_near = np.bincount(pairs.ravel(), minlength=len(codes))
    if np.mean(n_near > 0) < 0.5:
        return False
    chance, n_groups = np.square(np.bincount(codes + 1) / len(codes)).sum(), sum(1 / (n_near + 1))
    within = np.mean(codes[pairs[0]] == codes[pairs[1]])
    next_rows = others[np.arange(len(codes)), n_near.clip(max=others.shape[1] - 1)]
    lift = np.mean(codes[next_rows] == codes) - chance
    is_learnable = lift > 2.5 * np.sqrt(chance * (1 - chance) / n_groups)
    is_unanimous = n_groups >= MANY_GROUPS and within > 0.98
    return bool(within > (1 + chance) / 2 and not (is_learnable or is_unanimous))


def _dimension(distances: Floats, last: Ints) -> float:
    """The power of the radius by which the number of neighbours grows."""
    every, inner = np.arange(len(last)), (last + 1) * 2 // 3
    logs = np.log(distances[every, last].clip(1e-12) / distances[every, inner - 1].clip(1e-12))
    spreads = logs / np.log((last + 1) / inner)
    # Among whole numbers most distances are tied, and the median alone would be 0.
    return float(1 / max(np.median(spreads), spreads.mean() / 2, 1e-6))
