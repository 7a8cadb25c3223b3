"""Each row's given label against its strongest rival: most of what the method needs of a row."""

from typing import NamedTuple

import numpy as np

from clwidgets.core.arrays import CODE, Floats, Ints


class Contest(NamedTuple):
    """Arrays with one entry for each row."""

    given: Floats
    """The probability of the given label."""
    rival: Floats
    """The largest probability of any other class."""
    top: Ints
    """The most probable class. A tie goes to the given label, else to the first class."""


def contest(block: Floats, codes: Ints) -> Contest:
    """Compare the labels `codes` (n,) with probabilities (n, K). No code may be -1."""
    others = np.array(block, order="C")
    values = others.reshape(-1)
    starts = np.arange(0, others.size, others.shape[1])
    cells = starts + codes
    given = values.take(cells)
    values[cells] = -1
    rival_class = others.argmax(axis=1)
    rival = values.take(starts + rival_class)
    return Contest(given, rival, np.where(rival > given, rival_class, codes).astype(CODE))


def rival_classes(block: Floats, codes: Ints) -> Ints:
    """The most probable class other than the given one."""
    others = np.array(block)
    others[np.arange(len(block)), codes] = -1
    return others.argmax(axis=1).astype(CODE)
