"""A table of numbers, dates, categories and text, as one matrix."""

import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder, normalize

from clwidgets.core.arrays import Floats
from clwidgets.features.array_coders import NumberCoder

MAX_CATEGORIES = 40
MAX_TERMS = 30_000
MAX_CHARACTERS = 2000
ID_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|index|key|no|number|row|unnamed: \d+))$|[a-z]I[dD]$")


class TableCoder:
    """Numbers, the parts of dates, categories and words, less any column that only names rows.

    Text stays sparse, and so goes round skrub, whose output is a dense frame.
    """

    def __init__(self, table: pd.DataFrame, sample: pd.DataFrame) -> None:
        self.columns: dict[str, list[Any]] = {"number": [], "date": [], "category": [], "text": []}
        informative = [name for name, column in table.items() if not _names_rows(column)]
        # By name, so that the order of the columns does not change the trees' random choices.
        for name in sorted(informative or sample.columns, key=lambda n: n.strip().casefold()):
            self.columns[_kind(sample[name])].append(name)
        self.words = {name: _WordCoder(sample[name]) for name in self.columns["text"]}
        self.vectorizers = {
            kind: _vectorizer().fit(self._of_kind(sample, kind))
            for kind in ("date", "category")
            if self.columns[kind]
        }
        self.numbers = NumberCoder(self._numbers(sample))
        self.shares = self._vectorized(sample, "category").mean(axis=0)

    def encode(self, table: pd.DataFrame) -> Any:
        marks = self._vectorized(table, "category") - self.shares
        matrix = np.hstack([self.numbers.encode(self._numbers(table)), marks[:, self.shares < 1]])
        words = [part for name, coder in self.words.items() for part in coder.encode(table[name])]
        if not words:
            return matrix
        return sparse.hstack([sparse.csr_matrix(matrix), normalize(sparse.hstack(words))], "csr")

    def _numbers(self, table: pd.DataFrame) -> Floats:
        numbers = table[self.columns["number"]].to_numpy(float, na_value=np.nan)
        return np.hstack([numbers, self._vectorized(table, "date")])

    def _vectorized(self, table: pd.DataFrame, kind: str) -> Floats:
        if kind not in self.vectorizers:
            return np.empty((len(table), 0), np.float32)
        return self.vectorizers[kind].transform(self._of_kind(table, kind)).to_numpy(np.float32)

    def _of_kind(self, table: pd.DataFrame, kind: str) -> pd.DataFrame:
        columns = table[self.columns[kind]]
        return columns.apply(_texts).astype("category") if kind == "category" else columns


def _vectorizer() -> Any:
    from skrub import DatetimeEncoder, TableVectorizer

    return TableVectorizer(
        cardinality_threshold=MAX_CATEGORIES + 2,  # it is exclusive, and a gap is a category too
        low_cardinality=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        datetime=DatetimeEncoder(add_weekday=True),
    )


def _kind(column: pd.Series) -> str:
    if column.dtype.kind in "fiub":
        return "number"
    if column.dtype.kind == "M":
        return "date"
    is_repeated = column.nunique() <= min(MAX_CATEGORIES, column.count() / 2)
    return "category" if is_repeated else "text"


def _names_rows(column: pd.Series) -> bool:
    """Row numbers, keys and file names. In data sorted by label they give the label away."""
    values = column.dropna()
    if len(values) < 20 or values.nunique() < 0.95 * len(values) or values.dtype.kind == "M":
        return False
    if values.dtype.kind not in "fiu":
        return _texts(values).str.fullmatch(r"[!-~]*\d[!-~]*").mean() > 0.9
    is_counter = values.max() - values.min() < 2 * len(values)
    return (values % 1 == 0).all() and (is_counter or bool(ID_NAME.search(str(column.name))))


class _WordCoder:
    """TF-IDF of words, word pairs and pieces of words; the pieces serve scripts with no spaces."""

    def __init__(self, sample: pd.Series) -> None:
        texts = _texts(sample)
        shared = {"sublinear_tf": True, "max_features": MAX_TERMS, "dtype": np.float32}
        pieces = (3, 4) if texts.str.contains(" ").mean() > 0.5 else (1, 3)
        self.vectorizers = []
        for terms in ({"ngram_range": (1, 2)}, {"analyzer": "char_wb", "ngram_range": pieces}):
            # Fitting fails when no term occurs twice, and then there is nothing to learn from.
            with suppress(ValueError):
                self.vectorizers.append(TfidfVectorizer(min_df=2, **shared, **terms).fit(texts))

    def encode(self, column: pd.Series) -> list[Any]:
        return [vectorizer.transform(_texts(column)) for vectorizer in self.vectorizers]


def _texts(column: pd.Series) -> pd.Series:
    return column.astype(object).fillna("").astype(str).str[:MAX_CHARACTERS]
