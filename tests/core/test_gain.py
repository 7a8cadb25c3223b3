"""The guarantee, by summing over every sample that could be drawn."""

import numpy as np
import pytest
from scipy.stats import multivariate_hypergeom

from clwidgets.core.gain import Tally, harm_rate, net_bounds, worth_checking

N_SAMPLED = 20


def samples(fixing, spoiling, idle):
    """Each possible sample, with its chance."""
    for fixed in range(min(fixing, N_SAMPLED) + 1):
        for spoilt in range(min(spoiling, N_SAMPLED - fixed) + 1):
            counts = [fixed, spoilt, N_SAMPLED - fixed - spoilt]
            chance = multivariate_hypergeom.pmf(counts, [fixing, spoiling, idle], N_SAMPLED)
            if chance > 1e-6:
                yield Tally(fixing + spoiling + idle, *counts), chance


@pytest.mark.parametrize(
    "population", [(150, 150, 0), (100, 100, 100), (240, 30, 30), (9, 12, 279), (14, 11, 5)]
)
def test_the_interval_misses_the_net_gain_at_most_once_in_forty_on_each_side(population):
    net, too_high, too_low = population[0] - population[1], 0, 0
    for tally, chance in samples(*population):
        low, high = net_bounds(tally)
        too_high += chance * (low > net)
        too_low += chance * (high < net)
    assert max(too_high, too_low) <= 0.025


def test_a_clear_lead_passes_and_a_slight_one_does_not():
    assert net_bounds(Tally(1200, 35, 12, 3))[0] > 0
    assert net_bounds(Tally(1200, 27, 20, 3))[0] < 0


def test_a_sample_of_everything_is_exact_but_for_the_unsure_rows():
    assert net_bounds(Tally(10, 6, 3, 1)) == (3, 3)
    assert net_bounds(Tally(10, 6, 3, 0, unknown=1)) == (2, 4)


def test_all_attempts_together_risk_five_percent():
    assert sum(map(harm_rate, range(1, 10_000))) == pytest.approx(0.05, abs=1e-4)


def test_doubtful_changes_are_left_out_where_they_would_sink_the_sample():
    fixes = np.r_[np.full(5000, 0.51), np.full(300, 0.95)]
    chosen = worth_checking(fixes, 1 - fixes, 50)
    assert set(range(5000, 5300)) <= set(chosen) and len(chosen) < 600
