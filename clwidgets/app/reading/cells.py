"""Give each column a type only where writing it out again would change no cell.

pandas' own choice would turn 007 into 7, a whole number beside a gap into 7.0, and a long one
into its nearest float.
"""

from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any

import pandas as pd

_LARGEST_EXACT_FLOAT = 2**53
# A Parquet decimal has 38 digits, for the whole column.
_DECIMAL = r"-?\d{1,15}(?:\.\d{1,22})?"


def from_texts(column: pd.Series, *, is_label: bool) -> pd.Series:
    """Numbers such as 1.50, which a float would spell otherwise, become decimals."""
    texts = column.dropna().astype(object)
    kinds: list[Callable[[str], Any]] = [int, float]
    if not is_label and texts.str.fullmatch(_DECIMAL).all():
        kinds.append(Decimal)
    for kind in kinds if len(texts) else ():
        with suppress(ValueError):
            if all(str(kind(text)) == text for text in texts):
                numbers = pd.Series(map(kind, texts), texts.index, object)
                # float reads "nan" too, which would leave a gap.
                if numbers.notna().all():
                    return from_values(numbers.reindex(column.index))
    return column


def from_values(column: pd.Series) -> pd.Series:
    """For Python objects, as a workbook or JSON holds."""
    values = column.dropna()
    kind = pd.api.types.infer_dtype(values)
    if kind == "integer":
        with suppress(OverflowError, TypeError):
            whole = values.astype("int64")
            return whole.astype("Int64").reindex(column.index) if column.hasnans else whole
        return column.map(str, na_action="ignore")
    if kind == "mixed-integer-float" and values.abs().max() > _LARGEST_EXACT_FLOAT:
        return column
    return column.infer_objects()
