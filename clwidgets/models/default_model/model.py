"""The classifier that is cross-validated when the user gives none."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.models.default_model.learners import DENSE_LEARNERS, EMBEDDING_LEARNERS, fit_linear
from clwidgets.models.default_model.shortlists import fit_on_shortlists

MAX_DENSE_ROWS = 20_000
MAX_SPARSE_ROWS = 100_000
# The learners' weights come from a trial on this many rows, of which a third are held out.
TRIAL_ROWS = 4000
# Few held-out rows would otherwise give all the weight to a lucky learner.
PULL_TO_EVEN = 3
# Added to each prediction, so that no one learner can rule a class out.
DENSE_FLOOR, WORD_FLOOR = 0.02, 0.002
BLOCK_ROWS, BLOCK_VALUES = 5000, 1 << 21
FEW_ROWS = 5000
MANY_CLASSES = 100


@dataclass(frozen=True)
class GroupedRows:
    """A matrix that keeps each row's group as folds split it, so that the trial can honour them."""

    matrix: Any
    groups: Ints

    def __getitem__(self, rows: Any) -> "GroupedRows":
        return GroupedRows(self.matrix[rows], self.groups[rows])

    @property
    def shape(self) -> tuple[int, ...]:
        return self.matrix.shape


class DefaultModel(ClassifierMixin, BaseEstimator):
    """A few of scikit-learn's models, weighted by how well each predicts held-out labels.

    X is the matrix of some `Features`, with their `n_dense` and `n_embedded`.
    `y` is (N,) classes or an (N, K) mask of tags, and `predict_proba` is (N, K) for both.
    """

    def __init__(self, n_dense: int, random_state: int | None = 0, n_embedded: int = 0) -> None:
        self.n_dense = n_dense
        self.random_state = random_state
        self.n_embedded = n_embedded

    def fit(self, X: Any, y: Any, sample_weight: Floats | None = None) -> Self:
        X, groups = (X.matrix, X.groups) if isinstance(X, GroupedRows) else (X, np.arange(len(y)))
        y, random = np.asarray(y), np.random.default_rng(self.random_state)
        self.is_multilabel_ = y.ndim == 2
        self.classes_ = np.arange(y.shape[1]) if self.is_multilabel_ else np.unique(y)
        targets = y.astype(bool) if self.is_multilabel_ else y[:, None] == self.classes_
        weights = np.ones(len(y)) if sample_weight is None else sample_weight / sample_weight.mean()
        limit = MAX_SPARSE_ROWS if sparse.issparse(X) else MAX_DENSE_ROWS
        rows = random.permutation(np.flatnonzero(_draw(targets, limit, random) & (weights > 0)))
        X, targets, weights = X[rows], targets[rows], weights[rows]
        seed = int(random.integers(2**31))
        # NumPy and SciPy each have a pool of threads, which on small matrices only fight for cores.
        threads = threadpool_limits(1 if len(rows) < FEW_ROWS else None)
        with threads, config_context(transform_output="default"):
            self.blend_ = self._fit_blend(X, targets, weights, groups[rows], seed)
            self._fit_learners(X, targets, weights, seed)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = X.matrix if isinstance(X, GroupedRows) else X
        probabilities = np.empty((X.shape[0], len(self.classes_)))
        with config_context(transform_output="default"):
            for rows in gen_batches(
                X.shape[0], min(BLOCK_ROWS, BLOCK_VALUES // len(self.classes_))
            ):
                probabilities[rows] = self._blended(self._scores(X[rows]), self.blend_)
        return probabilities

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _fit_learners(self, X: Any, targets: Mask, weights: Floats, seed: int) -> None:
        dense, words = self._split(X)
        first = np.s_[: 2 * MAX_DENSE_ROWS]
        embedded, others = np.s_[: self.n_embedded], np.s_[self.n_embedded :]
        self.dense_predictors_ = [
            (columns, fit(dense[first, columns], targets[first], weights[first], seed))
            for columns, fits in [(embedded, EMBEDDING_LEARNERS), (others, DENSE_LEARNERS)]
            if dense[:, columns].size
            for fit in fits
        ]
        fit_words = fit_on_shortlists if targets.shape[1] > MANY_CLASSES else fit_linear
        self.word_predictor_ = fit_words(words, targets, weights, seed) if words.shape[1] else None

    def _split(self, X: Any) -> tuple[Floats, Any]:
        if not sparse.issparse(X):
            return X, X[:, :0]
        return X[:, : self.n_dense].toarray(), X[:, self.n_dense :]

    def _scores(self, X: Any) -> Floats:
        dense, words = self._split(X)
        scores = [
            self._log(predict(dense[:, columns]), DENSE_FLOOR)
            for columns, predict in self.dense_predictors_
        ]
        if self.word_predictor_:
            scores.append(self._log(self.word_predictor_(words), WORD_FLOOR))
        return np.reshape(scores, (len(scores), X.shape[0], -1))

    def _log(self, predicted: Floats, floor: float) -> Floats:
        shares = np.clip(predicted, 0, 1, dtype=float)
        if not self.is_multilabel_:
            floor *= min(1, MANY_CLASSES / len(self.classes_))
        return np.log(shares + floor) - self.is_multilabel_ * np.log(1 + floor - shares)

    def _fit_blend(self, X: Any, targets: Mask, weights: Floats, groups: Ints, seed: int) -> Floats:
        """Each learner's weight, and last the share of labels that look drawn at random.

        Without that share, a few wrong labels would make every prediction timid.
        """
        if sparse.issparse(X) and not self.n_dense:
            return np.array([1.0, 0.0])
        # Copies on both sides would reward the learner that memorises them.
        rows = np.argsort(pd.factorize(groups[:TRIAL_ROWS])[0], kind="stable")
        held_out, rest = rows[: max(1, len(rows) // 3)], rows[len(rows) // 3 :]
        self._fit_learners(X[rest], targets[rest], weights[rest], seed)
        scores, targets, weights = self._scores(X[held_out]), targets[held_out], weights[held_out]
        start = np.append(np.full(len(scores), 1 / len(scores)), 0.01)

        def loss(blend: Floats) -> float:
            predicted = self._blended(scores, blend)
            against = np.log1p(-predicted) if self.is_multilabel_ else 0
            likelihood = np.where(targets, np.log(predicted), against).sum(axis=1)
            return PULL_TO_EVEN * np.sum((blend - start)[:-1] ** 2) - weights @ likelihood

        bounds = [(0, None)] * len(scores) + [(1e-4, 0.9)]
        return minimize(loss, start, bounds=bounds, options={"ftol": 1e-5}).x

    def _blended(self, scores: Floats, blend: Floats) -> Floats:
        total, noise = np.tensordot(blend[:-1], scores, 1), blend[-1]
        if self.is_multilabel_:
            return (1 - noise) * expit(total) + noise / 2
        return (1 - noise) * softmax(total, axis=1) + noise / total.shape[1]


def _draw(targets: Mask, limit: int, random: np.random.Generator) -> Mask:
    """About `limit` rows, with more than their share from the rare classes."""
    chance = np.full(len(targets), limit / len(targets))
    quota = min(200, limit / (2 * targets.shape[1]))
    for column, size in zip(targets.T, targets.sum(axis=0), strict=True):
        chance[column] = np.maximum(chance[column], quota / max(size, 1))
    return random.random(len(targets)) < chance
