"""The probability that each label is wrong, and how decisions refine it."""

from dataclasses import dataclass

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class ErrorModel:
    probability: Floats

    def flags(self) -> Mask:
        return self.probability > 0.5

    def refined(self, positions: Ints, was_wrong: Mask) -> Floats:
        expected = np.nansum(self.probability[positions])
        return np.clip(self.probability * (np.sum(was_wrong) + 10) / (expected + 10), 0, 1)

    def rough_range(self, unchecked: Mask, probability: Floats) -> tuple[float, float, float]:
        estimate = float(np.nansum(probability[unchecked]))
        return estimate, estimate / 2, min(2 * estimate, float(unchecked.sum()))
