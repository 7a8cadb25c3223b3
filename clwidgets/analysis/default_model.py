"""The classifier that is cross-validated when the user gives none."""

from typing import Any


def prepare_features(features: Any) -> Any:
    """Turn a table, an array, images or texts into a matrix. No label is looked at."""
    from clwidgets.analysis.encoding import Encoder

    return Encoder().fit_transform(features)


def prepared_model(random_state: int | None = 0) -> Any:
    """An unfitted classifier for the output of `prepare_features`."""
    from clwidgets.analysis.ensemble import Ensemble

    return Ensemble(random_state)
