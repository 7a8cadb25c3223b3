import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import average_precision_score

import clwidgets as clw
from clwidgets.core.noise import next_class, uniform

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")


def noisy_model(n_rows, noise, seed=0):
    """Given labels, the truth, and what a model trained on the given labels would predict."""
    rng, n_classes = np.random.default_rng(seed), len(noise)
    truth = rng.permutation(np.arange(n_rows) % n_classes)
    lead = 2 + np.log(n_classes) / 2
    evidence = rng.normal(size=(n_rows, n_classes)) + lead * np.eye(n_classes)[truth]
    return clw.add_noise(truth, noise), truth, softmax(lead * evidence, axis=1) @ noise.T


def posterior(y, p):
    return clw.find_issues(y=y, y_proba=p, classes=range(p.shape[1]), method="posterior")


def test_it_finds_the_errors_that_a_model_has_learnt_to_expect():
    y, truth, p = noisy_model(5000, next_class(5, 0.3))
    report = posterior(y, p)
    by_confidence = average_precision_score(y != truth, -p[np.arange(len(y)), y])
    assert average_precision_score(y != truth, report.error_probability) > by_confidence + 0.1
    assert report.evaluate(truth).f1 > 0.9


@pytest.mark.parametrize(("n_rows", "n_classes"), [(100, 2), (3000, 10), (10_000, 1000)])
def test_it_ranks_and_counts_at_any_size(n_rows, n_classes):
    y, truth, p = noisy_model(n_rows, uniform(n_classes, 0.2))
    probability = posterior(y, p).error_probability
    assert average_precision_score(y != truth, probability) > 0.8
    assert probability.sum() == pytest.approx((y != truth).sum(), rel=0.5)


def test_on_sound_labels_only_rows_that_the_model_disputes_are_flagged():
    y, _, p = noisy_model(5000, np.eye(5))
    is_issue, is_disputed = posterior(y, p).rows["is_issue"], p.argmax(axis=1) != y
    assert is_disputed[is_issue].all()
    assert is_issue.sum() < 0.8 * is_disputed.sum()


def test_it_is_the_same_each_time_and_leaves_the_default_report_alone():
    y, _, p = noisy_model(500, uniform(4, 0.2))
    report = clw.find_issues(y=y, y_proba=p)
    issues = report.issues
    assert report.error_probability.equals(posterior(y, p).error_probability)
    assert report.issues.equals(issues)


@given(st.integers(2, 40), st.integers(2, 6), st.sampled_from([0.01, 1, 100]), st.integers(0, 99))
def test_a_few_arbitrary_rows_get_probabilities(n_rows, n_classes, evenness, seed):
    rng = np.random.default_rng(seed)
    y = np.append([0, 1], rng.integers(n_classes, size=n_rows - 2))
    report = posterior(y, rng.dirichlet([evenness] * n_classes, n_rows))
    assert report.error_probability.between(0, 1).all()


@pytest.mark.parametrize("load", [load_wine, load_digits])
def test_the_default_model_finds_added_noise(load):
    X, truth = load(return_X_y=True)
    report = clw.find_issues(X, clw.add_noise(truth, 0.1, random_state=7), method="posterior")
    assert report.evaluate(truth).f1 > 0.88


@pytest.mark.parametrize(
    ("name", "least"), [("noise20_sparsity60", 0.89), ("human_majority", 0.73)]
)
def test_average_precision_on_cifar(shared_data, name, least):
    arrays = np.load(shared_data / "cifar10_noisy" / f"{name}.npz")
    probability = posterior(arrays["labels"], arrays["pred_probs"]).error_probability
    assert average_precision_score(arrays["labels"] != arrays["true_labels"], probability) > least
