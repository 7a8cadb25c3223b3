"""A trial as the lab's page receives it. js/src/noise/protocol.ts has the other side."""

import numpy as np

from clwidgets.core import joint
from clwidgets.core.arrays import Ints
from clwidgets.inputs.tables.data import Data
from clwidgets.simulation.trial import Trial
from clwidgets.widgets.base import Message
from clwidgets.widgets.encoding import to_text

_RANKED_ROWS = 8
_CLASSES_SHOWN = 5
_ROW_NAME_LENGTH = 30


def outcome(trial: Trial, drawn: Ints) -> Message:
    """`drawn` are the positions of the rows that the scatter shows."""
    report = trial.report
    findings, codes = report.findings, report.labels.codes
    every_class = np.arange(len(report.classes))
    confidence = report.probabilities.take(drawn)[np.arange(len(drawn)), codes[drawn]]
    return {
        "figures": trial.figures,
        "asked": (trial.matrix * joint.class_sizes(trial.truth.codes, len(every_class))).round(1),
        "made": trial.true_joint.to_numpy(),
        "estimated": joint.noise_matrix(findings.calibrated).round(4),
        "joint": {
            "given": every_class,
            "likely": every_class,
            "counts": findings.counts,
            "estimates": findings.calibrated,
            "sizes": findings.sizes,
        },
        "thresholds": findings.thresholds,
        "points": {
            "given": codes[drawn],
            "truth": trial.truth.codes[drawn],
            "likely": findings.likely[drawn],
            "flagged": findings.is_issue[drawn],
            "confidence": confidence.round(3),
        },
        "examples": [_row(trial, position) for position in _examples(trial)],
        "ranking": [_row(trial, position) for position in report.issue_positions[:_RANKED_ROWS]],
        "warnings": report.warnings,
    }


def row_names(data: Data, positions: Ints) -> list[str]:
    return [to_text(label, _ROW_NAME_LENGTH) for label in data.index[positions]]


def _examples(trial: Trial) -> list[int]:
    """Up to two rows for each thing that counting can do with a row."""
    likely, codes = trial.report.findings.likely, trial.report.labels.codes
    fates = (likely == codes, (likely >= 0) & (likely != codes), likely < 0)
    return [position for rows in fates for position in np.flatnonzero(rows)[:2].tolist()]


def _row(trial: Trial, position: int) -> Message:
    findings, given = trial.report.findings, trial.report.labels.codes[position]
    (probabilities,) = trial.report.probabilities.take([position])
    passes = probabilities >= joint.pass_marks(findings.thresholds)
    # The given label, then the classes that pass, then the most probable.
    order = np.lexsort((-probabilities, ~passes, np.arange(len(passes)) != given))
    return {
        "name": row_names(trial.report.data, np.array([position]))[0],
        "given": given,
        "truth": trial.truth.codes[position],
        "likely": findings.likely[position],
        "suggested": findings.suggested[position],
        "quality": findings.quality[position],
        "passing": passes.sum(),
        "odds": [
            {"code": code, "probability": probabilities[code], "passes": passes[code]}
            for code in np.sort(order[:_CLASSES_SHOWN])
        ],
    }
