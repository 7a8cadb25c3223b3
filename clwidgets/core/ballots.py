"""The votes of several annotators, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from clwidgets.core.arrays import Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Ballots:
    """(V,) For each vote, its row, its annotator and its class. They are sorted by row."""

    rows: Ints
    annotators: Ints
    codes: Ints
    n_rows: int
    n_classes: int

    @cached_property
    def by_row(self) -> Ints:
        """(N,) The number of votes."""
        return np.bincount(self.rows, minlength=self.n_rows)

    @cached_property
    def by_annotator(self) -> Ints:
        """(A,) The number of votes."""
        return np.bincount(self.annotators)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints, "csr_array"]:
        """The P pairs of an annotator and a class that have a vote, and their rows (N, P)."""
        keys, places = np.unique(self.annotators * self.n_classes + self.codes, return_inverse=True)
        return *np.divmod(keys, self.n_classes), self._count(places, len(keys))

    @cached_property
    def tally(self) -> "csr_array":
        """(N, K) The votes for each class."""
        return self._count(self.codes, self.n_classes)

    def on_row(self, row: int) -> slice:
        return slice(*np.searchsorted(self.rows, [row, row + 1]))

    def recoded(self, table: Ints, n_classes: int) -> Self:
        return replace(self, codes=table[self.codes], n_classes=n_classes)

    def _count(self, columns: Ints, n_columns: int) -> "csr_array":
        from scipy.sparse import csr_array  # Ready-made probabilities need not wait for SciPy.

        entries = np.ones(len(columns), np.float32), (self.rows, columns)
        return csr_array(entries, (self.n_rows, n_columns))
