"""64-bit hashes of users' values. They are part of the review file's format and must not change.

A value hashes alike in every dtype that can hold it, so that a pandas upgrade, a trip through
polars or a gap that turns integers into floats leaves a row's identity alone.
"""

import datetime
import json
import numbers
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clwidgets.inputs.containers import is_sparse

Hashes: TypeAlias = NDArray[np.uint64]

_MISSING = np.uint64(0x9E3779B97F4A7C15)
_TEXT = np.uint64(0xA0761D6478BD642F)
_TIME = np.uint64(0xD6E8FEB86659FD93)
# Fractions keep 12 digits, because reading a CSV file disturbs the last few.
_DROPPED_BITS = 12
_BLOCK_VALUES = 1 << 16


def mix(values: Any) -> Hashes:
    """The SplitMix64 finaliser. It keeps 0 at 0, so a sparse matrix hashes like a dense one."""
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> 31)


def hash_texts(texts: Any) -> Hashes:
    """Each text's UTF-8 is hashed as a row of 8-byte words. The zeros that pad it add nothing."""
    encoded = np.array([text.encode("utf-8", "surrogatepass") for text in texts], dtype=object)
    lengths = np.fromiter(map(len, encoded), np.uint64, len(encoded))
    hashes = mix(lengths + _TEXT)
    # Texts of about one length go together, or a long one would have all the rest padded.
    powers = np.frexp(lengths // 8)[1]
    for power in np.unique(powers).tolist():
        rows = np.flatnonzero(powers == power)
        words = encoded[rows].astype(f"S{8 << power}").view("<u8")
        hashes[rows] += hash_rows(words.reshape(len(rows), -1))
    return hashes


def hash_column(column: pd.Series) -> Hashes:
    """One hash for each value."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return _hash_numbers(column.to_numpy())
    try:
        codes, distinct = _factorize(column)
    except (TypeError, NotImplementedError):  # lists, arrays and images
        return np.array([_hash_value(value) for value in column], dtype=np.uint64)
    if isinstance(distinct, pd.CategoricalIndex):
        distinct = distinct.astype(distinct.categories.dtype)
    return np.append(_hash_distinct(distinct), _MISSING)[codes]


def hash_rows(array: Any) -> Hashes:
    """One hash for each row of a numeric array or a CSR matrix."""
    width = int(np.prod(array.shape[1:]))
    weights = mix(np.arange(1, width + 1, dtype=np.uint64)) | np.uint64(1)
    if is_sparse(array):
        terms = mix(_hash_numbers(array.data) * weights[array.indices])
        return np.diff(np.append(np.uint64(0), np.cumsum(terms))[array.indptr])
    step = max(1, _BLOCK_VALUES // width)
    blocks = (
        array[start : start + step].reshape(-1, width) for start in range(0, len(array), step)
    )
    return np.concatenate([mix(_hash_numbers(block) * weights).sum(axis=1) for block in blocks])


def _factorize(column: pd.Series) -> tuple[Any, pd.Index]:
    if column.dtype != object and getattr(column.dtype, "storage", None) != "python":
        return pd.factorize(column)
    # Given nothing but strings, pandas reads each only as far as its first NUL.
    with_gap = pd.Series(np.append(column.to_numpy(object), np.array(None)), dtype=object)
    codes, distinct = pd.factorize(with_gap)
    return codes[:-1], distinct


def _hash_numbers(values: Any) -> Hashes:
    if values.dtype.kind != "f":
        return mix(values.astype(np.uint64))
    values = values.astype(np.float64)
    is_whole = (values == np.floor(values)) & (np.abs(values) < 2.0**63)
    whole = np.where(is_whole, values, 0).astype(np.int64).view(np.uint64)
    rounded = (values.view(np.uint64) + (1 << _DROPPED_BITS - 1)) >> _DROPPED_BITS << _DROPPED_BITS
    return np.where(np.isnan(values), _MISSING, mix(np.where(is_whole, whole, rounded)))


def _hash_times(times: pd.Index) -> Hashes:
    values = (times.tz_convert(None) if getattr(times, "tz", None) else times).to_numpy()
    seconds = values.astype(f"{values.dtype.kind}8[s]")
    nanoseconds = (values - seconds).astype("m8[ns]")
    return mix(mix(seconds.view(np.uint64) ^ _TIME) + nanoseconds.view(np.uint64))


def _hash_distinct(values: pd.Index) -> Hashes:
    if isinstance(values, pd.DatetimeIndex | pd.TimedeltaIndex):
        return _hash_times(values)
    if values.dtype.kind in "biuf":
        return _hash_numbers(values.to_numpy(getattr(values.dtype, "numpy_dtype", None)))
    items = values.tolist()
    if values.inferred_type == "string":
        # A CSV file cannot tell empty text from a gap.
        return np.where(values == "", _MISSING, hash_texts(items))
    return np.array([_hash_value(value) for value in items], dtype=np.uint64)


def _hash_value(value: Any) -> np.uint64:
    if pd.isna(value) is True or (isinstance(value, str) and not value):
        return _MISSING
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return _hash_times(pd.TimedeltaIndex([value]))[0]
    if isinstance(value, datetime.date | np.datetime64):
        return _hash_times(pd.DatetimeIndex([pd.Timestamp(value)]))[0]
    if isinstance(value, numbers.Real | np.bool_ | Decimal) and _fits_64_bits(value):
        is_exact = isinstance(value, numbers.Integral)
        return _hash_numbers(np.array([value if is_exact else float(value)]))[0]
    if isinstance(value, list | tuple) or hasattr(value, "__array_interface__"):
        return _hash_sequence(value)
    return hash_texts([_as_text(value)])[0]


def _fits_64_bits(number: Any) -> bool:
    return abs(number) < 2**64


def _hash_sequence(value: Any) -> np.uint64:
    """A list, an array or an image."""
    items = pd.Series(value).to_numpy() if isinstance(value, list | tuple) else np.asarray(value)
    if items.size == 0:
        return _MISSING
    if items.dtype.kind not in "biuf":
        items = np.array([_hash_value(item) for item in items.ravel().tolist()])
    return (hash_rows(items.reshape(1, -1)) + np.uint64(items.size))[0]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return json.dumps(
            {str(key): int(_hash_value(item)) for key, item in value.items()}, sort_keys=True
        )
    if isinstance(value, set | frozenset):
        return json.dumps(sorted(int(_hash_value(item)) for item in value))
    # The default repr holds a memory address, which differs in the next kernel.
    return type(value).__name__ if repr(value) == object.__repr__(value) else str(value)
