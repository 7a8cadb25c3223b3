"""Out-of-sample probabilities for tags."""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.containers import take_rows
from clwidgets.models.already_fitted import tag_columns
from clwidgets.models.cross_validation import (
    OutOfSample,
    mean_over_folds,
    rows_needed,
    run_folds,
)
from clwidgets.models.estimators import is_frozen, last_step, seeded
from clwidgets.models.fitting import CALIBRATION_FOLDS, fit_classifier, with_probabilities
from clwidgets.models.folds import Fold, make_folds
from clwidgets.models.weights import resamples
from clwidgets.progress import Progress


def cross_validate_tags(
    estimator: Any,
    features: Any,
    tags: Mask,
    labelled: Mask,
    *,
    cv: Any = 5,
    groups: Ints | None = None,
    n_jobs: int | None = None,
    random_state: int | None = 0,
    progress: Progress | None = None,
) -> OutOfSample:
    """Predict every tag (N, K) of every row. Only `labelled` rows are trained on.

    The estimator is fitted to the whole matrix if it can be, and otherwise once for each tag.
    """
    n_folds = cv if isinstance(cv, int) else getattr(cv, "n_splits", 5)
    strata = _strata(tags, labelled, n_folds)
    folds = make_folds(cv, features, strata, groups, random_state, labelled)
    folds = [(train[labelled[train]], test) for train, test in folds]
    arguments = (seeded(estimator, random_state), features, tags)
    predictions = run_folds(_predict_fold, arguments, folds, n_jobs, progress)
    checkable = np.zeros(len(tags), dtype=bool)
    for train, test in folds:
        checkable[test] |= len(train) > 0
    rarer = np.minimum(tags[labelled].sum(axis=0), (~tags[labelled]).sum(axis=0))
    too_small = np.flatnonzero((rarer > 0) & (rarer < rows_needed(folds, len(tags))))
    probabilities = mean_over_folds(predictions, folds, len(tags), 0.5)
    return OutOfSample(probabilities, checkable & labelled, too_small)


def _strata(tags: Mask, labelled: Mask, n_folds: int) -> Ints:
    """A combination of tags that can fill the folds is a stratum; failing that, the rarest tag."""
    _, combination, sizes = np.unique(
        np.packbits(tags, axis=1), axis=0, return_inverse=True, return_counts=True
    )
    combination = combination.reshape(-1)
    rarest = tags[:, np.argsort(tags.sum(axis=0), kind="stable")].argmax(axis=1)
    strata = np.where(sizes[combination] >= n_folds, combination, len(sizes) + rarest)
    return np.where(labelled & (np.bincount(strata)[strata] >= n_folds), strata, -1)


def _takes_a_matrix(estimator: Any) -> bool:
    from sklearn.utils import get_tags

    last = last_step(estimator)
    # A sampler and a dict of class weights are both meant for one column of classes.
    if resamples(estimator) or isinstance(getattr(last, "class_weight", None), dict):
        return False
    if hasattr(last, "refit") and hasattr(last, "estimator"):
        return _takes_a_matrix(last.estimator)
    if not hasattr(last, "__sklearn_tags__") or not hasattr(last, "predict_proba"):
        return False
    tags = get_tags(last)
    is_multilabel = tags.classifier_tags is not None and tags.classifier_tags.multi_label
    is_wrapper = type(last).__name__ == "OneVsRestClassifier"
    return is_multilabel or tags.target_tags.multi_output or is_wrapper


def _predict_fold(fold: Fold, estimator: Any, features: Any, tags: Mask) -> Floats:
    """A tag that is on every training row, or on none, is predicted so with no model."""
    from sklearn.base import clone

    train, test = fold
    if is_frozen(estimator) and hasattr(estimator, "predict_proba"):
        return tag_columns(estimator.predict_proba(take_rows(features, test)))
    seen, unseen = take_rows(features, train), take_rows(features, test)
    shares = tags[train].sum(axis=0) / max(1, len(train))
    probabilities = np.tile(shares, (len(test), 1))
    varying = np.flatnonzero((shares > 0) & (shares < 1))
    targets = tags[train].astype(np.int8)
    if _takes_a_matrix(estimator) and len(varying) > 1:
        predicted = clone(estimator).fit(seen, targets[:, varying]).predict_proba(unseen)
        probabilities[:, varying] = tag_columns(predicted)
        return probabilities
    for tag in varying:
        if (
            not hasattr(estimator, "predict_proba")
            and min(np.bincount(targets[:, tag])) < CALIBRATION_FOLDS
        ):
            continue
        model = fit_classifier(with_probabilities(_for_one_tag(estimator)), seen, targets[:, tag])
        probabilities[:, tag] = model.predict_proba(unseen)[:, 1]
    return probabilities


def _for_one_tag(estimator: Any) -> Any:
    """MultiOutputClassifier and ClassifierChain refuse a single column."""
    is_wrapper = type(estimator).__module__ == "sklearn.multioutput"
    return estimator.estimator if is_wrapper else estimator
