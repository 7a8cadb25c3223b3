"""Rows of a table that are equal, or equal but for one cell, where chance would not do that.

A row's room is the number of possible rows that lie nearer to it than its nearest real neighbour.
Among a few coarse columns there is little, so twins are common: a twin's chance is 1 / room.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.profile import SAMPLE_ROWS
from clwidgets.features.copies.groups import (
    MAX_CHANCE,
    MAX_COPIES,
    NO_PAIRS,
    Copies,
    beyond_chance,
    first_alike,
)
from clwidgets.features.copies.vectors import is_fine, rounding_step
from clwidgets.features.distances.search import neighbours

# Among rounded measurements, all twins are copies unless chance would bring more pairs than this.
MANY_MEASUREMENTS, FEW_TWINS = 4, 25
# In a wider table, one changed cell leaves a row near enough to be found by its distance.
COLUMNS_TO_LEAVE_OUT = range(4, 101)


class Column(NamedTuple):
    values: Any
    """Numbers or times, with a gap below them all. For text, codes in which case does not count."""
    is_ordered: bool


def equal_rows(table: list[pd.Series], among: Mask) -> Copies:
    """Going by these tidy columns."""
    rows, items = np.flatnonzero(among), np.arange(len(among))
    columns = [_as_column(column, rows) for column in table]
    columns = [each for each in columns if (each.values != each.values[:1]).any()]
    n_measured = sum(np.mean(values[:SAMPLE_ROWS] % 1 > 0) > 0.5 for values, _ in columns)
    if len(columns) + n_measured < 2:
        return Copies(items, NO_PAIRS)
    keys = pd.factorize(sum(_hashes(columns)))[0]
    _, firsts, sizes = np.unique(keys, return_index=True, return_counts=True)
    columns = [each._replace(values=each.values[firsts]) for each in columns]
    # Where the usual row recurs more often, the rows are a few combinations, and not items.
    most = MAX_COPIES if n_measured > 1 else min(MAX_COPIES, len(columns) + 1)
    pairs = _variants(columns, most)
    if np.median(sizes) > most or not (sizes.max() > 1 or pairs.size):
        return Copies(items, NO_PAIRS)
    twins, pairs = _unlikely(columns, sizes, pairs)
    items[rows] = rows[first_alike(np.where(np.isin(keys, np.append(twins, pairs)), keys, -1))]
    return Copies(items, rows[firsts[pairs]])


def equal_sparse_rows(matrix: Any, keys: Ints) -> Ints:
    """The first of each row's copies. A twin's chance goes by how rare its columns are."""
    _, firsts, sizes = np.unique(keys, return_index=True, return_counts=True)
    filled, twins = matrix[firsts] != 0, np.flatnonzero(sizes > 1)
    chances = len(keys) * np.exp(filled @ np.log(filled.getnnz(axis=0).clip(1) / len(firsts)))
    twins = twins[beyond_chance(chances[twins], len(firsts))]
    return first_alike(np.where(np.isin(keys, twins), keys, -1))


def _as_column(column: pd.Series, rows: Ints) -> Column:
    values = column.to_numpy()[rows]
    if values.dtype != object:
        # Adding zero makes -0.0 equal to it.
        numbers = values.astype(np.float32 if values.dtype == np.float32 else float) + 0
        return Column(np.nan_to_num(numbers, copy=False, nan=-1e30), True)
    codes, texts = pd.factorize(column.fillna("").to_numpy()[rows])
    return Column(pd.factorize(pd.Index(texts, object).str.casefold())[0][codes], False)


def _hashes(columns: list[Column]) -> Iterator[Any]:
    """Random 64-bit weights make it remote that two different rows have the same sum."""
    weights = np.random.default_rng(0).integers(2**63, size=len(columns), dtype=np.uint64) | 1
    return (pd.util.hash_array(each.values) * w for each, w in zip(columns, weights, strict=True))


def _variants(columns: list[Column], most: int) -> Ints:
    """The pairs (2, P) of these distinct rows that are equal but for one cell."""
    if len(columns) not in COLUMNS_TO_LEAVE_OUT:
        return NO_PAIRS
    total, pairs = sum(_hashes(columns)), [NO_PAIRS]
    for left_out in _hashes(columns):
        keys = pd.factorize(total - left_out)[0]
        if keys.max() + 1 < len(keys) and np.median(np.bincount(keys)) < most:
            later = np.flatnonzero((earlier := first_alike(keys)) != np.arange(len(keys)))
            pairs.append(np.array([earlier[later], later]))
    return np.hstack(pairs)


def _unlikely(columns: list[Column], sizes: Ints, variants: Ints) -> tuple[Ints, Ints]:
    """Of distinct rows that occur `sizes` times, the twins and `variants` that are no accident."""
    ranks = [np.unique(values, return_inverse=True)[1] for values, _ in columns]
    points = np.column_stack([(each / each.std()).astype(np.float32) for each in ranks])
    others = neighbours(points, MAX_COPIES // 2)[1]
    spans, n_differing = _spans(columns, np.arange(len(sizes))[:, None], others)
    # Going by the second nearest, since one may be near by luck.
    chances, twins = 2 * np.exp(-np.sort(spans)[:, :2].max(axis=1)), np.flatnonzero(sizes > 1)
    n_fine = sum(is_ordered and is_fine(values) for values, is_ordered in columns)
    if n_fine < MANY_MEASUREMENTS or chances.sum() / 2 > FEW_TWINS or sizes.max() > MAX_COPIES:
        twins = twins[beyond_chance(chances[twins], len(sizes), are_twins=True)]
    # A variant is set against the nearest row that is not one.
    room = np.nan_to_num(np.fmin.reduce(np.where(n_differing > 1, spans, np.nan), axis=1))
    chances = np.exp((_spans(columns, *variants)[0] - room[variants].min(axis=0)).clip(max=0))
    return twins, variants[:, beyond_chance(chances, len(sizes))]


def _spans(columns: list[Column], rows: Ints, others: Ints) -> tuple[Floats, Ints]:
    """The log of the number of possible rows between these two, and how many cells differ.

    A total may follow from a price, so two columns count apart only where there is room without.
    """
    total, largest, second = np.zeros((3, *others.shape), np.float32)
    n_differing = np.zeros(others.shape, np.int32)
    for column in columns:
        span = np.log1p(_steps(column, rows, others))
        second, largest = np.clip(span, second, largest), np.maximum(span, largest)
        total += span
        n_differing += span > 0
    return np.where(total - second > -np.log(MAX_CHANCE), total, total - second), n_differing


def _steps(column: Column, rows: Ints, others: Ints) -> Floats:
    """How many values lie as near to a row's as the other's does. A common value takes many."""
    values, codes, sizes = np.unique(column.values, return_inverse=True, return_counts=True)
    n_alike = (sizes - 1.0).clip(1 / len(codes))[codes[rows]]
    if not column.is_ordered:
        return (codes[rows] != codes[others]) * len(codes) / n_alike.clip(1)
    ranks = (np.cumsum(sizes) - sizes / 2)[codes]
    by_rank = np.abs(ranks[rows] - ranks[others]) / n_alike
    apart = np.abs(column.values[rows] - column.values[others], dtype=float)
    return 2 * np.minimum(by_rank, apart / rounding_step(values))
