"""Probabilities for a task that came without them."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.images.decoding import describe_unreadable
from clwidgets.data.tidy import blank_rows
from clwidgets.errors import InputError
from clwidgets.features.copies.groups import copy_groups, fold_groups
from clwidgets.features.encoding import Features
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.recodings import find_predictors
from clwidgets.inputs.task import Task, warn_of_recodings
from clwidgets.labels.target import Codes, Tags, Target
from clwidgets.models.already_fitted import warn_of_refitting
from clwidgets.models.class_balance import at_label_shares
from clwidgets.models.cross_validation import OutOfSample, cross_validate
from clwidgets.models.estimators import (
    PreparedModel,
    explaining_failure,
    prepare_model,
)
from clwidgets.models.tag_cross_validation import cross_validate_tags
from clwidgets.wording import counted, listed


class TrainingRows(NamedTuple):
    """Cross-validated rows of `train`, which speak for the classes that X has too few rows of."""

    probabilities: Floats
    codes: Codes


@dataclass(frozen=True, eq=False)
class Predictions:
    """Probabilities, and what their making has to say about how to read them."""

    probabilities: Probabilities
    groups: Ints | None
    checkable: Mask | None = None
    too_small: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    warnings: tuple[str, ...] = ()
    features: Features | None = None
    """What the model read, unless it was the user's and took X as it is."""
    encoder: Any = None
    training_rows: TrainingRows | None = None
    """None unless the model was fitted to `train`. Then there may be none of them."""


def predict(
    task: Task, estimator: Any, *, encoder: Any = None, random_state: int | None, **options: Any
) -> Predictions:
    """Cross-validate the estimator or the default model, with the options of `cross_validate`."""
    is_embedded = encoder is not None or task.data.photographs
    if options.get("progress") and isinstance(options.get("cv"), int) and not is_embedded:
        # Encoding the features can take as long as the folds do. Embedding has a bar of its own.
        options["progress"](0, options["cv"])
    labels, is_blank = task.labels, blank_rows(task.data.features())
    model, groups = prepare_task(task, estimator, labels.labelled, encoder, random_state)
    with explaining_failure(estimator):
        predictions = cross_predict(model, labels, groups, random_state=random_state, **options)
    unreadable = model.features.unreadable if model.features else {}
    warnings = describe_unreadable(task.data.index, unreadable, "left unflagged and unscored")
    expected = usable_rows(model, labels)
    warnings += warn_of_predictors(task, model)
    if not isinstance(labels, Tags):
        expected = expected & ~np.isin(labels.codes, predictions.too_small)
    checkable = np.where(is_blank, False, np.asarray(predictions.checkable))
    warnings += warn_of_unchecked(task.data.index, expected, checkable, is_blank)
    warnings += [*warn_of_refitting(estimator), *predictions.warnings]
    return replace(predictions, checkable=checkable, warnings=tuple(warnings))


def prepare_task(
    task: Task, estimator: Any, training: Mask, encoder: Any, random_state: int | None
) -> tuple[PreparedModel, Ints | None]:
    """The model, whose encoding is learnt from the `training` rows, and its folds' groups."""
    if blank_rows(task.data.features()).all():
        raise InputError("Every feature of X is empty, so a model has nothing to learn from.")
    model = prepare_model(estimator, task.data, task.labels, random_state, training, encoder)
    groups = groups_for_folds(task, model)
    if estimator is None and groups is not None:
        from clwidgets.models.default_model import GroupedRows

        model = model._replace(X=GroupedRows(model.X, groups))
    return model, groups


def groups_for_folds(task: Task, model: PreparedModel) -> Ints | None:
    """The user's, or else the copies. A model that has seen a row's copy repeats its label."""
    from clwidgets.features.copies.finding import find_copies

    if task.groups is not None:
        return task.groups
    return fold_groups(copy_groups(find_copies(task.data, task.labels, lambda: model.features)))


def cross_predict(
    model: PreparedModel, labels: Target, groups: Ints | None, **options: Any
) -> Predictions:
    """Out-of-sample probabilities, with the options of `cross_validate`."""
    usable = usable_rows(model, labels)
    values, checkable, too_small = out_of_sample(model, labels, usable, groups=groups, **options)
    probabilities, warnings = at_label_shares(Probabilities(values), labels, checkable)
    return Predictions(probabilities, groups, checkable, too_small, warnings, model.features)


def out_of_sample(
    model: PreparedModel, labels: Target, usable: Mask, **options: Any
) -> OutOfSample:
    """Only the `usable` rows are trained on, or count as checked."""
    estimator, X, _, classes = model
    if isinstance(labels, Tags):
        return cross_validate_tags(estimator, X, labels.codes, usable, **options)
    codes = np.where(usable, labels.codes, -1)
    return cross_validate(estimator, X, codes, len(labels.classes), classes=classes, **options)


def warn_of_predictors(task: Task, model: PreparedModel) -> list[str]:
    is_encoded = model.features is not None and model.features.embedded is not None
    return warn_of_recodings(find_predictors(task.data, task.labels, is_encoded))


def usable_rows(model: PreparedModel, labels: Target) -> Mask:
    """Those with a label, less those whose image did not open."""
    usable = labels.labelled.copy()
    usable[list(model.features.unreadable if model.features else ())] = False
    return usable


def warn_of_unchecked(
    index: pd.Index, expected: Mask, checkable: Mask, is_blank: Mask
) -> list[str]:
    if not checkable.any():
        raise InputError(
            "No row was predicted by a model that had seen its class. Each class must be in "
            "several groups and folds: check groups=, and shuffle in cv= if the rows are sorted."
        )
    reasons = {
        "every feature is empty": expected & is_blank,
        "no fold both held the row out and trained on its class; check cv= and groups=": (
            expected & ~is_blank & ~checkable
        ),
    }
    return [
        f"{counted(rows.sum(), 'row')} ({listed(index[rows])}) could not be checked, and "
        f"{'is' if rows.sum() == 1 else 'are'} left unflagged and unscored: {reason}."
        for reason, rows in reasons.items()
        if rows.any()
    ]
