"""From pairs of copies to groups, and to each test row's copy in a training set."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.containers import is_sparse

NO_PAIRS: Ints = np.zeros((2, 0), np.intp)
# More rows than this that are merely alike are a region of the data, or come from a template.
MAX_COPIES = 20
# The share of the pairs that chance may explain, and the most chance that a near one may have.
FALSE_SHARE, MAX_CHANCE = 0.05, 0.005


class Copies(NamedTuple):
    items: Ints
    """(N,) For each row, the position of the first of its exact copies, which may be its own."""
    pairs: Ints
    """(2, P) The items that are near copies, the closest first."""

    def with_near(self, keys: Ints, near: Callable[[Ints], Ints]) -> "Copies":
        """One row is searched for each key but -1, or a row's neighbours could all be its twins."""
        rows = np.flatnonzero((keys >= 0) & (first_alike(keys) == np.arange(len(keys))))
        pairs = self.items[rows[near(rows)]] if len(rows) > 1 else NO_PAIRS
        return Copies(self.items, np.hstack([self.pairs, pairs]))


def number_rows(array: Any) -> Ints:
    """Equal numbers, from 0 up, for the identical rows of an array or a sparse matrix."""
    if is_sparse(array):
        matrix = array.sorted_indices()
        spans = (slice(*ends) for ends in pairwise(matrix.indptr))
        rows = (matrix.indices[span].tobytes() + matrix.data[span].tobytes() for span in spans)
    else:
        rows = (row.tobytes() for row in array)
    return pd.factorize(np.fromiter(map(hash, rows), np.int64))[0]


def first_alike(keys: Ints) -> Ints:
    """For each row, the first with its key. One whose key is -1 stands alone."""
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return np.where(keys < 0, np.arange(len(keys)), firsts[inverse])


def beyond_chance(chances: Floats, n_rows: int, are_twins: bool = False) -> Mask:
    """The most pairs of which chance would explain only a small share (Benjamini-Hochberg).

    Each has the chance that one of the `n_rows` has another row so close. Less is asked of twins,
    whose chances are estimated with more caution.
    """
    n_found = np.searchsorted(np.sort(chances), chances, "right")
    share, limit = (2 * FALSE_SHARE, 1) if are_twins else (FALSE_SHARE, MAX_CHANCE)
    passes = (n_rows * chances / 2 <= share * n_found) & (chances <= limit)
    return chances <= chances[passes].max(initial=-1)


def copy_groups(copies: Copies, n_rows: int | None = None) -> Ints:
    """For each of the first rows, or all, its group among them, numbered as they appear, or -1."""
    n_rows = n_rows or len(copies.items)
    centres = _centres(copies.pairs[:, (copies.pairs < n_rows).all(axis=0)], n_rows)
    centres = centres[copies.items[:n_rows]]
    has_copy = np.bincount(centres)[centres] > 1
    groups = np.full(n_rows, -1)
    groups[has_copy] = pd.factorize(centres[has_copy])[0]
    return groups


def fold_groups(groups: Ints) -> Ints | None:
    """The `copy_groups` with a group for every row, or None if plain folds will do.

    A group of over a twentieth of the rows would unbalance the folds, and is left to them.
    """
    sizes = np.bincount(groups + 1)[groups + 1]
    is_kept = (groups >= 0) & (sizes <= max(MAX_COPIES, len(groups) / 20))
    return first_alike(np.where(is_kept, groups, -1)) if is_kept.any() else None


def later_copies(copies: Copies, n_rows: int) -> Ints:
    """For each of the first rows, its closest copy's position among the rest, or else -1."""
    items, pairs = copies
    exact = np.full(len(items), -1)
    present, firsts = np.unique(items[n_rows:], return_index=True)
    exact[present] = firsts
    sources, targets = pairs.T.ravel(), pairs[::-1].T.ravel()
    is_later = exact[targets] >= 0
    linked, closest = np.unique(sources[is_later], return_index=True)
    near = np.full(len(items), -1)
    near[linked] = exact[targets[is_later][closest]]
    return np.where(exact >= 0, exact, near)[items[:n_rows]]


def _centres(pairs: Ints, n_rows: int) -> Ints:
    """Each item joins one that it is near to, or failing that one two steps away.

    Were every pair to join its groups, a chain of small steps would end far from where it began.
    """
    near: dict[int, dict[int, None]] = {}
    for first, second in pairs.T.tolist():
        near.setdefault(first, {})[second] = near.setdefault(second, {})[first] = None
    centre_of: dict[int, int] = {}
    for item in sorted(near, key=lambda item: (-len(near[item]), item)):
        free = [each for each in near[item] if each not in centre_of]
        if free and item not in centre_of:
            centre_of |= dict.fromkeys([item, *free], item)
    centres = np.arange(n_rows)
    for item, others in near.items():
        centres[item] = centre_of[item if item in centre_of else next(iter(others))]
    return centres
