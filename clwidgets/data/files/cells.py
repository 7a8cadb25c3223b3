"""Give each column a type only where that loses nothing.

pandas' own choice would turn 007 into 7, a whole number beside a gap into 7.0, and a long one
into its nearest float.
"""

from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow import compute

_LARGEST_EXACT_FLOAT = 2**53
_WHOLE = r"^(0|-?[1-9]\d*)$"
_FRACTION = r"^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][+-]?\d\d?)?$"
# Among so few values, 1.10 may be a code or a class, and another than 1.1.
_FEW_VALUES = 100
SAMPLE_ROWS = 1_000


def from_texts(texts: pa.ChunkedArray) -> pd.Series:
    """Arrow may have read it as numbers already."""
    if texts.type != pa.string():
        return texts.to_pandas()
    sample = (texts.drop_null() if texts.null_count else texts)[:SAMPLE_ROWS]
    with suppress(pa.ArrowInvalid):  # A later cell is no number, or too long for one.
        if _all_match(sample, _WHOLE):
            whole = texts.cast(pa.int64())
            # As 007 would be.
            if compute.all(compute.equal(whole.cast(pa.string()), texts)).as_py():
                return whole.to_pandas(types_mapper=nullable_type if whole.null_count else None)
        elif holds_fractions(sample):
            return texts.cast(pa.float64()).to_pandas()
    return texts.to_pandas()


def holds_fractions(texts: pa.ChunkedArray) -> bool:
    if not _all_match(texts, _FRACTION) or _all_match(texts, _WHOLE):
        return False
    values = texts.drop_null().unique().to_pylist()
    return len(values) > _FEW_VALUES or all(str(float(text)) == text for text in values)


def _all_match(texts: pa.ChunkedArray, pattern: str) -> bool:
    return bool(compute.all(compute.match_substring_regex(texts, pattern)).as_py())


def nullable_type(kind: pa.DataType) -> Any:
    """pandas' type for whole numbers or booleans with gaps."""
    if pa.types.is_integer(kind):
        return pd.api.types.pandas_dtype(str(kind).replace("u", "U").replace("i", "I"))
    return pd.BooleanDtype() if pa.types.is_boolean(kind) else None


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


def as_plain(value: Any) -> Any:
    """With Python's own types, and None for a gap."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | set):
        return list(map(as_plain, value))
    return None if pd.isna(value) is True else value
