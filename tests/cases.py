"""Small simulated data sets whose wrong labels are known."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

import clwidgets as clw

NAMES = np.array(["bird", "cat", "dog"])


class Case(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    truth: np.ndarray
    proba: np.ndarray

    @property
    def wrong(self):
        return (self.y != self.truth).reshape(len(self.y), -1).any(axis=1)


def base_case(seed=0):
    """300 rows of 3 separated classes, with 30 labels flipped."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat([0, 1, 2], 100))
    y = truth.copy()
    flipped = rng.choice(300, 30, replace=False)
    y[flipped] = (y[flipped] + rng.integers(1, 3, 30)) % 3
    X = 8 * np.eye(3)[truth] + rng.normal(size=(300, 3))
    odds = np.exp(4 * np.eye(3)[truth] + rng.normal(0, 0.3, (300, 3)))
    return Case(X, y, truth, odds / odds.sum(axis=1, keepdims=True))


def tagged_case(n_rows=300, n_tags=4, n_wrong=30, seed=0):
    """Well-separated tags, with one tag toggled in some rows."""
    rng = np.random.default_rng(seed)
    truth = rng.random((n_rows, n_tags)) < 0.3
    y = truth.copy()
    y[rng.choice(n_rows, n_wrong, replace=False), rng.integers(n_tags, size=n_wrong)] ^= True
    X = 8 * truth + rng.normal(size=truth.shape)
    return Case(X, y, truth, 0.02 + 0.86 * truth + 0.1 * rng.random(truth.shape))


def overlapping_case(n_rows, share, distance):
    """X and sound labels for two classes whose centres are `distance` apart; `share` are of 1."""
    rng = np.random.default_rng(n_rows)
    y = rng.permutation(np.arange(n_rows) < share * n_rows).astype(int)
    return rng.normal(size=(n_rows, 3)) + np.outer(y, [distance, 0, 0]), y


def random_case(n_rows, n_classes, seed=0):
    """Labels and probabilities from a middling model, so that every branch of the rule is taken."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(n_classes, size=n_rows)
    y = np.where(rng.random(n_rows) < 0.2, rng.integers(n_classes, size=n_rows), truth)
    lift = rng.uniform(1.5, 4, n_classes) + np.log(n_classes) / 2
    odds = np.exp((np.eye(n_classes) * lift)[truth] + rng.normal(size=(n_rows, n_classes)))
    return y, odds / odds.sum(axis=1, keepdims=True)


def find(*arguments, **options):
    """`find_issues`, leaving its warnings to be read in the report."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", clw.LabelWarning)
        return clw.find_issues(*arguments, **options)


def fit(*arguments, **options):
    """`find` with a quick model."""
    return find(*arguments, estimator=LogisticRegression(), **options)


def flags(report):
    return report.rows["is_issue"].to_numpy()


def warning_with(report, *words):
    """The one warning that has all these words."""
    (found,) = [text for text in report.warnings if all(word in text for word in words)]
    return found
