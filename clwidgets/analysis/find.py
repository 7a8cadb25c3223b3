"""Find the rows whose labels are suspect."""

import warnings
from dataclasses import replace
from typing import Any

from clwidgets.analysis.cross_validation import cross_validate
from clwidgets.analysis.flagging import PAPER_METHODS, compute_findings, with_flags
from clwidgets.analysis.report import Report
from clwidgets.core.scores import SCORES
from clwidgets.errors import LabelWarning
from clwidgets.inputs.probabilities import Probabilities
from clwidgets.inputs.task import read_task
from clwidgets.inputs.wording import check_choice

METHODS = (*PAPER_METHODS, "posterior")


def find_issues(
    X: Any = None,
    y: Any = None,
    *,
    y_proba: Any = None,
    classes: Any = None,
    estimator: Any = None,
    cv: Any = 5,
    groups: Any = None,
    features: Any = None,
    method: str = "confident_joint",
    score: str = "normalized_margin",
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> Report:
    check_choice("method", method, METHODS)
    check_choice("score", score, SCORES)
    task = read_task(X, y, y_proba=y_proba, classes=classes, groups=groups, features=features)
    labels, probabilities, checkable = task.labels, task.probabilities, None
    if probabilities is None:
        inputs = task.data.features(tidy=estimator is None)
        if estimator is None:
            from clwidgets.analysis.default_model import prepare_features, prepared_model

            inputs = prepare_features(inputs)
            estimator = prepared_model(random_state)
        values, checkable, _ = cross_validate(
            estimator,
            inputs,
            labels.codes,
            len(labels.classes),
            cv=cv,
            groups=task.groups,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        probabilities = Probabilities(values)
    first = "confident_joint" if method == "posterior" else method
    findings = compute_findings(
        probabilities, labels.codes, method=first, score=score, checkable=checkable
    )
    report = Report(
        task.data, labels, probabilities, findings, method, score, task.groups, task.warnings
    )
    if method == "posterior":
        flags = report.error_model.flags()
        report = replace(report, findings=with_flags(findings, flags, probabilities, labels.codes))
    for message in report.warnings:
        warnings.warn(message, LabelWarning, stacklevel=2)
    return report
