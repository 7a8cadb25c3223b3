"""Prune, reweight and fit again."""

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.joint import class_weights
from clwidgets.core.pruning import spare_last_rows
from clwidgets.inputs.tables.containers import take_rows
from clwidgets.issues.report import Report
from clwidgets.models.estimators import PreparedModel, renamed_classes
from clwidgets.models.folds import Fold
from clwidgets.models.weights import fit_weighted


def cleaned_rows(report: Report) -> tuple[Ints, Floats]:
    """The positions to retrain on, and their class weights. No class loses its last row."""
    codes, findings = report.labels.codes, report.findings
    pruned = spare_last_rows(findings.is_issue, findings.quality, codes)
    kept = np.flatnonzero(report.labels.labelled & ~pruned)
    return kept, class_weights(findings.calibrated)[codes[kept]]


def predict_held_out(
    model: PreparedModel, codes: Ints, fold: Fold, weights: Floats | None = None
) -> Ints:
    """The codes that a model trained on one side of the fold gives the other side.

    `weights` has one entry for each training row.
    """
    train, test = fold
    known, targets = np.unique(codes[train], return_inverse=True)
    if len(known) == 1:
        return np.repeat(known, len(test))
    estimator = renamed_classes(model.estimator, known.tolist())
    fitted = fit_weighted(estimator, take_rows(model.X, train), targets, weights)
    return known[np.ravel(fitted.predict(take_rows(model.X, test)))]
