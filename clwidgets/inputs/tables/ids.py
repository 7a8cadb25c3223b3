"""Columns that only name their rows."""

import re

import pandas as pd

ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|index|key|no|number|row|unnamed: \d+))$|[a-z]I[dD]$")


def is_id(column: pd.Series) -> bool:
    """Row numbers, keys and file names. In data sorted by label they give the label away."""
    values = column.dropna()
    if len(values) < 20 or values.dtype.kind == "M" or values.nunique() < 0.95 * len(values):
        return False
    if values.dtype.kind != "f":
        return values.str.fullmatch(r"[!-~]*\d[!-~]*").mean() > 0.9
    is_counter = values.max() - values.min() < 2 * len(values)
    return (values % 1 == 0).all() and (is_counter or bool(ID_NAME.search(str(column.name))))
