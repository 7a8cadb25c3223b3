"""From pairs of copies to groups, and to each test row's copy in a training set."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask

NO_PAIRS: Ints = np.zeros((2, 0), np.intp)


class Copies(NamedTuple):
    items: Ints
    """(N,) For each row, the position of the first of its exact copies, which may be its own."""
    pairs: Ints
    """(2, P) The items that are near copies, the closest first."""


def first_alike(keys: Ints, counts: Mask) -> Ints:
    """For each row that `counts`, the first such row with its key. Any other stands alone."""
    items, rows = np.arange(len(keys)), np.flatnonzero(counts)
    _, firsts, inverse = np.unique(keys[rows], return_index=True, return_inverse=True)
    items[rows] = rows[firsts][inverse]
    return items


def copy_groups(copies: Copies, n_rows: int) -> Ints:
    """For each of the first rows, its group among them, numbered as they appear, or else -1."""
    centres = _centres(copies.pairs[:, (copies.pairs < n_rows).all(axis=0)], n_rows)
    centres = centres[copies.items[:n_rows]]
    has_copy = np.bincount(centres)[centres] > 1
    groups = np.full(n_rows, -1)
    groups[has_copy] = pd.factorize(centres[has_copy])[0]
    return groups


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
