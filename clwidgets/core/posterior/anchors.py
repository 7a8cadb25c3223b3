"""Estimate the noise matrix from anchors: the rows whose true class is clearest.

A model trained on noisy labels predicts noisy labels, so the rows of one true class gather around
one vector of probabilities, which need not peak at that class. The half of them that stand farthest
from every other such centre are the anchors, and the labels they were given show the noise.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.pruning import rows_by_class

ANCHOR_SHARE = 0.5
LINKS_PER_CLASS = 20
# The model's own confusions are about this much as common among anchors as among other rows.
IMPURITY = 0.12
# A class's plateau is its median margin over its 90th percentile. Real noise leaves most rows of a
# class equally clear; a model at chance leaves a smear, whose plateau is about 0.35. So the plateau
# limits the share of labels that may be taken for random.
PLATEAUS, MOST_RANDOM = (0.35, 0.45, 0.56), (0.15, 0.6, 1)
# The share of labels taken for random when the anchors say nothing.
USUAL_RANDOM = 0.1


class Anchors(NamedTuple):
    centres: Any
    """(K, K) Column b is the direction of the square roots of true class b's probabilities."""
    noise: Floats
    """(K, K) P(given a | true b)."""


def find_anchors(probabilities: Floats, codes: Ints) -> Anchors:
    n_classes = probabilities.shape[1]
    sizes = np.bincount(codes, minlength=n_classes)
    centres = _centres(probabilities, sizes)
    closeness = np.sqrt(probabilities) @ centres
    nearest = closeness.argmax(axis=1)
    margins = np.diff(np.partition(closeness, -2, axis=1)[:, -2:]).ravel()
    places = _places(margins, nearest, sizes)
    plateaus = _plateaus(margins, nearest, n_classes)
    counts = _anchor_counts(codes, nearest, places < ANCHOR_SHARE, n_classes)
    most_noise = np.interp(plateaus, PLATEAUS, MOST_RANDOM) * (1 - 1 / n_classes)
    trust, noise = _trust(counts, sizes), _smoothed(counts, sizes, most_noise)
    return Anchors(centres, trust * noise + (1 - trust) * _usual_noise(sizes))


def thinned(matrix: Floats) -> Any:
    """With many classes, only each column's largest entries, so that a product stays cheap."""
    if len(matrix) <= 3 * LINKS_PER_CLASS:
        return matrix
    rows = np.argpartition(matrix, -LINKS_PER_CLASS, axis=0)[-LINKS_PER_CLASS:].ravel()
    columns = np.tile(np.arange(len(matrix)), LINKS_PER_CLASS)
    return sparse.csc_array((matrix[rows, columns], (rows, columns)), matrix.shape)


def _centres(probabilities: Floats, sizes: Ints) -> Any:
    n_classes = len(sizes)
    lift = probabilities / (probabilities.mean(axis=0) + 0.01 / n_classes)
    favoured = lift.argmax(axis=1)
    members = _places(lift.max(axis=1), favoured, sizes) < 1
    totals = 1e-3 * np.eye(n_classes, dtype=np.float32)
    np.add.at(totals, favoured[members], np.sqrt(probabilities[members]))
    return thinned(totals.T / np.linalg.norm(totals, axis=1))


def _places(values: Floats, classes: Ints, sizes: Ints) -> Floats:
    """The share of its class that is above each row.

    A class counts as no more than twice its labelled size, or a rare one would claim common rows.
    """
    places = np.empty(len(values))
    for code, rows in rows_by_class(classes):
        n_above = np.searchsorted(np.sort(-values[rows]), -values[rows])
        places[rows] = n_above / min(len(rows), 2 * sizes[code] + 1)
    return places


def _plateaus(margins: Floats, nearest: Ints, n_classes: int) -> Floats:
    """Halfway between each class's own plateau and that of the average row."""
    own = np.zeros(n_classes)
    for code, rows in rows_by_class(nearest):
        median, high = np.quantile(margins[rows], [0.5, 0.9])
        own[code] = median / (high + 1e-6)
    return (own + own[nearest].mean()) / 2


def _anchor_counts(codes: Ints, nearest: Ints, is_anchor: Mask, n_classes: int) -> Floats:
    """Anchors by given label and class, less the model's own confusions.

    Unlike noise, those are commoner among the other rows, which is how they are told apart.
    """
    anchors, others = np.zeros((2, n_classes, n_classes), np.float32)
    np.add.at(anchors, (codes[is_anchor], nearest[is_anchor]), 1)
    np.add.at(others, (codes[~is_anchor], nearest[~is_anchor]), 1)
    others *= anchors.sum(axis=0) / (others.sum(axis=0) + 1)
    np.fill_diagonal(others, 0)
    anchors -= IMPURITY * (others - anchors).clip(0)
    return anchors.clip(0)


def _trust(counts: Floats, sizes: Ints) -> float:
    """From 0 to 1, as the anchors' labels agree with their classes clearly more than by chance."""
    n_anchors = counts.sum()
    by_chance = counts.sum(axis=0) @ sizes / sizes.sum()
    kappa = (counts.trace() - by_chance) / (n_anchors - by_chance + 1)
    return float(np.interp(kappa - n_anchors**-0.5, (0.03, 0.12), (0, 1)))


def _usual_noise(sizes: Ints) -> Floats:
    drawn = (USUAL_RANDOM * (sizes + 0.1) / (sizes + 0.1).sum()).astype(np.float32)
    return (1 - USUAL_RANDOM) * np.eye(len(sizes), dtype=np.float32) + drawn[:, None]


def _smoothed(counts: Floats, sizes: Ints, most_noise: Floats) -> Floats:
    """The noise matrix. The fewer the counts, the nearer it is to even noise at one rate."""
    kept = counts.diagonal().astype(float)
    moved = counts * ~np.eye(len(counts), dtype=bool)
    n_moved = moved.sum(axis=0, dtype=float)
    overall = (n_moved.sum() + 0.5) / (n_moved.sum() + kept.sum() + 5)
    rates = _shrunk(np.array([n_moved, kept]), np.array([[overall], [1 - overall]]), 50)[0]
    rates = np.minimum(rates, most_noise).astype(np.float32)
    by_size = (sizes + sizes.mean()).astype(np.float32)[:, None] * ~np.eye(len(sizes), dtype=bool)
    noise = _shrunk(moved, by_size / by_size.sum(axis=0), len(sizes)) * rates
    np.fill_diagonal(noise, 1 - rates)
    return noise


def _shrunk(counts: Floats, prior: Floats, usual_strength: float) -> Floats:
    """Each column's shares under a Dirichlet prior, of the strength that best explains them all."""
    totals, is_seen = counts.sum(axis=0), counts > 0
    seen, expected = counts[is_seen], np.broadcast_to(prior, counts.shape)[is_seen].astype(float)

    def evidence(strength: float) -> float:
        cells = gammaln(strength * expected + seen) - gammaln(strength * expected)
        columns = gammaln(strength) - gammaln(strength + totals.astype(float))
        return cells.sum() + columns.sum() - 0.15 * np.log(strength / usual_strength) ** 2

    strength = max((2.0**power for power in range(-1, 15)), key=evidence)
    return (counts + strength * prior) / (totals + strength)
