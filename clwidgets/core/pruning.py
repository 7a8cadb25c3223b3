"""The paper's ways to flag as many rows as the calibrated joint says are mislabelled."""

from collections.abc import Iterator

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask


def rows_by_class(codes: Ints) -> Iterator[tuple[int, Ints]]:
    """Each class that has rows, with their positions."""
    order = np.argsort(codes, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        if len(rows) and codes[rows[0]] >= 0:
            yield int(codes[rows[0]]), rows


def prune_by_class(given: Floats, codes: Ints, calibrated: Ints) -> Mask:
    """In each class, flag the rows whose given label is least probable."""
    flagged = np.zeros(len(codes), dtype=bool)
    for code, rows in rows_by_class(codes):
        n_noisy = calibrated[code].sum() - calibrated[code, code]
        flagged[rows[np.argsort(given[rows], kind="stable")[:n_noisy]]] = True
    return flagged


def prune_by_noise_rate(probabilities: Floats, codes: Ints, calibrated: Ints) -> Mask:
    """For each cell off the diagonal, flag the rows that lean furthest to its true class.

    The rows may be those of only some classes, as long as each class is whole.
    """
    flagged = np.zeros(len(codes), dtype=bool)
    for code, rows in rows_by_class(codes):
        for true in np.setdiff1d(np.flatnonzero(calibrated[code]), code):
            lead = probabilities[rows, code] - probabilities[rows, true]
            flagged[rows[np.argsort(lead, kind="stable")[: calibrated[code, true]]]] = True
    return flagged


def spare_last_rows(flagged: Mask, given: Floats, codes: Ints) -> Mask:
    """Leave each class at least one row: the one whose label is most probable."""
    spared = flagged.copy()
    for _, rows in rows_by_class(codes):
        if flagged[rows].all():
            spared[rows[given[rows].argmax()]] = False
    return spared
