"""Undo the lean to rare classes that balanced weights or resampling give a model.

Such a model predicts as if the classes were equally common. By Bayes' rule, multiplying each
probability by its class's share puts that right. Few models lean the whole way, so the shares are
raised to a power between 0 and 1, the one under which the labels are likeliest.
"""

import numpy as np

from clwidgets.core.arrays import Floats, Ints

SPARE_ROWS = 10
# In standard errors: chance goes beyond it once in a hundred times.
SIGNIFICANT = 2.33


def least_lean(is_fitted_to_codes: bool) -> float:
    """How many times its rows a class must get, beyond some spared for chance, to be overpredicted.

    More is asked of probabilities that came from elsewhere, whose model is not known.
    """
    return 1.3 if is_fitted_to_codes else 2


def prior_factors(probabilities: Floats, codes: Ints, *, is_fitted_to_codes: bool) -> Floats | None:
    """What to multiply each column of (n, K) by, or None if the model does not lean.

    A model that was not fitted to these codes has another reason to overpredict a class: many of
    its rows may have lost their label, which is just what is being looked for.
    """
    sizes = np.bincount(codes, minlength=probabilities.shape[1])
    top = probabilities.argmax(axis=1)
    predicted = np.minimum(np.bincount(top, minlength=len(sizes)), probabilities.sum(axis=0))
    times = least_lean(is_fitted_to_codes)
    is_overpredicted = (predicted >= times * sizes + SPARE_ROWS) & (sizes > 0)
    rows = is_overpredicted[top]
    if not rows.any():
        return None
    if not (is_fitted_to_codes or _surer_where_right(probabilities[rows], codes[rows])):
        return None
    shares = np.maximum(sizes, 1) / sizes.max()
    factors = shares ** _likeliest_power(probabilities, codes, shares)
    # Probabilities of 0 and 1 stay as they are under any factors.
    return factors if ((probabilities[rows] * factors).argmax(axis=1) != top[rows]).any() else None


def shift_classes(block: Floats, factors: Floats) -> Floats:
    shifted = block * factors.astype(block.dtype)
    return shifted / shifted.sum(axis=1, keepdims=True)


def shift_tags(block: Floats, factors: Floats) -> Floats:
    """`factors` (K,) multiply the odds of each tag."""
    shifted = block * factors.astype(block.dtype)
    return shifted / (shifted + (1 - block))


def _surer_where_right(probabilities: Floats, codes: Ints) -> bool:
    """By Mann and Whitney's test. Rows that lost their label look like those that kept it."""
    confidence, is_right = probabilities.max(axis=1), probabilities.argmax(axis=1) == codes
    right, wrong = confidence[is_right], np.sort(confidence[~is_right])
    n_pairs = len(right) * len(wrong)
    wins = (np.searchsorted(wrong, right) + np.searchsorted(wrong, right, "right")).sum() / 2
    return bool(wins - n_pairs / 2 > SIGNIFICANT * np.sqrt(n_pairs * (len(codes) + 1) / 12))


def _likeliest_power(probabilities: Floats, codes: Ints, shares: Floats) -> float:
    """By bisection: there, the log of the share has the same mean as it has over the labels."""
    logs, low, high = np.log(shares), 0.0, 1.0
    for _ in range(12):
        power = (low + high) / 2
        factors = shares**power
        expected = np.mean(probabilities @ (factors * logs) / (probabilities @ factors))
        low, high = (power, high) if expected < logs[codes].mean() else (low, power)
    return low
