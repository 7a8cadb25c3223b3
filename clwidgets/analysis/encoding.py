"""Raw features to a matrix of numbers."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler


class Encoder(TransformerMixin, BaseEstimator):
    def fit(self, X: Any, y: Any = None) -> Self:
        X = _flat(X)
        numbers = [SimpleImputer(keep_empty_features=True), StandardScaler()]
        if sparse.issparse(X):
            steps = [MaxAbsScaler()]
        elif isinstance(X, pd.Series):
            steps = [TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)]
        elif isinstance(X, pd.DataFrame):
            from skrub import TableVectorizer

            steps = [TableVectorizer(), *numbers]
        else:
            steps = numbers
        self.steps_ = make_pipeline(*steps).fit(X)
        return self

    def transform(self, X: Any) -> Any:
        return self.steps_.transform(_flat(X))


def _flat(X: Any) -> Any:
    if isinstance(X, list | pd.Series):
        X = pd.DataFrame({"text": X})
    if isinstance(X, pd.DataFrame):
        if X.shape[1] == 1 and pd.api.types.is_string_dtype(X.iloc[:, 0].dropna()):
            return X.iloc[:, 0].fillna("")
        return X.rename(columns=str)
    return X if sparse.issparse(X) else np.reshape(X, (len(X), -1))
