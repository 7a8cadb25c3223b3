"""The classifier that is cross-validated when the user gives none."""

from typing import Any

from clwidgets.core.arrays import Mask


def prepare_features(features: Any, typical: Mask | None = None) -> Any:
    """A table, an array, images or texts as a matrix, on the scales of the `typical` rows."""
    from clwidgets.features.encoding import encode

    return encode(features, typical)


def prepared_model(random_state: int | None = 0) -> Any:
    """An unfitted classifier for the output of `prepare_features`."""
    from clwidgets.models.ensemble import Ensemble

    return Ensemble(random_state)
