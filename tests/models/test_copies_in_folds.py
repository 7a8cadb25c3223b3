"""The folds keep together the copies that a report lists."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier

import clwidgets as clw
from clwidgets.features.copies import finding
from clwidgets.features.copies.finding import find_copies
from clwidgets.features.copies.groups import copy_groups, fold_groups
from clwidgets.inputs.task import read_task
from tests.cases import NAMES, base_case, find, fit

CASE = base_case()
ALL = np.arange(300)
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
    return fold_groups(copy_groups(find_copies(task.data, task.labels)))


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
    nearest = KNeighborsClassifier(25, weights="distance")
    for options in {"cv": 3}, {"cv": KFold(3, shuffle=True), "estimator": nearest}:
        assert find(MEASURED, CASE.y[ITEM], **options).evaluate(CASE.truth[ITEM]).recall > 0.85
    model = clw.CleanClassifier(nearest)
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


@pytest.mark.parametrize(
    "X", [np.tile(CASE.X, (4, 1)), pd.DataFrame(np.tile(CASE.X, (4, 1))).assign(id=range(1200))]
)
def test_copies_of_a_row_do_not_vouch_for_each_other(X):
    features = None if isinstance(X, np.ndarray) else [0, 1, 2]
    model = KNeighborsClassifier(25, weights="distance")
    report = find(X, np.tile(NAMES[CASE.y], 4), estimator=model, features=features)
    assert report.evaluate(np.tile(NAMES[CASE.truth], 4)).recall > 0.8


@pytest.mark.parametrize(
    "items",
    [
        [f"a text about number {n}" for n in ALL],
        pd.DataFrame({"text": [f"a text about number {n}" for n in ALL], "kind": ALL % 2.0}),
        pd.DataFrame({"weight": CASE.X[:, 0]}),
        np.random.default_rng(0).integers(16, size=(300, 4, 4)),
        np.random.default_rng(0).integers(16, size=(300, 16)),
    ],
    ids=["texts", "column of text", "measurement", "images", "pixels"],
)
def test_what_identifies_an_item(items):
    if isinstance(items, pd.DataFrame):
        twice = pd.concat([items, items], ignore_index=True).assign(id=np.arange(600.0))
    else:
        twice = items * 2 if isinstance(items, list) else np.concatenate([items, items])
    assert groups_of(twice, np.tile(CASE.y, 2)).tolist() == [*ALL, *ALL]


@pytest.mark.parametrize("n_levels", [3, 12])
def test_identical_rows_of_a_few_categories_are_not_copies(n_levels):
    rng = np.random.default_rng(0)
    X = rng.integers(n_levels, size=(3000, 3))
    truth = (X[:, 0] + X[:, 1]) % 3
    y = np.where(rng.random(3000) < 0.1, (truth + 1) % 3, truth)
    report = find(X, y, estimator=ExtraTreesClassifier(20, min_samples_leaf=3, max_features=None))
    assert report.groups is None
    assert report.evaluate(truth).f1 > (0.95 if n_levels == 3 else 0.6)


def test_the_list_is_the_one_that_the_folds_used(monkeypatch):
    X = CASE.X.copy()
    X[7], X[9] = X[3], X[4] + 1e-4
    report = fit(X, CASE.y)
    monkeypatch.setattr(finding, "find_copies", None)
    assert sorted(report.duplicates.index) == [3, 4, 7, 9]
    assert report.groups[[7, 9]].tolist() == report.groups[[3, 4]].tolist()
    assert len(set(report.groups)) == 298


def test_so_are_the_leaks(monkeypatch):
    report = fit(CASE.X[198:], CASE.y[198:], train=(CASE.X[:200], CASE.y[:200]))
    monkeypatch.setattr(finding, "find_copies", None)
    assert report.leaks.train_row.to_dict() == {0: 198, 1: 199}


def test_a_group_that_would_fill_a_fold_is_listed_but_split():
    report = fit(TEXTS[:200] + ["page not found"] * 100, CASE.y)
    assert report.groups is None and len(report.duplicates) == 100
