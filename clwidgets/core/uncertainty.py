"""Whether a model's uncertainty could explain its disagreements with the labels.

Calibration cannot tell, since a model of noisy labels is calibrated too. But mistakes in labelling
strike clear rows as often as doubtful ones, and leave the model about equally sure of most rows of
a class. An uncertain outcome spares the rows that the model is surest of, and its sureness spreads
from those down to nothing.
"""

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask

SAMPLE_ROWS = 5_000
SUREST_SHARE = 0.25
# A disagreement that is not flagged is mostly the model's own mistake.
UNFLAGGED_WEIGHT = 1 / 3
# Added to the disagreements seen and to those expected, so that a few rows show nothing by luck.
PRIOR_COUNT = 2
# Between simulated flips and simulated outcomes, this line errs about equally often either way.
LEAST_EVENNESS = 0.56


def sample_rows(among: Mask) -> Ints:
    """In random order, so that ties do not follow that of the data."""
    rows = np.flatnonzero(among)
    return np.random.default_rng(0).choice(rows, min(SAMPLE_ROWS, len(rows)), replace=False)


def uncertainty_explains(given: Floats, rival: Floats, top: Ints, is_flagged: Mask) -> bool:
    """From some rows' `Margins` and flags. Rows are ranked within their most probable class."""
    sizes, order = np.bincount(top), np.lexsort((-np.maximum(given, rival), top))
    is_surest = np.zeros(len(top), dtype=bool)
    places = np.arange(len(top)) - (sizes.cumsum() - sizes).repeat(sizes)
    is_surest[order] = places < SUREST_SHARE * sizes.repeat(sizes)
    leads, has_lead, disagrees = given - rival, given > rival, rival > given
    if not (has_lead & is_surest).any():
        return False
    weights = np.where(is_flagged, 1, UNFLAGGED_WEIGHT * disagrees)
    seen, expected = np.count_nonzero(disagrees & is_surest), weights.mean() * is_surest.sum()
    flatness = leads[has_lead].mean() / leads[has_lead & is_surest].mean()
    return bool(flatness * (seen + PRIOR_COUNT) / (expected + PRIOR_COUNT) < LEAST_EVENNESS)
