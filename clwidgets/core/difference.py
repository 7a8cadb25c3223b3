"""How much better one model is than another, when both are scored on the same rows."""

from statistics import NormalDist

import numpy as np

from clwidgets.core.arrays import Ints, Mask

_Z = NormalDist().inv_cdf(0.975)


def difference_interval(
    right_before: Mask, right_after: Mask, groups: Ints | None = None
) -> tuple[float, float]:
    """A 95% interval for the gain in accuracy. The rows of a group count as one draw.

    This is Agresti and Min's interval for matched pairs: half a row is added to each of the four
    outcomes, so two models that agree on a few rows are not declared exactly equal.
    """
    gains = right_after.astype(float) - right_before
    draws = gains
    if groups is not None:
        draws = np.bincount(np.unique(groups, return_inverse=True)[1], gains)
    n_rows = len(gains) + 2
    variance = (draws**2).sum() + 1 - draws.sum() ** 2 / (len(draws) + 2)
    centre, margin = gains.sum() / n_rows, _Z * np.sqrt(variance) / n_rows
    return float(max(centre - margin, -1)), float(min(centre + margin, 1))
