"""Embed with a copy of the user's scikit-learn transformer. It is never given a label."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError
from clwidgets.features.embeddings.items import Items


class CustomEmbedder:
    def __init__(self, transformer: Any) -> None:
        self.transformer = clone(transformer, safe=False)

    @property
    def reads_tables(self) -> bool:
        """Whether it chooses its own columns, as a ColumnTransformer or a TableVectorizer does."""
        return any(hasattr(self._first, part) for part in ("transformers", "high_cardinality"))

    def embed(self, items: Items, training: Ints) -> tuple[list[int], Any]:
        """The rows that have a vector, and their vectors."""
        if not (given := items.as_given()):
            return [], None
        sample = [given[row] for row in training.tolist() if row in given]
        X = self._as_column(list(given.values()))
        return list(given), self.embed_whole(X, self._as_column(sample), len(given))

    def embed_whole(self, X: Any, sample: Any, n_rows: int) -> Any:
        """X, by what is learnt from the `sample`."""
        with self._explaining_failure():
            self.transformer.fit(self._readable(sample))
            result = self.transformer.transform(self._readable(X))
            is_sparse = sparse.issparse(result)
            matrix = (sparse.csr_matrix if is_sparse else np.array)(result, dtype=np.float32)
            if matrix.ndim != 2 or matrix.shape[0] != n_rows:
                raise ValueError(f"It gave the shape {matrix.shape} for {n_rows:,} rows.")
        np.nan_to_num(matrix.data if is_sparse else matrix, copy=False, posinf=0, neginf=0)
        return matrix

    @property
    def _first(self) -> Any:
        step = self.transformer
        while hasattr(step, "steps"):
            step = step.steps[0][1]
        return step

    def _readable(self, X: Any) -> Any:
        """scikit-learn's own transformers refuse images that are not flat."""
        is_strict = type(self._first).__module__.startswith("sklearn.")
        is_flattened = is_strict and isinstance(X, np.ndarray) and not hasattr(self._first, "func")
        return X.reshape(len(X), -1) if is_flattened else X

    def _as_column(self, cells: list[Any]) -> Any:
        """skrub's encoders take nothing but a Series."""
        is_skrub = type(self._first).__module__.startswith("skrub.")
        return pd.Series(cells, name="text") if is_skrub else cells

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise InputError(
                f"The encoder {type(self.transformer).__name__} failed: {error}\nIt is given no "
                "labels, and a list of texts or images where X has such a column, or else X. It "
                "must return a row of numbers for each row."
            ) from error
