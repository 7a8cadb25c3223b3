"""Find rows that nearly repeat one item: repeated measurements, or one text with small changes.

There is no fixed distance. Near copies lie within some radius of each other and the space just
beyond it is empty, whereas among unrelated rows a wider circle always holds more. Tight clusters
look the same, so the labels settle which they are.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.containers import take_rows
from clwidgets.features.distances.search import nearest, pairs_within
from clwidgets.features.fold_groups.points import as_points
from clwidgets.features.row_groups import components, fill_a_class

PROBES, MIN_PROBES = 500, 10
# More rows than this are a region of the data, which a model must be allowed to learn.
MAX_COPIES = 60
MANY_ITEMS = 50
GAP, MAX_CROWDING = 1.5, 0.4
# Below this a distance is rounding error.
MIN_RADIUS = 1e-3


def link_near_copies(features: Any, codes: Ints, copies: Ints) -> Ints:
    """The groups of exact `copies` of tidy features, joined wherever rows are near copies."""
    firsts = np.unique(copies, return_index=True)[1]
    features = features if len(firsts) == len(copies) else take_rows(features, firsts)
    groups = np.unique(copies, return_inverse=True)[1]
    codes = codes[firsts]
    links: list[Ints] = [np.zeros((2, 0), np.intp)]
    for points in as_points(features) if len(firsts) >= 2 * MIN_PROBES else ():
        if radius := _copy_radius(points, codes):
            pairs = pairs_within(points, radius)
            links.append(pairs[:, _are_items(components(pairs, len(codes)), codes)[pairs[0]]])
    return components(np.hstack(links), len(codes))[groups]


def _copy_radius(points: Any, codes: Ints) -> float | None:
    """The widest that holds near copies, judged from the neighbours of some of the rows."""
    probes = np.random.default_rng(0).permutation(len(codes))[:PROBES]
    distances, positions = nearest(points[probes], points, 2 + MAX_COPIES)
    others = np.argsort(positions == probes[:, None], kind="stable")[:, :-1]
    distances = np.take_along_axis(distances, others, 1)
    agrees = codes[np.take_along_axis(positions, others, 1)] == codes[probes, None]
    chance = np.square(np.bincount(codes) / len(codes)).sum()
    for radius in _gaps(distances):
        is_roomy = distances[:, -1] > GAP * radius
        n_within = (distances[is_roomy] <= radius).sum(axis=1)
        if _vouch(agrees[is_roomy], n_within, chance, len(codes)):
            return radius
    return None


def _gaps(distances: Floats) -> Iterator[float]:
    """For each stretch of distance that few pairs have, the widest first, its emptiest radius."""
    radii = np.geomspace(max(distances.max(), MIN_RADIUS), MIN_RADIUS, 150)
    crowding = [(_crowding(distances, radius), radius) for radius in radii]
    for is_gap, stretch in groupby(crowding, lambda each: each[0] <= MAX_CROWDING):
        if is_gap:
            shares, inside = np.array(list(stretch)).T
            yield float(np.median(inside[shares == shares.min()]))


def _crowding(distances: Floats, radius: float) -> float:
    """The pairs just beyond the radius, with a margin for luck, as a share of those within it."""
    roomy = distances[distances[:, -1] > GAP * radius]
    if len(roomy) < len(distances) / 2 or np.count_nonzero(roomy[:, 0] <= radius) < MIN_PROBES:
        return np.inf
    n_within = np.count_nonzero(roomy <= radius)
    n_beyond = np.count_nonzero(roomy <= GAP * radius) - n_within
    return float((n_beyond + 2 * np.sqrt(n_beyond + 1)) / n_within)


def _vouch(agrees: Mask, n_within: Ints, chance: float, n_rows: int) -> bool:
    """Whether close rows share their labels as copies do, and not as members of a cluster.

    Copies agree far more often than rows further apart. So do the members of clusters that are all
    there is to learn from, but then the rows further apart agree only by chance; and members are
    labelled one by one, so many clusters are never all unanimous.
    """
    has_copy = n_within > 0
    close, further = agrees[has_copy, 0], agrees[np.arange(len(agrees)), n_within]
    n_items = np.minimum(1, n_rows / len(agrees) / (1 + n_within)).sum()
    is_learnable = further.mean() - chance > 2.5 * np.sqrt(chance * (1 - chance) / n_items)
    is_unanimous = n_items >= MANY_ITEMS and close.mean() > 0.98
    agree_more = (~close).mean() <= (~further[has_copy]).mean() / 3
    return bool(agree_more and (is_learnable or is_unanimous))


def _are_items(groups: Ints, codes: Ints) -> Mask:
    """For each row. Were most of a class one group, no model could both learn it and check it."""
    n_in_classes = np.bincount(groups, fill_a_class(groups, codes))
    return ((np.bincount(groups) <= MAX_COPIES) & (n_in_classes == 0))[groups]
