"""Knowing when to stop."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression

import clwidgets as clw
from clwidgets.core.audit import error_bounds

N_ROWS = 1500


@pytest.fixture
def truth():
    return np.random.default_rng(0).integers(3, size=N_ROWS)


@pytest.fixture
def review(truth):
    """A tenth of the labels are wrong, and the model is mediocre."""
    generator = np.random.default_rng(1)
    y = np.where(np.arange(N_ROWS) % 10 == 0, (truth + 1) % 3, truth)
    p = np.exp(1.6 * np.eye(3)[truth] + generator.normal(size=(N_ROWS, 3)))
    return clw.Review(clw.find_issues(y=y, y_proba=p / p.sum(axis=1, keepdims=True)))


def judge(review, rows, truth):
    for row in rows:
        review.relabel(row, truth[row])


def wrong(review, truth):
    return int((review.labels != truth).sum())


def test_without_a_sample_there_is_a_lower_bound_and_no_upper_one(review, truth):
    for n_checked in range(0, 400, 50):
        remaining = review.remaining()
        assert remaining.low <= wrong(review, truth)
        assert remaining.high == N_ROWS - n_checked
        claim = f"probably {remaining.low} or more have" if remaining.low else "not known yet"
        assert claim in repr(remaining)
        assert n_checked > 50 or (remaining.low > 0) == (n_checked == 50)
        review.record(pd.Series(truth)[review.queue(50).index])


def test_sound_labels_are_not_said_to_hold_errors(review, truth):
    p = review.report.probabilities.take(np.arange(N_ROWS))
    sound = clw.Review(clw.find_issues(y=truth, y_proba=p))
    first = sound.remaining()
    sound.record(pd.Series(truth)[sound.queue(100).index])
    assert first.low == sound.remaining().low == 0
    assert sound.remaining().estimate < first.estimate / 5
    assert "may be nothing to find" in repr(sound.remaining())


def test_a_few_errors_found_vouch_for_no_others(review, truth):
    review.record(pd.Series(truth)[review.queue(19).index])
    assert review.progress["errors_found"].max() > 5
    assert review.remaining().low == 0


def test_a_later_round_does_not_take_the_models_own_labels_for_proof():
    X, truth = make_classification(2000, n_informative=6, n_classes=3, flip_y=0, random_state=0)

    def open_review(y):
        return clw.Review(clw.find_issues(X, y, estimator=LogisticRegression()))

    first = open_review(clw.add_noise(truth, 0.2))
    first.accept(first.report.issues.index)
    second = open_review(first.labels)
    assert len(second.decisions) == len(first.decisions)
    assert 0.5 < second.remaining().estimate / wrong(second, truth) < 2
    assert second.remaining().high == 2000


def test_progress_counts_errors_among_single_decisions(review):
    first, second, third, *rest = review.report.issues.index
    review.accept(second)
    review.reject(first)
    review.exclude(third)
    review.accept(rest)
    assert review.progress["errors_found"].tolist() == [1, 1, 2]


def test_the_estimate_is_rough_until_the_whole_sample_is_decided(review, truth):
    sample = review.spot_check(200)
    assert "suggested_label" not in sample
    assert (sample["inclusion_probability"] == 200 / N_ROWS).all()
    assert review.selection.index.equals(sample.index)
    judge(review, sample.index[:-5], truth)
    assert review.remaining().is_rough
    judge(review, sample.index[-5:], truth)
    remaining = review.remaining()
    assert remaining.sample_size == 200
    assert remaining.low <= wrong(review, truth) <= remaining.high < remaining.low + 0.1 * N_ROWS
    assert clw.Review(review.report).remaining() == remaining


def test_later_finds_come_off_the_interval_and_a_second_sample_narrows_it(review, truth):
    judge(review, review.spot_check(150).index, truth)
    first = review.remaining()
    judge(review, review.spot_check(300).index, truth)
    pooled = review.remaining()
    assert pooled.sample_size == 450
    assert pooled.high - pooled.low < first.high - first.low

    for row in np.flatnonzero(review.labels != truth)[:10]:
        review.relabel(row, truth[row])
    assert (review.remaining().low, review.remaining().high) == (pooled.low - 10, pooled.high - 10)


@pytest.mark.parametrize("is_bulk_first", [True, False])
def test_the_interval_covers_errors_that_a_bulk_accept_made(review, truth, is_bulk_first):
    if is_bulk_first:
        review.accept(review.report.issues.index)
    judge(review, review.spot_check(300).index, truth)
    if not is_bulk_first:
        review.accept(review.queue(500).index)
    assert review.remaining().low <= wrong(review, truth) <= review.remaining().high


def test_only_rows_that_were_looked_at_count_as_checked(review, truth):
    sample = review.spot_check(100).index
    review.reject(sample)
    assert review.remaining().is_rough
    judge(review, sample, truth)
    checked = review.remaining()
    assert checked.sample_size == 100
    review.reject(sample[review.labels[sample] == review.report.rows["given_label"][sample]])
    assert review.remaining() == checked


def test_undo_cancels_a_draw_and_leaves_the_decision_before_it(review):
    review.accept(0)
    suspected, sample = review.selection.index, review.spot_check(1000).index
    review.undo()
    assert review.decisions.index.tolist() == [0]
    assert review.selection.index.equals(suspected)
    review.redo()
    assert review.selection.index.equals(sample)


def test_a_check_of_every_row_leaves_none(review, truth):
    review.exclude(np.arange(N_ROWS) >= 60)
    judge(review, review.spot_check(2 * N_ROWS).index, truth)
    assert (review.remaining().estimate, review.remaining().high) == (0, 0)


def test_the_interval_is_exact_for_every_true_count():
    population, sample = 120, 25
    bounds = np.array([error_bounds(population, sample, seen) for seen in range(sample + 1)])
    for total in range(population + 1):
        holds = (bounds[:, 0] <= total) & (total <= bounds[:, 1])
        assert hypergeom.pmf(np.flatnonzero(holds), population, total, sample).sum() >= 0.95
