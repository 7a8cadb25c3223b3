import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clwidgets.core import noise
from tests.lesson import NOISE, TRUE_SIZES

seeds = st.integers(0, 10_000)
shares = st.floats(0, 1)


def counts(matrix, sizes, seed=0):
    return noise.flip_counts(np.array(matrix), np.array(sizes), np.random.default_rng(seed))


def test_the_lesson_changes_46_labels():
    made = counts(NOISE, TRUE_SIZES)
    assert made.sum() - np.trace(made) == 46
    assert made.sum(axis=1).tolist() == [92, 63, 111, 87]


@pytest.mark.parametrize(("share", "size", "flips"), [(0.25, 10, 3), (0.35, 10, 4), (0.29, 50, 15)])
def test_halves_round_up(share, size, flips):
    assert counts([[1 - share, 0], [share, 1]], [size, 5])[1, 0] == flips


def test_noise_spread_thinly_over_many_classes_still_moves_rows():
    made = counts(noise.uniform(50, 0.2), [100] * 50)
    assert (np.diag(made) == 80).all()
    # Ties go to random classes, not to the first twenty.
    assert np.ptp(made.sum(axis=1)) < 25


def test_a_class_never_gives_more_rows_than_it_has():
    assert counts(noise.uniform(3, 1), [1, 1, 1]).sum(axis=0).tolist() == [1, 1, 1]


@given(st.lists(st.integers(0, 60), min_size=2, max_size=12), shares, shares, seeds)
def test_labels_move_by_the_counts_and_each_class_is_within_a_row(sizes, level, sparsity, seed):
    rng = np.random.default_rng(seed)
    matrix = noise.random_pattern(len(sizes), level, sparsity, rng)
    codes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    made = np.zeros_like(matrix)
    np.add.at(made, (noise.flip_labels(codes, matrix, rng), codes), 1)
    assert np.abs(np.diag(made) - np.diag(matrix) * sizes).max() <= 1 + 1e-6
    assert np.abs(noise.off_diagonal(made - matrix * sizes)).max() < 1
    assert not made[matrix == 0][~np.eye(len(sizes), dtype=bool)[matrix == 0]].any()


def test_more_noise_flips_the_same_rows_and_then_others():
    codes = np.arange(300) % 3
    less, more = (
        noise.flip_labels(codes, noise.uniform(3, level), np.random.default_rng(0)) != codes
        for level in (0.1, 0.3)
    )
    assert more[less].all()


@given(st.integers(2, 12), shares, seeds)
def test_a_pattern_scales_to_any_level_that_it_can_reach(n_classes, level, seed):
    rng = np.random.default_rng(seed)
    pattern = noise.with_diagonal(rng.random((n_classes, n_classes)) * rng.random(n_classes) / 12)
    scaled = noise.at_level(pattern, level)
    assert noise.noise_level(scaled) == pytest.approx(level, abs=1e-6)
    assert np.allclose(scaled.sum(axis=0), 1)
    assert (scaled >= 0).all()


def test_scaling_stops_when_the_noisy_classes_have_no_rows_left():
    pair = noise.swap(4, 0.1, (0, 2))
    assert noise.highest_level(pair) == 0.5
    assert np.allclose(noise.at_level(pair, 0.9), noise.swap(4, 1, (0, 2)))


def test_sparsity_is_the_share_of_empty_cells():
    matrix = noise.random_pattern(10, 0.2, 0.6, np.random.default_rng(0))
    assert (matrix == 0).sum() == 54
    assert np.allclose(np.diag(matrix), 0.8)
