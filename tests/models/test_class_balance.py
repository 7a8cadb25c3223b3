import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from tests.cases import find, fit, flags, overlapping_case, warning_with

X, Y = overlapping_case(2400, 0.03, 2.2)
BALANCED = LogisticRegression(class_weight="balanced")


def assert_as_unweighted(report, plain):
    """Left as they are, these probabilities flag several times as many rows."""
    assert flags(report).sum() == pytest.approx(flags(plain).sum(), rel=0.5)
    assert warning_with(report, "rescaled")
    assert not any("rescaled" in warning for warning in plain.warnings)


@pytest.mark.parametrize(
    "model",
    [
        BALANCED,
        LogisticRegression(class_weight={1: 12}),
        make_pipeline(SMOTE(), LogisticRegression()),
        make_pipeline(RandomUnderSampler(), LogisticRegression()),
    ],
)
def test_a_model_that_leans_to_the_rare_class_flags_about_as_many_as_a_plain_one(model):
    assert_as_unweighted(find(X, Y, estimator=model), fit(X, Y))


def test_so_do_its_probabilities_when_they_are_passed_in():
    proba = cross_val_predict(BALANCED, X, Y, method="predict_proba")
    for given in (proba, proba[:, 1], proba.astype(np.float32)):
        report = find(y=Y, y_proba=given)
        assert_as_unweighted(report, fit(X, Y))
        assert report.probabilities.take(range(len(Y))).mean(axis=0) == pytest.approx(
            [0.97, 0.03], abs=0.005
        )


def test_several_rare_classes():
    rng = np.random.default_rng(0)
    y = rng.choice(4, 3000, p=[0.85, 0.09, 0.04, 0.02])
    features = rng.normal(size=(3000, 4)) + 1.8 * np.eye(4)[y]
    assert_as_unweighted(find(features, y, estimator=BALANCED), fit(features, y))


def test_only_the_rare_tag_is_rescaled():
    tags = np.column_stack([Y == 1, X[:, 1] > 0])
    report = find(X, tags, estimator=BALANCED)
    assert flags(report).sum() <= flags(fit(X, tags)).sum() + 5
    assert warning_with(report, "rarer side of tag 0 more")


@pytest.mark.parametrize("has_tags", [False, True])
def test_a_class_that_lost_most_of_its_labels_is_not_mistaken_for_that(has_tags):
    rng = np.random.default_rng(0)
    truth = np.arange(2000) < 200
    y, proba = np.arange(2000) < 60, 0.02 + 0.8 * truth + 0.15 * rng.random(2000)
    if has_tags:
        other = np.arange(2000) % 2 == 0
        y, proba = np.column_stack([y, other]), np.column_stack([proba, 0.1 + 0.8 * other])
    report = find(y=y, y_proba=proba)
    assert flags(report)[60:200].mean() > 0.4
    assert not any("rescaled" in warning for warning in report.warnings)
