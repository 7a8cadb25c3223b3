"""Labels that are hard to predict, against labels that are wrong."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.neighbors import KNeighborsClassifier

import clwidgets as clw
from tests.cases import base_case, find, fit, tagged_case, warning_with


def is_warned(report):
    return any("hard to predict" in warning for warning in report.warnings)


def drawn(n_classes, lean, seed=0, n_rows=1500):
    """X, labels and the probabilities that they were drawn from. No label is wrong."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, n_classes))
    proba = softmax(random.uniform(0.8, 2) * X - np.linspace(0, lean, n_classes), axis=1)
    return X, (proba.cumsum(axis=1) < random.random((n_rows, 1))).sum(axis=1), proba


@pytest.mark.parametrize("lean", [0, 2], ids=["even", "uneven"])
@pytest.mark.parametrize("n_classes", [2, 5])
def test_outcomes_that_are_drawn_from_their_probabilities_are_warned_of(n_classes, lean):
    cases = [drawn(n_classes, lean, seed) for seed in range(20)]
    assert sum(is_warned(find(y=y, y_proba=proba)) for _, y, proba in cases) >= 19


def test_whichever_way_the_probabilities_come():
    X, y, _ = drawn(2, 1.5)
    for report in (find(X, y), fit(X, y), fit(X[500:], y[500:], train=(X[:500], y[:500]))):
        assert warning_with(report, "hard to predict", "20 or 30", "in bulk")


@pytest.mark.parametrize("noise", [0.1, 0.25, [[0.7, 0, 0], [0.3, 0.8, 0], [0, 0.2, 1]]])
def test_flips_among_separated_classes_are_not(noise):
    cases = [base_case(seed) for seed in range(20)]
    reports = [fit(case.X, clw.add_noise(case.truth, noise)) for case in cases]
    assert min(len(report.issues) for report in reports) >= 20
    assert sum(map(is_warned, reports)) <= 1


@pytest.mark.parametrize("load", [load_iris, load_wine, load_digits, load_breast_cancer])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_nor_is_ordinary_data(load, noise):
    X, y = load(return_X_y=True)
    scaled, model = X / (X.std(axis=0) + 0.1), KNeighborsClassifier(15)
    assert not is_warned(find(scaled, clw.add_noise(y, noise), estimator=model))


def test_nor_are_the_tickets():
    assert not is_warned(find(clw.datasets.make_support_tickets()[0], "team"))
    assert not is_warned(find(clw.datasets.make_tagged_tickets()[0], "tags"))


def test_tags_that_are_drawn_are_warned_of_and_toggled_ones_are_not():
    random, toggled = np.random.default_rng(0), tagged_case()
    X = random.normal(size=(2000, 4))
    assert is_warned(fit(X, random.random(X.shape) < expit(1.5 * X - 1)))
    assert not is_warned(fit(toggled.X, toggled.y))


def test_churn_is_hard_to_predict(shared_data):
    assert is_warned(fit(pd.read_csv(shared_data / "real" / "telco_churn.csv"), "label"))


def test_a_printed_report_ranks_its_suspects_and_gives_them_no_chance():
    case = base_case()
    report = find(y=case.y, y_proba=case.proba)
    header, *lines = repr(report).split("Most suspect:\n")[1].splitlines()
    assert header.split() == ["rank", "given_label", "suggested_label"]
    first = report.error_probability.nlargest(5).index  # The order in which a review opens.
    ranked = [[str(row), str(rank)] for rank, row in enumerate(first, 1)]
    assert [line.split()[:2] for line in lines] == ranked
