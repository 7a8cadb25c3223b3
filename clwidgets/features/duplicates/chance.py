"""How many twins a row of a table can expect by chance alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints

SAMPLE_ROWS = 2000
# How many pairs of columns are tried for one that follows the other.
COLUMN_PAIRS = 1000


class Column(NamedTuple):
    codes: Ints
    is_continuous: bool


def chance_twins(columns: Sequence[Column], sizes: Ints) -> Floats:
    """For each distinct row, of which the table has `sizes`.

    Taking the coarsest columns first, it is the number of other rows that match so far, times the
    chance that one of them matches in the rest. The highest such estimate stands, since columns
    that depend on each other make more twins than independent ones would.
    """
    columns = sorted(columns, key=lambda column: np.count_nonzero(np.bincount(column.codes)))
    expected, so_far = np.zeros(len(sizes)), np.zeros(len(sizes), np.int64)
    for column, dependence in zip(columns, _dependences(columns), strict=True):
        if so_far.max() < len(sizes) - 1:
            n_others = np.bincount(so_far)[so_far] - 1
            # Less one of them, which luck may have put there.
            share = (n_others - 1).clip(0) / n_others.clip(1)
            expected = np.maximum(expected, (np.bincount(so_far, sizes)[so_far] - sizes) * share)
            so_far = pd.factorize(_together(so_far, column.codes))[0]
        expected *= dependence + (1 - dependence) * _share_with_value(column)
    return expected


def sparse_chance_twins(distinct: Any, n_rows: int) -> Floats:
    """Going by which columns a row fills, were they independent."""
    filled, n_distinct = (distinct != 0).astype(float), distinct.shape[0]
    shares = filled.getnnz(axis=0) / (n_distinct + 1)
    odds = np.log(shares.clip(1e-12) / (1 - shares))
    return np.asarray(n_rows * np.exp(filled @ odds + np.log1p(-shares).sum()))


def _share_with_value(column: Column) -> Floats:
    """Of the other rows. For a value that is seen once, by the Good-Turing estimate."""
    sizes = np.bincount(column.codes)
    unseen = 2 * np.count_nonzero(sizes == 2) / (np.count_nonzero(sizes == 1) or 1)
    # Names and whole numbers can recur, even where none has yet.
    least = np.clip(unseen, 0 if column.is_continuous else 0.5, 1)
    return np.maximum(sizes - 1, least)[column.codes] / len(column.codes)


def _dependences(columns: Sequence[Column]) -> list[float]:
    """For each column, how far it follows an earlier one, as a price does a product: 0 to 1."""
    rows = np.random.default_rng(0).permutation(len(columns[0].codes))[:SAMPLE_ROWS]
    sample = [column.codes[rows] for column in columns]
    n_pairs, n_earlier = list(map(_equal_pairs, sample)), COLUMN_PAIRS // len(columns) + 1

    def kappa(earlier: int, later: int) -> float:
        by_chance = n_pairs[earlier] * n_pairs[later] / len(rows) ** 2
        n_both = _equal_pairs(_together(sample[earlier], sample[later]))
        # A few near copies must not pass for a rule, so it takes about a pair for every row.
        return (n_both - by_chance) / (n_pairs[earlier] - by_chance + len(rows))

    return [
        max([0, *(kappa(earlier, later) for earlier in range(later)[-n_earlier:])])
        for later in range(len(columns))
    ]


def _together(first: Ints, second: Ints) -> Ints:
    return first.astype(np.int64) * (int(second.max()) + 1) + second


def _equal_pairs(codes: Ints) -> int:
    sizes = np.unique(codes, return_counts=True)[1]
    return int(sizes @ (sizes - 1))
