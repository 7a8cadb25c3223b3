"""Probabilities for a task that came without them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.errors import InputError
from clwidgets.features.copies import group_copies
from clwidgets.features.label_leakage import warn_of_label_leakage
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.tables.containers import is_sparse, take_rows
from clwidgets.inputs.targets.tags import Tags
from clwidgets.inputs.task import Task
from clwidgets.inputs.wording import counted, listed
from clwidgets.models.cross_validation import OutOfSample, cross_validate
from clwidgets.models.estimators import (
    explaining_failure,
    model_and_features,
    with_probabilities,
)
from clwidgets.models.tag_cross_validation import cross_validate_tags


@dataclass(frozen=True, eq=False)
class Predictions:
    """Probabilities, and what their making has to say about how to read them."""

    probabilities: Probabilities
    groups: Ints | None
    checkable: Mask | None = None
    too_small: Ints = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    warnings: tuple[str, ...] = ()


def predict(task: Task, estimator: Any, *, random_state: int | None, **options: Any) -> Predictions:
    """Cross-validate the estimator or the default model, with the options of `cross_validate`."""
    if options.get("progress") and isinstance(options.get("cv"), int):
        # Encoding the features can take as long as the folds do.
        options["progress"](0, options["cv"])
    labels, tidy = task.labels, task.data.features()
    is_blank = _blank_rows(tidy)
    if is_blank.all():
        raise InputError("Every feature of X is empty, so a model has nothing to learn from.")
    groups = _group_labelled_copies(tidy, labels.labelled) if task.groups is None else task.groups
    are_tags = isinstance(labels, Tags)
    model, features = model_and_features(
        estimator, task.data, labels, random_state, labels.labelled
    )
    options |= {"groups": groups, "random_state": random_state}
    with explaining_failure(estimator):
        if are_tags:
            options["is_multilabel"] = estimator is None
            result = cross_validate_tags(model, features, labels.codes, labels.labelled, **options)
        else:
            model = with_probabilities(model)
            result = cross_validate(model, features, labels.codes, len(labels.classes), **options)
    warnings = [] if are_tags else warn_of_label_leakage(tidy, labels.codes, labels.classes)
    warnings += _warn_of_unchecked(task, result, is_blank)
    return Predictions(
        Probabilities(result.probabilities),
        groups,
        result.checkable & ~is_blank,
        result.too_small,
        tuple(warnings),
    )


def _group_labelled_copies(features: Any, labelled: Mask) -> Ints | None:
    """Rows with no label, such as a spreadsheet's empty lines, must not change the folds."""
    if labelled.all():
        return group_copies(features)
    among_labelled = group_copies(take_rows(features, np.flatnonzero(labelled)))
    if among_labelled is None:
        return None
    groups = among_labelled.max() + 1 + np.arange(len(labelled))
    groups[labelled] = among_labelled
    return groups


def _blank_rows(features: Any) -> Mask:
    if isinstance(features, list):
        return np.array([not text.strip() for text in features])
    if is_sparse(features):
        return np.zeros(features.shape[0], dtype=bool)
    gaps: Any = np.asarray(pd.isna(features))
    return gaps.all(axis=tuple(range(1, gaps.ndim)))


def _warn_of_unchecked(task: Task, result: OutOfSample, is_blank: Mask) -> list[str]:
    labels, index = task.labels, task.data.index
    expected = labels.labelled
    if not isinstance(labels, Tags):
        expected = expected & ~np.isin(labels.codes, result.too_small)
    if not (result.checkable & ~is_blank).any():
        raise InputError(
            "No row was predicted by a model that had seen its class. Each class must be in "
            "several groups and folds: check groups=, and shuffle in cv= if the rows are sorted."
        )
    reasons = {
        "every feature is empty": expected & is_blank,
        "no fold both held the row out and trained on its class; check cv= and groups=": (
            expected & ~is_blank & ~result.checkable
        ),
    }
    return [
        f"{counted(rows.sum(), 'row')} ({listed(index[rows])}) could not be checked, and "
        f"{'is' if rows.sum() == 1 else 'are'} left unflagged and unscored: {reason}."
        for reason, rows in reasons.items()
        if rows.any()
    ]
