"""A report under other classes: renamed, merged or added. No model is fitted again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.findings import Findings, TagFindings
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.task import Task
from clwidgets.issues.find import report_on_labels
from clwidgets.issues.labels.diagnostics import diagnose
from clwidgets.issues.pooling import own_findings, pool_rows
from clwidgets.issues.report import Report
from clwidgets.issues.tags.diagnostics import warn_of_unchecked_tags
from clwidgets.issues.tags.flagging import compute_tag_findings, tag_histogram, with_flagged_rows
from clwidgets.issues.tags.report import MultilabelReport
from clwidgets.labels.regrouping import Regrouping, join_columns
from clwidgets.labels.tags import Tags
from clwidgets.labels.target import Target
from clwidgets.models.predicting import Predictions, TrainingRows


@dataclass(frozen=True, eq=False)
class _Summed(Probabilities):
    """Its `adjust` changes the number of columns."""

    n_classes: int = 0

    @property
    def shape(self) -> tuple[int, int]:
        return self.source.shape[0], self.n_classes


class Regrouper:
    """Makes reports on today's classes from the `original`. Only a merge flags the rows afresh."""

    def __init__(self, original: Report) -> None:
        self.original = self._merged = self._widened = self._latest = original
        self._codes: Ints = np.arange(len(original.classes))

    def report(self, regrouping: Regrouping | None, labels: Target) -> Report:
        """`labels` are the original's after the `regrouping`."""
        if regrouping is None:
            return self.original
        if not np.array_equal(regrouping.codes, self._codes):
            self._merged = self._widened = _merged(self.original, regrouping)
            self._codes = regrouping.codes
        if self._widened.probabilities.shape[1] != len(labels.classes):
            self._widened = _widened(self._merged, labels)
        report = replace(self._widened, labels=labels, _warnings=self._warnings(labels))
        if train := self.original.train:
            report = replace(
                report, train=replace(train, labels=train.labels.regrouped(regrouping))
            )
        _carry_over(self._widened, report, "error_model")
        for other in (self.original, self._latest):
            _carry_over(other, report, "neighbours")
        self._latest = report
        return report

    def _warnings(self, labels: Target) -> tuple[str, ...]:
        """Those that name classes are drawn up again, unless they rest on what the folds showed."""
        original, merged = self.original, self._merged
        stale = _warn_of_classes(original.findings, original.labels)
        if not stale or not set(stale) <= set(original.warnings):
            return tuple(original.warnings)
        known = replace(labels, classes=labels.classes[: len(merged.classes)])
        kept = (warning for warning in original.warnings if warning not in stale)
        return *kept, *_warn_of_classes(merged.findings, known)


def _warn_of_classes(findings: Findings, labels: Target) -> list[str]:
    if isinstance(findings, TagFindings):
        return warn_of_unchecked_tags(findings, labels)
    return diagnose(findings, labels, np.empty(0, np.intp))


def _carry_over(old: Report, new: Report, name: str) -> None:
    """A cached property, if it has been worked out."""
    if name in vars(old):
        vars(new)[name] = vars(old)[name]


def _merged(report: Report, regrouping: Regrouping) -> Report:
    """Without the added classes, which the model knows nothing of."""
    if not regrouping.absorbed:
        return report
    n_classes = len(regrouping.names) - len(regrouping.absorbed)
    regrouping = replace(regrouping, classes=regrouping.classes[:n_classes])
    labels = report.labels.regrouped(regrouping)
    probabilities = _summed(report.probabilities, regrouping.codes, n_classes)
    rows = _joined(report.training_rows, regrouping)
    merged = replace(report, labels=labels, probabilities=probabilities, training_rows=rows)
    was_predicted = report.findings.top >= 0
    if isinstance(merged, MultilabelReport):
        is_checked = join_columns(merged.findings.is_checked[None], regrouping.codes, n_classes)[0]
        return _with_tags_flagged(merged, was_predicted, np.flatnonzero(~is_checked))
    task = Task(report.data, labels, probabilities, report.groups, False, ())
    predictions = Predictions(probabilities, report.groups, was_predicted, training_rows=rows)
    fresh = report_on_labels(task, predictions, report.method, report.score)
    merged = replace(merged, findings=fresh.findings)
    _carry_over(fresh, merged, "error_model")
    return merged


def _joined(rows: TrainingRows | None, regrouping: Regrouping) -> TrainingRows | None:
    if rows is None:
        return None
    summed = _sum_block(rows.probabilities, None, regrouping.codes, len(regrouping.classes))
    return TrainingRows(summed, regrouping.recode(rows.codes))


def _with_tags_flagged(report: MultilabelReport, rows: Mask, unchecked: Ints) -> Report:
    tags, added = report.labels, report.training_rows
    own = Predictions(report.probabilities, None, rows, training_rows=added)
    probabilities, pooled, checkable = pool_rows(tags, own)
    assert isinstance(pooled, Tags) and checkable is not None
    histogram = tag_histogram(probabilities, pooled.codes, checkable)
    found = compute_tag_findings(
        probabilities, pooled, report.scorer, histogram, checkable, unchecked
    )
    findings = own_findings(found, tags)
    report = replace(report, findings=findings)
    if report.method != "posterior":
        return report
    return report.revised(with_flagged_rows(findings, report.error_model.flags(), tags), [])


def _summed(probabilities: Probabilities, codes: Ints, n_classes: int) -> Probabilities:
    adjust = partial(_sum_block, first=probabilities.adjust, codes=codes, n_classes=n_classes)
    return replace(_Summed(**vars(probabilities)), adjust=adjust, n_classes=n_classes)


def _sum_block(
    block: Floats, first: Callable[[Floats], Floats] | None, codes: Ints, n_classes: int
) -> Floats:
    return join_columns(block if first is None else first(block), codes, n_classes).clip(max=1)


def _widened(report: Report, labels: Target) -> Report:
    """With the added classes, which no row has and the model never predicts."""
    codes, n_classes = np.arange(len(report.classes)), len(labels.classes)
    if len(codes) == n_classes:
        return report
    probabilities = _summed(report.probabilities, codes, n_classes)
    findings = _padded(report.findings, n_classes - len(codes), labels)
    widened = replace(report, labels=labels, probabilities=probabilities, findings=findings)
    # One that was fitted beside the empty classes would give other scores.
    vars(widened)["error_model"] = report.error_model
    return widened


def _padded(findings: Findings, n_added: int, labels: Target) -> Findings:
    def padded(values: Any, *axes: int, fill: Any = 0) -> Any:
        widths = [(0, n_added * (axis in axes)) for axis in range(values.ndim)]
        return np.pad(values, widths, constant_values=fill)

    thresholds, sizes = padded(findings.thresholds, 0, fill=np.nan), padded(findings.sizes, 0)
    if not isinstance(findings, TagFindings):
        counts = padded(findings.counts, 0, 1)
        return replace(findings, thresholds=thresholds, sizes=sizes, counts=counts)
    sizes[-n_added:, 0] = labels.labelled.sum()
    return replace(
        findings,
        thresholds=thresholds,
        sizes=sizes,
        counts=padded(findings.counts, 0),
        likely=padded(findings.likely, 1, fill=-1),
        suggested=padded(findings.suggested, 1),
        flagged=padded(findings.flagged, 1),
        is_checked=padded(findings.is_checked, 0),
    )
