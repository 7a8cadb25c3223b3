"""What follows from X alone. Reports that differ only in their labels share it."""

import warnings
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints, Mask, freeze
from clwidgets.errors import InputError, LabelWarning
from clwidgets.features.copies import group_copies
from clwidgets.features.encoding import Features, fit_features, fit_without_embeddings
from clwidgets.inputs.images.decoding import describe_unreadable
from clwidgets.inputs.tables.data import Data
from clwidgets.inputs.task import Task
from clwidgets.issues.screening.lazy import Lazy


class Content:
    def __init__(
        self, data: Data, typical: Mask, encoder: Any, features: Features | None, train: Task | None
    ) -> None:
        self._data, self._typical, self._encoder, self._train = data, typical, encoder, train
        self._features: Lazy[Features] = Lazy()
        self._groups: Lazy[Ints] = Lazy()
        if features:
            self._features.get(lambda: features)

    @property
    def is_encoded(self) -> bool:
        return self._features.is_ready

    @property
    def has_copy_groups(self) -> bool:
        return self._groups.is_ready

    @property
    def has_train_copies(self) -> bool:
        return False

    @property
    def features(self) -> Features:
        return self._features.get(self._encode)

    @property
    def copy_groups(self) -> Ints:
        return self._groups.get(self._group)

    @property
    def train_copies(self) -> Ints:
        raise InputError(
            "Leaks are rows with a copy in a training set. Pass train= to find_issues."
        )

    def _encode(self) -> Features:
        if self._data.original is None:
            raise InputError("This report has no X. Pass X to find_issues as well as y_proba.")
        if self._encoder is None:
            return fit_without_embeddings(self._data, self._typical)
        features = fit_features(self._data, self._typical, self._encoder)
        outcome = "given the mean vector"
        for message in describe_unreadable(self._data.index, features.unreadable, outcome):
            warnings.warn(message, LabelWarning, stacklevel=2)
        return features

    def _group(self) -> Ints:
        groups = np.full(self.features.matrix.shape[0], -1)
        if (exact := group_copies(self._data.features())) is not None:
            has_copy = np.bincount(exact)[exact] > 1
            groups[has_copy] = np.unique(exact[has_copy], return_inverse=True)[1]
        freeze(groups)
        return groups
