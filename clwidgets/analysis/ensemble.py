"""A small ensemble on a prepared matrix."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression, Ridge

from clwidgets.core.arrays import Floats


class Ensemble(ClassifierMixin, BaseEstimator):
    """`y` is (N,) classes, or an (N, K) mask of tags; `predict_proba` is (N, K) for both."""

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Floats | None = None) -> Self:
        self.is_multilabel_ = np.ndim(y) == 2
        self.classes_ = np.arange(y.shape[1]) if self.is_multilabel_ else np.unique(y)
        members = [Ridge() if self.is_multilabel_ else LogisticRegression(max_iter=300)]
        if not sparse.issparse(X) and not self.is_multilabel_:
            members.append(ExtraTreesClassifier(min_samples_leaf=2, random_state=self.random_state))
        self.members_ = [member.fit(X, y, sample_weight=sample_weight) for member in members]
        return self

    def predict_proba(self, X: Any) -> Floats:
        if self.is_multilabel_:
            return self.members_[0].predict(X).clip(0, 1)
        return np.mean([member.predict_proba(X) for member in self.members_], axis=0)

    def predict(self, X: Any) -> Any:
        proba = self.predict_proba(X)
        return proba > 0.5 if self.is_multilabel_ else self.classes_[proba.argmax(axis=1)]
