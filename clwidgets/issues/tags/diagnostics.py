"""Warn of what could make multi-label findings mislead."""

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.findings import TagFindings
from clwidgets.core.tags.noise import noise_visibility, overall_skill
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.predictions.reading import SUM_TOLERANCE
from clwidgets.issues.labels.diagnostics import AGREES_WITH_EVERY_LABEL, warn_of_uncertainty
from clwidgets.labels.target import Target
from clwidgets.wording import listed

NEAR_CHANCE = 0.6


def diagnose_tags(findings: TagFindings, tags: Target, histogram: Ints) -> list[str]:
    of_the_model = _warn_of_model(findings, histogram) + warn_of_uncertainty(findings)
    return of_the_model + warn_of_unchecked_tags(findings, tags)


def warn_of_unchecked_tags(findings: TagFindings, tags: Target) -> list[str]:
    warnings = []
    if unchecked := [tags.classes[code] for code in findings.unchecked]:
        warnings.append(
            f"The tag {listed(unchecked, 10)} has too few rows to check, or the model never "
            "predicts it, so it is left unscored. Look at its rows yourself."
        )
    is_constant = findings.is_checked & (findings.sizes == 0).any(axis=1)
    if constant := [tags.classes[code] for code in np.flatnonzero(is_constant)]:
        warnings.append(
            f"The tag {listed(constant, 10)} is on no row or on every row, so it cannot be "
            "checked. Tag some rows the other way, or leave it out."
        )
    return warnings


def warn_of_softmax(probabilities: Probabilities) -> list[str]:
    if probabilities.shape[1] < 2 or not probabilities.map(_sums_to_one).all():
        return []
    return [
        "Every row of y_proba sums to 1, as a softmax's does, so no row can have two likely tags. "
        "Tags need a probability each, as from a sigmoid. If each row has just one label, pass y "
        "as one column."
    ]


def _sums_to_one(block: Floats) -> Mask:
    return np.abs(block.sum(axis=1) - 1) <= SUM_TOLERANCE


def _warn_of_model(findings: TagFindings, histogram: Ints) -> list[str]:
    if findings.agreement == 1:
        return [AGREES_WITH_EVERY_LABEL]
    if noise_visibility(histogram) == 1:
        return []
    skill = overall_skill(histogram)
    return [
        f"The model is {'near chance' if skill < NEAR_CHANCE else 'weak'}: its mean ROC AUC over "
        f"the tags is {skill:.2f}. It cannot tell noise from its own mistakes, so few rows are "
        "suspected, and many wrong tags may remain. Try better features or a stronger model."
    ]
