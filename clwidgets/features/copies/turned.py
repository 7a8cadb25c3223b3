"""Photographs that are the same but for quarter turns or a mirror."""

import numpy as np
from scipy.fft import dctn

from clwidgets.core.arrays import Floats, Ints
from clwidgets.features.copies.vectors import near_vectors
from clwidgets.features.distances.search import FEW_TREES
from clwidgets.features.sketches import thumbnails_of

# The right turn leaves at most this share of the distance between the two.
LEFT_OVER = 0.15
_SIDES = 2, 3


def turned_copies(sketches: Floats, codes: Ints) -> Ints:
    """(2, P) `codes` are the rows' labels, or -1."""
    thumbnails = thumbnails_of(sketches)
    # A mirror changes only the signs of the waves, and a quarter turn also swaps their directions.
    waves = np.abs(dctn(thumbnails, axes=_SIDES, norm="ortho"))
    pairs = near_vectors(
        (waves + waves.swapaxes(*_SIDES)).reshape(len(waves), -1), codes, FEW_TREES
    )
    first, second = thumbnails[pairs]
    turns = (np.rot90(s, n, _SIDES) for s in (second, second.swapaxes(*_SIDES)) for n in range(4))
    squares = np.array([np.square(first - each).sum(axis=(1, 2, 3, 4)) for each in turns])
    return pairs[:, squares.min(axis=0) < LEFT_OVER**2 * squares[0]]
