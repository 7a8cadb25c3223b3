"""Prune, perhaps reweight, and fit again."""

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.joint import class_weights
from clwidgets.core.pruning import spare_last_rows
from clwidgets.inputs.tables.containers import take_rows
from clwidgets.issues.report import Report
from clwidgets.models.estimators import PreparedModel
from clwidgets.models.fitting import fit_classifier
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
    train, test = fold
    if len(known := np.unique(codes[train])) == 1:
        return np.repeat(known, len(test))
    X = take_rows(model.X, train)
    fitted = fit_classifier(model.estimator, X, codes[train], model.classes, weights)
    return fitted.predict(take_rows(model.X, test))
