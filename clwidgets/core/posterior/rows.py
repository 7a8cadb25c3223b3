"""Each row's true class, by Bayes' rule from its probabilities, its label and the noise matrix."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.posterior.anchors import find_anchors, thinned

MAX_ROWS = 10_000
MAX_VALUES = 1_000_000
# With no rows to fit to, the true class follows the model's own probabilities, a little sharpened.
PRIOR_WEIGHTS = np.array([1.3, 0, 0, 0])
WEIGHT_RIDGE = 2
BIAS_RIDGE = 8
N_RIVALS = 5


class RowPosterior(NamedTuple):
    """One value or line for each row."""

    noise: Floats
    """The probability that noise between classes changed the label."""
    confidence: Floats
    """The model's own probability for the label."""
    item_odds: Floats
    """Those of an error that depends on the item, where such noise explains nothing."""
    disagrees: Mask
    """Whether another class is likelier than the label, before the label is seen."""
    rivals: Ints
    """(n, up to `N_RIVALS`) What else the row may be."""
    shares: Floats
    """The chance of each of those, if the label is wrong."""


def item_odds(own: Floats, rival: Floats) -> Floats:
    """From the chances of the label and of its likeliest rival, before the label is seen.

    The roots temper the model, which is sure of itself far more often than it is right. They were
    chosen on errors that annotators, crowd workers and keyword rules made.
    """
    return np.sqrt(rival / np.sqrt(own + 0.01))


def leading(shares: Floats) -> tuple[Ints, Floats]:
    """The columns that hold the `N_RIVALS` largest of each row's shares, and those shares."""
    n_rivals = min(N_RIVALS, shares.shape[1])
    columns = np.argpartition(shares, -n_rivals, axis=1)[:, -n_rivals:]
    return columns.astype(np.int16), np.take_along_axis(shares, columns, 1).astype(np.float32)


def as_shares(weights: Floats) -> Floats:
    return weights / (weights.sum(axis=1, keepdims=True) + 1e-30)


@dataclass(frozen=True, eq=False)
class Posterior:
    """P(true class | probabilities) is the softmax of a weighted sum of `_clues`, plus a bias."""

    noise: Floats
    centres: Any
    leaks: Any
    """The noise matrix less its diagonal."""
    weights: Floats
    biases: Floats

    def judge(self, block: Floats, codes: Ints) -> RowPosterior:
        clues = _clues(block.astype(np.float32, copy=False), self.centres, self.leaks)
        truth = softmax((np.tensordot(self.weights, clues, 1) + self.biases).astype(float), axis=1)
        given = np.arange(len(codes)), codes
        own = truth[given].astype(np.float32)
        joint = truth * self.noise[codes]
        as_given = joint[given]
        joint[given] = truth[given] = 0
        joint /= (joint.sum(axis=1) + as_given)[:, None]
        noise = joint.sum(axis=1)
        # An error that is not such noise may be any class that the item resembles at all.
        shares = joint + (1 - noise)[:, None] * as_shares(np.sqrt(truth))
        rival = truth.max(axis=1).astype(np.float32)
        doubts = item_odds(own, rival), rival > own
        return RowPosterior(noise, block[given], *doubts, *leading(shares))


def fit_posterior(probabilities: Floats, codes: Ints) -> Posterior:
    """Fit to labelled rows, (n, K) and (n,), which come in random order.

    The noise matrix is fixed first. Fitted together with the rest, it slides to no noise at all,
    since a model of the noisy labels explains them just as well without it.
    """
    probabilities = probabilities.astype(np.float32)
    centres, noise = find_anchors(probabilities, codes)
    leaks = thinned(noise - np.diag(noise.diagonal())).T
    n_rows = min(MAX_ROWS, MAX_VALUES // len(noise))
    clues = _clues(probabilities[:n_rows], centres, leaks)
    return Posterior(noise, centres, leaks, *_fit_weights(clues, noise[codes[:n_rows]]))


def _clues(block: Floats, centres: Any, leaks: Any) -> Floats:
    """(4, n, K) What speaks for each class, each scaled to about the same range."""
    return np.array(
        [
            np.log(block + min(0.01, 0.1 / block.shape[1])),
            np.log(block + 1e-5),
            5 * (np.sqrt(block) @ centres),
            # Probability that noise would have moved here from other classes counts against it.
            -10 * (block @ leaks),
        ]
    )


def _fit_weights(clues: Floats, label_chances: Floats) -> tuple[Floats, Floats]:
    """The weights and biases under which the given labels are likeliest."""
    n_clues, n_rows, n_classes = clues.shape
    clues = clues - clues.mean(axis=2, keepdims=True)
    prior = np.append(PRIOR_WEIGHTS, np.zeros(n_classes))
    ridge = np.repeat([WEIGHT_RIDGE, BIAS_RIDGE], [n_clues, n_classes])
    # Steps of about equal effect, so that the search needs few.
    units = 1 / np.sqrt(ridge + np.repeat([n_rows, n_rows / n_classes / 4], [n_clues, n_classes]))

    def loss(steps: Floats) -> tuple[float, Floats]:
        change = steps * units
        weights, biases = np.split((prior + change).astype(np.float32), [n_clues])
        truth = softmax(np.tensordot(weights, clues, 1) + biases, axis=1)
        joint = truth * label_chances
        likelihood = joint.sum(axis=1, keepdims=True)
        residuals = truth - joint / likelihood
        gradient = np.append(np.tensordot(clues, residuals, 2), residuals.sum(axis=0))
        value = ridge @ change**2 - np.log(likelihood).sum(dtype=float)
        return value, (gradient + 2 * ridge * change) * units

    bounds = [(-least, None) for least in (prior / units)[:n_clues]] + [(None, None)] * n_classes
    options = {"maxiter": 40, "ftol": 1e-6}
    steps = minimize(loss, np.zeros(len(prior)), jac=True, bounds=bounds, options=options).x
    weights, biases = np.split((prior + steps * units).astype(np.float32), [n_clues])
    return weights, biases
