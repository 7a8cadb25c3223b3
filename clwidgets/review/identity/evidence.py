"""Whether an agreement between two tables is more than unrelated data would show."""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.data.profile import ColumnProfile
from clwidgets.review.identity.exact_values import VALUES

_CHANCE_OF_A_TWIN, _SIGNIFICANCE = 0.01, 1e-4
_WIDE = 30


def are_distinctive(samples: list[Any], n_rows: int) -> bool:
    """Whether an unrelated table would seldom hold a given row of these columns.

    A counter, such as 1, 2, 3 or img_1.png, recurs in other tables. It only picks out which of
    their rows has to agree in the other columns.
    """
    if samples and not isinstance(samples[0], pd.Series):
        array = samples[0]
        if not isinstance(array, np.ndarray) or array[0].size > _WIDE:
            return True
        samples = [pd.Series(column) for column in array.reshape(len(array), -1).T]
    chance, rivals = 1.0, n_rows
    for column in samples:
        shares = pd.Series(VALUES.of(column)).value_counts(normalize=True)
        if 2 * len(shares) > len(column) and ColumnProfile(column).is_distinctive(n_rows):
            return True
        is_counter = len(shares) == len(column)
        chance, rivals = (chance, 1) if is_counter else (chance * (shares**2).sum(), rivals)
    return chance * rivals < _CHANCE_OF_A_TWIN


def is_telling(sequence: Any, n_mismatches: int = 0) -> bool:
    """Whether a sequence is too irregular to recur by chance, as a sorted or cyclic one does.

    What it tells is its compressed size in bytes, less what it takes to list the mismatches.
    """
    steps = np.diff(pd.factorize(sequence)[0]).astype(np.uint8)
    size = len(zlib.compress(steps.tobytes(), wbits=-15))
    return size - 3 * n_mismatches >= 20 + len(sequence) / 100


def is_beyond_chance(labels: Any, n_mismatches: int) -> bool:
    """Whether these agree with other labels far more often than unrelated ones would."""
    shares = pd.Series(labels).value_counts(normalize=True)
    return bool(n_mismatches < 2 / 3 * len(labels) * (1 - (shares**2).sum()))


def is_beyond_guessing(hashes: Any) -> bool:
    """Whether a column's values could not be put back in their rows by trying likely orders."""
    return 2 * len(pd.unique(hashes)) > max(len(hashes), 8) or is_telling(hashes)


def keeps_counts(old: Ints, new: Ints) -> bool:
    """Whether more rows have as many copies as before than in two draws from one population."""
    from scipy.stats import binom

    is_even = (old + new) % 2 == 0
    totals = (old + new)[is_even]
    chances = binom.pmf(totals // 2, totals, old.sum() / (old + new).sum())
    n_kept = int((old == new).sum())
    return n_kept > 0 and binom.sf(n_kept - 1, len(totals), chances.mean()) < _SIGNIFICANCE
