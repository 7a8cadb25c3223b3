"""64-bit hashes of users' values. They are part of the review file's format and must not change."""

import ast
import datetime
import json
import numbers
import re
import warnings
from contextlib import suppress
from decimal import Decimal
from hashlib import blake2b
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clwidgets.data.containers import is_sparse

Hashes: TypeAlias = NDArray[np.uint64]

MISSING = np.uint64(0x9E3779B97F4A7C15)
_TEXT = np.uint64(0xA0761D6478BD642F)
_TIME = np.uint64(0xD6E8FEB86659FD93)
_DROPPED_BITS = 12
_BLOCK_VALUES = 1 << 16
_UNREADABLE = ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError
_GAPS = ("", "na", "n/a", "#n/a", "#na", "<na>", "nan", "nat", "null", "none")
_WORDS = dict.fromkeys(_GAPS, np.nan) | {"true": 1.0, "false": 0.0, "inf": np.inf}
_DATE, _DURATION = re.compile(r"\d{4}-\d\d-\d\d"), re.compile(r"-?\d+ days( \+?[\d:.]+)?")


def mix(values: Any) -> Hashes:
    """The SplitMix64 finaliser. It keeps 0 at 0, so a sparse matrix hashes like a dense one."""
    values = (values ^ (values >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> 27)) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> 31)


def seal(totals: Any) -> Hashes:
    """`mix` can be run backwards, so the difference of two sums would give a cell. This cannot."""
    return mix(mix(totals) + totals) ^ totals


def hash_texts(texts: Any, seed: int = 1) -> Hashes:
    """Each text's UTF-8 is hashed as a row of 8-byte words. The zeros that pad it add nothing."""
    encoded = np.array([text.encode("utf-8", "surrogatepass") for text in texts], dtype=object)
    lengths = np.fromiter(map(len, encoded), np.uint64, len(encoded))
    hashes = mix(lengths + _TEXT)
    # Texts of about one length go together, or a long one would have all the rest padded.
    powers = np.frexp(lengths // 8)[1]
    for power in np.unique(powers).tolist():
        rows = np.flatnonzero(powers == power)
        words = encoded[rows].astype(f"S{8 << power}").view("<u8") * np.uint64(seed)
        hashes[rows] += EXACT.of(words.reshape(len(rows), -1))
    return hashes


def digest_of(header: object, *parts: Hashes) -> str:
    data = [json.dumps(header).encode(), *(part.astype("<u8").tobytes() for part in parts)]
    return blake2b(b"".join(data), digest_size=16).hexdigest()


def one_way(total: int) -> int:
    """Plain sums from two versions could be subtracted, to give the hash of a single cell."""
    return int(digest_of(total)[:8], 16)


def new_row_uids(version: str, positions: Any) -> Any:
    """Two files that start to follow one row of one version give it the same uid."""
    return mix(hash_texts([version]) + positions.astype(np.uint64)).view(np.int64)


class ExactHasher:
    """A value hashes alike in every dtype that can hold it. Fractions count to 12 digits."""

    def of(self, column: Any) -> Hashes:
        """One hash for each value of a series, or each row of a numeric array or CSR matrix."""
        if not isinstance(column, pd.Series):
            return self._rows(column)
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
            return self._numbers(column.to_numpy())
        try:
            codes, distinct = factorize(column)
        except (TypeError, NotImplementedError):  # lists, arrays and images
            return np.array([self._value(value) for value in column], dtype=np.uint64)
        if isinstance(distinct, pd.CategoricalIndex):
            distinct = distinct.astype(distinct.categories.dtype)
        return np.append(self._distinct(distinct), MISSING)[codes]

    def _rows(self, array: Any) -> Hashes:
        width = int(np.prod(array.shape[1:]))
        weights = mix(np.arange(1, width + 1, dtype=np.uint64)) | np.uint64(1)
        if is_sparse(array):
            terms = mix(self._numbers(array.data) * weights[array.indices])
            return np.diff(np.append(np.uint64(0), np.cumsum(terms))[array.indptr])
        blocks = np.array_split(array, array.size // _BLOCK_VALUES + 1)
        terms_by_block = (mix(self._numbers(b.reshape(-1, width)) * weights) for b in blocks)
        return np.concatenate([terms.sum(axis=1) for terms in terms_by_block])

    def _numbers(self, values: Any) -> Hashes:
        if values.dtype.kind != "f":
            return mix(values.astype(np.uint64))
        values = values.astype(np.float64)
        is_whole = (values == np.floor(values)) & (np.abs(values) < 2.0**63)
        whole = np.where(is_whole, values, 0).astype(np.int64).view(np.uint64)
        bits = (values.view(np.uint64) + (1 << _DROPPED_BITS - 1)) >> _DROPPED_BITS << _DROPPED_BITS
        return np.where(np.isnan(values), MISSING, mix(np.where(is_whole, whole, bits)))

    def _times(self, values: Any) -> Hashes:
        seconds = values.astype(f"{values.dtype.kind}8[s]")
        nanoseconds = (values - seconds).astype("m8[ns]")
        return mix(mix(seconds.view(np.uint64) ^ _TIME) + nanoseconds.view(np.uint64))

    def _texts(self, texts: list[str]) -> Hashes:
        return np.where([not text for text in texts], MISSING, hash_texts(texts))

    def _with_values(self, hashes: Hashes, values: list[Any]) -> Hashes:
        """The hashes of some texts, but where one spells another kind of value, that value's."""
        for kind in set(map(type, values)) - {str}:
            rows = [row for row, value in enumerate(values) if type(value) is kind]
            hashes[rows] = self.of(pd.Series([values[row] for row in rows]))
        return hashes

    def _distinct(self, values: pd.Index) -> Hashes:
        if isinstance(values, pd.DatetimeIndex | pd.TimedeltaIndex):
            in_utc = values.tz_convert(None) if getattr(values, "tz", None) else values
            return self._times(in_utc.to_numpy())
        if values.dtype.kind in "biuf":
            return self._numbers(values.to_numpy(getattr(values.dtype, "numpy_dtype", None)))
        if values.inferred_type == "string":
            return self._texts(values.tolist())
        return np.array([self._value(value) for value in values.tolist()], dtype=np.uint64)

    def _value(self, value: Any) -> np.uint64:
        if pd.isna(value) is True:
            return MISSING
        if isinstance(value, datetime.timedelta | np.timedelta64):
            return self._times(np.array([pd.Timedelta(value).asm8]))[0]
        if isinstance(value, datetime.date | np.datetime64):
            return self._times(np.array([pd.Timestamp(value).asm8]))[0]
        is_number = isinstance(value, numbers.Real | np.bool_ | Decimal)
        if is_number and abs(value) < 2**64:
            is_exact = isinstance(value, numbers.Integral)
            return self._numbers(np.array([value if is_exact else float(value)]))[0]
        if isinstance(value, list | tuple) or hasattr(value, "__array_interface__"):
            return self._sequence(value)
        if isinstance(value, dict):
            items = {str(key): int(self._value(item)) for key, item in value.items()}
            return hash_texts([json.dumps(items, sort_keys=True)])[0]
        if isinstance(value, set | frozenset):
            return hash_texts([json.dumps(sorted(int(self._value(item)) for item in value))])[0]
        # The default repr holds a memory address, which differs in the next kernel.
        is_opaque = repr(value) == object.__repr__(value)
        return self._texts([type(value).__name__ if is_opaque else str(value)])[0]

    def _sequence(self, value: Any) -> np.uint64:
        """A list, an array or an image."""
        items = np.asarray(pd.Series(value) if isinstance(value, list | tuple) else value)
        if items.size == 0:
            return MISSING
        if items.dtype.kind in "biuf":
            return (self.of(items.reshape(1, -1)) + np.uint64(items.size))[0]
        hashes = np.array([self._value(item) for item in items.ravel().tolist()])
        return (EXACT.of(hashes.reshape(1, -1)) + np.uint64(items.size))[0]


class LooseHasher(ExactHasher):
    """That of format 2, and of a worksheet's cells. It is blind to late digits and to spelling."""

    def _numbers(self, values: Any) -> Hashes:
        fraction, exponent = np.frexp(values.astype(np.float64))
        rounded = np.ldexp(fraction.astype(np.float32).astype(np.float64), exponent) + 0.0
        return np.where(np.isnan(rounded), MISSING, mix(rounded.view(np.uint64)))

    def _times(self, values: Any) -> Hashes:
        return super()._times(values.astype(f"{values.dtype.kind}8[s]"))

    def _texts(self, texts: list[str]) -> Hashes:
        texts = [text.strip().replace("\r\n", "\n") for text in texts]
        return self._with_values(hash_texts(texts), list(map(as_loaded, texts)))


EXACT, LOOSE = ExactHasher(), LooseHasher()


def as_loaded(text: str) -> Any:
    """The value that a text file would have saved as this text."""
    if len(text) < 6 and text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if text[0] in "0123456789+-.[{":
        with suppress(*_UNREADABLE):
            if text[0] in "[{":
                with warnings.catch_warnings(action="ignore"):  # of odd escapes in the user's text
                    return ast.literal_eval(text)
            if _DATE.match(text):
                return datetime.datetime.fromisoformat(text)
            return pd.Timedelta(text) if _DURATION.fullmatch(text) else float(text)
    return text


def factorize(column: pd.Series) -> tuple[Any, pd.Index]:
    if column.dtype != object and getattr(column.dtype, "storage", None) != "python":
        return pd.factorize(column)
    # Given nothing but strings, pandas reads each only as far as its first NUL.
    with_gap = pd.Series(np.append(column.to_numpy(object), np.array(None)), dtype=object)
    codes, distinct = pd.factorize(with_gap)
    return codes[:-1], distinct
