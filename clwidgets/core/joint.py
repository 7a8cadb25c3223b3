"""The confident joint. In every matrix the row is the given label and the column the true one."""

import numpy as np

from clwidgets.core.arrays import CODE, Floats, Ints

EPSILON = 1e-6


def class_sizes(codes: Ints, n_classes: int) -> Ints:
    """The number of rows in each class. A code of -1 is in none."""
    return np.bincount(codes + 1, minlength=n_classes + 1)[1:]


def class_thresholds(given: Floats, codes: Ints, n_classes: int) -> Floats:
    """Each class's mean probability over the rows labelled with it; NaN where there are none."""
    totals = np.bincount(codes + 1, weights=given, minlength=n_classes + 1)[1:]
    with np.errstate(invalid="ignore"):
        return totals / class_sizes(codes, n_classes)


def pass_marks(thresholds: Floats) -> Floats:
    """The least probability that passes. Zero never does, nor does a class with no rows."""
    marks = np.maximum(thresholds - EPSILON, np.finfo(np.float64).tiny)
    return np.where(np.isnan(thresholds), np.inf, marks)


def likely_classes(block: Floats, given: Floats, rival: Floats, top: Ints, marks: Floats) -> Ints:
    """Each row's likely class, or -1, from its probabilities (n, K) and its `Contest`.

    Where the most probable class passes it is the answer, whatever else passes. Only the other
    rows with a rival strong enough to pass somewhere have their probabilities read again.
    """
    top_passes = np.maximum(given, rival) >= marks.take(top)
    likely = np.where(top_passes, top, CODE(-1))
    open_rows = np.flatnonzero(~top_passes & (rival >= marks.min()))
    passes = block[open_rows] >= marks
    n_passing = np.count_nonzero(passes, axis=1)
    likely[open_rows] = np.select(
        [n_passing == 1, n_passing > 1], [passes.argmax(axis=1), top[open_rows]], -1
    )
    return likely


def count_pairs(given: Ints, likely: Ints, n_classes: int) -> Ints:
    """Count the rows (K, K) with each pair of codes, leaving out those with a -1."""
    side = n_classes + 1
    cells = (given + 1).astype(np.intp) * side + (likely + 1)
    return np.bincount(cells, minlength=side * side).reshape(side, side)[1:, 1:]


def calibrate(counts: Ints, sizes: Ints) -> Ints:
    """Scale each row of the joint to its class's size, in whole rows, by largest remainder."""
    raised = counts.astype(np.int64)
    np.fill_diagonal(raised, np.maximum(counts.diagonal(), 1))
    calibrated, remainders = np.divmod(raised * sizes[:, None], raised.sum(axis=1, keepdims=True))
    for code, missing in enumerate(sizes - calibrated.sum(axis=1)):
        candidates = np.flatnonzero(remainders[code])
        largest_first = np.argsort(-remainders[code, candidates], kind="stable")
        calibrated[code, candidates[largest_first[:missing]]] += 1
    return calibrated


def noise_matrix(calibrated: Ints) -> Floats:
    """P(given | true). Each column sums to 1; a class with no rows keeps its label."""
    totals = calibrated.sum(axis=0)
    return np.divide(calibrated, totals, out=np.eye(len(calibrated)), where=totals > 0)


def inverse_noise_matrix(calibrated: Ints) -> Floats:
    """P(true | given). Each row sums to 1."""
    return noise_matrix(calibrated.T).T


def prior(calibrated: Ints) -> Floats:
    """The estimated share of each true class."""
    return calibrated.sum(axis=0) / calibrated.sum()


def class_weights(calibrated: Ints) -> Floats:
    """The weights that make up for the rows that pruning takes from each true class."""
    kept = np.maximum(calibrated.diagonal(), 1)
    true_sizes = calibrated.sum(axis=0) - calibrated.diagonal() + kept
    return np.where(calibrated.sum(axis=1) > 0, true_sizes / kept, 1.0)
