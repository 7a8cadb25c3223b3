"""What the method finds, as plain arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clwidgets.core.arrays import Floats, Ints, Mask, freeze
from clwidgets.core.joint import calibrate


@dataclass(frozen=True, eq=False)
class Findings:
    """Read-only arrays over N rows and K classes. A code of -1 means none.

    Each tag is a problem of two classes, absent and present, and so adds an axis.
    """

    likely: Ints
    """(N,) The column of the joint that counts the row."""
    suggested: NDArray[Any]
    """(N,) The label that accepting would give the row."""
    agrees: Mask
    """(N,) Whether the model favours the given label over any other."""
    quality: Floats
    """(N,) NaN where the row is unscored."""
    is_issue: Mask
    thresholds: Floats
    """(K,) NaN for a class with no row to take a mean over."""
    counts: Ints
    """(K, K) The confident joint."""
    sizes: Ints
    """(K,) The rows given each label."""
    top: Ints
    """(N,) The most probable class, or the lowest-scoring tag, of each row that was predicted."""
    may_be_uncertain: bool
    """Whether the model's uncertainty could explain the flags, with no label wrong."""

    def __post_init__(self) -> None:
        freeze(*(value for value in vars(self).values() if isinstance(value, np.ndarray)))

    @property
    def agreement(self) -> float:
        """NaN where no row has a label."""
        n_rows = np.count_nonzero(self.top >= 0)
        return float(np.count_nonzero(self.agrees) / n_rows if n_rows else np.nan)

    @cached_property
    def calibrated(self) -> Ints:
        if self.counts.ndim == 2:
            calibrated = calibrate(self.counts, self.sizes)
        else:
            calibrated = np.array(list(map(calibrate, self.counts, self.sizes)))
        freeze(calibrated)
        return calibrated


@dataclass(frozen=True, eq=False)
class TagFindings(Findings):
    """`likely` and `suggested` are (N, K), `thresholds` and `sizes` (K, 2), `counts` (K, 2, 2)."""

    flagged: Mask
    """(N, K) The suspected pairs, which `suggested` has toggled."""
    is_checked: Mask
    """(K,) False for a tag that the model cannot speak for. It is neither flagged nor scored."""

    @property
    def driver(self) -> Ints:
        """(N,) The tag that gives the row its quality."""
        return self.top
