"""Tidy features as points, among which near copies lie close together."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from clwidgets.core.arrays import Floats
from clwidgets.features.distances.search import BLOCK_VALUES
from clwidgets.features.roles import MAX_LEVELS, could_be_id, is_wordy, role_of
from clwidgets.features.words import WORD, lower_opening

MAX_DIMENSIONS = 128
# A wider array may hold pixels, whose blank border must not be scaled up.
MAX_TABLE_WIDTH = 16
_WORD = re.compile(WORD)


def as_points(features: Any) -> Iterator[Any]:
    """Each column of text, and the numbers together. Copies may differ freely in all the rest."""
    if isinstance(features, list):
        yield from _words(features)
    elif sparse.issparse(features):
        if features.shape[1] > MAX_DIMENSIONS:
            yield normalize(features.astype(float))
        else:
            yield from as_points(features.toarray())
    elif isinstance(features, pd.DataFrame):
        for _, column in features.select_dtypes(object).items():
            if role_of(column) == "text" and _is_text(column):
                yield from _words(column.fillna(""))
        yield from _measurements(features.select_dtypes(float))
    else:
        width = features[0].size
        if features.ndim == 2 and width <= MAX_DIMENSIONS:
            yield from _measurements(pd.DataFrame(features, dtype=float))
        if features.ndim > 2 or width > MAX_TABLE_WIDTH:
            yield _on_one_scale(features)


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "string" and is_wordy(column)


def _words(texts: Any) -> Iterator[Any]:
    """Numbers are left out, since a text may carry its own timestamp or serial number."""

    def analyse(text: str) -> list[str]:
        return [word for word in _WORD.findall(lower_opening(text)) if not word[0].isdigit()]

    if any(map(analyse, texts)):
        yield normalize(CountVectorizer(analyzer=analyse, binary=True).fit_transform(texts))


def _measurements(table: pd.DataFrame) -> Iterator[Floats]:
    """Beside fine measurements, a coarse number may just count the repeats."""
    sample = table.iloc[np.random.default_rng(0).permutation(len(table))[:2000]]
    kept = [name for name, column in sample.items() if not could_be_id(column)]
    fine = [name for name in kept if sample[name].nunique() > MAX_LEVELS]
    kept = fine if len(fine) > max(1, len(kept) / 2) else kept
    # In a coarse table unrelated rows are one step apart, or none.
    matching = [(sample[n].value_counts(normalize=True, dropna=False) ** 2).sum() for n in kept]
    if len(kept) > 1 and np.log(matching).sum() < np.log(0.05 / len(sample)):
        values = table[kept] - table[kept].mean()
        yield _on_one_scale((values / values.std()).to_numpy())


def _on_one_scale(array: Any) -> Floats:
    """Centred, in units of the typical spread. A random projection nearly keeps distances."""
    width = array[0].size
    axes = np.eye(width) if width <= MAX_DIMENSIONS else _random_axes(width)
    blocks = np.array_split(array, min(len(array), array.size // BLOCK_VALUES + 1))
    values = np.vstack([np.nan_to_num(block.reshape(-1, width)) @ axes for block in blocks])
    values = values - values.mean(axis=0, dtype=float)
    return values / (values.std() or 1)


def _random_axes(width: int) -> Floats:
    return np.random.default_rng(0).standard_normal((width, MAX_DIMENSIONS), np.float32)
