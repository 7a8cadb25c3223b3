"""What the method finds in single-label data, as plain arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask, freeze
from clwidgets.core.joint import calibrate


@dataclass(frozen=True, eq=False)
class Findings:
    """Read-only arrays over N rows and K classes. A code of -1 means none."""

    likely: Ints
    """(N,) The column of the joint that counts the row."""
    suggested: Ints
    """(N,) The label that accepting would give the row."""
    top: Ints
    """(N,) The most probable class of each labelled row that the model predicted."""
    agrees: Mask
    """(N,) Whether the given label is more probable than any other."""
    quality: Floats
    """(N,) NaN where the row is unscored."""
    is_issue: Mask
    thresholds: Floats
    """(K,) NaN for a class with no row to take a mean over."""
    counts: Ints
    """(K, K) The confident joint."""
    sizes: Ints
    """(K,) The rows given each label."""

    def __post_init__(self) -> None:
        freeze(*vars(self).values())

    @property
    def agreement(self) -> float:
        return float(np.count_nonzero(self.agrees) / np.count_nonzero(self.top >= 0))

    @cached_property
    def calibrated(self) -> Ints:
        calibrated = calibrate(self.counts, self.sizes)
        freeze(calibrated)
        return calibrated
