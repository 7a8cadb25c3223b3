"""Probabilities for a task that came without them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.images.decoding import describe_unreadable
from clwidgets.data.tidy import blank_rows
from clwidgets.errors import InputError, Message
from clwidgets.features.copies.groups import Copies, copy_groups, fold_groups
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
from clwidgets.models.given_split import check_split, predict_held_out, warn_of_split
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
    copies: Copies | None = None
    """What the search for the folds' groups found, if there was one."""
    encoder: Any = None
    training_rows: TrainingRows | None = None
    """None unless the model was fitted to `train`. Then there may be none of them."""
    unchecked_warnings: tuple[str, ...] = ()
    """Of the rows that it left unscored."""


def predict(
    task: Task, estimator: Any, *, encoder: Any, cv: Any, random_state: int | None, **options: Any
) -> Predictions:
    """For the rows to judge, with the options of `cross_validate`. A given split is one fold."""
    is_embedded = encoder is not None or task.data.photographs
    if task.sides:
        check_split(task, cv)
    elif options["progress"] and isinstance(cv, int) and not is_embedded:
        # Encoding the features can take as long as the folds do. Embedding has a bar of its own.
        options["progress"](0, cv)
    labels, is_judged, is_blank = task.labels, task.is_judged, blank_rows(task.data.features())
    if is_blank.all():
        raise InputError("Every feature is empty, so a model has nothing to learn from.")
    model = prepare_model(estimator, task.data, labels, random_state, task.shapes_encoding, encoder)
    groups, copies = groups_for_folds(task, model)
    if estimator is None and groups is not None:
        from clwidgets.models.default_model import GroupedRows

        model = model._replace(X=GroupedRows(model.X, groups))
    options["random_state"] = random_state
    fit: Callable[..., OutOfSample] = partial(out_of_sample, model, labels, **options)
    usable = usable_rows(model, labels)
    with explaining_failure(estimator):
        values, checkable, too_small = (
            predict_held_out(task, fit, usable, cv, groups)
            if task.sides
            else fit(usable, cv=cv, groups=groups)
        )
    checkable = checkable & ~is_blank
    probabilities, rescaled = at_label_shares(Probabilities(values), labels, checkable)
    masks = (
        mask[is_judged] for mask in (usable & labels.is_outside(too_small), checkable, is_blank)
    )
    warnings = (
        *(warn_of_split(task, groups, too_small) if task.sides else ()),
        *warn_of_predictors(task, model),
        *warn_of_refitting(estimator),
        *rescaled,
    )
    unchecked = (
        *_warn_of_unreadable(task, model),
        *(_warn_of_unchecked(task.judged.data.index, *masks) if usable[is_judged].any() else ()),
    )
    found = Predictions(
        probabilities,
        groups,
        checkable,
        too_small,
        warnings,
        model.features,
        copies,
        unchecked_warnings=unchecked,
    )
    return _for_judged_rows(found, task) if task.sides else found


def groups_for_folds(task: Task, model: PreparedModel) -> tuple[Ints | None, Copies | None]:
    """The user's, or else the copies. A model that has seen a row's copy repeats its label."""
    from clwidgets.features.copies.finding import find_copies

    if task.groups is not None:
        return task.groups, None
    copies = find_copies(task.data, task.labels, lambda: model.features)
    return fold_groups(copy_groups(copies)), copies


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


def _for_judged_rows(predictions: Predictions, task: Task) -> Predictions:
    """Of those for both sets. The `features` and the `copies` stay those of both."""
    is_judged, checkable = task.is_judged, np.asarray(predictions.checkable)
    rows, probabilities = np.flatnonzero(checkable & ~is_judged), predictions.probabilities
    return replace(
        predictions,
        probabilities=replace(probabilities, source=probabilities.source[is_judged]),
        groups=task.judged.groups,
        checkable=checkable[is_judged],
        training_rows=TrainingRows(probabilities.take(rows), task.labels.codes[rows]),
    )


def _warn_of_unreadable(task: Task, model: PreparedModel) -> list[str]:
    unreadable, index = model.features.unreadable if model.features else {}, task.judged.data.index
    judged = {row: why for row, why in unreadable.items() if row < len(index)}
    others = {row - len(index): why for row, why in unreadable.items() if row >= len(index)}
    warnings = describe_unreadable(index, judged, "left unscored")
    return warnings + describe_unreadable(task.training.data.index, others, "left out of train")


def _warn_of_unchecked(
    index: pd.Index, expected: Mask, checkable: Mask, is_blank: Mask
) -> list[str]:
    if not checkable.any():
        raise InputError(
            "No row was predicted by a model that had seen its class. Each class must be in "
            "several groups and folds.",
            "Check groups=, and if the rows are sorted, shuffle them in",
            "cv",
        )
    unseen = "no fold both held the row out and trained on its class"
    reasons = [
        (expected & is_blank, "every feature is empty", ()),
        (expected & ~is_blank & ~checkable, unseen, ("Check groups= and", "cv")),
    ]
    return [
        Message(
            f"{counted(rows.sum(), 'row')} ({listed(index[rows])}) could not be checked, and "
            f"{'is' if rows.sum() == 1 else 'are'} left unscored: {reason}.",
            *advice,
        )
        for rows, reason, advice in reasons
        if rows.any()
    ]
