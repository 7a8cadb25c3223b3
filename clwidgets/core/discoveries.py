"""Which of many coincidences are too unlikely to be chance."""

import numpy as np

from clwidgets.core.arrays import Floats, Mask


def beyond_chance(chances: Floats, expected: Floats, false_share: float, limit: float) -> Mask:
    """The most matches of which chance would explain at most `false_share` (Benjamini-Hochberg).

    `chances` has each match's own, and `expected` how many as unlikely as it chance would bring.
    However many true matches there are, they cannot vouch for one whose chance is over the `limit`.
    """
    n_found = np.searchsorted(np.sort(chances), chances, "right")
    passes = (expected <= false_share * n_found) & (chances <= limit)
    return chances <= chances[passes].max(initial=-1)
