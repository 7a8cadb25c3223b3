"""Which (row, tag) pairs to flag.

Every tag gives a model another chance to be surprised, so any fixed rule flags nearly every row
once there are many. Noise and mere uncertainty leave different traces, though. Against the model's
logit z, the share of rows that have a tag follows

    extra · (1 - s) + (1 - missing) · s,    s = sigmoid(slope · z + offset),

where uncertainty flattens the sigmoid, and only noise keeps its ends from reaching 0 and 1. We fit
that curve to a histogram, and flag the pairs that noise explains about as well as the sigmoid does.
"""

from typing import NamedTuple

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask

LOGITS = np.linspace(-7, 7, 127)
IS_DOUBTED = np.array([LOGITS > 0.01, LOGITS < -0.01])[:, None]
# Whatever the fit says, allow for one wrong tag in this share of the rows, spread over at least
# four tags. So what it flags in sound data does not grow with more tags, nor with very few.
LEAST_NOISE_PER_ROW = 0.1
MOST_NOISE = 0.4
# Just under a half, which is where F1 peaks.
FLAG_PROBABILITY = 0.45
# Of the doubted pairs. Tags that are drawn from their probabilities have fewer flagged than this.
LEAST_SUSPECT_SHARE = 0.35
# Between these areas under the ROC curve, a flat curve turns from the model's own weakness into a
# sign of noise; and between those, a tag comes to tell its own rates. A sharp line between the two
# would let chance decide how many rows are flagged.
SKILLS, OWN_SKILLS = (0.55, 0.7), (0.75, 0.95)
SURE_SHARE = 0.2
# A middling model explains the labels about as well with much noise as with none, so the shared
# rates have a firm prior: this many wrong tags a row, spread over at least a few tags.
USUAL_NOISE_PER_ROW, FEW_TAGS = 0.3, 6
# The spreads of the priors on the slope, the shared offset, the logits of the two shared rates, and
# each tag's departures from those three. The rates' has long tails, so plain evidence overrules it.
USUAL_SLOPE = 4.0
SHARED_SPREADS, OWN_SPREADS = (2.0, 3.0, 0.22, 0.22), (1.0, 0.5, 0.5)
DEGREES_OF_FREEDOM = 10


def logit_bins(block: Floats) -> Ints:
    """The nearest of `LOGITS` to each probability."""
    least = 1 / (1 + np.exp(LOGITS[-1]))
    clipped = block.clip(least, 1 - least)
    steps = (np.log(clipped / (1 - clipped)) - LOGITS[0]) / (LOGITS[1] - LOGITS[0])
    return np.rint(steps).astype(np.intp)


def histogram_cells(block: Floats, tags: Mask) -> Ints:
    """Each pair's place in a flattened (2, K, bins) array, by given value, tag and bin."""
    n_tags = tags.shape[1]
    return (tags * n_tags + np.arange(n_tags)) * len(LOGITS) + logit_bins(block)


def histogram(block: Floats, tags: Mask) -> Ints:
    shape = 2, tags.shape[1], len(LOGITS)
    cells = histogram_cells(block, tags).ravel()
    return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)


def tag_skill(counts: Ints) -> Floats:
    """Each tag's area under the ROC curve; a half for a tag on every row or on none."""
    absent, present = counts.astype(np.float64)
    wins = (present * (absent.cumsum(axis=1) - absent / 2)).sum(axis=1)
    pairs = absent.sum(axis=1) * present.sum(axis=1)
    return np.divide(wins, pairs, out=np.full(len(wins), 0.5), where=pairs > 0)


def overall_skill(counts: Ints) -> float:
    """The mean of `tag_skill`, each tag weighing as many rows as have its rarer value."""
    weights = counts.sum(axis=2).min(axis=0)
    return float(tag_skill(counts) @ weights / weights.sum()) if weights.any() else 0.5


def noise_visibility(counts: Ints) -> float:
    """From 0 to 1, as the model is good enough to tell noise from its own mistakes.

    Heavy noise lowers even a perfect model's skill, but leaves its surest rows right.
    """
    absent, present = counts[:, counts[1].sum(axis=1) < counts[0].sum(axis=1), ::-1]
    n_sure = (present - 4 * absent).cumsum(axis=1).max(axis=1).sum()
    by_skill = np.interp(overall_skill(counts), SKILLS, (0, 1))
    return float(max(by_skill, n_sure > SURE_SHARE * present.sum()))


def wrong_chances(counts: Ints) -> Floats:
    """For each cell of the `histogram`, the probability that a pair in it is wrong."""
    curve = _NoiseCurve(counts).fit()
    wrongly_absent = curve.missing * curve.truly_present / (1 - curve.present)
    wrongly_present = curve.extra * (1 - curve.truly_present) / curve.present
    has_both_values = counts.sum(axis=2).min(axis=0)[:, None] > 0
    return np.array([wrongly_absent, wrongly_present]) * has_both_values


def suspect_cells(counts: Ints) -> Mask:
    """Which cells of the `histogram` hold pairs to flag. The model must doubt them, too."""
    return (wrong_chances(counts) > FLAG_PROBABILITY) & IS_DOUBTED


def uncertainty_explains(counts: Ints, suspect: Mask) -> bool:
    """Whether the fit puts most of the doubted pairs down to the model's uncertainty."""
    return bool((counts * suspect).sum() < LEAST_SUSPECT_SHARE * (counts * IS_DOUBTED).sum())


class _Curve(NamedTuple):
    truly_present: Floats
    """(K, bins)"""
    present: Floats
    """(K, bins) The chance that a row is given the tag."""
    extra: Floats
    """(K, 1)"""
    missing: Floats
    """(K, 1)"""
    rate_slopes: Floats
    """(2, K) The derivatives of `extra` and `missing` by their logits."""


class _NoiseCurve:
    """The parameters are the four shared ones, then each tag's departures from the last three."""

    def __init__(self, counts: Ints) -> None:
        self.absent, self.present = counts
        n_tags = counts.shape[1]
        self.least_noise = LEAST_NOISE_PER_ROW / max(4, n_tags)
        self.most_noise = MOST_NOISE * noise_visibility(counts)
        self.own_rates = np.interp(tag_skill(counts), OWN_SKILLS, (0, 1))
        usual = USUAL_NOISE_PER_ROW / max(FEW_TAGS, n_tags)
        rate = np.log(usual / (MOST_NOISE - usual))
        self.mean = np.concatenate([[USUAL_SLOPE, 0, rate, rate], np.zeros(3 * n_tags)])
        self.spread = np.concatenate([SHARED_SPREADS, np.repeat(OWN_SPREADS, n_tags)])

    def fit(self) -> _Curve:
        from scipy.optimize import minimize

        return self._curve(minimize(self._loss, self.mean, jac=True, method="L-BFGS-B").x)

    def _curve(self, parameters: Floats) -> _Curve:
        own = parameters[4:].reshape(3, -1)
        truly = _sigmoid(parameters[0] * LOGITS + (parameters[1] + own[0])[:, None])
        rates = _sigmoid(parameters[2:4, None] + own[1:] * self.own_rates)
        extra, missing = (self.least_noise + self.most_noise * rates)[:, :, None]
        present = extra * (1 - truly) + (1 - missing) * truly
        return _Curve(truly, present, extra, missing, self.most_noise * rates * (1 - rates))

    def _loss(self, parameters: Floats) -> tuple[float, Floats]:
        """The negative log posterior, and its gradient."""
        truly, present, extra, missing, rate_slopes = self._curve(parameters)
        fit = (self.present * np.log(present) + self.absent * np.log1p(-present)).sum()
        by_present = self.absent / (1 - present) - self.present / present
        by_logit = by_present * (1 - extra - missing) * truly * (1 - truly)
        by_offset = by_logit.sum(axis=1)
        by_rate = np.array([by_present * (1 - truly), -by_present * truly]).sum(2) * rate_slopes
        shared = [(by_logit * LOGITS).sum(), by_offset.sum(), *by_rate.sum(axis=1)]
        gradient = np.concatenate([shared, by_offset, *(by_rate * self.own_rates)])
        distance = (parameters - self.mean) / self.spread
        pull, rates = distance / self.spread, distance[2:4]
        tail = 1 + rates @ rates / DEGREES_OF_FREEDOM
        pull[2:4] /= tail
        penalty = distance @ distance - rates @ rates + DEGREES_OF_FREEDOM * np.log(tail)
        return penalty / 2 - fit, gradient + pull


def _sigmoid(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2
