"""The members of the default model.

Each is fitted to an (N, K) mask of classes or tags, and returns a function that predicts the mask
for new rows, roughly within 0 and 1. So the same models serve classes and tags, and a class with no
rows keeps its column.
"""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.neural_network import MLPClassifier
from sklearn.utils import gen_batches

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.features.kernel import gaussian_components
from clwidgets.progress import report_within_step

Predictor: TypeAlias = Callable[[Any], Floats]

N_NEIGHBOURS = 15
# A few passes leave the margins of words a little short, and then too few rows pass a threshold.
MARGIN_SCALE = 1.1
# Boosting grows a tree for each class in every round, and each tree looks at every column.
MAX_CLASSES, LEAST_ROWS_A_TREE = 50, 200
BOOSTED_COLUMNS, SCOUTED_ROWS = 60, 10_000
MAX_ROUNDS, PATIENCE = 45, 3
# The log-likelihood that one tree gains by fitting noise alone.
NOISE_GAIN = 20
N_TREES = 20
MAX_TREE_ROWS = 8000
# Every node of a tree holds a number for each class.
MAX_TREE_VALUES = 300_000
# scikit-learn copies the targets as floats, which for thousands of classes would take gigabytes.
RIDGE_CLASSES = 500
# The network is shown so many rows in all, in some passes. From few it learns less than trees do.
NETWORK_ROWS, MAX_PASSES, LEAST_NETWORK_ROWS = 120_000, 12, 1000


class Learner(NamedTuple):
    fit: Callable[[Any, Mask, Floats, int], Predictor]
    """From X, the targets, the rows' weights and a seed."""
    max_rows: int


def table_learners(n_rows: int, n_classes: int) -> list[Learner]:
    """Extra trees stand in for a learner that has too few rows, or too many classes."""
    ridge = Learner(fit_kernel_ridge, int(np.clip(200 * n_classes, 5000, 20_000)))
    costly = [
        (Learner(fit_boosting, 200_000), LEAST_ROWS_A_TREE * (n_classes - 1)),
        (Learner(fit_network, NETWORK_ROWS), LEAST_NETWORK_ROWS),
    ]
    suited = [each for each, least in costly if n_rows >= least and n_classes <= MAX_CLASSES]
    return [ridge, *suited, Learner(fit_extra_trees, 20_000)][:3]


def embedding_learners() -> list[Learner]:
    """Trees split on single columns, which in an embedding mean little."""
    return [Learner(fit, 20_000) for fit in (fit_logistic, fit_kernel_ridge, fit_neighbours)]


def fit_kernel_ridge(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """The kernel is so wide that the model is nearly linear. The rows come shuffled."""
    n_landmarks = np.clip(max(2 * targets.shape[1], 4 * X.shape[1]), 200, 500)
    components = gaussian_components(X[:n_landmarks], 0.15)

    def mapped(X: Floats) -> Floats:
        return np.pad(components(X), [(0, 0), (1, 0)])  # Identical rows have no component.

    known, batches = mapped(X), gen_batches(targets.shape[1], RIDGE_CLASSES)
    ridges = [Ridge(alpha=0.3).fit(known, targets[:, batch], weights) for batch in batches]

    def predict(X: Floats) -> Floats:
        unknown = mapped(X)
        return np.column_stack([ridge.predict(unknown) for ridge in ridges])

    return predict


def fit_boosting(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """It finds sharp thresholds. It stops once a round gains no more than fitting noise would."""
    columns = _telling_columns(X, targets, seed)
    X = X[:, columns]

    def fit(y: Any) -> Any:
        n_classes = len(np.unique(y))
        n_trees = n_classes if n_classes > 2 else 1
        model = HistGradientBoostingClassifier(
            learning_rate=0.25,
            max_leaf_nodes=int(np.clip(len(X) // 1000, 20, 40)),
            max_iter=MAX_ROUNDS,
            l2_regularization=3,
            max_bins=int(np.clip(len(X) // 30, 64, 255)),
            early_stopping=True,
            validation_fraction=None,
            n_iter_no_change=PATIENCE,
            tol=PATIENCE * n_trees * NOISE_GAIN / len(X),
            random_state=seed,
        )
        # With weights, it takes far longer to bin the columns.
        return model.fit(X, y, weights if np.ptp(weights) else None)

    predict = _by_classifiers(fit, targets)
    return lambda X: predict(X[:, columns])


def _telling_columns(X: Floats, targets: Mask, seed: int) -> Ints:
    """Of a wide table, those that a few quick trees find the most use for."""
    if X.shape[1] <= BOOSTED_COLUMNS:
        return np.arange(X.shape[1])
    scouts = ExtraTreesRegressor(16, min_samples_leaf=0.01, max_features=0.3, random_state=seed)
    scouts.fit(X[:SCOUTED_ROWS], _outputs(targets[:SCOUTED_ROWS]))
    return np.sort(np.argsort(-scouts.feature_importances_, kind="stable")[:BOOSTED_COLUMNS])


def fit_network(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """It finds smooth borders that run across the columns, which trees can only build of steps."""
    # Before scikit-learn 1.7 it takes no weights, so a row is repeated as often as its weight says.
    rows = np.repeat(np.arange(len(X)), np.diff(weights.cumsum().round(), prepend=0).astype(int))
    X, n_passes = X[rows], min(MAX_PASSES, round(NETWORK_ROWS / len(rows)) or 1)
    batch = int(np.clip(len(X) // 10, 1, 512))

    def fit(y: Any) -> Any:
        model = MLPClassifier((64,), learning_rate_init=0.02, batch_size=batch, random_state=seed)
        # The penalty is paid in each batch, so it is shared among them.
        model.set_params(alpha=5 * batch / len(X), max_iter=n_passes, n_iter_no_change=n_passes)
        with warnings.catch_warnings(action="ignore"):  # It is not meant to converge.
            model.fit(X, y)
        if model.n_iter_ < n_passes:  # It takes an interrupt for a wish to stop early.
            raise KeyboardInterrupt
        return model

    return _by_classifiers(fit, targets[rows], takes_tags=True)


def fit_extra_trees(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """One tree serves all the classes, and a useless column costs it little."""
    max_features = 0.3 if 10 < X.shape[1] < 100 else "sqrt"
    forest = ExtraTreesRegressor(N_TREES, min_samples_leaf=2, max_features=max_features)
    forest.set_params(random_state=seed)
    if len(X) > (n_rows := min(MAX_TREE_ROWS, MAX_TREE_VALUES // targets.shape[1])):
        forest.set_params(bootstrap=True, max_samples=n_rows)
    forest.fit(X, _outputs(targets), weights)
    return lambda X: forest.predict(X).reshape(len(X), -1)


def fit_logistic(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """One scale serves all the columns, so an embedding keeps its geometry."""
    centre, scale = X.mean(axis=0), np.sqrt(X.var(axis=0).sum()) or 1
    X = (X - centre) / scale
    predict = _by_classifiers(
        lambda y: LogisticRegression(max_iter=500).fit(X, y, weights), targets
    )
    return lambda X: predict((X - centre) / scale)


def fit_neighbours(X: Floats, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """These follow a class that is made of several clusters."""
    search = NearestNeighbors(n_neighbors=min(len(X), N_NEIGHBOURS), algorithm="brute").fit(X)

    def predict(X: Floats) -> Floats:
        votes = search.kneighbors_graph(X).multiply(weights).tocsr()
        return votes @ targets / np.asarray(votes.sum(axis=1))

    return predict


def fit_linear(X: Any, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """For sparse rows of unit length. Under this loss an absurd label has a bounded pull.

    A few passes in short steps learn what the rows share, and stop before single wrong labels.
    """
    model = SGDClassifier("modified_huber", alpha=2 / len(targets), max_iter=3, tol=None)
    model.set_params(learning_rate="invscaling", power_t=0.25, random_state=seed)
    shares = targets.mean(axis=0, dtype=np.float32)
    slopes, intercepts = np.zeros((X.shape[1], len(shares)), np.float32), 2 * shares - 1
    for column in np.flatnonzero((shares > 0) & (shares < 1)):
        # A rare class has few rows to learn from, so each of them takes a longer step.
        model.eta0 = min(1, 0.2 / min(shares[column], 1 - shares[column]) ** (1 / 3))
        model.fit(X, targets[:, column], None, intercepts[[column]], weights)
        slopes[:, column], intercepts[column] = model.coef_[0], model.intercept_[0]
        report_within_step(column / targets.shape[1])
    return lambda X: (MARGIN_SCALE * (X @ slopes + intercepts) + 1) / 2


def _outputs(targets: Mask) -> Mask:
    """A forest warns of a matrix with one column."""
    return targets if targets.shape[1] > 1 else targets[:, 0]


def _by_classifiers(
    fit: Callable[[Any], Any], targets: Mask, takes_tags: bool = False
) -> Predictor:
    """One is fitted to the classes. Unless it `takes_tags` all at once, one is fitted to each."""
    shares = targets.mean(axis=0)
    varying = np.flatnonzero((shares > 0) & (shares < 1))
    is_exclusive = (targets.sum(axis=1) == 1).all()
    is_one = len(varying) > 1 and (is_exclusive or takes_tags)
    outcomes = targets.argmax(axis=1) if is_exclusive else targets[:, varying]
    models = list(map(fit, [outcomes] if is_one else targets.T[varying]))

    def predict(X: Floats) -> Floats:
        predicted = np.tile(shares, (len(X), 1))
        parts = [model.predict_proba(X) for model in models]
        predicted[:, varying] = parts[0] if is_one else np.array([p[:, 1] for p in parts]).T
        return predicted

    return predict
