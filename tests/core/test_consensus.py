import tracemalloc

import numpy as np
import pytest

from clwidgets.core.ballots import Ballots
from clwidgets.core.consensus import class_chances, krippendorff_alpha


def ballots_of(wide, n_classes):
    """From a row for each item and a column for each annotator, with -1 for no vote."""
    rows, annotators = np.nonzero((wide := np.array(wide)) >= 0)
    return Ballots(rows, annotators, wide[rows, annotators], len(wide), n_classes)


def test_alpha_is_that_of_krippendorffs_worked_example():
    observers = [
        [0, 1, 2, 2, 1, 0, 3, 0, 1, -1, -1, -1],
        [0, 1, 2, 2, 1, 1, 3, 0, 1, 4, -1, 2],
        [-1, 2, 2, 2, 1, 2, 3, 1, 1, 4, 0, -1],
        [0, 1, 2, 2, 1, 3, 3, 0, 1, 4, 0, -1],
    ]
    assert krippendorff_alpha(ballots_of(np.transpose(observers), 5)) == pytest.approx(0.743, 1e-3)


def test_alpha_needs_two_votes_on_a_row():
    assert np.isnan(krippendorff_alpha(ballots_of([[0, -1], [-1, 1]], 2)))


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.95, 0.05], [0.4, 0.3, 0.2, 0.1], [0.1] * 10])
def test_it_beats_the_majority_where_annotators_differ(shares):
    random, n_classes = np.random.default_rng(0), len(shares)
    truth = random.choice(n_classes, 2000, p=shares)
    slips = random.random((2000, 5)) > [0.95, 0.85, 0.65, 0.6, 0.55]
    wide = (truth[:, None] + slips * random.integers(1, n_classes, (2000, 5))) % n_classes
    ballots = ballots_of(wide, n_classes)
    majority = (ballots.tally.toarray().argmax(axis=1) != truth).mean()
    assert (class_chances(ballots).argmax(axis=1) != truth).mean() < 0.7 * majority


def test_between_two_rules_the_one_for_the_rarer_class_wins():
    wide = [[0, -1, -1]] * 300 + [[-1, 1, -1]] * 50 + [[-1, -1, 2]] * 50 + [[0, 1, -1]]
    best = class_chances(ballots_of(wide, 3)).argmax(axis=1)
    assert best.tolist() == [0] * 300 + [1] * 50 + [2] * 50 + [1]


def test_somebody_who_always_says_yes_is_not_taken_for_a_rule():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=500)
    wide = np.column_stack(
        [truth[:, None] ^ (random.random((500, 3)) < 0.1), np.ones((500, 2), int)]
    )
    assert (class_chances(ballots_of(wide, 2)).argmax(axis=1) == truth).mean() > 0.95


def test_memory_follows_the_votes():
    random, rows = np.random.default_rng(0), np.arange(20_000).repeat(2)
    ballots = Ballots(rows, np.arange(40_000) % 10_000, random.integers(3, size=40_000), 20_000, 3)
    tracemalloc.start()
    class_chances(ballots)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * len(rows)
