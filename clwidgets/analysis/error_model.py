"""Fit the error model to a report's probabilities."""

from typing import Any

import numpy as np

from clwidgets.core.error_model import ErrorModel


def fit_error_model(probabilities: Any, labels: Any, findings: Any) -> ErrorModel:
    """The probability that each label is wrong, for single labels or tags."""
    return ErrorModel(np.clip(1 - findings.quality, 1e-4, 1 - 1e-4) ** 2)
