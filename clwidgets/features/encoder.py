"""Tables, texts, arrays, images and sparse matrices as one matrix of numbers."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.containers import take_rows
from clwidgets.data.data import Data, read_data
from clwidgets.data.tidy import flat_columns, infer_parser, tidy_texts
from clwidgets.errors import InputError
from clwidgets.features import pipelines
from clwidgets.features.roles import Role, column_roles
from clwidgets.wording import listed

UNREAD = ("id", "empty", "image")
MAX_DENSE_COLUMNS = 300
SAMPLE_ROWS = 20_000
BLOCK_VALUES = 1 << 24


class DataEncoder(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A transformer of any X that `find_issues` reads, or of its `Data`."""

    def fit(self, X: Any, y: Any = None, typical: Mask | None = None) -> Self:
        self.fit_transform(X, typical=typical)
        return self

    def _read_first(self, X: Any, typical: Mask | None) -> tuple[Data, Ints]:
        """With the positions of the rows to learn from."""
        data = X if isinstance(X, Data) else read_data(X)
        return data, np.arange(len(data.index)) if typical is None else np.flatnonzero(typical)

    def _read_new(self, X: Any) -> Data:
        check_is_fitted(self)
        data = X if isinstance(X, Data) else read_data(X)
        if not len(data.index):
            raise InputError("X has no rows. Pass at least one.")
        return data


class FeatureEncoder(DataEncoder, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turns any X that `find_issues` reads, or its `Data`, into a matrix. No label is looked at.

    New rows are read by the conventions of the first. A table's columns are matched by name, and
    extra ones are ignored. An unseen category or word adds nothing; an unreadable number is a gap.

    Attributes
    ----------
    roles_ : each column's `Role`, for a table or texts. An "id" or "empty" column is not read, and
        nor is an "image": that takes an `EmbeddingEncoder`.
    n_dense_ : how many of the matrix's columns, from the first, are dense: all but the words
    """

    n_embedded_ = 0

    def fit_transform(self, X: Any, y: Any = None, typical: Mask | None = None) -> Any:
        """Scales, categories and words are learnt from the `typical` rows, or else from all."""
        data, rows = self._read_first(X, typical)
        drawn = np.sort(np.random.default_rng(0).permutation(rows)[:SAMPLE_ROWS])
        if data.frame is None:
            array = data.array
            self.roles_: dict[str, Role] = {}
            self.row_shape_, self.hidden_ = array.shape[1:], data.hidden
            self.is_sparse_ = sparse.issparse(array) and array.shape[1] > MAX_DENSE_COLUMNS
            features = self._read_array(data)
        else:
            columns = _columns(data)
            images = ["text" if data.is_texts else str(name) for name in data.photographs]
            columns |= dict.fromkeys(images, _gaps(data))
            self.parsers_ = {name: infer_parser(column) for name, column in columns.items()}
            parsed = {name: self.parsers_[name].read(column) for name, column in columns.items()}
            features = pd.DataFrame(parsed, pd.RangeIndex(len(data.index)))
            self.roles_ = column_roles(features.iloc[rows], data.are_features_named)
            self.roles_.update(dict.fromkeys(images, "image"))
            features = _with_blank_texts(features)
        with config_context(transform_output="default"), warnings.catch_warnings():
            # The scalers warn of a column that is all gaps, which ends as zeros.
            warnings.simplefilter("ignore", RuntimeWarning)
            self._fit_pipeline(take_rows(features, drawn))
        return self._encode(features)

    def transform(self, X: Any) -> Any:
        data = self._read_new(X)
        is_array = hasattr(self, "row_shape_")
        return self._encode(self._read_array(data) if is_array else self._read_table(data))

    def _fit_pipeline(self, sample: Any) -> None:
        if isinstance(sample, pd.DataFrame):
            self.pipeline_ = pipelines.for_table(sample, self.roles_).fit(sample)
        elif self.is_sparse_:
            self.pipeline_ = pipelines.for_sparse(sample).fit(sample)
        else:
            self.pipeline_ = pipelines.for_images() if sample.ndim > 2 else pipelines.for_numbers()
            self.n_dense_ = self.pipeline_.fit_transform(sample).shape[1]
            return
        # With no column to read, scikit-learn sets no indices.
        spans = getattr(self.pipeline_, "output_indices_", {"number": slice(0)})
        self.n_dense_ = max(span.stop for role, span in spans.items() if role != "text")

    def _read_table(self, data: Data) -> pd.DataFrame:
        if data.frame is None:
            raise InputError("X is an array. Pass a table or texts, as the first X was.")
        columns = _columns(data)
        used = [name for name, role in self.roles_.items() if role not in UNREAD]
        if data.is_texts and len(used) == 1:
            columns = dict(zip(used, columns.values(), strict=True))
        if absent := [name for name in used if name not in columns]:
            raise InputError(f"X lacks the column {listed(absent)}. Add it, with gaps if need be.")
        parsed = pd.DataFrame({name: self.parsers_[name].read(columns[name]) for name in used})
        return _with_blank_texts(parsed).reindex(range(len(data.index)), columns=list(self.roles_))

    def _read_array(self, data: Data) -> Any:
        if data.array is None or data.array.shape[1:] != self.row_shape_:
            raise InputError(f"X must be an array with rows of shape {self.row_shape_}, as before.")
        array = replace(data, hidden=self.hidden_).features()
        if self.is_sparse_:
            return sparse.csr_matrix(array, dtype=np.float32)
        return array.toarray() if sparse.issparse(array) else array

    def _encode(self, features: Any) -> Any:
        """In blocks, since each step of a pipeline copies its input."""
        if not features.shape[1]:
            return np.zeros((len(features), 1), np.float32)
        step = SAMPLE_ROWS if sparse.issparse(features) else BLOCK_VALUES // features[:1].size + 1
        with config_context(transform_output="default"):
            blocks = [
                self.pipeline_.transform(features[start : start + step]).astype(np.float32)
                for start in range(0, features.shape[0], step)
            ]
        matrix = sparse.vstack(blocks, "csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)
        return matrix if matrix.shape[1] else np.zeros((len(matrix), 1), np.float32)


def _columns(data: Data) -> dict[str, pd.Series]:
    if data.frame is not None and data.is_texts:
        # As a Categorical, texts are never taken for numbers or dates.
        return {"text": pd.Series(tidy_texts(data.frame.iloc[:, 0]), dtype="category")}
    # With y_proba, a table may have no column but the label.
    return flat_columns(data.features(tidy=False)) or {"": _gaps(data)}


def _gaps(data: Data) -> pd.Series:
    return pd.Series(np.nan, range(len(data.index)))


def _with_blank_texts(table: pd.DataFrame) -> pd.DataFrame:
    return table.fillna({name: "" for name, dtype in table.dtypes.items() if dtype.kind == "O"})
