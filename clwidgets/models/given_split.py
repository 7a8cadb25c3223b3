"""A training set and a test set are one fold. This is what is particular to that fold."""

from collections.abc import Callable
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.errors import InputError
from clwidgets.inputs.task import Task
from clwidgets.labels.target import Target
from clwidgets.models.cross_validation import OutOfSample
from clwidgets.wording import listed

# In a class with fewer test rows, one wrong label moves the threshold by a tenth or more.
ROWS_FOR_A_THRESHOLD = 10
ROWS_TO_LEARN_A_CLASS = 5


def check_split(task: Task, cv: Any) -> None:
    if not isinstance(cv, Integral):
        raise InputError("With train=, X is not split into folds. Leave cv out, or pass a number.")
    if not task.labels.labelled[~task.is_judged].any():
        raise InputError("No row of train has a label. Check its label column.")


def predict_held_out(
    task: Task, fit: Callable[..., OutOfSample], usable: Mask, cv: int, groups: Ints | None
) -> OutOfSample:
    """`fit` takes the rows to train on, and folds.

    Where X has too few rows of a class, the training rows are cross-validated to stand in.
    """
    labels, is_test = task.labels, task.is_judged
    is_train = usable & ~is_test
    unknown = _unknown_classes(labels, is_train)
    expected = usable & labels.is_outside(unknown)
    checkable = expected & is_test
    if labels.labelled[is_test].any() and not checkable.any():
        raise InputError(
            "No row of X has both features and a class that train has enough rows of. Check that "
            "both sets give their labels in the same values."
        )
    values = fit(usable, cv=[(np.flatnonzero(is_train), np.flatnonzero(is_test))]).probabilities
    is_scarce = labels.sizes(labels.codes[checkable]) < ROWS_FOR_A_THRESHOLD
    if len(scarce := np.setdiff1d(np.flatnonzero(is_scarce), unknown)):
        # A training set that is too small for folds has no thresholds to give.
        with suppress(InputError):
            folded = fit(is_train, cv=cv, groups=groups)
            values[~is_test] = folded.probabilities[~is_test]
            # Every row says something of every tag.
            is_wanted = labels.has_any(scarce) | (not labels.is_exclusive)
            checkable |= folded.checkable & expected & is_train & is_wanted
    return OutOfSample(values, checkable, unknown)


def warn_of_split(task: Task, groups: Ints | None, unknown: Ints) -> list[str]:
    labels, is_test, warnings = task.labels, task.is_judged, []
    if groups is not None and np.isin(groups[is_test], groups[~is_test]).mean() > 0.5:
        warnings.append(
            "Most rows of X have a copy in train, so the model has seen them and may repeat their "
            "labels, right or wrong. See report.leaks, and take those rows out of train."
        )
    used = unknown[labels.sizes(labels.codes[is_test])[unknown] > 0]
    if labels.is_exclusive and len(used):  # Tags have this warning among their diagnostics.
        names = listed([labels.classes[code] for code in used], 10)
        warnings.append(
            f"train has too few rows of class {names}, or none, so the rows of X with that label "
            "are left unscored. Look at them yourself, or add such rows to train."
        )
    return warnings


def _unknown_classes(labels: Target, is_train: Mask) -> Ints:
    """Those with too few rows to learn from. In a tiny set, fewer will have to do."""
    sizes = labels.sizes(labels.codes[is_train])
    if labels.is_exclusive and np.count_nonzero(sizes) < 2:
        found = listed([labels.classes[code] for code in np.flatnonzero(sizes)])
        raise InputError(f"A model needs two classes, but train has only {found}. Add more rows.")
    return np.flatnonzero(sizes < max(1, min(ROWS_TO_LEARN_A_CLASS, np.sort(sizes)[-2:].min())))
