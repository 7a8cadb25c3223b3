"""The user's own columns, for showing, sorting and searching."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.data import Data
from clwidgets.data.profile import ColumnProfile, holds_strings


def own_columns(data: Data) -> pd.DataFrame:
    """Every column but the label's, on the user's index. Images and sparse matrices have none."""
    if data.frame is not None:
        is_own = [name not in data.label_columns for name in data.frame.columns]
        return data.frame.loc[:, is_own].set_axis(data.index)
    if isinstance(data.array, np.ndarray) and data.array.ndim == 2:
        return pd.DataFrame(data.array, data.index, copy=False)
    return pd.DataFrame(index=data.index)


def own_profiles(data: Data) -> list[ColumnProfile]:
    """Those of `own_columns`. The columns of an array have none."""
    return [each for each in data.profiles if each.name not in data.label_columns]


def sort_order(values: Any, descending: bool) -> Ints:
    """Positions in sorted order. Gaps go last, ties keep input order, and case does not count."""
    column = pd.Series(values).reset_index(drop=True)
    if column.dtype == np.float16:
        column = column.astype(np.float32)
    if isinstance(column.dtype, pd.CategoricalDtype) and not column.cat.ordered:
        ranks = np.argsort(sort_order(column.cat.categories, False))
        column = pd.Series(np.append(ranks, np.nan)[column.cat.codes])
    elif holds_strings(column):
        # Arrow sorts text three times as fast as Python does, but refuses lone surrogates.
        with suppress(UnicodeEncodeError):
            column = column.astype("string[pyarrow]")
        column = column.str.lower()
    try:
        return column.array.argsort(ascending=not descending, kind="stable")
    except (TypeError, ValueError, NotImplementedError):  # values of mixed kinds, or lists
        return sort_order(column.map(str, na_action="ignore").astype(object), descending)


def contains(column: pd.Series, term: str) -> Mask:
    """Text holds the term's words, in any case. A number equals it. A date starts with it."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        found = contains(column.cat.categories.to_series(), term)
        return np.append(found, False)[column.cat.codes]
    if column.dtype.kind in "iuf":
        found = np.zeros(len(column), bool)
        with suppress(ValueError, OverflowError):
            number = int(term) if term.isdigit() and column.dtype.kind != "f" else float(term)
            found = (column == number).to_numpy(dtype=bool, na_value=False)
        return found
    if column.dtype.kind == "M":
        return _in_period(column, term)
    if column.dtype.kind == "b":
        return contains(column.astype("category").cat.rename_categories(str), term)
    text = column if holds_strings(column) else column.map(str, na_action="ignore").astype(object)
    if text.isna().all():
        return np.zeros(len(column), bool)
    return has_words(text, term)


def has_words(text: pd.Series, term: str) -> Mask:
    """As the page's type-ahead matches: in any order, and with an underscore for a space."""
    lower, found = text.str.lower(), np.ones(len(text), bool)
    for word in term.lower().replace("_", " ").split() or [term]:
        found &= lower.str.contains(word, regex=False).to_numpy(dtype=bool, na_value=False)
    return found


def equals(column: pd.Series, values: tuple[Any, ...]) -> Mask:
    """Whether each cell is one of the values."""
    found, cells = np.zeros(len(column), bool), comparable(column)
    for value in values:
        value = str(value) if pd.api.types.is_list_like(value) else value
        if pd.isna(value):
            found |= column.isna().to_numpy()
        else:
            found |= (cells == value).to_numpy(dtype=bool, na_value=False)
    return found


def comparable(column: pd.Series) -> pd.Series:
    """With any list in a cell as its text."""
    if column.dtype != object or holds_strings(column):
        return column
    return column.map(lambda cell: str(cell) if pd.api.types.is_list_like(cell) else cell)


def _in_period(column: pd.Series, term: str) -> Mask:
    if re.fullmatch(r"\d{4}(-\d\d){0,2}", term):
        with suppress(ValueError):
            period = pd.Period(term)
            times = column.dt.tz_localize(None)
            return times.between(period.start_time, period.end_time).to_numpy(bool, na_value=False)
    return np.zeros(len(column), bool)
