import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier

import clwidgets as clw
from clwidgets.features.distances import search
from clwidgets.features.fold_groups import group_near_copies
from clwidgets.inputs.task import read_task
from tests.cases import base_case, find

CASE = base_case()
ITEM = np.tile(np.arange(300), 3)
RNG = np.random.default_rng(0)
MEASURED = CASE.X[ITEM] + RNG.normal(0, 0.005, (900, 3))
TIMES = pd.Timestamp("2024") + pd.to_timedelta(RNG.permutation(900), "min")
TEXTS = [
    " ".join(f"w{n}" for n in [*RNG.integers(5, size=2) + 5 * code, *RNG.integers(20, 999, 9)])
    for code in CASE.truth
]
PIXELS = RNG.integers(200, size=(300, 12, 12)) + 20 * CASE.truth[:, None, None]
REPEATED = {
    "measurements": MEASURED,
    "sparse": sparse.csr_matrix(MEASURED),
    "with a count and a time": pd.DataFrame(MEASURED).assign(run=np.arange(900) // 300, at=TIMES),
    "text in a table": pd.DataFrame({"text": TEXTS * 3, "at": TIMES, "x": RNG.random(900)}),
    "text with its time in it": [f"{at} {text}" for at, text in zip(TIMES, TEXTS * 3, strict=True)],
    "text with a word added": [text + end for end in ("", " thanks", " bye") for text in TEXTS],
    "images": PIXELS[ITEM] + RNG.integers(4, size=(900, 12, 12)),
}


def groups_of(X, y):
    task = read_task(X, y)
    return group_near_copies(task.data.features(), task.labels)


@pytest.mark.parametrize("form", REPEATED)
def test_near_copies_share_a_group_and_few_others_do(form):
    groups = groups_of(REPEATED[form], CASE.y[ITEM]).reshape(3, 300)
    assert (groups == groups[0]).all(axis=0).mean() > 0.98
    assert len(np.unique(groups)) > 280


def test_they_are_found_among_many_rows_with_none():
    X = RNG.normal(size=(6000, 5))
    rows = np.r_[:6000, :400]
    y = clw.add_noise(X[:, 0] > 0, 0.1)
    groups = groups_of(X[rows] + RNG.normal(0, 0.003, (6400, 5)), y[rows])
    assert (groups[6000:] == groups[:400]).mean() > 0.98


def test_they_do_not_vouch_for_each_other():
    for cv in 3, KFold(3, shuffle=True):
        assert find(MEASURED, CASE.y[ITEM], cv=cv).evaluate(CASE.truth[ITEM]).recall > 0.85
    model = clw.CleanClassifier(KNeighborsClassifier(25, weights="distance"))
    assert model.fit(MEASURED, CASE.y[ITEM]).report_.evaluate(CASE.truth[ITEM]).recall > 0.6


def test_the_default_model_gives_no_weight_for_memorising_them():
    random = np.random.default_rng(1)
    truth = np.arange(100) % 2
    X = np.repeat(random.normal(size=(100, 4)) + 2 * truth[:, None], 6, axis=0)
    y = np.repeat(truth ^ (np.arange(100) < 12), 6)
    report = find(X + random.normal(0, 0.01, X.shape), y)
    assert report.evaluate(np.repeat(truth, 6)).recall > 0.7


@pytest.mark.parametrize(
    ("n_clusters", "size", "n_classes", "noise"),
    [(3, 100, 3, 0.1), (30, 10, 3, 0.1), (30, 10, 3, 0), (100, 5, 2, 0.1), (60, 5, 60, 0)],
)
def test_tight_clusters_are_not_copies(n_clusters, size, n_classes, noise):
    random = np.random.default_rng(0)
    cluster = np.repeat(np.arange(n_clusters), size)
    X = random.normal(size=(n_clusters, 4))[cluster] + random.normal(0, 0.002, (len(cluster), 4))
    assert groups_of(X, clw.add_noise(cluster % n_classes, noise)) is None


@pytest.mark.parametrize("levels", [(4, 4, 4), (50, 3, 3), (2,) * 30, (10**6, 10**6)])
def test_nor_are_the_close_rows_of_an_ordinary_table(levels):
    X = np.random.default_rng(0).integers(levels, size=(600, len(levels)))
    assert groups_of(X, clw.add_noise(2 * X[:, 0] >= levels[0], 0.1)) is None


def test_the_nearest_rows_do_not_depend_on_the_blocks(monkeypatch):
    monkeypatch.setattr(search, "BLOCK_VALUES", 1000)
    distances = np.linalg.norm(CASE.X[:20, None] - CASE.X, axis=2)
    for X in CASE.X, sparse.csr_matrix(CASE.X):
        assert (search.nearest(X[:20], X, 4)[1] == distances.argsort()[:, :4]).all()
