"""A trial as the lab's page receives it."""

from typing import cast

import numpy as np

from clwidgets.core import joint
from clwidgets.core.arrays import Ints
from clwidgets.inputs.tables.data import Data
from clwidgets.protocol.encoding import to_text
from clwidgets.protocol.noise.messages import Figures, LabRow, TrialResult
from clwidgets.simulation.trial import Trial

_RANKED_ROWS = 8
_CLASSES_SHOWN = 5
_ROW_NAME_LENGTH = 30


def trial_result(trial: Trial, drawn: Ints, seconds: float) -> TrialResult:
    """`drawn` are the positions of the rows that the scatter shows."""
    report = trial.report
    findings, codes = report.findings, report.labels.codes
    every_class = list(range(len(report.classes)))
    asked = trial.matrix * joint.class_sizes(trial.truth.codes, len(every_class))
    confidence = report.probabilities.take(drawn)[np.arange(len(drawn)), codes[drawn]]
    return {
        "figures": cast(Figures, trial.figures),
        "asked": asked.round(1).tolist(),
        "made": trial.true_joint.to_numpy().tolist(),
        "estimated": joint.noise_matrix(findings.calibrated).round(4).tolist(),
        "joint": {
            "given": every_class,
            "likely": every_class,
            "counts": findings.counts.tolist(),
            "estimates": findings.calibrated.tolist(),
            "sizes": findings.sizes.tolist(),
        },
        "thresholds": findings.thresholds.tolist(),
        "points": {
            "given": codes[drawn].tolist(),
            "truth": trial.truth.codes[drawn].tolist(),
            "likely": findings.likely[drawn].tolist(),
            "flagged": findings.is_issue[drawn].tolist(),
            "confidence": confidence.round(3).tolist(),
        },
        "examples": [_row(trial, position) for position in _examples(trial)],
        "ranking": [_row(trial, position) for position in report.issue_positions[:_RANKED_ROWS]],
        "warnings": report.warnings,
        "seconds": seconds,
    }


def row_names(data: Data, positions: Ints) -> list[str]:
    return [to_text(label, _ROW_NAME_LENGTH) for label in data.index[positions]]


def _examples(trial: Trial) -> list[int]:
    """Up to two rows for each thing that counting can do with a row."""
    likely, codes = trial.report.findings.likely, trial.report.labels.codes
    fates = (likely == codes, (likely >= 0) & (likely != codes), likely < 0)
    return [position for rows in fates for position in np.flatnonzero(rows)[:2].tolist()]


def _row(trial: Trial, position: int) -> LabRow:
    findings, given = trial.report.findings, trial.report.labels.codes[position]
    (probabilities,) = trial.report.probabilities.take([position])
    marks = joint.pass_marks(findings.thresholds)
    (passes,) = joint.passing_classes(probabilities[None], probabilities[[given]], marks)
    # The given label, then the classes that pass, then the most probable.
    order = np.lexsort((-probabilities, ~passes, np.arange(len(passes)) != given))
    return {
        "name": row_names(trial.report.data, np.array([position]))[0],
        "given": given,
        "truth": trial.truth.codes[position],
        "likely": findings.likely[position],
        "suggested": findings.suggested[position],
        "quality": findings.quality[position],
        "passing": int(passes.sum()),
        "odds": [
            {"code": code, "probability": probabilities[code], "passes": passes[code]}
            for code in np.sort(order[:_CLASSES_SHOWN])
        ],
    }
