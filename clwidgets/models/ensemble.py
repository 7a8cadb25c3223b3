"""The default classifier: a few learners, weighted by how well each predicts held-out labels."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from threadpoolctl import threadpool_limits

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.models.learners import (
    ENOUGH_HELD_OUT,
    Forest,
    KernelRidge,
    Learner,
    SparseLinear,
    Targets,
)

MAX_DENSE_ROWS = 20_000
MAX_SPARSE_ROWS = 100_000
BLOCK_ROWS = 5000
FEW_ROWS = 5000


class Ensemble(ClassifierMixin, BaseEstimator):
    """A classifier for the output of `encode`.

    `y` is (N,) classes or an (N, K) mask of tags, and `predict_proba` is (N, K) for both.
    """

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Floats | None = None) -> Self:
        random = np.random.default_rng(self.random_state)
        targets = self._read_targets(np.asarray(y), sample_weight)
        self.dense_columns_ = _dense_columns(X)
        limit = MAX_SPARSE_ROWS if sparse.issparse(X) else MAX_DENSE_ROWS
        rows = random.permutation(_training_rows(targets, limit, random))
        targets, (dense, words) = targets.take(rows), self._split(X[rows])
        self.dense_learners_ = _dense_learners(dense, targets, int(random.integers(2**31)))
        self.word_learners_ = [SparseLinear(words, targets)] if words.shape[1] else []
        learners = [*self.dense_learners_, *self.word_learners_]
        held_out = np.array([learner.held_out[:ENOUGH_HELD_OUT] for learner in learners])
        self.blend_, self.noise_ = _fit_blend(held_out, targets.take(np.s_[:ENOUGH_HELD_OUT]))
        return self

    def predict_proba(self, X: Any) -> Floats:
        starts = range(0, X.shape[0], BLOCK_ROWS)
        return np.vstack([self._predict_block(X[start : start + BLOCK_ROWS]) for start in starts])

    def predict(self, X: Any) -> Any:
        probabilities = self.predict_proba(X)
        if self.is_multilabel_:
            return probabilities > 0.5
        return self.classes_[probabilities.argmax(axis=1)]

    def _read_targets(self, y: Any, sample_weight: Floats | None) -> Targets:
        self.is_multilabel_ = y.ndim == 2
        self.classes_ = np.arange(y.shape[1]) if self.is_multilabel_ else np.unique(y)
        marks = y.astype(bool) if self.is_multilabel_ else y[:, None] == self.classes_
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        return Targets(marks, (weights / weights.mean()).astype(np.float32), self.is_multilabel_)

    def _split(self, X: Any) -> tuple[Floats, Any]:
        if not sparse.issparse(X):
            return np.asarray(X, np.float32), X[:, :0]
        return X[:, self.dense_columns_].toarray(), X[:, ~self.dense_columns_]

    def _predict_block(self, X: Any) -> Floats:
        dense, words = self._split(X)
        scores = [learner.scores(dense) for learner in self.dense_learners_]
        scores += [learner.scores(words) for learner in self.word_learners_]
        blended = np.tensordot(self.blend_, scores, 1)
        if self.is_multilabel_:
            return (1 - self.noise_) * expit(blended) + self.noise_ / 2
        return (1 - self.noise_) * softmax(blended, axis=1) + self.noise_ / len(self.classes_)


def _dense_columns(X: Any) -> Mask:
    """The numbers and categories that stand beside text: only they have negative values."""
    columns = np.zeros(X.shape[1], dtype=bool)
    if sparse.issparse(X):
        columns[X.indices[X.data < 0]] = True
        columns &= np.bincount(X.indices, minlength=X.shape[1]) > X.shape[0] / 20
    return columns


def _training_rows(targets: Targets, limit: int, random: np.random.Generator) -> Ints:
    """About `limit` rows, with more than their share from the rare classes."""
    marks = targets.marks
    chance = np.full(len(marks), limit / len(marks))
    for column, size in zip(marks.T, marks.sum(axis=0), strict=True):
        quota = min(200, limit / (2 * marks.shape[1]))
        chance[column] = np.maximum(chance[column], quota / max(size, 1))
    return np.flatnonzero((random.random(len(marks)) < chance) & (targets.weights > 0))


def _dense_learners(X: Floats, targets: Targets, seed: int) -> list[Learner]:
    if not X.shape[1]:
        return []
    X, targets = X[: 2 * MAX_DENSE_ROWS], targets.take(np.s_[: 2 * MAX_DENSE_ROWS])
    # NumPy and SciPy each have a pool of threads, which on small matrices only fight for cores.
    with threadpool_limits(1 if len(X) < FEW_ROWS else None):
        return [
            KernelRidge(X, targets, seed, sharpness=0.3, ridge=0.3),
            KernelRidge(X, targets, seed, sharpness=4, ridge=1),
            Forest(X, targets, seed, is_extra=True),
            Forest(X, targets, seed, is_extra=False),
        ]


def _fit_blend(held_out: Floats, targets: Targets) -> tuple[Floats, float]:
    """Each learner's weight, and the share of labels that look drawn at random.

    Without that share, a few wrong labels would make every prediction timid.
    """
    known = np.isfinite(held_out).all(axis=(0, 2))
    scores, marks = held_out[:, known].astype(float), targets.marks[known]
    weights = targets.weights[known]
    if targets.is_multilabel:
        scores = np.stack([np.zeros_like(scores), scores], axis=-1).reshape(len(scores), -1, 2)
        weights, marks = weights.repeat(marks.shape[1]), np.c_[~marks.ravel(), marks.ravel()]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        blend, noise, even = parameters[:-1], parameters[-1] / 10, 1 / marks.shape[1]
        predicted = softmax(np.tensordot(blend, scores, 1), axis=1)
        given = predicted[marks]
        likelihood = (1 - noise) * given + noise * even
        residuals = (predicted - marks) * (weights * (1 - noise) * given / likelihood)[:, None]
        by_blend = np.tensordot(scores, residuals, 2) + 2 * blend
        by_noise = weights @ ((given - even) / likelihood) / 10
        return blend @ blend - weights @ np.log(likelihood), np.append(by_blend, by_noise)

    start = np.append(np.full(len(scores), 1 / len(scores)), 0.1)
    bounds = [(0, None)] * len(scores) + [(0.001, 9)]
    best = minimize(loss, start, jac=True, bounds=bounds, options={"ftol": 1e-5}).x
    return best[:-1], best[-1] / 10
