"""How much better one model is than another, when both are scored on the same rows."""

import numpy as np
from scipy.special import stdtrit

from clwidgets.core.arrays import Floats, Ints, Mask


def difference_interval(
    before: Floats | Mask, after: Floats | Mask, groups: Ints | None = None, most: float = 1
) -> tuple[float, float]:
    """A 95% interval for the change in a mean score. The rows of a group count as one draw.

    For accuracy this is Agresti and Min's interval for matched pairs: half a row is added to each
    of the four outcomes, so two models that agree on a few rows are not declared exactly equal. For
    a loss, which can change by the `most`, those rows change by as much as any draw did. A few
    groups show their spread poorly, so Student's t stands in for the normal, and groups of uneven
    size count as fewer.
    """
    gains = after.astype(float) - before
    members = np.arange(len(gains)) if groups is None else np.unique(groups, return_inverse=True)[1]
    shares = np.bincount(members) / len(gains)
    if len(shares) == 1:
        return -most, most
    # A large group pulls the mean to itself, which hides part of its own deviation.
    squares = np.bincount(members, gains - gains.mean()) ** 2 / (1 - shares)
    n_rows, n_draws = len(gains) + 2, 1 / (shares**2).sum()
    centre = gains.sum() / n_rows
    step = 1 if before.dtype == bool else np.abs(np.bincount(members, gains)).max()
    margin = _student(max(n_draws, 2)) * np.sqrt(squares.sum() + step**2) / n_rows
    return float(max(centre - margin, -most)), float(min(centre + margin, most))


def spread(gains: Floats) -> float:
    """The margin, at 95%, around one gain that varies as these do."""
    return float(_student(len(gains)) * gains.std(ddof=1)) if len(gains) > 1 else 0.0


def _student(n_draws: float) -> float:
    return stdtrit(n_draws - 1, 0.975)
