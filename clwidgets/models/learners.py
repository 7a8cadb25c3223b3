"""The members of the default ensemble.

Each is fitted when it is made. `scores(X)` gives (N, K) scores on about the scale of log-odds, and
`held_out` holds the same for the training rows, each from a fit that did not see it (else NaN).
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, Self

import numpy as np
import sklearn.tree
from scipy import linalg
from scipy.special import expit, logit, softmax
from sklearn import config_context
from sklearn.metrics.pairwise import euclidean_distances

from clwidgets.core.arrays import Floats, Ints, Mask

ENOUGH_HELD_OUT = 2000
_CLASSIFICATION_TREES = sklearn.tree.DecisionTreeClassifier, sklearn.tree.ExtraTreeClassifier
_REGRESSION_TREES = sklearn.tree.DecisionTreeRegressor, sklearn.tree.ExtraTreeRegressor


@dataclass(frozen=True)
class Targets:
    marks: Mask
    """(N, K): each row's class, or its tags."""
    weights: Floats
    is_multilabel: bool

    def take(self, rows: Any) -> Self:
        return type(self)(self.marks[rows], self.weights[rows], self.is_multilabel)

    @property
    def shares(self) -> Floats:
        return ((self.marks.sum(axis=0) + 0.5) / (len(self.marks) + 1)).astype(np.float32)


class Learner(Protocol):
    held_out: Floats

    def scores(self, X: Any) -> Floats: ...


class KernelRidge:
    """Ridge regression on the similarity to some landmark rows.

    With little `sharpness` it is nearly linear; with much, it is a vote among neighbours.
    """

    def __init__(self, X: Floats, targets: Targets, seed: int, sharpness: float, ridge: float):
        n_landmarks = np.clip(4 * targets.marks.shape[1], 600, 1500)
        self.landmarks = X[np.random.default_rng(seed).permutation(len(X))[:n_landmarks]]
        between = euclidean_distances(self.landmarks.astype(float), squared=True)
        self.decay = sharpness / float(between.mean() or 1)
        basis = _whitening(np.exp(-self.decay * between), 1e-3)
        roots = np.sqrt(targets.weights)[:, None]
        features = self._similarity(X) @ basis
        turn = _whitening((roots * features).T @ (roots * features), ridge)
        features = features @ turn
        self.shares = targets.shares
        centred = targets.marks - self.shares
        slopes = features.T @ (roots**2 * centred)
        self.slopes = basis @ (turn @ slopes)
        leverage = np.minimum(((roots * features) ** 2).sum(axis=1, keepdims=True), 0.99)
        self.held_out = self._scale((features @ slopes - leverage * centred) / (1 - leverage))

    def scores(self, X: Floats) -> Floats:
        return self._scale(self._similarity(X) @ self.slopes)

    def _similarity(self, X: Floats) -> Floats:
        lengths = (X**2).sum(axis=1)[:, None] + (self.landmarks**2).sum(axis=1)
        return np.exp(-self.decay * np.maximum(lengths - 2 * X @ self.landmarks.T, 0))

    def _scale(self, centred: Floats) -> Floats:
        return 4 * (centred + self.shares - 0.5)


def _whitening(gram: Floats, ridge: float) -> Floats:
    """W such that W Wᵀ is the inverse of gram + ridge I."""
    factor = linalg.cholesky(gram + ridge * np.eye(len(gram)))
    return linalg.lapack.dtrtri(factor)[0].astype(np.float32)


class Forest:
    """Extra trees, for which a useless column costs little, or a random forest, for thresholds.

    The bagging is done here: on small data scikit-learn's takes longer than the trees do.
    """

    N_TREES = 40
    MAX_ROWS = 8000
    # Every node of a tree holds a number for each class.
    MAX_VALUES = 500_000

    def __init__(self, X: Floats, targets: Targets, seed: int, is_extra: bool):
        (n_rows, n_columns), self.n_classes = X.shape, targets.marks.shape[1]
        self.is_multilabel = targets.is_multilabel
        kinds = _REGRESSION_TREES if self.is_multilabel else _CLASSIFICATION_TREES
        make_tree = partial(
            kinds[is_extra],
            min_samples_leaf=2 if is_extra else 3,
            max_features=0.3 if is_extra and 10 < n_columns < 100 else "sqrt",
            random_state=np.random.RandomState(seed),
        )
        y = targets.marks.astype(float) if self.is_multilabel else targets.marks.argmax(axis=1)
        bag_size = min(n_rows, self.MAX_ROWS, self.MAX_VALUES // self.n_classes)
        bags = np.random.default_rng(seed).integers(n_rows, size=(self.N_TREES, bag_size))
        X = np.ascontiguousarray(X, np.float32)
        self.trees = []
        with config_context(skip_parameter_validation=True):
            for bag in bags:
                weights = np.bincount(bag, minlength=n_rows) * targets.weights
                self.trees.append(make_tree().fit(X, y, weights, check_input=False))
        self.held_out = self._out_of_bag(X, bags)

    def scores(self, X: Floats) -> Floats:
        X = np.ascontiguousarray(X, np.float32)
        total: Any = sum(self._shares(tree, X) for tree in self.trees)
        return self._scale(total / len(self.trees))

    def _out_of_bag(self, X: Floats, bags: Ints) -> Floats:
        totals, votes = np.zeros((len(X), self.n_classes), np.float32), np.zeros((len(X), 1))
        for tree, bag in zip(self.trees, bags, strict=True):
            rows = np.flatnonzero(np.bincount(bag, minlength=len(X))[:ENOUGH_HELD_OUT] == 0)
            totals[rows] += self._shares(tree, X[rows])
            votes[rows] += 1
        return self._scale(totals / np.where(votes > 0, votes, np.nan))

    def _shares(self, tree: Any, X: Floats) -> Any:
        if self.is_multilabel:
            return tree.predict(X, check_input=False).reshape(len(X), self.n_classes)
        shares = np.zeros((len(X), self.n_classes), np.float32)
        shares[:, tree.classes_] = tree.predict_proba(X, check_input=False)
        return shares

    def _scale(self, shares: Floats) -> Floats:
        return np.log(shares + 0.02) - self.is_multilabel * np.log(1.02 - shares)


class SparseLinear:
    """Logistic regression for text, which gives little weight to labels that it finds absurd.

    It takes a fixed number of steps, and stopping there is its only regularisation.
    """

    BATCH_ROWS = 2000
    LEARNING_RATE = 1.5
    MOMENTUM = 0.8

    def __init__(self, X: Any, targets: Targets):
        self.is_multilabel, self.shares = targets.is_multilabel, targets.shares
        self.held_out = np.full(targets.marks.shape, np.nan, np.float32)
        parts = np.arange(X.shape[0]) % 4
        for part in range(min(4, X.shape[0], 1 + 2 * ENOUGH_HELD_OUT // X.shape[0])):
            self._fit(X[parts != part], targets.take(parts != part))
            self.held_out[parts == part] = self.scores(X[parts == part])
        self._fit(X, targets)

    def scores(self, X: Any) -> Floats:
        return X @ self.slopes + (logit if self.is_multilabel else np.log)(self.shares)

    def _fit(self, X: Any, targets: Targets) -> None:
        n_batches = -(-X.shape[0] // self.BATCH_ROWS)
        batches = [(X[n::n_batches], targets.take(np.s_[n::n_batches])) for n in range(n_batches)]
        self.slopes = np.zeros((X.shape[1], len(self.shares)), np.float32)
        velocity, travelled = np.zeros_like(self.slopes), np.ones_like(self.shares)
        for step in range(50 + 2 * n_batches):
            gradient = self._gradient(*batches[step % n_batches])
            travelled += np.einsum("ij,ij->j", gradient, gradient)
            gradient *= self.LEARNING_RATE / np.sqrt(travelled)
            velocity *= self.MOMENTUM
            velocity += gradient
            self.slopes -= velocity

    def _gradient(self, X: Any, targets: Targets) -> Floats:
        marks: Any = targets.marks
        if self.is_multilabel:
            predicted = expit(self.scores(X))
            given = np.where(marks, predicted, 1 - predicted)
            by_chance = 0.05 * np.where(marks, self.shares, 1 - self.shares)
        else:
            predicted = softmax(self.scores(X), axis=1)
            given = predicted[marks][:, None]
            by_chance = 0.5 * (marks @ self.shares)[:, None]
        trust = targets.weights[:, None] * given / (given + by_chance)
        return X.T @ ((predicted - marks) * trust)
