"""The hashes of format 3, under which a value is itself, in whatever file or dtype it was kept."""

import datetime
import math
import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.containers import is_sparse
from clwidgets.review.identity.hashing import (
    MISSING,
    ExactHasher,
    Hashes,
    as_loaded,
    factorize,
    hash_texts,
    mix,
    seal,
)

# From here on a float32 has no room for every whole number.
_SINGLE_LIMIT = 2.0**24
# Spreadsheets keep 15, and parsers differ in the last of those.
_DIGITS = 13
_POWERS = np.array([float(f"1e{power}") for power in range(-300, 301)])
# The words that pandas.read_csv takes for a gap, and the one that pandas writes for a missing time.
_GAPS = {
    *("", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN"),
    *("<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null", "NaT"),
}
# Those of a number, a date, a list or a dictionary.
_OPENINGS = "0123456789+-.[{"
_WORDS: dict[str, Any] = dict.fromkeys(_GAPS, math.nan) | {"inf": math.inf, "-inf": -math.inf}
_WORDS |= dict.fromkeys(("true", "True", "TRUE"), True)
_WORDS |= dict.fromkeys(("false", "False", "FALSE"), False)
_WHOLE = re.compile(r"[+-]?\d{1,20} *", re.ASCII)
_FRACTION = re.compile(r"[+-]?(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][+-]?\d+)? *", re.ASCII)
_NANOSECONDS = re.compile(r":\d\d\.\d{7}")
_LONGEST_NUMBER, _SAMPLE_VALUES = 40, 1_000
_TYPED = "biufcmM"
N_SPELLINGS = 3
_SPELLING_MASK, _SPELLING_SHIFTS = 2**21 - 1, 21 * np.arange(N_SPELLINGS)[:, None]
# So that a text's hash in an earlier format says nothing of its hash in this one.
_SEED = 0x2545F4914F6CDD1D


class ValueHasher(ExactHasher):
    """Whole numbers, times and texts count in full, and a text as the value that it spells.

    A fraction counts as a float32 would hold it, since parsers disagree on the late digits of one
    that was computed. If it is large, or its column is `precise`, it counts to 13 digits.
    """

    def __init__(self, *, precise: bool) -> None:
        self._least_in_full = 0 if precise else _SINGLE_LIMIT

    def _numbers(self, values: Any) -> Hashes:
        if values.dtype.kind != "f":
            return super()._numbers(values)
        wide = values.astype(np.float64)
        with np.errstate(all="ignore"):
            rounded = wide.astype(np.float32).astype(np.float64)
            in_full = np.isfinite(wide) & (np.abs(wide) >= self._least_in_full)
            if values.itemsize < 8:  # As a file would spell them.
                rounded[in_full] = _to_digits(values[in_full].astype(str).astype(np.float64))
            else:
                rounded[in_full] = _to_digits(wide[in_full])
        is_whole = (rounded == np.floor(rounded)) & (np.abs(rounded) < 2.0**63)
        bits = np.where(is_whole, rounded, 0).astype(np.int64).view(np.uint64)
        bits = np.where(is_whole, bits, rounded.view(np.uint64))
        return np.where(np.isnan(rounded), MISSING, mix(bits))

    def _texts(self, texts: list[str]) -> Hashes:
        texts = [text.lstrip(" ").replace("\r\n", "\n") for text in texts]
        return self._with_values(hash_texts(texts, _SEED), list(map(_spelt, texts)))

    def _value(self, value: Any) -> np.uint64:
        is_whole = isinstance(value, Decimal) and value.is_finite() and value == int(value)
        return super()._value(int(value) if is_whole else value)


VALUES, PRECISE_VALUES = ValueHasher(precise=False), ValueHasher(precise=True)


def is_precise(sample: Any) -> bool:
    """Whether its fractions were written down, with more digits than a float32 holds.

    So are large amounts of money, coordinates and clock readings.
    """
    if isinstance(sample, pd.Series) and sample.dtype.kind not in _TYPED:
        cells = (_spelt(c) if isinstance(c, str) else c for c in sample.astype(object))
        sample = [float(cell) for cell in cells if isinstance(cell, float | Decimal)]
    elif sample.dtype.kind != "f":
        return False
    elif isinstance(sample, pd.Series):
        sample = sample.dropna().to_numpy(float)
    values = np.ravel(sample.data if is_sparse(sample) else sample)[:_SAMPLE_VALUES].astype(float)
    with np.errstate(all="ignore"):
        fractions = values[np.isfinite(values) & (values != np.floor(values))]
        written = fractions[_to_digits(fractions) == fractions]
        written = written[written.astype(np.float32) != written]
        if 2 * len(written) <= len(fractions):
            return False
        return bool((written.astype(np.float32).astype(str).astype(float) != written).any())


def spellings(column: Any) -> Hashes | None:
    """(3, N) Hashes of the texts that count as a gap or a number, or None if there is none.

    Loading a file changes each kind all at once or not at all: words for gaps; numbers in a column
    of numbers, unless they are already as it would write them; and numbers among other texts.
    """
    if not isinstance(column, pd.Series) or column.dtype.kind in _TYPED:
        return None
    try:
        codes, distinct = factorize(column)
    except (TypeError, NotImplementedError):  # lists, arrays and images
        return None
    texts = [cell.lstrip(" ") if type(cell) is str else None for cell in distinct.tolist()]
    values = {
        n: _spelt(text)
        for n, text in enumerate(texts)
        if text in _WORDS or (text and text[0] in _OPENINGS and len(text) <= _LONGEST_NUMBER)
    }
    numbers = {n: value for n, value in values.items() if isinstance(value, int | float)}
    is_mixed = len(numbers) < len(texts) - texts.count(None)
    kinds = {n: 0 if texts[n] in _GAPS else 1 + is_mixed for n in numbers if texts[n]}
    kinds = {n: kind for n, kind in kinds.items() if kind == 2 or str(numbers[n]) != texts[n]}
    if not kinds:
        return None
    hashes = np.zeros((N_SPELLINGS, len(distinct) + 1), np.uint64)
    hashes[list(kinds.values()), list(kinds)] = hash_texts([texts[n] for n in kinds], _SEED)
    return hashes[:, codes]


def pack_spellings(totals: Hashes, content: Hashes) -> Ints:
    """One number for each row. It is bound to the content, or each usual word could be tried."""
    parts = np.where(totals == 0, 0, seal(totals + content) % _SPELLING_MASK + 1).astype(np.int64)
    return (parts << _SPELLING_SHIFTS).sum(axis=0)


def could_be_respelt(first: Ints, second: Ints) -> Mask:
    """Whether loading could lead from one row's packed spellings to the other's, either way.

    It takes "None" and "N/A" to a gap, but neither to the other.
    """
    first, second = (each >> _SPELLING_SHIFTS & _SPELLING_MASK for each in (first, second))
    return ((first == second) | (first == 0) | (second == 0)).all(axis=0)


def _to_digits(values: Any) -> Any:
    """Whole numbers stay as they are."""
    powers = np.floor(np.log10(np.abs(values) + 1e-280)).astype(int)
    scales = _POWERS[300 + _DIGITS - 1 - powers]
    is_whole = (values == np.floor(values)) & (np.abs(values) < 2.0**63)
    return np.where(is_whole, values, np.round(values * scales) / scales)


def _spelt(text: str) -> Any:
    """The value that a text file would have saved as this text."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in _OPENINGS:
        return text
    if _WHOLE.fullmatch(text):
        return int(text) if -(2**63) <= int(text) < 2**64 else text
    if _FRACTION.fullmatch(number := text.replace(",", ".", 1)):  # perhaps with a decimal comma
        return float(number) if math.isfinite(float(number)) else text
    value = as_loaded(text)
    if isinstance(value, datetime.datetime) and _NANOSECONDS.search(text):
        with suppress(ValueError):
            return pd.Timestamp(text)
    return text if isinstance(value, float) else value
