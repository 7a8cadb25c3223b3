"""Noise matrices, and the flips that they ask for.

Entry (a, b) of a noise matrix is the share of true class b that is labelled a.
"""

import numpy as np

from clwidgets.core.arrays import Floats, Ints

# 0.35 × 10 is 3.4999…96 in binary, and has to round as 3.5 does.
_DECIMALS = 9


def flip_counts(matrix: Floats, class_sizes: Ints, rng: np.random.Generator) -> Ints:
    """How many rows of each true class (column) get each label (row), those that stay included."""
    asked = np.round(off_diagonal(matrix) * class_sizes, _DECIMALS)
    flips = _round_half_up(asked)
    moved, totals = flips.sum(axis=0), np.round(asked.sum(axis=0), _DECIMALS)
    for true in np.flatnonzero((np.abs(moved - totals) > 1) | (moved > class_sizes)):
        flips[:, true] = _share_out(asked[:, true], int(_round_half_up(totals[true])), rng)
    np.fill_diagonal(flips, class_sizes - flips.sum(axis=0))
    return flips


def flip_labels(codes: Ints, matrix: Floats, rng: np.random.Generator) -> Ints:
    """The codes after noise. A code of -1 stays."""
    # The order is drawn first, so under one seed more noise flips the same rows and then others.
    order = rng.permutation(np.flatnonzero(codes >= 0))
    order = order[np.argsort(codes[order], kind="stable")]
    n_classes = len(matrix)
    counts = flip_counts(matrix, np.bincount(codes[order], minlength=n_classes), rng)
    # Each class hands out the other labels first and its own last.
    true = np.arange(n_classes)[:, None]
    given = (true + 1 + true.T) % n_classes
    noisy = codes.copy()
    noisy[order] = np.repeat(given.ravel(), counts[given, true].ravel())
    return noisy


def off_diagonal(matrix: Floats) -> Floats:
    return np.where(np.eye(len(matrix), dtype=bool), 0.0, matrix)


def with_diagonal(matrix: Floats) -> Floats:
    """The matrix whose diagonal takes up whatever the rest of each column leaves."""
    flips = np.maximum(off_diagonal(matrix), 0)
    flips /= np.maximum(np.round(flips.sum(axis=0), _DECIMALS), 1)
    return flips + np.diag(np.maximum(np.round(1 - flips.sum(axis=0), 12), 0))


def noise_level(matrix: Floats) -> float:
    """The share of a class that is mislabelled, averaged over the classes."""
    return round(float(1 - np.diag(matrix).mean()), _DECIMALS)


def highest_level(matrix: Floats) -> float:
    """The level at which every class that has any noise is wholly mislabelled."""
    return float(off_diagonal(matrix).any(axis=0).mean())


def at_level(matrix: Floats, level: float) -> Floats:
    """The same pattern, scaled to a noise level, or to `highest_level` if that is lower.

    A class that runs out of rows to flip stops there, and the others make up for it.
    """
    flips = off_diagonal(matrix)
    rates = np.sort(flips.sum(axis=0))[::-1]
    rates = rates[rates > 0]
    # One candidate for each number of classes that have run out. Too few or too many fall short.
    scales = (level * len(matrix) - np.arange(len(rates))) / np.cumsum(rates[::-1])[::-1]
    return with_diagonal(flips * scales.max(initial=0))


def whole_percent(matrix: Floats) -> Ints:
    """The shares in percent, rounded by largest remainder so that each column sums to 100."""
    percent = np.round(100 * matrix, _DECIMALS)
    whole = np.floor(percent).astype(np.int64)
    order = np.argsort(np.round(whole - percent, _DECIMALS), axis=0, kind="stable")
    return whole + (order.argsort(axis=0) < 100 - whole.sum(axis=0))


def uniform(n_classes: int, level: float) -> Floats:
    """Each class is mistaken for every other equally."""
    return with_diagonal(np.full((n_classes, n_classes), level / (n_classes - 1)))


def next_class(n_classes: int, level: float) -> Floats:
    """Each class is mistaken for the next, and the last for the first."""
    return with_diagonal(np.roll(np.eye(n_classes), 1, axis=0) * level)


def swap(n_classes: int, share: float, pair: tuple[int, int]) -> Floats:
    """Two classes each give `share` of their rows to the other."""
    flips = np.zeros((n_classes, n_classes))
    flips[pair] = flips[pair[::-1]] = share
    return with_diagonal(flips)


def random_pattern(
    n_classes: int, level: float, sparsity: float, rng: np.random.Generator
) -> Floats:
    """Random flips, with a share `sparsity` of the cells off the diagonal left at zero.

    Each class keeps one flip at least, so every level can be reached.
    """
    weights = off_diagonal(rng.uniform(0.2, 1, (n_classes, n_classes)))
    priority = off_diagonal(1 + rng.random((n_classes, n_classes)))
    priority[priority.argmax(axis=0), np.arange(n_classes)] = np.inf
    n_used = max(n_classes, round((1 - sparsity) * n_classes * (n_classes - 1)))
    weights.flat[np.argsort(-priority, axis=None)[n_used:]] = 0
    return with_diagonal(weights / weights.sum(axis=0) * level)


def _round_half_up(values: Floats) -> Ints:
    return np.floor(values + 0.5).astype(np.int64)


def _share_out(asked: Floats, total: int, rng: np.random.Generator) -> Ints:
    """Whole numbers that sum to `total`, by largest remainder, with ties drawn at random."""
    counts = np.floor(asked).astype(np.int64)
    order = np.lexsort((rng.random(len(asked)), np.round(counts - asked, _DECIMALS)))
    counts[order[: total - counts.sum()]] += 1
    return counts
