"""What the method finds, as plain arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from clwidgets.core.arrays import Floats, Ints, Mask, freeze
from clwidgets.core.joint import calibrate, class_sizes, count_pairs
from clwidgets.core.tags.joints import count_tag_pairs, tag_sizes


@dataclass(frozen=True, eq=False)
class Findings:
    """Read-only arrays over N rows and K classes. A code of -1 means none.

    Each tag is a problem of two classes, absent and present, and so adds an axis.
    """

    _by_row: ClassVar[tuple[str, ...]] = (
        "likely",
        "suggested",
        "agrees",
        "quality",
        "is_issue",
        "top",
    )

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
    placeholders: Ints
    """The classes that are never suggested for another row, and so are the cause of no flag."""

    def __post_init__(self) -> None:
        freeze(*(value for value in vars(self).values() if isinstance(value, np.ndarray)))

    @property
    def agreement(self) -> float:
        """NaN where no row has a label."""
        n_rows = np.count_nonzero(self.top >= 0)
        return float(np.count_nonzero(self.agrees) / n_rows if n_rows else np.nan)

    @property
    def unchecked(self) -> Ints:
        """The classes that are left out whole, and not row by row."""
        return np.empty(0, np.intp)

    @cached_property
    def calibrated(self) -> Ints:
        freeze(calibrated := self._calibrate())
        return calibrated

    def first_rows(self, codes: NDArray[Any], labelled: Mask) -> Self:
        """Those of the first rows, which have these labels, under the thresholds of all."""
        if len(codes) == len(self.quality):
            return self
        rows = {name: getattr(self, name)[: len(codes)] for name in self._by_row}
        counts, sizes = self._count(codes, labelled, rows["likely"])
        return replace(self, counts=counts, sizes=sizes, **rows)

    def padded(self, n_added: int) -> Self:
        """With more classes, which no row has and the model never predicts."""
        thresholds = np.append(self.thresholds, np.full(n_added, np.nan))
        sizes, counts = (np.pad(each, (0, n_added)) for each in (self.sizes, self.counts))
        return replace(self, thresholds=thresholds, sizes=sizes, counts=counts)

    def _calibrate(self) -> Ints:
        return calibrate(self.counts, self.sizes)

    def _count(self, codes: Any, labelled: Mask, likely: Ints) -> tuple[Ints, Ints]:
        return count_pairs(codes, likely, len(self.sizes)), class_sizes(codes, len(self.sizes))


class ConsensusFindings(Findings):
    """From votes: the probabilities are those of the true class, and not of a noisy label."""


@dataclass(frozen=True, eq=False)
class TagFindings(Findings):
    """`likely` and `suggested` are (N, K), `thresholds` and `sizes` (K, 2), `counts` (K, 2, 2)."""

    _by_row = (*Findings._by_row, "flagged")

    flagged: Mask
    """(N, K) The suspected pairs, which `suggested` has toggled."""
    is_checked: Mask
    """(K,) False for a tag that the model cannot speak for. It is neither flagged nor scored."""

    @property
    def driver(self) -> Ints:
        """(N,) The tag that gives the row its quality."""
        return self.top

    @property
    def unchecked(self) -> Ints:
        return np.flatnonzero(~self.is_checked)

    def padded(self, n_added: int) -> Self:
        def padded(values: Any, fill: Any = 0, axis: int = 0) -> Any:
            return np.insert(values, [values.shape[axis]] * n_added, fill, axis)

        return replace(
            self,
            thresholds=padded(self.thresholds, np.nan),
            sizes=padded(self.sizes, [self.sizes[0].sum(), 0]),
            counts=padded(self.counts),
            is_checked=padded(self.is_checked),
            likely=padded(self.likely, -1, axis=1),
            suggested=padded(self.suggested, axis=1),
            flagged=padded(self.flagged, axis=1),
        )

    def _calibrate(self) -> Ints:
        return np.array(list(map(calibrate, self.counts, self.sizes)))

    def _count(self, codes: Any, labelled: Mask, likely: Ints) -> tuple[Ints, Ints]:
        return count_tag_pairs(codes, likely), tag_sizes(codes, labelled)
