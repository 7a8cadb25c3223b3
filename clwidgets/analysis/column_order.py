"""Notice columns of probabilities that are in another order than the classes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.core.findings import Findings
from clwidgets.core.joint import count_pairs
from clwidgets.errors import InputError


def check_column_order(findings: Findings, codes: Ints, classes: list[Any]) -> None:
    """Raise if another order fits far better, giving the `classes=` that does."""
    # Under a swap a class loses its diagonal, so sound input needs no second look at its rows.
    counted = findings.counts.sum(axis=1)
    if (2 * findings.counts.diagonal() >= counted).all() and counted[findings.sizes > 0].all():
        return
    predictions = count_pairs(codes, findings.top, len(classes))
    columns = _better_columns(predictions)
    if (columns == np.arange(len(classes))).all():
        return
    now, then = np.trace(predictions), predictions[np.arange(len(classes)), columns].sum()
    raise InputError(
        "The columns of y_proba seem to be in another order than the sorted classes: the model "
        f"agrees with {now / predictions.sum():.0%} of labels as they stand, and with "
        f"{then / predictions.sum():.0%} under classes={[classes[c] for c in np.argsort(columns)]}"
        ". Pass that, or whichever order is right: a scikit-learn model has it in classes_."
    )


def _better_columns(predictions: Ints) -> Ints:
    """The column for each class: its own, unless an exchange among classes fits far better."""
    columns = np.arange(len(predictions))
    best = predictions.max(axis=1)
    if not ((best > 2 * predictions.diagonal()) & (3 * best > predictions.sum(axis=1))).any():
        return columns
    from scipy.optimize import linear_sum_assignment

    # The half row keeps a class where it is when moving gains nothing.
    _, matched = linear_sum_assignment(predictions + np.eye(len(columns)) / 2, maximize=True)
    cycles = list(_cycles(matched))
    if any(_is_far_better(predictions, moved, matched) for moved in cycles):
        return matched
    moved = np.flatnonzero(matched != columns)
    return matched if _is_far_better(predictions, moved, matched) else columns


def _is_far_better(predictions: Ints, moved: Ints, matched: Ints) -> bool:
    now = predictions[moved, moved].sum()
    # Choosing the best column wins about a row for each class even on random predictions.
    then = predictions[moved, matched[moved]].sum() - len(moved)
    is_beyond_chance = then - now > 4 * np.sqrt(max(0, then + now))
    return bool(is_beyond_chance and then > 2 * now and 3 * then > predictions[moved].sum())


def _cycles(permutation: Ints) -> Iterator[Ints]:
    left = set(np.flatnonzero(permutation != np.arange(len(permutation))).tolist())
    while left:
        cycle = [left.pop()]
        while (following := int(permutation[cycle[-1]])) in left:
            left.remove(following)
            cycle.append(following)
        yield np.array(cycle)
