"""Labels that a person has checked, for some of the rows."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.data.data import Data
from clwidgets.errors import InputError
from clwidgets.labels.classes import is_missing
from clwidgets.labels.target import Codes, Target, differs
from clwidgets.wording import listed


def read_trusted(data: Data, target: Target, labels: Any, taker: str) -> tuple[Ints, Codes]:
    """The positions, each once, and their codes. A missing label says nothing."""
    if isinstance(labels, dict):
        labels = pd.Series(labels, dtype=object)
    elif isinstance(labels, list | np.ndarray) and len(labels) == len(data.index):
        labels = pd.Series(list(labels), data.index, dtype=object)
    if not isinstance(labels, pd.Series):
        raise InputError(
            f"{taker} takes a Series of labels on the data's index, or one label for each row, "
            f"not a {type(labels).__name__}."
        )
    is_whole = labels.index.equals(data.index)
    values = labels.tolist()
    is_given = np.array([pd.api.types.is_list_like(v) or not is_missing(v) for v in values], bool)
    # A whole column needs no look-up, so its index may repeat as the data's does.
    positions = np.flatnonzero(is_given) if is_whole else data.positions(labels.index[is_given])
    codes = target.codes[positions].copy()
    for line, place in enumerate(np.flatnonzero(is_given)):
        codes[line] = target.encode(values[place])
    _, firsts, copies = np.unique(positions, return_index=True, return_inverse=True)
    if (is_at_odds := differs(codes, codes[firsts][copies])).any():
        rows = listed(data.index[np.unique(positions[is_at_odds])])
        raise InputError(f"Row {rows} is given more than one label. Keep one for each row.")
    return positions[np.sort(firsts)], codes[np.sort(firsts)]
