"""Rows of a table that are equal, or equal but for one cell, where chance would not do that."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.discoveries import beyond_chance
from clwidgets.features.duplicates.chance import Column, chance_twins, sparse_chance_twins
from clwidgets.features.duplicates.groups import NO_PAIRS, Copies, first_alike
from clwidgets.features.duplicates.vectors import COARSE

FALSE_SHARE, MAX_CHANCE = 0.1, 0.01
# In a wider table, one changed cell leaves a row near enough to be found by its distance.
MAX_COLUMNS_TO_LEAVE_OUT, MIN_COLUMNS_LEFT = 30, 3
# More rows than this that agree but for one cell are a series of readings of one thing.
MAX_VARIANTS = 20
# All the twins of a table are listed if chance would bring at most this many pairs, and would bring
# as many as there are this seldom.
FEW_TWINS, SELDOM = 2, 0.05
# The most cells in which lookalikes differ, and the rows with one that make a crowd.
FEW_CELLS, CROWD_SHARE, CROWD_ROWS = 4, 0.1, 10


def record_copies(table: pd.DataFrame, is_filled: Mask) -> Copies:
    """Among the rows of a tidy table that are not blank."""
    rows = np.flatnonzero(is_filled)
    columns = [_as_column(column, rows) for _, column in table.items()]
    columns = [column for column in columns if column.codes.any()]
    keys = _keys(columns, len(rows))
    firsts = np.unique(keys, return_index=True)[1]
    distinct = _at(columns, firsts)
    variants, is_crowded = _variants(distinct, len(firsts)), _in_a_crowd(distinct, len(firsts))
    variants = variants[:, ~is_crowded[variants].any(axis=0)]
    counts = _are_copies(columns, keys, FALSE_SHARE) | _has_excess_twins(columns, keys)
    # The twin of a near copy is a copy too.
    counts = (counts & ~is_crowded[keys]) | np.isin(keys, variants)
    items = np.arange(len(table))
    items[rows] = rows[first_alike(keys, counts)]
    return Copies(items, rows[firsts[variants]])


def are_sparse_copies(matrix: Any, keys: Ints) -> Mask:
    """(N,) Whether a row has a twin that chance would not give it."""
    firsts = np.unique(keys, return_index=True)[1]
    return _unlikely_twins(sparse_chance_twins(matrix[firsts], len(keys)), keys, FALSE_SHARE)


def _as_column(column: pd.Series, rows: Ints) -> Column:
    values = column.iloc[rows]
    if pd.api.types.infer_dtype(values) == "string":
        values = values.str.casefold()
    is_continuous = values.dtype.kind == "f" and bool((values.to_numpy() % 1 > 0).any())
    return Column(pd.factorize(values, use_na_sentinel=False)[0].astype(np.int32), is_continuous)


def _keys(columns: Sequence[Column], n_rows: int) -> Ints:
    """Equal numbers, from 0 up, for equal rows. Random 64-bit weights make a collision remote."""
    weights = np.random.default_rng(0).integers(2**63, size=len(columns)) | 1
    total = np.zeros(n_rows, np.int64)
    for column, weight in zip(columns, weights, strict=True):
        total += column.codes * weight
    return pd.factorize(total)[0]


def _at(columns: Sequence[Column], rows: Ints) -> list[Column]:
    return [column._replace(codes=column.codes[rows]) for column in columns]


def _in_a_crowd(columns: list[Column], n_rows: int) -> Mask:
    """Which of these distinct rows have a value among whose rows lookalikes are common.

    Lookalikes agree in every fine column, yet differ in a few coarse ones, and so are different
    items. Where there are such, as among customers with one bill at one of a few prices, chance
    makes twins too.
    """
    fine: list[Column] = []
    coarse: list[Column] = []
    for column in columns:
        matching = np.square(np.bincount(column.codes) / n_rows).sum()
        (coarse if matching >= COARSE else fine).append(column)
    keys = _keys(fine, n_rows)
    order = np.argsort(keys, kind="stable")
    pairs = np.array([order[:-1], order[1:]])[:, np.diff(keys[order]) == 0]
    n_differing = np.zeros(pairs.shape[1])
    for codes, _ in coarse:
        n_differing += codes[pairs[0]] != codes[pairs[1]]
    has_lookalike = np.zeros(n_rows, dtype=bool)
    has_lookalike[pairs[:, (n_differing > 1) & (n_differing <= FEW_CELLS)]] = True
    is_crowded = has_lookalike.copy()
    for codes, _ in fine:
        least = np.maximum(CROWD_SHARE * np.bincount(codes), CROWD_ROWS)
        is_crowded |= (np.bincount(codes, has_lookalike) >= least)[codes]
    return is_crowded


def _variants(columns: list[Column], n_rows: int) -> Ints:
    """The pairs (2, P) of these distinct rows that are copies but for one cell."""
    pairs = [NO_PAIRS]
    is_tried = MIN_COLUMNS_LEFT < len(columns) <= MAX_COLUMNS_TO_LEAVE_OUT
    for number in range(len(columns)) if is_tried else ():
        rest = columns[:number] + columns[number + 1 :]
        keys = _keys(rest, n_rows)
        sizes = np.bincount(keys)[keys]
        are_close = _are_copies(rest, keys, FALSE_SHARE / len(columns)) & (sizes <= MAX_VARIANTS)
        firsts = first_alike(keys, are_close)
        pairs.append(np.array([firsts, np.arange(n_rows)])[:, firsts != np.arange(n_rows)])
    return np.hstack(pairs)


def _has_excess_twins(columns: Sequence[Column], keys: Ints) -> bool:
    """Among rounded measurements one twin of common values may be chance, where several are not."""
    n_measured = sum(column.is_continuous for column in columns)
    if n_measured < 2 or (chances := _chances(columns, keys)) is None:
        return False
    expected, n_twinned = chances.sum() / 2, np.count_nonzero(np.bincount(keys) > 1)
    return bool(expected <= FEW_TWINS and pdtrc(n_twinned - 1, expected) <= SELDOM)


def _are_copies(columns: Sequence[Column], keys: Ints, false_share: float) -> Mask:
    if (chances := _chances(columns, keys)) is None:
        return np.zeros(len(keys), dtype=bool)
    return _unlikely_twins(chances, keys, false_share)


def _chances(columns: Sequence[Column], keys: Ints) -> Floats | None:
    """The twins that each key can expect by chance, or None if no twin can be a copy."""
    _, firsts, sizes = np.unique(keys, return_index=True, return_counts=True)
    most = min(MAX_VARIANTS, 2 * len(columns))
    # One value does not make two rows one item, and nor do a few combinations that all recur.
    if len(firsts) == len(keys) or len(columns) < 2 or np.median(sizes) > most:
        return None
    return chance_twins(_at(columns, firsts), sizes)


def _unlikely_twins(chances: Floats, keys: Ints, false_share: float) -> Mask:
    """(N,) From the twins that each key can expect by chance."""
    twinned, ranked = np.flatnonzero(np.bincount(keys) > 1), np.sort(chances)
    # Each pair of twins is expected by both of its rows.
    expected = np.cumsum(ranked)[np.searchsorted(ranked, chances[twinned], "right") - 1] / 2
    is_found = beyond_chance(chances[twinned], expected, false_share, MAX_CHANCE)
    return np.isin(keys, twinned[is_found])
