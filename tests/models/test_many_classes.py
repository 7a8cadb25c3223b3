import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from clwidgets import progress
from clwidgets.data.data import read_data
from clwidgets.features.fitting import fit_features
from clwidgets.models.default_model import DefaultModel, shortlists
from tests.cases import find

RNG = np.random.default_rng(0)
TRUTH = np.arange(1200) % 120
TEXTS = [f"kind{code} w{RNG.integers(40)} w{RNG.integers(40)} and so on" for code in TRUTH]
GIVEN = np.where(RNG.random(1200) < 0.1, RNG.integers(120, size=1200), TRUTH)
WORDS = fit_features(read_data(TEXTS)).matrix


@pytest.mark.parametrize("X", [TEXTS, pd.DataFrame({"text": TEXTS, "size": RNG.random(1200)})])
def test_errors_are_found_among_many_classes(X):
    report = find(X, GIVEN, cv=3)
    assert average_precision_score(GIVEN != TRUTH, -report.rows["label_quality"]) > 0.9
    np.testing.assert_allclose(report.probabilities.take(np.arange(50)).sum(axis=1), 1)


def test_many_tags_do_not_compete():
    tags = np.c_[TRUTH[:, None] == np.arange(120), TRUTH < 60, TRUTH < 0]
    predicted = DefaultModel(0).fit(WORDS, tags).predict_proba(WORDS) > 0.5
    assert (predicted == tags).all(axis=1).mean() > 0.9


def test_the_work_follows_the_rows_and_moves_the_bar(monkeypatch):
    lengths, shares, fit_batch = [], [], shortlists._fit_batch

    def counting(X, is_own, lists, *rest):
        lengths.extend(map(len, lists))
        return fit_batch(X, is_own, lists, *rest)

    monkeypatch.setattr(shortlists, "_fit_batch", counting)
    monkeypatch.setattr(shortlists, "report_within_step", shares.append)
    monkeypatch.setattr(shortlists, "BATCH_ROWS", 300)
    DefaultModel(0).fit(WORDS, GIVEN)
    assert sum(lengths) < 15 * len(TEXTS)
    assert len(shares) > 2
    assert shares == sorted(shares)


def test_the_bar_shows_a_share_of_a_step(monkeypatch):
    from tqdm.auto import tqdm

    drawn = []
    monkeypatch.setattr(tqdm, "update", lambda bar, step: drawn.append(bar.n + step))
    with progress.progress_bar("Fitting") as advance:
        advance(1, 5)
        progress.report_within_step(1 / 3)
    progress.report_within_step(0.9)
    assert drawn[-1] == 1.33
