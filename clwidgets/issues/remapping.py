"""A report under other classes: renamed, merged or added. No model is fitted again."""

from dataclasses import replace

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.task import Task
from clwidgets.issues.find import choose_conclusion
from clwidgets.issues.report import Report
from clwidgets.labels.class_map import ClassMap
from clwidgets.labels.target import Target
from clwidgets.models.predicting import Predictions, TrainingRows


class Remapper:
    """Makes reports on the current classes from the `original`. Only a merge flags rows afresh."""

    def __init__(self, original: Report) -> None:
        self.original = self._merged = self._widened = original
        self._table: Ints = np.arange(len(original.classes))

    def report(self, class_map: ClassMap, labels: Target) -> Report:
        """`labels` are the original's under the `class_map`."""
        original = self.original
        if not class_map:
            return original
        table = class_map.codes(original.classes, labels.classes)
        if not np.array_equal(table, self._table):
            self._merged = self._widened = _merged(original, class_map, table)
            self._table = table
        if self._widened.probabilities.shape[1] != len(labels.classes):
            self._widened = _widened(self._merged, labels)
        train = original.train
        train = train and replace(train, labels=train.labels.remapped(class_map))
        return replace(self._widened, labels=labels, train=train, _warnings=self._warnings(labels))

    def _warnings(self, labels: Target) -> tuple[str, ...]:
        """Those that name classes are drawn up again, unless they rest on what the folds showed."""
        original, merged = self.original, self._merged
        stale = original.warn_of_classes(original.labels)
        if not stale or not set(stale) <= set(original.warnings):
            return tuple(original.warnings)
        known = replace(labels, classes=labels.classes[: len(merged.classes)])
        kept = (warning for warning in original.warnings if warning not in stale)
        return *kept, *merged.warn_of_classes(known)


def _merged(report: Report, class_map: ClassMap, table: Ints) -> Report:
    """Without the added classes, which the model knows nothing of."""
    if not class_map.merged:
        return report
    labels, rows = report.labels.remapped(replace(class_map, added=())), report.training_rows
    n_classes, was_predicted = len(labels.classes), report.findings.top >= 0
    probabilities = report.probabilities.summed(table, n_classes)
    if rows:
        summed = Probabilities(rows.probabilities).summed(table, n_classes)
        codes = labels.recode(rows.codes, table, n_classes)
        rows = TrainingRows(summed.take(range(len(codes))), codes)
    unchecked = np.setdiff1d(table, np.delete(table, report.findings.unchecked))
    votes = report.votes and replace(
        report.votes, ballots=report.votes.ballots.recoded(table, n_classes)
    )
    fresh = choose_conclusion(labels, report.method, report.scoring)(
        Task(report.data, labels, None, report.groups, False, (), votes=votes),
        Predictions(probabilities, report.groups, was_predicted, unchecked, training_rows=rows),
    )
    merged = replace(report, labels=labels, probabilities=probabilities, training_rows=rows)
    analysis = report.analysis.after_merge(fresh.analysis)
    return replace(merged, findings=fresh.findings, votes=votes, analysis=analysis)


def _widened(report: Report, labels: Target) -> Report:
    """With the added classes, which no row has and the model never predicts."""
    n_known, n_classes = len(report.classes), len(labels.classes)
    if n_known == n_classes:
        return report
    probabilities = report.probabilities.summed(np.arange(n_known), n_classes)
    findings = report.findings.padded(n_classes - n_known)
    # It is fitted now, since one that was fitted beside the empty classes would give other scores.
    _ = report.error_model
    return replace(report, labels=labels, probabilities=probabilities, findings=findings)
