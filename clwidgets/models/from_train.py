"""Probabilities for a test set, from a model that is fitted to a training set."""

from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.images.decoding import describe_unreadable
from clwidgets.data.tidy import blank_rows
from clwidgets.errors import InputError
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.split import Split
from clwidgets.inputs.task import Task
from clwidgets.labels.target import Target
from clwidgets.models.already_fitted import warn_of_refitting
from clwidgets.models.class_balance import at_label_shares
from clwidgets.models.estimators import PreparedModel, explaining_failure
from clwidgets.models.predicting import (
    Predictions,
    TrainingRows,
    out_of_sample,
    prepare_task,
    usable_rows,
    warn_of_predictors,
    warn_of_unchecked,
)
from clwidgets.wording import listed

# In a class with fewer test rows, one wrong label moves the threshold by a tenth or more.
ROWS_FOR_A_THRESHOLD = 10
ROWS_TO_LEARN_A_CLASS = 5


def predict_from_train(
    split: Split,
    both: Task,
    estimator: Any,
    *,
    checks_train: bool,
    encoder: Any,
    cv: Any,
    **options: Any,
) -> Predictions:
    """For the rows of both sets. No model, scale or vocabulary learns from a test row.

    The training rows are cross-validated as well if `checks_train`, or if the test set has too few
    rows of some class.
    """
    if not isinstance(cv, Integral):
        raise InputError("With train=, X is not split into folds. Leave cv out, or pass a number.")
    labels, is_test = both.labels, split.is_test
    training = labels.labelled & ~is_test
    if not training.any():
        raise InputError("No row of train has a label. Check its label column.")
    model, groups = prepare_task(both, estimator, training, encoder, options["random_state"])
    usable, is_blank = usable_rows(model, labels), blank_rows(both.data.features())
    is_train = usable & ~is_test
    unknown = _unknown_classes(labels, is_train)
    expected = usable & ~labels.has_any(unknown) if labels.is_exclusive else usable
    checkable = expected & is_test & ~is_blank
    has_labels = labels.labelled[is_test].any()
    if has_labels and not checkable.any():
        raise InputError(
            "No row of X has both features and a class that train has enough rows of. Check that "
            "both sets give their labels in the same values."
        )
    fold = np.flatnonzero(is_train), np.flatnonzero(is_test)
    with explaining_failure(estimator):
        values = out_of_sample(model, labels, usable, cv=[fold], **options).probabilities
    if checks_train or len(_scarce_classes(labels, checkable, unknown)):
        # A training set that is too small for folds has no thresholds to give.
        with suppress(InputError), explaining_failure(estimator):
            folded = out_of_sample(model, labels, is_train, cv=cv, groups=groups, **options)
            values[~is_test] = folded.probabilities[~is_test]
            checkable |= folded.checkable & expected & is_train & ~is_blank
    probabilities, rescaled = at_label_shares(Probabilities(values), labels, checkable)
    masks = (mask[is_test] for mask in (expected, checkable, is_blank))
    warnings = [
        *_warn_of_overlap(groups, is_test),
        *_warn_of_unknown(labels, is_test, unknown),
        *_warn_of_unreadable(split, model),
        *warn_of_predictors(both, model),
        *(warn_of_unchecked(split.test.index, *masks) if has_labels else ()),
        *warn_of_refitting(estimator),
        *rescaled,
    ]
    return Predictions(probabilities, None, checkable, unknown, tuple(warnings), model.features)


def for_test_rows(predictions: Predictions, split: Split, labels: Target) -> Predictions:
    """Of those for both sets. The `features` stay those of both."""
    is_test, checkable = split.is_test, np.asarray(predictions.checkable)
    scarce = _scarce_classes(labels, checkable & is_test, predictions.too_small)
    # Every row says something of every tag.
    is_wanted = labels.has_any(scarce) if labels.is_exclusive else len(scarce) > 0
    rows = np.flatnonzero(checkable & ~is_test & is_wanted)
    probabilities = predictions.probabilities
    return replace(
        predictions,
        probabilities=replace(probabilities, source=probabilities.source[is_test]),
        groups=split.test_groups,
        checkable=checkable[is_test],
        training_rows=TrainingRows(probabilities.take(rows), labels.codes[rows]),
    )


def _unknown_classes(labels: Target, is_train: Mask) -> Ints:
    """Those with too few rows to learn from. In a tiny set, fewer will have to do."""
    sizes = labels.sizes(labels.codes[is_train])
    if labels.is_exclusive and np.count_nonzero(sizes) < 2:
        found = listed([labels.classes[code] for code in np.flatnonzero(sizes)])
        raise InputError(f"A model needs two classes, but train has only {found}. Add more rows.")
    return np.flatnonzero(sizes < max(1, min(ROWS_TO_LEARN_A_CLASS, np.sort(sizes)[-2:].min())))


def _scarce_classes(labels: Target, is_checked: Mask, unknown: Ints) -> Ints:
    is_scarce = labels.sizes(labels.codes[is_checked]) < ROWS_FOR_A_THRESHOLD
    return np.setdiff1d(np.flatnonzero(is_scarce), unknown)


def _warn_of_unknown(labels: Target, is_test: Mask, unknown: Ints) -> list[str]:
    """Tags have this warning among their diagnostics."""
    used = unknown[labels.sizes(labels.codes[is_test])[unknown] > 0]
    if not (labels.is_exclusive and len(used)):
        return []
    names = listed([labels.classes[code] for code in used], 10)
    return [
        f"train has too few rows of class {names}, or none, so the rows of X with that label are "
        "left unflagged and unscored. Look at them yourself, or add such rows to train."
    ]


def _warn_of_overlap(groups: Ints | None, is_test: Mask) -> list[str]:
    if groups is None or np.isin(groups[is_test], groups[~is_test]).mean() <= 0.5:
        return []
    return [
        "Most rows of X have a copy in train, so the model has seen them and may repeat their "
        "labels, right or wrong. See report.leaks, and take those rows out of train."
    ]


def _warn_of_unreadable(split: Split, model: PreparedModel) -> list[str]:
    unreadable, n_test = model.features.unreadable if model.features else {}, len(split.test.index)
    in_test = {row: why for row, why in unreadable.items() if row < n_test}
    in_train = {row - n_test: why for row, why in unreadable.items() if row >= n_test}
    warnings = describe_unreadable(split.test.index, in_test, "left unflagged and unscored")
    return warnings + describe_unreadable(split.train.index, in_train, "left out of train")
