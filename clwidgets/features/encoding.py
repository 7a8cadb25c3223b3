"""The matrix that the default model reads, with the transformer that made it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clwidgets.core.arrays import Mask
from clwidgets.inputs.tables.data import Data

if TYPE_CHECKING:
    from clwidgets.features.encoder import FeatureEncoder


@dataclass(frozen=True, eq=False)
class Features:
    transformer: "FeatureEncoder"
    matrix: Any
    """Float32 (N, D): an array, or a CSR matrix where X has text or is wide and sparse."""


def fit_features(data: Data, typical: Mask | None) -> Features:
    """Encode every row, by the scales, categories and words of the `typical` ones, or of all."""
    from clwidgets.features.encoder import FeatureEncoder

    transformer = FeatureEncoder()
    return Features(transformer, transformer.fit_transform(data, typical=typical))
