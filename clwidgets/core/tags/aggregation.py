"""Join the scores of a row's tags into one, with most weight on the lowest."""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats
from clwidgets.errors import InputError


def exponential_moving_average(
    s: Any, *, alpha: float | None = None, axis: int = 1, overwrite_input: bool = False
) -> Floats:
    """A moving average over the K scores along `axis`, from the largest down to the smallest.

    `alpha`, from 0 to 1, is the weight of each next score. It defaults to 2 / (K + 1).
    `overwrite_input` saves a copy by sorting `s` where it is.

    Examples
    --------
    >>> exponential_moving_average([[0.1, 0.2, 0.3]], alpha=0.5).round(3)
    array([0.175])
    """
    ascending = np.array(s, dtype=np.float64, copy=None if overwrite_input else True)
    ascending.sort(axis=axis)
    n_scores = ascending.shape[axis]
    alpha = 2 / (n_scores + 1) if alpha is None else alpha
    if not 0 <= alpha <= 1:
        raise InputError(f"alpha must be from 0 to 1, not {alpha!r}.")
    # The recurrence, unrolled: the largest score starts it, and so lacks the factor alpha.
    weights = (1.0 - alpha) ** np.arange(n_scores)
    weights[:-1] *= alpha
    return np.moveaxis(ascending, axis, -1).dot(weights)


def softmin(s: Any, *, temperature: float = 0.1, axis: int = 1) -> Floats:
    """A mean along `axis` that nears the minimum as `temperature` falls.

    Examples
    --------
    >>> softmin([[0.1, 0.2, 0.3]], temperature=1e-9)
    array([0.1])
    """
    if not temperature > 0:
        raise InputError(f"temperature must be above 0, not {temperature!r}.")
    scores = np.asarray(s, dtype=np.float64)
    with np.errstate(over="ignore"):
        weights = np.exp((scores.min(axis=axis, keepdims=True) - scores) / temperature)
    return (scores * weights).sum(axis=axis) / weights.sum(axis=axis)
