"""What a column of a tidy table is to a model."""

from typing import Literal, TypeAlias

import pandas as pd

from clwidgets.data.profile import ColumnProfile

Role: TypeAlias = Literal["number", "date", "category", "text", "image", "id", "empty"]

MAX_CATEGORIES = 40
# A column of numbers with more values than this is a measurement.
MAX_LEVELS = 20
LEAST_DISTINCT_SHARE = 0.25


def is_wordy(column: pd.Series) -> bool:
    return ColumnProfile(column).holds_phrases


def could_be_id(column: pd.Series) -> bool:
    """Whether copies of one item may differ by this column.

    It asks for less than the role "id" does. A wrong yes here only keeps more rows in one fold,
    whereas there it would hide a measurement or a name from the model.
    """
    if column.dtype.kind == "M" or not column.is_unique:
        return False
    if column.dtype.kind == "f":
        return bool((column % 1 == 0).all())
    return not is_wordy(column)


def holds_items(column: pd.Series, is_alone: bool = False) -> bool:
    """Whether the rows are its texts, rather than having names, categories or remarks in it."""
    if pd.api.types.infer_dtype(column) != "string":
        return False
    is_varied = column.nunique() >= LEAST_DISTINCT_SHARE * len(column)
    return (is_varied or is_wordy(column)) if is_alone else (is_varied and is_wordy(column))


def role_of(column: pd.Series) -> Role:
    if column.isna().all():
        return "empty"
    if column.dtype.kind in "fM":
        return "date" if column.dtype.kind == "M" else "number"
    return "category" if column.nunique() <= min(MAX_CATEGORIES, column.count() / 2) else "text"
