"""A trial's totals, as the lab's page receives them."""

from typing import cast

from clwidgets.core import joint
from clwidgets.issues.labels.diagnostics import symptoms_of_noise
from clwidgets.protocol.noise.messages import Figures, TrialResult
from clwidgets.simulation.trial import Trial

# A model that makes this share of the errors of a constant guess has learnt next to nothing.
_HARDLY_BETTER = 0.9


def trial_result(trial: Trial, seconds: float) -> TrialResult:
    findings = trial.report.findings
    every_class = list(range(len(trial.matrix)))
    asked = trial.matrix * joint.class_sizes(trial.truth.codes, len(every_class))
    return {
        "figures": cast(Figures, trial.figures),
        "asked": asked.round(1).tolist(),
        "made": trial.true_joint.to_numpy().tolist(),
        "estimated": joint.noise_matrix(findings.calibrated).round(6).tolist(),
        "joint": {
            "given": every_class,
            "likely": every_class,
            "counts": findings.counts.tolist(),
            "estimates": findings.calibrated.tolist(),
            "sizes": findings.sizes.tolist(),
        },
        "warnings": _warnings(trial),
        "seconds": seconds,
    }


def _warnings(trial: Trial) -> list[str]:
    """A report cannot tell a poor model from heavy noise. With the true labels, the lab can."""
    report, sizes = trial.report, joint.class_sizes(trial.truth.codes, len(trial.matrix))
    guesses = symptoms_of_noise(report.findings, report.labels)
    warnings = [warning for warning in report.warnings if warning not in guesses]
    if trial.test_error["true"] > _HARDLY_BETTER * (1 - sizes.max() / sizes.sum()):
        warnings.append(
            "Even on the true labels, the model does hardly better than always naming the "
            "commonest class. Try better features or another estimator."
        )
    return warnings
