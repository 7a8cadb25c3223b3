"""The members of the default model.

Each is fitted to an (N, K) mask of classes or tags, and returns a function that predicts the mask
for new rows, roughly within 0 and 1. So the same models serve classes and tags, and a class with no
rows keeps its column.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import gen_batches

from clwidgets.core.arrays import Floats, Mask
from clwidgets.progress import report_within_step

Predictor: TypeAlias = Callable[[Any], Floats]

N_NEIGHBOURS = 15
N_TREES = 30
MAX_TREE_ROWS = 8000
# Every node of a tree holds a number for each class.
MAX_TREE_VALUES = 300_000
# scikit-learn copies the targets as floats, which for thousands of classes would take gigabytes.
RIDGE_CLASSES = 500


def fit_kernel_ridge(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """The kernel is so wide that the model is nearly linear."""
    # In float32 the nearly singular kernel matrix cannot be inverted.
    X = X.astype(float)
    n_landmarks = min(len(X), int(np.clip(max(2 * targets.shape[1], X.shape[1]), 300, 600)))
    gamma = 0.15 / (X.var(axis=0).sum() or 1)
    kernel = Nystroem(gamma=gamma, n_components=n_landmarks, random_state=seed)
    mapped = kernel.fit_transform(X)
    batches = gen_batches(targets.shape[1], RIDGE_CLASSES)
    ridges = [Ridge(alpha=0.3).fit(mapped, targets[:, batch], weights) for batch in batches]

    def predict(X: Floats) -> Floats:
        mapped = kernel.transform(X.astype(float))
        return np.column_stack([ridge.predict(mapped) for ridge in ridges])

    return predict


def fit_extra_trees(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """A useless column costs these little."""
    max_features = 0.3 if 10 < X.shape[1] < 100 else "sqrt"
    forest = ExtraTreesRegressor(min_samples_leaf=2, max_features=max_features, random_state=seed)
    return _fit_forest(forest, X, targets, weights)


def fit_random_forest(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """It finds sharp thresholds, which extra trees blur."""
    forest = RandomForestRegressor(min_samples_leaf=3, max_features="sqrt", random_state=seed)
    return _fit_forest(forest, X, targets, weights)


def fit_logistic(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """One scale serves all the columns, so an embedding keeps its geometry."""
    centre, scale = X.mean(axis=0), np.sqrt(X.var(axis=0).sum()) or 1
    X, shares = (X - centre) / scale, targets.mean(axis=0)
    varying = np.flatnonzero((shares > 0) & (shares < 1))
    is_exclusive = len(varying) > 1 and (targets.sum(axis=1) == 1).all()
    outcomes = [targets.argmax(axis=1)] if is_exclusive else targets.T[varying]
    models = [LogisticRegression(max_iter=500).fit(X, y, weights) for y in outcomes]

    def predict(X: Floats) -> Floats:
        predicted = np.tile(shares, (len(X), 1))
        parts = [model.predict_proba((X - centre) / scale) for model in models]
        predicted[:, varying] = parts[0] if is_exclusive else np.array([p[:, 1] for p in parts]).T
        return predicted

    return predict


def fit_neighbours(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """These follow a class that is made of several clusters."""
    search = NearestNeighbors(n_neighbors=min(len(X), N_NEIGHBOURS), algorithm="brute").fit(X)

    def predict(X: Floats) -> Floats:
        votes = search.kneighbors_graph(X).multiply(weights).tocsr()
        return votes @ targets / np.asarray(votes.sum(axis=1))

    return predict


DENSE_LEARNERS = fit_kernel_ridge, fit_extra_trees, fit_random_forest
# Trees split on single columns, which in an embedding mean little.
EMBEDDING_LEARNERS = fit_logistic, fit_kernel_ridge, fit_neighbours


def _fit_forest(forest: Any, X: Floats, targets: Mask, weights: Floats) -> Predictor:
    n_rows = min(len(X), MAX_TREE_ROWS, MAX_TREE_VALUES // targets.shape[1])
    drawn = np.s_[: N_TREES * n_rows]
    X, targets, weights = X[drawn], targets[drawn], weights[drawn]
    forest.set_params(n_estimators=N_TREES, bootstrap=True, max_samples=n_rows)
    forest.fit(X, targets if targets.shape[1] > 1 else targets[:, 0], weights)
    return forest.predict


def fit_linear(X: Any, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """For sparse rows of unit length. Under this loss an absurd label has a bounded pull."""
    model = SGDClassifier("modified_huber", alpha=4 / len(targets), max_iter=6, tol=None)
    model.set_params(random_state=seed)
    slopes = np.zeros((X.shape[1], targets.shape[1]), np.float32)
    intercepts = np.where(targets.all(axis=0), 1.0, -1.0)
    for column in np.flatnonzero(targets.any(axis=0) & ~targets.all(axis=0)):
        model.fit(X, targets[:, column], sample_weight=weights)
        slopes[:, column], intercepts[column] = model.coef_[0], model.intercept_[0]
        report_within_step(column / targets.shape[1])
    return lambda X: (X @ slopes + intercepts + 1) / 2
