"""Out-of-sample probabilities: each row is predicted by a model that never saw it."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.joint import class_sizes
from clwidgets.data.containers import take_rows
from clwidgets.errors import InputError
from clwidgets.models.estimators import seeded
from clwidgets.models.fitting import fit_classifier, with_probabilities
from clwidgets.models.folds import Fold, make_folds
from clwidgets.progress import Progress


class OutOfSample(NamedTuple):
    probabilities: Floats
    """(N, K). A row that no fold predicted gets even odds."""
    checkable: Mask
    """(N,) The rows predicted by a model that knew their class."""
    too_small: Ints
    """The codes of the classes with too few rows to check."""


def cross_validate(
    estimator: Any,
    features: Any,
    codes: Ints,
    n_classes: int,
    *,
    cv: Any = 5,
    groups: Ints | None = None,
    n_jobs: int | None = None,
    random_state: int | None = 0,
    progress: Progress | None = None,
    classes: NDArray[Any] | None = None,
    weights: Floats | None = None,
) -> OutOfSample:
    """Predict every row. Rows coded -1 and classes too small to check are not trained on.

    A row that several folds predict gets their mean. `classes` are the labels that the estimator
    sees for the codes, and `weights` (N,) are split by fold. There are fewer folds than `cv` where
    that is what it takes to check two classes.
    """
    sizes = class_sizes(codes, n_classes)
    if isinstance(cv, Integral) and 2 <= (second_largest := np.sort(sizes)[-2]) < int(cv):
        cv = second_largest
    folds = make_folds(cv, features, codes, groups, random_state, codes >= 0)
    needed = rows_needed(folds, len(codes))
    if np.count_nonzero(sizes >= needed) < 2:
        raise InputError(
            f"Cross-validation needs two classes with at least {needed} rows each, but the largest "
            f"have {', '.join(map(str, np.sort(sizes)[::-1][:3]))}. Check that the label is not an "
            "id or a continuous target, or else label more rows."
        )
    usable = (codes >= 0) & (sizes >= needed)[codes]
    folds = [(train[usable[train]], test) for train, test in folds]
    model = with_probabilities(seeded(estimator, random_state))
    arguments = (model, features, codes, n_classes, classes, weights)
    predictions = run_folds(_predict_fold, arguments, folds, n_jobs, progress)
    checkable = np.zeros(len(codes), dtype=bool)
    for train, test in folds:
        checkable[test] |= np.isin(codes[test], codes[train])
    probabilities = mean_over_folds(predictions, folds, len(codes), 1 / n_classes)
    return OutOfSample(probabilities, checkable, np.flatnonzero((sizes > 0) & (sizes < needed)))


def rows_needed(folds: Sequence[Fold], n_rows: int) -> int:
    """As many rows as there are folds, but leaving one out does not ask for a class of N rows."""
    n_folds = min(len(folds), round(n_rows / np.mean([len(test) for _, test in folds])))
    return max(2, n_folds) if n_folds <= 20 else 5


def run_folds(
    function: Callable[..., Floats],
    arguments: tuple[Any, ...],
    folds: Sequence[Fold],
    n_jobs: int | None,
    progress: Progress | None,
) -> list[Floats]:
    """Call the function on each fold and the arguments, through joblib's active back end."""
    # Unlike joblib's own, these carry sklearn.set_config to the workers.
    from sklearn.utils.parallel import Parallel, delayed

    report = progress or (lambda done, total: None)
    report(0, len(folds))
    results = []
    with Parallel(n_jobs, return_as="generator") as parallel:
        for result in parallel(delayed(function)(fold, *arguments) for fold in folds):
            results.append(result)
            report(len(results), len(folds))
    return results


def _predict_fold(
    fold: Fold,
    estimator: Any,
    X: Any,
    codes: Ints,
    n_classes: int,
    classes: NDArray[Any] | None,
    weights: Floats | None,
) -> Floats:
    """Probabilities for the fold's test rows, with zero for a class that training lacked."""
    train, test = fold
    known = np.unique(codes[train])
    probabilities = np.zeros((len(test), n_classes))
    if len(known) < 2:
        probabilities[:] = np.eye(n_classes)[known[0]] if len(known) else 1 / n_classes
        return probabilities
    weights = None if weights is None else weights[train]
    model = fit_classifier(estimator, take_rows(X, train), codes[train], classes, weights)
    probabilities[:, model.codes] = model.predict_proba(take_rows(X, test))
    return probabilities


def mean_over_folds(
    predictions: Sequence[Floats], folds: Sequence[Fold], n_rows: int, default: float
) -> Floats:
    totals, counts = np.zeros((n_rows, predictions[0].shape[1])), np.zeros(n_rows)
    for prediction, (_, test) in zip(predictions, folds, strict=True):
        totals[test] += prediction
        counts[test] += 1
    if not np.isfinite(totals).all():
        raise InputError("The estimator predicted NaN. Scale the features, or try another model.")
    totals[counts == 0] = default
    totals /= np.maximum(counts, 1)[:, None]
    return totals
