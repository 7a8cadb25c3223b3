"""Columns that only name their rows."""

import re
from collections import Counter

import pandas as pd

ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|index|key|no|number|row|unnamed: \d+))$|[a-z]I[dD]$")
SAMPLE_ROWS = 1000
# Among fewer rows, a measurement or a name is often unique too.
FEWEST_ROWS = 20


def is_id(column: pd.Series) -> bool:
    """Row numbers, and keys with no words. In data sorted by label they give the label away."""
    values = column.dropna()
    if values.dtype.kind != "f":
        return values.dtype.kind != "M" and is_key(values) and not has_words(values)
    if not _is_unique(values) or (values % 1 != 0).any():
        return False
    is_counter = values.max() - values.min() < 2 * len(values)
    return bool(is_counter or ID_NAME.search(str(column.name)))


def is_evident_id(column: pd.Series) -> bool:
    """Whether it is named as an id or counts the rows one by one, which shows in a few rows too."""
    is_counter = column.dtype.kind == "f" and (column.diff().iloc[1:] == 1).all()
    return bool(column.is_unique and (is_counter or ID_NAME.search(str(column.name))))


def is_key(texts: pd.Series) -> bool:
    """Whether they differ from row to row, and have a digit and no space."""
    return _sample(texts).str.fullmatch(r"[!-~]*\d[!-~]*").mean() > 0.9 and _is_unique(texts)


def has_words(keys: pd.Series) -> bool:
    """Whether most have a word in common with some of the others, as web addresses do."""
    parts = (re.findall(r"[^\W_]{2,}", key) for key in _sample(keys))
    words = [{part for part in each if not part.isdigit()} for each in parts]
    counts = Counter(word for each in words for word in each)
    telling = {word for word, count in counts.items() if 3 <= count <= 0.9 * len(words)}
    return sum(not telling.isdisjoint(each) for each in words) > len(words) / 2


def _is_unique(values: pd.Series) -> bool:
    return len(values) >= FEWEST_ROWS and bool(values.nunique() >= 0.95 * len(values))


def _sample(values: pd.Series) -> pd.Series:
    return values.iloc[:: len(values) // SAMPLE_ROWS + 1]
