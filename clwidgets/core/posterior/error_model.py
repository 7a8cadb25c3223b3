"""The probability that each label is wrong, before anybody has looked.

Noise between classes shows in a model's probabilities, and can be measured. The errors that people
and rules make mostly do not: they follow the item, so the model learns them. Their odds are
therefore assumed, at the level found in data sets with real errors.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from clwidgets.core.arrays import Floats, Mask, freeze
from clwidgets.core.posterior.rows import RowPosterior

# No model earns certainty, and a decision could not move a probability that claimed it.
LEAST, MOST = 1e-5, 0.998


@dataclass(frozen=True, eq=False)
class ErrorModel:
    """Made by `combine`."""

    probability: Floats
    """(N,) NaN where the row is unscored."""
    rows: RowPosterior

    def flags(self) -> Mask:
        """The rows whose label is more likely wrong than right."""
        return self.probability > 0.5


def combine(rows: RowPosterior, is_scored: Mask) -> ErrorModel:
    """Add errors that depend on the item to the noise, and order them partly by confidence.

    The less of the disagreement between model and labels that the noise explains, the more such
    errors there may be, and the better plain self-confidence ranks them.
    """
    noise, confidence = rows.noise[is_scored], rows.confidence[is_scored].astype(float)
    unexplained = max(0, 1 - noise.sum() / (np.count_nonzero(rows.disagrees[is_scored]) + 1))
    # The two odds add.
    wrong = 1 - (1 - noise) / (1 + unexplained**2 * rows.item_odds[is_scored] * (1 - noise))

    weight = max(unexplained**2, 0.02)
    doubt = -logit(confidence.clip(1e-9, 1 - 1e-7))
    order = (1 - weight) * logit(noise.clip(1e-12, 1 - 1e-12)) + weight * doubt
    probability = np.full(len(is_scored), np.nan)
    probability[is_scored] = _reordered(LEAST + (MOST - LEAST) * wrong, order)
    freeze(probability)
    return ErrorModel(probability, rows)


def _reordered(values: Floats, order: Floats) -> Floats:
    """The same values, dealt out so that they rise with `order`. Ties share their mean."""
    _, ranks, counts = np.unique(order, return_inverse=True, return_counts=True)
    return (np.add.reduceat(np.sort(values), counts.cumsum() - counts) / counts)[ranks]
