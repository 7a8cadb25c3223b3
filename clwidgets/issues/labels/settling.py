"""Let the model settle whether a mark such as -1, or a rare spelling, is a class of its own."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats
from clwidgets.core.joint import class_sizes
from clwidgets.errors import InputError
from clwidgets.inputs.task import Task
from clwidgets.issues.column_order import check_column_order
from clwidgets.issues.labels.flagging import ROWS_TO_JUDGE_A_CLASS, compute_findings
from clwidgets.issues.labels.separation import nearest_class, separation
from clwidgets.labels.labels import Labels
from clwidgets.labels.marks import find_marks, may_end_a_scale
from clwidgets.models.predicting import Predictions


def settle_labels(task: Task, predict: Callable[[Task], Predictions]) -> tuple[Task, Predictions]:
    """Predict with each doubtful value as a class, and again without those that prove not to be."""
    labels = task.labels
    if not isinstance(labels, Labels) or not (doubts := _doubts(labels, task)):
        return task, predict(task)
    joins = labels.joins | doubts
    on_trial = [value for value in doubts if _can_be_tried(value, labels, task)]
    if on_trial:
        apart = labels.with_joins({k: to for k, to in joins.items() if k not in on_trial})
        trial = task.with_labels(apart)
        # A model that cannot take the extra classes says nothing for them.
        with suppress(InputError):
            predictions = predict(trial)
            for value in [v for v in on_trial if _is_class(v, doubts, apart, predictions)]:
                del joins[value]
            if not any(value in joins for value in on_trial):
                return trial, predictions
    task = _with_labels(task, labels.with_joins(joins))
    return task, predict(task)


def has_doubts(task: Task) -> bool:
    return isinstance(task.labels, Labels) and bool(_doubts(task.labels, task))


def _doubts(labels: Labels, task: Task) -> dict[Any, Any]:
    """What each doubtful value is if it is no class: another class's spelling, or None."""
    counts = {value: n_rows for value, n_rows in labels.counts.items() if value not in labels.joins}
    marks = sorted(find_marks(counts), key=lambda m: (may_end_a_scale(m, counts), counts[m]))
    spellings = labels.joins if counts and task.probabilities is None else {}
    return spellings | dict.fromkeys(marks[: len(counts) - 2])


def _can_be_tried(value: Any, labels: Labels, task: Task) -> bool:
    """A few rows are not worth a cross-validation, which would leave them out of training."""
    is_used = labels.counts[value] >= ROWS_TO_JUDGE_A_CLASS
    return is_used or task.probabilities is not None or may_end_a_scale(value, labels.counts)


def _is_class(value: Any, doubts: dict[Any, Any], labels: Labels, found: Predictions) -> bool:
    code, codes = labels.code_of(value), labels.codes
    own = _probability_of(code, found)
    if doubts[value] is not None:
        common = labels.classes.index(doubts[value]) if doubts[value] in labels.classes else -1
        return separation(own[codes == code], own[codes == common]).is_clear
    is_sure = np.array([*(c not in doubts for c in labels.classes), False])[codes]
    sure = np.where(is_sure, codes, -1)
    if not may_end_a_scale(value, labels.counts):
        # Not against all rows, since one class may have been left unlabelled more than the others.
        nearest = nearest_class(own, sure, len(labels.classes))
        return separation(own[codes == code], own[sure == nearest]).is_clear
    # A weak model cannot take a step off a scale: it has to do clearly better on another class.
    largest = int(class_sizes(sure, len(labels.classes)).argmax())
    other = _probability_of(largest, found)
    usual = separation(other[sure == largest], other[is_sure & (sure != largest)])
    its_own = separation(own[codes == code], own[is_sure])
    return its_own.is_clear or not usual.far_exceeds(its_own)


def _probability_of(code: int, predictions: Predictions) -> Floats:
    return predictions.probabilities.map(lambda block: block[:, code])


def _with_labels(task: Task, labels: Labels) -> Task:
    """Given probabilities lose the columns of the marks."""
    given, before = task.probabilities, task.labels
    if given is None:
        return task.with_labels(labels)
    if task.is_order_assumed:
        # A column that is out of place predicts its class no better than a mark's does.
        findings = compute_findings(given, before.codes, "confident_joint", "self_confidence", None)
        check_column_order(findings, before.codes, before.classes)
    kept = np.array([before.code_of(value) for value in labels.classes])
    return replace(task.with_labels(labels), probabilities=given.among(kept))
