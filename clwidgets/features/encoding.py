"""Tables, arrays, images and texts as one matrix of numbers. No label is looked at."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clwidgets.core.arrays import Ints, Mask
from clwidgets.features.array_coders import ImageCoder, NumberCoder, SparseCoder
from clwidgets.features.table_coder import TableCoder
from clwidgets.inputs.tables.containers import take_rows

NARROW = 300
SAMPLE_ROWS = 20_000


def encode(X: Any, typical: Mask | None) -> Any:
    """A float32 array, or a CSR matrix where there is text or the input is wide and sparse.

    Columns that do not come from text are centred, so a CSR matrix stores them in nearly every row.
    """
    features = _readable(X)
    n_rows = features.shape[0]
    rows = np.arange(n_rows) if typical is None else np.flatnonzero(typical)
    matrix = _fit_coder(features, rows).encode(features)
    return matrix if matrix.shape[1] else np.zeros((n_rows, 1), np.float32)


def _readable(X: Any) -> Any:
    if sparse.issparse(X):
        return X.toarray() if X.shape[1] <= NARROW else sparse.csr_matrix(X)
    return pd.DataFrame({"text": X}) if isinstance(X, list | pd.Series) else X


def _fit_coder(features: Any, rows: Ints) -> Any:
    drawn = np.random.default_rng(0).choice(rows, min(len(rows), SAMPLE_ROWS), replace=False)
    sample = take_rows(features, np.sort(drawn))
    if isinstance(sample, pd.DataFrame):
        return TableCoder(take_rows(features, rows), sample)
    if sparse.issparse(sample):
        return SparseCoder(sample)
    return ImageCoder(sample) if sample.ndim > 2 else NumberCoder(sample)
