"""Each row's given label against its strongest rival: most of what the method needs of a row."""

from typing import NamedTuple

import numpy as np

from clwidgets.core.arrays import CODE, Floats, Ints

# NumPy reduces short rows slowly, so up to this width a block is worth transposing.
FEW_CLASSES = 32


class Margins(NamedTuple):
    """Arrays with one entry for each row."""

    given: Floats
    """The probability of the given label."""
    rival: Floats
    """The largest probability of any other class."""
    top: Ints
    """The most probable class. A tie goes to the given label, else to the first class."""


def margins(block: Floats, codes: Ints) -> Margins:
    """Compare the labels `codes` (n,) with probabilities (n, K). No code may be -1."""
    compare = _along_columns if block.shape[1] <= FEW_CLASSES else _along_rows
    given, rival, rival_class = compare(block, codes)
    # A product, since np.where stumbles on a condition that follows no pattern.
    return Margins(given, rival, codes + (rival > given) * (rival_class - codes))


def _along_rows(block: Floats, codes: Ints) -> tuple[Floats, Floats, Ints]:
    others = np.array(block, order="C")
    starts = np.arange(0, others.size, others.shape[1])
    given = _take_out(others, starts + codes)
    rival_class = others.argmax(axis=1)
    return given, others.take(starts + rival_class), rival_class.astype(CODE)


def _along_columns(block: Floats, codes: Ints) -> tuple[Floats, Floats, Ints]:
    n_rows, n_classes = block.shape
    others = np.array(block.T, order="C")
    given = _take_out(others, codes * np.intp(n_rows) + np.arange(n_rows))
    rival = others.max(axis=0)
    countdown = np.arange(n_classes, 0, -1, dtype=np.uint8)[:, None]
    return given, rival, n_classes - ((others == rival).view(np.uint8) * countdown).max(axis=0)


def _take_out(others: Floats, cells: Ints) -> Floats:
    taken = others.take(cells)
    others.reshape(-1)[cells] = -1
    return taken


def rival_classes(block: Floats, codes: Ints) -> Ints:
    """The most probable class other than the given one."""
    return _along_rows(block, codes)[2]
