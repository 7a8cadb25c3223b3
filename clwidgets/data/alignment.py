"""Make sure that X, y and the rest speak of the same rows in the same order."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.errors import InputError
from clwidgets.wording import listed, plain


def shared_index(**inputs: Any) -> pd.Index:
    """The index of the first input that has one, after checking that all of them agree."""
    given = {name: value for name, value in inputs.items() if value is not None}
    n_rows = _shared_length(given)
    indexes = {
        name: value.index
        for name, value in given.items()
        if isinstance(value, pd.Series | pd.DataFrame)
    }
    for first, second in combinations(indexes, 2):
        if not indexes[first].equals(indexes[second]):
            _refuse_conflict(first, indexes[first], second, indexes[second])
    return next(iter(indexes.values()), pd.RangeIndex(n_rows)).copy()


def _shared_length(inputs: dict[str, Any]) -> int:
    lengths = {name: _length(name, value) for name, value in inputs.items()}
    if len(set(lengths.values())) > 1:
        each = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise InputError(f"The numbers of rows differ: {each}. Pass the same rows in each.")
    if not any(lengths.values()):
        raise InputError("There are no rows. Check the filter or the file that the data came from.")
    return max(lengths.values())


def _length(name: str, value: Any) -> int:
    try:
        return int(value.shape[0]) if hasattr(value, "shape") else len(value)
    except (TypeError, IndexError):
        raise InputError(
            f"{name} must hold one entry for each row, but it is a {type(value).__name__}."
        ) from None


def _refuse_conflict(name: str, index: pd.Index, other_name: str, other: pd.Index) -> None:
    """Unequal indexes may stand only if one is 0, 1, 2... and the other is no reordering of it."""
    start = f"The indexes of {name} ({listed(index, 3)}) and {other_name} ({listed(other, 3)})"
    by_position = "If the rows already match by position, pass one of them with .to_numpy()."
    if index.nlevels == other.nlevels and index.isin(other).all() and other.isin(index).all():
        raise InputError(
            f"{start} hold the same values in another order. "
            f"Line them up with {other_name}.loc[{name}.index]. {by_position}"
        )
    fresh = pd.RangeIndex(len(index))
    if not index.equals(fresh) and not other.equals(fresh):
        raise InputError(f"{start} differ. Select the same rows in both. {by_position}")


def find_positions(index: pd.Index, rows: Any) -> Any:
    """The positions of index labels, given as to `.loc`: one, several, or a boolean mask."""
    if isinstance(rows, pd.DataFrame):
        rows = rows.index
    if isinstance(rows, slice):
        return np.arange(len(index))[index.slice_indexer(rows.start, rows.stop, rows.step)]
    is_one = not pd.api.types.is_list_like(rows) or (isinstance(rows, tuple) and index.nlevels > 1)
    wanted = pd.Index([rows] if is_one else rows if hasattr(rows, "dtype") else list(rows))
    if wanted.empty:
        return np.empty(0, dtype=np.intp)
    if wanted.inferred_type == "boolean" and index.inferred_type != "boolean":
        shared_index(data=pd.Series(index=index), mask=wanted if is_one else rows)
        return np.flatnonzero(wanted.to_numpy(dtype=bool, na_value=False))
    return _look_up(index, wanted)


def _look_up(index: pd.Index, wanted: pd.Index) -> Any:
    if index.is_unique:
        positions = index.get_indexer(wanted)
    elif len(repeated := wanted[wanted.isin(index[index.duplicated()])]):
        raise InputError(
            f"The index label {listed(repeated.unique())} is ambiguous: it is repeated, so it "
            "names more than one row. Pass a boolean mask, or call reset_index() on the data first."
        )
    else:
        firsts = np.flatnonzero(~index.duplicated())
        positions = np.append(firsts, -1)[index[firsts].get_indexer(wanted)]
    if (positions < 0).any():
        raise InputError(
            f"No row has the index label {listed(wanted[positions < 0])}. "
            f"Name rows as with .loc, for example {plain(index[0])!r}."
        )
    return positions
