"""What a uniform random sample says about the number of wrong labels in all the rows."""

from bisect import bisect_left

import numpy as np

from clwidgets.core.arrays import Floats, Ints

_TAIL, _NORMAL_QUANTILE = 0.025, 1.959964
# Without it, seed 0 here would pick the very rows that seed 0 mislabelled in a user's experiment.
_SALT = 0x5B07


def draw_sample(population: Ints, size: int, seed: int | None) -> Ints:
    """Up to `size` of the population, each as likely as any other, in random order."""
    generator = np.random.default_rng(None if seed is None else [seed, _SALT])
    return generator.choice(population, min(size, len(population)), replace=False)


def error_bounds(
    population: int, sample: int, wrong: int, unknown: int = 0, tail: float = _TAIL
) -> tuple[int, int]:
    """An exact 95% interval for the wrong labels in the population, by the hypergeometric tails.

    The `unknown` rows of the sample count as right for the low end and as wrong for the high end.
    """
    from scipy.stats import hypergeom

    def is_enough(total: int) -> bool:
        return hypergeom.sf(wrong - 1, population, total, sample) > tail

    def is_too_many(total: int) -> bool:
        return hypergeom.cdf(wrong + unknown, population, total, sample) <= tail

    totals = range(population + 1)
    return bisect_left(totals, True, key=is_enough), bisect_left(totals, True, key=is_too_many) - 1


def share_bounds(hits: Ints, trials: Ints) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for each share. With no trials it runs from 0 to 1."""
    z = _NORMAL_QUANTILE
    spread = z * np.sqrt(hits * (trials - hits) / np.maximum(trials, 1) + z**2 / 4)
    low, high = ((hits + z**2 / 2 + side * spread) / (trials + z**2) for side in (-1, 1))
    return np.where(hits == 0, 0.0, low), np.where(hits == trials, 1.0, high)
