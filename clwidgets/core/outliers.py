"""Weigh the signs that a row fits no class."""

from typing import NamedTuple

import numpy as np

from clwidgets.core.arrays import Floats, Mask

DISTANCE_WEIGHT, MISMATCH_WEIGHT = 5.0, 1.5
# One row in 150 is as doubtful. More doubt says no more, since sound rows on a border have it too.
MAX_DOUBT = 5.0
# As a distance. It takes doubt or a mismatch as well to flag a crowd, which may be sound copies.
MAX_CROWDING = 2.5
# The share of labels that are taken to be random, which bounds what a mismatch can say.
STRAY_LABELS = 0.05
LEAST_DISTANCE_SPREAD, LEAST_CROWDING_SPREAD = 0.005, 0.1
# Chosen so that under 1% of the rows pass it in clean tables, texts and images alike.
FLAG_SCORE = 17.0


class Outliers(NamedTuple):
    score: Floats
    """(N,) Higher where the row fits no class. An inlier has about 1."""
    flagged: Mask


def remoteness(to_class: Floats, crowding: Floats, is_inlier: Mask) -> Floats:
    """0 for the median of the inliers, and 1 for their ninth decile.

    `to_class` is the distance to the nearest class. `crowding` is how many times nearer the row's
    neighbours are than any class's rows, as in a heap of junk. On a log scale, the long tail of a
    skewed column is little longer than any other.
    """
    floor = 0.01 * to_class[is_inlier].mean() + 1e-12
    far = _standardised(np.log(to_class + floor), is_inlier, LEAST_DISTANCE_SPREAD)
    crowded = _standardised(np.log(crowding), is_inlier, LEAST_CROWDING_SPREAD)
    return np.maximum(far, crowded.clip(max=MAX_CROWDING))


def outlier_scores(
    remote: Floats, top: Floats, given: Floats, is_inlier: Mask, n_classes: int
) -> Floats:
    """From each row's `remoteness`, its highest probability, and that of its given label."""
    usual = np.sort(top[is_inlier])
    rank = (np.searchsorted(usual, top, "right") + 1) / (len(usual) + 1)
    doubt = (-np.log(rank)).clip(max=MAX_DOUBT)
    mismatch = -np.log(given + STRAY_LABELS / n_classes)
    mismatch = (mismatch - np.median(mismatch)).clip(0)
    # Where the model is sure of another class, the label is only wrong.
    return DISTANCE_WEIGHT * remote + doubt + MISMATCH_WEIGHT * mismatch * doubt / MAX_DOUBT


def _standardised(values: Floats, is_inlier: Mask, least_spread: float) -> Floats:
    middle, high = np.quantile(values[is_inlier], [0.5, 0.9])
    return (values - middle) / max(high - middle, least_spread)
