"""What a random sample of some changes says about all of them.

Each change fixes a label, spoils one, or does neither. Its net gain is the first less the second.
"""

from bisect import bisect_left
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import gammaln, ndtr

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.audit import error_bounds

TAIL = 0.025
# Of a tail, the part that is spent on bounding how many changes do neither (Berger and Boos 1994).
NUISANCE_SHARE, NUISANCE_STEPS = 0.05, 12
# A model's own account of its changes is too hopeful by about this much.
HOPE = 0.8


class Tally(NamedTuple):
    """The sampled changes, of `population` in all."""

    population: int
    fixed: int
    spoilt: int
    neither: int
    unknown: int = 0

    @property
    def sampled(self) -> int:
        return sum(self[1:])

    @property
    def estimate(self) -> float:
        """Of the net gain in the population. The unknown changes are taken to be like the rest."""
        return self.population * (self.fixed - self.spoilt) / max(1, self.sampled - self.unknown)


def harm_rate(attempt: int) -> float:
    """The chance that each attempt, from the first, may pass harmful changes. They sum to 5%."""
    return 2 * TAIL / (attempt * (attempt + 1))


@lru_cache(64)
def net_bounds(tally: Tally, low_tail: float = TAIL) -> tuple[int, int]:
    """An exact interval for the net gain in the population, of 95% or more.

    An unknown change counts as spoiling for the low end, and as fixing for the high end.
    """
    population, fixed, spoilt, neither, unknown = tally
    return (
        _least_net(population, fixed, spoilt + unknown, neither, low_tail),
        -_least_net(population, spoilt, fixed + unknown, neither, TAIL),
    )


def worth_checking(fixes: Floats, spoils: Floats, n_sampled: int) -> Ints:
    """Which changes to propose, from each one's chances of fixing and of spoiling.

    A doubtful change adds little, and makes the sample likelier to fail. So the best are taken, as
    far as that raises the expected gain. This is settled before the draw, and costs no error rate.
    """
    best = np.argsort(spoils - fixes, kind="stable")[: np.count_nonzero(fixes > spoils)]
    sizes = np.arange(1, len(best) + 1)
    mean = HOPE * np.cumsum((fixes - spoils)[best]) / sizes
    spread = np.sqrt(np.cumsum((fixes + spoils)[best]) / sizes - mean**2)
    passes = ndtr(mean / spread * n_sampled**0.5 - 2)
    gains = passes * mean * (sizes - n_sampled)
    return best[: gains.argmax() + 1] if len(best) > n_sampled else best


def _least_net(population: int, fixed: int, spoilt: int, neither: int, tail: float) -> int:
    """The least net gain under which so good a sample is not rarer than `tail`."""
    n_sampled, seen = fixed + spoilt + neither, fixed - spoilt
    n_unseen = population - n_sampled
    if n_unseen == 0 or n_sampled == 0:
        return seen - n_unseen
    fewest, most = error_bounds(population, n_sampled, neither, tail=NUISANCE_SHARE * tail / 2)

    def is_plausible(net: int) -> bool:
        room = population - abs(net)
        idle = np.linspace(min(fewest, room), min(most, room), NUISANCE_STEPS).astype(int)
        totals = np.unique(np.maximum((population - idle + net) // 2, max(net, 0))).tolist()
        chances = (_p_value(fixed, spoilt, n_sampled, n, n - net, population) for n in totals)
        return any(chance > (1 - NUISANCE_SHARE) * tail for chance in chances)

    nets = range(seen - n_unseen, seen + n_unseen + 1)
    return nets[min(bisect_left(nets, True, key=is_plausible), len(nets) - 1)]


def _p_value(
    fixed: int, spoilt: int, n_sampled: int, fixing: int, spoiling: int, population: int
) -> float:
    """That a sample of such a population scores as high, by the multivariate hypergeometric."""
    mean = (fixing - spoiling) / population

    def likely_counts(total: int) -> Ints:
        expected = n_sampled * total / population
        reach = 7 * expected**0.5 + 7
        return np.arange(max(0, int(expected - reach)), min(total, int(expected + reach)) + 1)

    def score(up: Any, down: Any) -> Floats:
        squares = up + down - 2 * mean * (up - down) + n_sampled * mean**2
        return (up - down - n_sampled * mean) / np.sqrt(np.maximum(squares, 1e-12))

    up, down = likely_counts(fixing)[:, None], likely_counts(spoiling)
    rest = _log_choices(population - fixing - spoiling, np.arange(n_sampled + 1))
    logs = _log_choices(fixing, up) + _log_choices(spoiling, down)
    logs += np.append(rest, -np.inf)[np.maximum(n_sampled - up - down, -1)]
    logs -= _log_choices(population, np.array(n_sampled))
    return float(np.exp(logs[score(up, down) >= score(fixed, spoilt) - 1e-9]).sum())


def _log_choices(total: int, chosen: Ints) -> Floats:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)
