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
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from threadpoolctl import threadpool_limits

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.models.default_model.learners import (
    Learner,
    Predictor,
    embedding_learners,
    fit_linear,
    table_learners,
)
from clwidgets.models.default_model.shortlists import fit_on_shortlists

MAX_WORD_ROWS = 100_000
# The learners' weights come from a tenth of the rows, held out, and within these limits.
HELD_OUT_ROWS = 100, 1500
# With fewer rows than this, or than this for each class, none can be spared from the final fit.
SCARCE_ROWS, SCARCE_PER_CLASS = 1000, 20
# Few held-out rows would otherwise give all the weight to a lucky learner.
PULL_TO_EVEN = 3
# Added to each prediction, so that no one learner can rule a class out.
DENSE_FLOOR, WORD_FLOOR = 0.02, 0.002
BLOCK_ROWS, BLOCK_VALUES = 5000, 1 << 21
FEW_ROWS = 20_000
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
        rows = random.permutation(np.flatnonzero(weights > 0))
        members = self._members(X, targets.shape[1])

        def fit_to(rows: Ints) -> None:
            self.predictors_: list[tuple[slice, Predictor]] = []
            for columns, (fit, max_rows) in members:
                some = rows[_draw(targets[rows], max_rows, random)]
                known = self._part(X[some], columns), targets[some], weights[some]
                self.predictors_.append((columns, fit(*known, int(random.integers(2**31)))))

        # NumPy and SciPy each have a pool of threads, which on small matrices only fight for cores.
        threads = threadpool_limits(1 if len(rows) < FEW_ROWS else None)
        with threads, config_context(transform_output="default"):
            self.blend_, needs_all_rows = np.array([1.0, 0.0]), True
            if len(members) > 1:
                held_out, rest = _hold_out(rows, groups)
                fit_to(rest)
                # A row of a class that they have not met says nothing about the learners.
                is_fair = ~targets[held_out][:, ~targets[rest].any(axis=0)].any(axis=1)
                trial = X[held_out], targets[held_out], weights[held_out] * is_fair
                self.blend_ = self._fit_blend(*trial)
                needs_all_rows = not _can_spare(targets[held_out], targets[rest])
            if needs_all_rows:
                fit_to(rows)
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

    def _members(self, X: Any, n_classes: int) -> list[tuple[slice, Learner]]:
        """Each learner, and the columns that it reads."""
        n_dense = self.n_dense if sparse.issparse(X) else X.shape[1]
        fit_words = fit_on_shortlists if n_classes > MANY_CLASSES else fit_linear
        kinds = [
            (0, self.n_embedded, embedding_learners()),
            (self.n_embedded, n_dense, table_learners(X.shape[0], n_classes)),
            (n_dense, X.shape[1], [Learner(fit_words, MAX_WORD_ROWS)]),
        ]
        return [(slice(a, b), each) for a, b, learners in kinds if a < b for each in learners]

    def _part(self, X: Any, columns: slice) -> Any:
        """Only words stay sparse."""
        part = X if columns == slice(0, X.shape[1]) else X[:, columns]
        return part.toarray() if sparse.issparse(X) and columns.start < self.n_dense else part

    def _scores(self, X: Any) -> Floats:
        parts = ((self._part(X, columns), predict) for columns, predict in self.predictors_)
        floors = DENSE_FLOOR, WORD_FLOOR
        return np.array([self._log(fitted(x), floors[sparse.issparse(x)]) for x, fitted in parts])

    def _log(self, predicted: Floats, floor: float) -> Floats:
        shares = np.clip(predicted, 0, 1, dtype=float)
        if not self.is_multilabel_:
            floor *= min(1, MANY_CLASSES / len(self.classes_))
        return np.log(shares + floor) - self.is_multilabel_ * np.log(1 + floor - shares)

    def _fit_blend(self, X: Any, targets: Mask, weights: Floats) -> Floats:
        """Each learner's weight, and last the share of labels that look drawn at random.

        Without that share, a few wrong labels would make every prediction timid.
        """
        scores = self._scores(X)
        start = np.append(np.full(len(scores), 1 / len(scores)), 0.01)
        # Only learners that read the same columns are drawn together: other columns may be useless.
        firsts = np.array([columns.start for columns, _ in self.predictors_])
        peers = normalize(firsts[:, None] == firsts, "l1")

        def loss(blend: Floats) -> float:
            predicted = self._blended(scores, blend)
            against = np.log1p(-predicted) if self.is_multilabel_ else 0
            likelihood = np.where(targets, np.log(predicted), against).sum(axis=1)
            unevenness = np.sum((blend[:-1] - peers @ blend[:-1]) ** 2)
            return PULL_TO_EVEN * unevenness + (blend[:-1].sum() - 1) ** 2 - weights @ likelihood

        bounds = [(0, None)] * len(scores) + [(1e-4, 0.9)]
        return minimize(loss, start, bounds=bounds, options={"ftol": 1e-5}).x

    def _blended(self, scores: Floats, blend: Floats) -> Floats:
        total, noise = np.tensordot(blend[:-1], scores, 1), blend[-1]
        if self.is_multilabel_:
            return (1 - noise) * expit(total) + noise / 2
        return (1 - noise) * softmax(total, axis=1) + noise / total.shape[1]


def _hold_out(rows: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """Of shuffled rows, a few and the rest. Copies on both sides would reward memorising."""
    by_group = np.argsort(pd.factorize(groups[rows])[0], kind="stable")
    n_held_out = min(len(rows) // 3, int(np.clip(len(rows) // 10, *HELD_OUT_ROWS)))
    return rows[by_group[: max(1, n_held_out)]], rows[np.sort(by_group[n_held_out:])]


def _can_spare(held_out: Mask, rest: Mask) -> bool:
    """By their targets. A rare class may lie in one group, and so be held out whole."""
    is_plenty = len(held_out) + len(rest) >= max(SCARCE_ROWS, SCARCE_PER_CLASS * rest.shape[1])
    return is_plenty and bool((held_out.sum(axis=0) <= rest.sum(axis=0)).all())


def _draw(targets: Mask, limit: int, random: np.random.Generator) -> Mask:
    """About `limit` rows, with more than their share from the rare classes."""
    if len(targets) <= limit:
        return np.ones(len(targets), dtype=bool)
    chance = np.full(len(targets), limit / len(targets))
    quota = min(200, limit / (2 * targets.shape[1]))
    for column, size in zip(targets.T, targets.sum(axis=0), strict=True):
        chance[column] = np.maximum(chance[column], quota / max(size, 1))
    return random.random(len(targets)) < chance
