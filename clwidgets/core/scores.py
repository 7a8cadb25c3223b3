"""Label-quality scores, from 0 to 1. Low is suspect."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.joint import EPSILON

# From probabilities (..., K) and, from their `Margins`, the given label's and its rival's (...).
Score: TypeAlias = Callable[[Floats, Floats, Floats], Floats]


def self_confidence(block: Floats, given: Floats, rival: Floats) -> Floats:
    return given.astype(np.float64).clip(0, 1)


def normalized_margin(block: Floats, given: Floats, rival: Floats) -> Floats:
    return ((np.subtract(given, rival, dtype=np.float64) + 1) * 0.5).clip(0, 1)


def confidence_weighted_entropy(block: Floats, given: Floats, rival: Floats) -> Floats:
    # Without the floor a sure and correct row would score 0, and a sure error 1.
    floored = np.maximum(block, EPSILON, dtype=np.float64)
    totals = floored.sum(axis=-1)
    floored /= totals[..., None]
    entropy = -(floored * np.log(floored)).sum(axis=-1) / np.log(block.shape[-1])
    ratio = entropy * totals / np.maximum(given, EPSILON, dtype=np.float64)
    return np.log1p(ratio) / ratio


SCORES: dict[str, Score] = {
    "self_confidence": self_confidence,
    "normalized_margin": normalized_margin,
    "confidence_weighted_entropy": confidence_weighted_entropy,
}


def adjust_to_thresholds(block: Floats, thresholds: Floats) -> Floats:
    """Measure each probability from its class's threshold, and renormalise along the last axis."""
    shifted = block - thresholds + thresholds.max(axis=-1, keepdims=True)
    return shifted / shifted.sum(axis=-1, keepdims=True)


def worst_first(quality: Floats, positions: Ints) -> Ints:
    """Order `positions` by rising quality. Ties keep their order."""
    values = quality[positions]
    # The unstable sort is several times faster, and leaves only runs of ties to put right.
    order = np.argsort(values)
    ascending = values[order]
    run = np.cumsum(np.diff(ascending, prepend=-1) > 0) + np.isnan(ascending)
    return positions[np.sort(run * len(order) + order) % max(1, len(order))]
