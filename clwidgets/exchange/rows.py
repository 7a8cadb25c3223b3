"""The rows that were not excluded, in the container that they came in."""

from array import array
from collections import UserList, deque
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.data import hugging_face
from clwidgets.data.containers import as_narwhals, is_foreign, is_sparse
from clwidgets.data.data import read_data
from clwidgets.errors import InputError

_TAKES_A_MASK = np.ndarray | pd.DataFrame | pd.Series | pd.Index | pd.api.extensions.ExtensionArray


def kept_rows(container: Any, kept: Mask) -> Any:
    if hugging_face.is_hugging_face(container):
        return hugging_face.filtered(container, kept)
    if is_foreign(container):
        return as_narwhals(container)[np.flatnonzero(kept)].to_native()
    if is_sparse(container):
        return container.tocsr()[kept].asformat(container.format)
    if isinstance(container, _TAKES_A_MASK):
        return container[kept]
    if isinstance(container, list | range):
        return list(compress(container, kept))
    if isinstance(container, tuple):
        return tuple(compress(container, kept))
    if isinstance(container, deque):
        return deque(compress(container, kept), container.maxlen)
    if isinstance(container, UserList):
        return UserList(compress(container, kept))
    if isinstance(container, array):
        return array(container.typecode, compress(container, kept))
    return _checked_selection(container, kept)


def _checked_selection(container: Any, kept: Mask) -> Any:
    """Tensors select by a mask. Other classes may fail, or take it for the rows 0 and 1."""
    with suppress(Exception):  # A class of the user's own can raise anything.
        selection = container[kept]
        expected = _as_table(container)[kept].reset_index(drop=True)
        if expected.equals(_as_table(selection)) if kept.any() else len(selection) == 0:
            return selection
    raise InputError(
        f"corrected() cannot give a {type(container).__name__} back whole. Apply the review "
        "yourself: review.labels has every row's label, and review.decisions has the excluded "
        "rows. Or give find_issues a DataFrame, an array or a list."
    )


def _as_table(container: Any) -> pd.DataFrame:
    data = read_data(container)
    if data.frame is not None:
        return data.frame.reset_index(drop=True)
    return pd.DataFrame(data.array.reshape(len(data.index), -1))
