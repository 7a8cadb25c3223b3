import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs, make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.neural_network import MLPClassifier

import clwidgets as clw
from clwidgets.models.default_model import DefaultModel, GroupedRows
from tests.cases import base_case, find

CASE = base_case()


def test_the_weight_goes_to_the_learner_that_suits_the_data():
    X = np.random.default_rng(0).normal(size=(900, 6))
    linear, *trees, _ = DefaultModel(6).fit(X, np.sin(4 * X[:, 0]) > 0).blend_
    assert linear < sum(trees)
    X, y = make_blobs(900, 64, centers=30, cluster_std=11, random_state=0)
    linear, *trees, _ = DefaultModel(64).fit(X, y).blend_
    assert linear > sum(trees)


@pytest.mark.parametrize("telling", ["text", "number"])
def test_a_useless_column_does_not_drown_a_telling_one(telling):
    useless = np.random.default_rng(0).permutation(CASE.truth)
    said, measured = (CASE.truth, useless) if telling == "text" else (useless, CASE.truth)
    texts = [f"item {n} {['sings', 'purrs', 'barks'][code]}" for n, code in enumerate(said)]
    table = pd.DataFrame({"text": texts, "number": measured + np.linspace(0, 0.5, 300)})
    assert find(table, CASE.y, cv=2, method="posterior").evaluate(CASE.truth).f1 > 0.9


def test_a_row_with_no_weight_teaches_nothing():
    y = np.where(np.arange(300) % 3, (CASE.truth + 1) % 3, CASE.truth)
    model = DefaultModel(3).fit(CASE.X, y, sample_weight=(y == CASE.truth) * 1.0)
    assert (model.predict(CASE.X) == CASE.truth).mean() > 0.9


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
@pytest.mark.parametrize("X", [[[0], [1], [8], [9]], ["a cat", "one cat", "a dog", "one dog"]])
@pytest.mark.parametrize("y", [[0, 0, 1, 1], [["a"], ["a"], ["b"], ["b"]]])
def test_four_rows_are_enough(X, y):
    assert clw.find_issues(X, y, cv=2).rows["label_quality"].between(0, 1).all()


def test_an_embedding_is_learnt_alike_in_any_unit():
    X = CASE.X.astype(np.float32)
    usual, tiny = (DefaultModel(3, n_embedded=3).fit(Z, CASE.y) for Z in (X, X / 1000))
    assert (usual.predict(X) == CASE.truth).all()
    np.testing.assert_allclose(tiny.predict_proba(X / 1000), usual.predict_proba(X), atol=0.01)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[0, 1], [0, 0, 0, 1], [[1, 0], [1, 1], [1, 0]], [[1, 0], [0, 1]]])
def test_an_embedding_of_a_few_identical_rows_gives_probabilities(y):
    X = np.ones((len(y), 4), np.float32)
    probabilities = DefaultModel(4, n_embedded=4).fit(X, y).predict_proba(X)
    assert probabilities.shape == (len(y), 2)
    assert ((probabilities > 0) & (probabilities < 1)).all()


@pytest.mark.parametrize("borders", ["sharp", "smooth"])
def test_on_a_large_table_it_keeps_up_with_plain_boosting(borders):
    X, y = make_classification(14_000, 20, n_informative=10, n_clusters_per_class=4, random_state=7)
    if borders == "sharp":
        y = sum((X[:, n] > 0.3) & (X[:, n + 1] < 0.5) for n in range(0, 12, 2)) > 1
    noisy = clw.add_noise(y, 0.1, random_state=0)
    ours, theirs = (
        (model.fit(X[:10_000], noisy[:10_000]).predict(X[10_000:]) == y[10_000:]).mean()
        for model in (DefaultModel(20), HistGradientBoostingClassifier(random_state=0))
    )
    assert ours > theirs - 0.01


def test_no_label_reaches_its_own_row():
    """The rows that are held out for the learners' weights are among a fold's training rows."""
    X, y = make_classification(1500, 5, random_state=0)
    cv = [(np.arange(100, 1500), np.arange(100))]
    same, flipped = (
        find(X, labels, cv=cv).probabilities.source[:100]
        for labels in (y, np.r_[1 - y[:100], y[100:]])
    )
    np.testing.assert_array_equal(same, flipped)


def test_an_interrupt_stops_the_network_too(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        DefaultModel(5).fit(*make_classification(1500, 5, random_state=0))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n_tags", [1, 3])
def test_tags_of_a_wide_table_are_learnt_by_each_learner(n_tags):
    X = np.random.default_rng(0).normal(size=(2000, 70)).astype(np.float32)
    tags = np.c_[X[:, -n_tags:] > 0.5, np.zeros(2000, bool)]
    model = DefaultModel(70).fit(X[:1500], tags[:1500])
    for _, predict in model.predictors_:
        assert ((predict(X[1500:]) > 0.5) == tags[1500:])[:, :-1].mean() > 0.85


def test_a_category_with_many_values_combines_with_the_other_columns():
    random = np.random.default_rng(0)
    agents, sizes = random.zipf(1.6, 3000) % 60, random.normal(size=3000)
    table = pd.DataFrame({"agent": [f"agent {n}" for n in agents], "size": sizes})
    assert find(table, (agents % 2 == 0) ^ (sizes > 0), cv=2).agreement > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_a_class_is_learnt_though_its_one_group_is_held_out(seed):
    X, y = make_blobs(1100, 4, centers=11, cluster_std=0.1, random_state=0)
    model = DefaultModel(4, seed).fit(GroupedRows(X, y), y)
    assert (model.predict(X) == y).all()
