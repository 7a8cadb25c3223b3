"""Tables, arrays, images and texts as one matrix of numbers. No label is looked at."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from clwidgets.analysis.array_coders import ImageCoder, NumberCoder, SparseCoder
from clwidgets.analysis.table_coder import TableCoder

NARROW = 300
SAMPLE_ROWS = 20_000


class Encoder(TransformerMixin, BaseEstimator):
    """Gives a float32 array, or a CSR matrix where there is text or the input is wide and sparse.

    Columns that do not come from text are centred, so a CSR matrix stores them in nearly every row.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        features = _readable(X)
        sample = _sample(features)
        if isinstance(sample, pd.DataFrame):
            self.coder_: Any = TableCoder(features, sample)
        elif sparse.issparse(sample):
            self.coder_ = SparseCoder(sample)
        else:
            self.coder_ = ImageCoder(sample) if sample.ndim > 2 else NumberCoder(sample)
        return self

    def transform(self, X: Any) -> Any:
        features = _readable(X)
        matrix = self.coder_.encode(features)
        return matrix if matrix.shape[1] else np.zeros((features.shape[0], 1), np.float32)


def _readable(X: Any) -> Any:
    if sparse.issparse(X):
        return X.toarray() if X.shape[1] <= NARROW else sparse.csr_matrix(X)
    return pd.DataFrame({"text": X}) if isinstance(X, list | pd.Series) else X


def _sample(features: Any) -> Any:
    n_rows = features.shape[0]
    if n_rows <= SAMPLE_ROWS:
        return features
    rows = np.random.default_rng(0).choice(n_rows, SAMPLE_ROWS, replace=False)
    return getattr(features, "iloc", features)[np.sort(rows)]
