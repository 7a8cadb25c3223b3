"""Prune, perhaps reweight, and fit again."""

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.joint import class_weights
from clwidgets.core.pruning import spare_last_rows
from clwidgets.data.containers import take_rows
from clwidgets.issues.report import Report
from clwidgets.models.estimators import PreparedModel
from clwidgets.models.fitting import FittedClassifier, fit_classifier
from clwidgets.models.folds import Fold


def cleaned_rows(report: Report, *, reweight: bool) -> tuple[Ints, Floats | None]:
    """The positions to retrain on, and any class weights for them. No class loses its last row."""
    codes, findings = report.labels.codes, report.findings
    pruned = spare_last_rows(findings.is_issue, findings.quality, codes)
    kept = np.flatnonzero(report.labels.labelled & ~pruned)
    return kept, class_weights(findings.calibrated)[codes[kept]] if reweight else None


def predict_held_out(
    model: PreparedModel, codes: Ints, fold: Fold, weights: Floats | None = None
) -> Ints:
    """The codes that a model trained on one side of the fold gives the other side.

    `weights` has one entry for each training row.
    """
    return fit_to_rows(model, codes, fold[0], weights).predict(take_rows(model.X, fold[1]))


def fit_to_rows(
    model: PreparedModel, codes: Ints, rows: Ints, weights: Floats | None = None
) -> FittedClassifier:
    from sklearn.dummy import DummyClassifier

    # Most classifiers refuse rows that are all of one class.
    estimator = model.estimator if np.ptp(codes[rows]) else DummyClassifier()
    return fit_classifier(estimator, take_rows(model.X, rows), codes[rows], model.classes, weights)
