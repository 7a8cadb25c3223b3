"""Split rows into folds, keeping each group of rows on one side."""

import copy
import warnings
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.errors import InputError
from clwidgets.wording import counted

# The positions to train on, and those to predict.
Fold: TypeAlias = tuple[Ints, Ints]

# scikit-learn balances groups one at a time, which is better for a few and too slow for many.
FEW_GROUPS = 500


def make_folds(
    cv: Any,
    features: Any,
    strata: Ints,
    groups: Ints | None,
    random_state: int | None,
    labelled: Mask | None = None,
) -> list[Fold]:
    """Folds from a count, a splitter, or a list of (train, test) positions.

    From a count, the `labelled` rows are split as they would be without the others.
    """
    if random_state is None:
        # Left at None, scikit-learn would draw from NumPy's global state.
        random_state = int(np.random.default_rng().integers(2**31))
    if isinstance(cv, Integral):
        rows = slice(None) if labelled is None else labelled
        their_groups = None if groups is None else groups[rows]
        fold_of_row = np.zeros(len(strata), dtype=np.intp)
        fold_of_row[rows] = _assign_folds(int(cv), strata[rows], their_groups, random_state)
        return [
            (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
            for fold in np.unique(fold_of_row)
        ]
    if getattr(cv, "random_state", 0) is None:
        cv = copy.copy(cv)
        cv.random_state = random_state
    folds = [_checked(fold, len(strata)) for fold in _split(cv, features, strata, groups)]
    if not folds:
        raise InputError("cv gave no folds. If it is a generator, it has been used up already.")
    if groups is None:
        return folds
    return [(train[~np.isin(groups[train], groups[test])], test) for train, test in folds]


def _assign_folds(n_folds: int, strata: Ints, groups: Ints | None, seed: int) -> Ints:
    n_groups = len(strata) if groups is None else len(np.unique(groups))
    if not 2 <= n_folds <= n_groups:
        raise InputError(
            f"{counted(n_groups, 'row' if groups is None else 'group')} cannot be split into "
            f"{counted(n_folds, 'fold')}. It takes at least 2, and something to put in each.",
            "Add rows, or change",
            "cv",
        )
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    if np.unique(strata, return_counts=True)[1].max() < n_folds:
        return _deal(n_folds, strata, np.arange(len(strata)) if groups is None else groups, seed)
    if groups is not None and n_groups > FEW_GROUPS:
        return _deal(n_folds, strata, groups, seed)
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    splitter = kind(n_folds, shuffle=True, random_state=seed)
    fold_of_row = np.empty(len(strata), dtype=np.intp)
    for fold, (_, test) in enumerate(_split(splitter, strata, strata, groups)):
        fold_of_row[test] = fold
    return fold_of_row


def _deal(n_folds: int, strata: Ints, groups: Ints, seed: int) -> Ints:
    """Deal the groups out like cards, class by class and the largest first."""
    _, firsts, group_of_row, sizes = np.unique(groups, True, True, True)
    shuffle = np.random.default_rng(seed).permutation(len(firsts))
    turn = np.argsort(np.lexsort((shuffle, -sizes, strata[firsts])))
    return turn[group_of_row] % n_folds


def _split(cv: Any, features: Any, strata: Ints, groups: Ints | None) -> list[Any]:
    if isinstance(cv, str) or not (hasattr(cv, "split") or hasattr(cv, "__iter__")):
        raise InputError(f"cv must be a number of folds or a scikit-learn splitter, not {cv!r}.")
    if not hasattr(cv, "split"):
        return list(cv)
    with warnings.catch_warnings():
        # Small classes get a warning of our own, and groups are honoured whatever the splitter.
        warnings.filterwarnings("ignore", "The least populated class|The groups parameter")
        try:
            return list(cv.split(features, strata, groups))
        except ValueError as error:
            raise InputError(f"{type(cv).__name__} cannot split these rows: {error}") from error


def _checked(fold: Any, n_rows: int) -> Fold:
    try:
        train, test = (np.arange(n_rows)[np.asarray(side)] for side in fold)
    except (IndexError, TypeError, ValueError):
        raise InputError(
            f"Each fold of cv must be a pair (train, test) of positions from 0 to {n_rows - 1:,}. "
            "For a column of fold numbers, pass sklearn.model_selection.PredefinedSplit(column)."
        ) from None
    if len(shared := np.intersect1d(train, test)):
        raise InputError(
            f"A fold of cv trains on {counted(len(shared), 'row')} that it also predicts, which "
            "hides wrong labels. Keep the two sides apart."
        )
    return train, test
