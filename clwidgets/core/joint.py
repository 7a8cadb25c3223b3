"""The confident joint. In every matrix the row is the given label and the column the true one."""

from functools import partial

import numpy as np

from clwidgets.core.arrays import CODE, Floats, Ints, Mask
from clwidgets.core.blocks import sum_blocks

EPSILON = 1e-6
# A stray class has at most this many rows, and a threshold under this share of the average row's.
STRAY_ROWS, STRAY_THRESHOLD = 100, 0.25
# Beyond this a joint is counted in 32 bits, which saves 400 MB a copy at 10,000 classes.
MANY_CLASSES = 2_000


def class_sizes(codes: Ints, n_classes: int) -> Ints:
    """The number of rows in each class. A code of -1 is in none."""
    return sum_blocks(partial(_class_totals, n_classes=n_classes), codes)


def class_thresholds(given: Floats, codes: Ints, n_classes: int) -> Floats:
    """Each class's mean probability over the rows labelled with it; NaN where there are none."""
    totals = sum_blocks(partial(_class_totals, n_classes=n_classes), codes, given)
    with np.errstate(invalid="ignore"):
        return totals / class_sizes(codes, n_classes)


def _class_totals(codes: Ints, weights: Floats | None = None, *, n_classes: int) -> Ints:
    return np.bincount(codes + 1, weights, minlength=n_classes + 1)[1:]


def cutoffs_for(thresholds: Floats) -> Floats:
    """The least probability that passes. Zero never does, nor does a class with no rows."""
    cutoffs = np.maximum(thresholds - EPSILON, np.finfo(np.float64).tiny)
    return np.where(np.isnan(thresholds), np.inf, cutoffs)


def stray_classes(thresholds: Floats, sizes: Ints) -> Mask:
    """(K,) Those whose low threshold rests on too few rows to trust.

    It would let them claim every row that the model is unsure of.
    """
    usual = np.nan_to_num(thresholds) @ sizes / max(sizes.sum(), 1)
    return (sizes <= STRAY_ROWS) & (thresholds < STRAY_THRESHOLD * usual)


def likely_classes(block: Floats, codes: Ints, top: Ints, cutoffs: Floats, is_stray: Mask) -> Ints:
    """Each row's likely class, or -1. `codes` are the given labels, and `top` the most probable.

    A stray class passes only where it is one of those two.
    """
    passes, strays = block >= cutoffs, np.flatnonzero(is_stray)
    passes[:, strays] &= (codes[:, None] == strays) | (top[:, None] == strays)
    first = passes.argmax(axis=1).astype(CODE)
    n_passing = np.count_nonzero(passes, axis=1)
    return np.where(n_passing == 1, first, np.where(n_passing > 1, top, CODE(-1)))


def likely_from_margins(
    given: Floats, rival: Floats, top: Ints, cutoffs: Floats
) -> tuple[Ints, Mask]:
    """`likely_classes` without the probabilities, and the few rows for which that leaves it open.

    Where the most probable class passes it is the answer, whatever else passes. Where it does not,
    no class does unless the rival is strong enough for the lowest mark.
    """
    top_passes = np.maximum(given, rival) >= cutoffs.take(top)
    return (top + 1) * top_passes - 1, ~top_passes & (rival >= cutoffs.min())


def count_pairs(given: Ints, likely: Ints, n_classes: int) -> Ints:
    """Count the rows (K, K) with each pair of codes, leaving out those with a -1."""
    side = n_classes + 1
    cells = given * np.int32(side) + (likely + np.int32(side + 1))
    if n_classes <= MANY_CLASSES:
        return np.bincount(cells, minlength=side * side).reshape(side, side)[1:, 1:]
    counts = np.zeros(side * side, np.int32)
    filled, sizes = np.unique(cells, return_counts=True)
    counts[filled] = sizes
    return counts.reshape(side, side)[1:, 1:]


def calibrate(counts: Ints, sizes: Ints) -> Ints:
    """Scale each row of the joint to its class's size, in whole rows, by largest remainder."""
    calibrated = np.zeros(counts.shape, counts.dtype)
    for code, size in enumerate(sizes):
        raised = counts[code].astype(np.int64)
        raised[code] = max(raised[code], 1)
        filled = np.flatnonzero(raised)
        whole, remainders = np.divmod(raised[filled] * size, raised.sum())
        whole[np.argsort(-remainders, kind="stable")[: size - whole.sum()]] += 1
        calibrated[code, filled] = whole
    return calibrated


def noise_matrix(calibrated: Ints) -> Floats:
    """P(given | true). Each column sums to 1; a class with no rows keeps its label."""
    totals = calibrated.sum(axis=0)
    return np.divide(calibrated, totals, out=np.eye(len(calibrated)), where=totals > 0)


def inverse_noise_matrix(calibrated: Ints) -> Floats:
    """P(true | given). Each row sums to 1."""
    return noise_matrix(calibrated.T).T


def prior(calibrated: Ints) -> Floats:
    """The estimated share of each true class; NaN where no row has a label."""
    return calibrated.sum(axis=0) / (calibrated.sum() or np.nan)


def class_weights(calibrated: Ints) -> Floats:
    """The weights that make up for the rows that pruning takes from each true class."""
    kept = np.maximum(calibrated.diagonal(), 1)
    true_sizes = calibrated.sum(axis=0) - calibrated.diagonal() + kept
    return np.where(calibrated.sum(axis=1) > 0, true_sizes / kept, 1.0)
