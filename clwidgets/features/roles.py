"""What a column of a tidy table is to a model."""

import re
from typing import Literal, TypeAlias

import pandas as pd

Role: TypeAlias = Literal["number", "date", "category", "text", "id", "empty"]

MAX_CATEGORIES = 40
ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|index|key|no|number|row|unnamed: \d+))$|[a-z]I[dD]$")


def column_roles(table: pd.DataFrame) -> dict[str, Role]:
    """A column counts as an id only if the table has something else to learn from."""
    roles = {name: _role(column) for name, column in table.items()}
    ids: dict[str, Role] = {name: "id" for name, column in table.items() if _is_id(column)}
    return roles | ids if len(ids) < table.notna().any().sum() else roles


def could_be_id(column: pd.Series) -> bool:
    """Whether copies of one item may differ by this column.

    It asks for less than the role "id" does. A wrong yes here only keeps more rows in one fold,
    whereas there it would hide a measurement, or text with no spaces, from the model.
    """
    if column.dtype.kind == "M" or not column.is_unique:
        return False
    if column.dtype.kind == "f":
        return bool((column % 1 == 0).all())
    return not column.astype(str).str.contains(" ").any()


def _is_id(column: pd.Series) -> bool:
    """Row numbers, keys and file names. In data sorted by label they give the label away."""
    values = column.dropna()
    if len(values) < 20 or values.dtype.kind == "M" or values.nunique() < 0.95 * len(values):
        return False
    if values.dtype.kind != "f":
        return values.str.fullmatch(r"[!-~]*\d[!-~]*").mean() > 0.9
    is_counter = values.max() - values.min() < 2 * len(values)
    return (values % 1 == 0).all() and (is_counter or bool(ID_NAME.search(str(column.name))))


def _role(column: pd.Series) -> Role:
    if column.isna().all():
        return "empty"
    if column.dtype.kind in "fM":
        return "date" if column.dtype.kind == "M" else "number"
    return "category" if column.nunique() <= min(MAX_CATEGORIES, column.count() / 2) else "text"
