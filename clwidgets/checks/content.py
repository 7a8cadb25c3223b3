"""What follows from the rows' content. Reports that differ only in their labels share it."""

import warnings
from typing import Any

from clwidgets.core.arrays import Ints, freeze
from clwidgets.data.images.decoding import describe_unreadable
from clwidgets.errors import InputError, LabelWarning
from clwidgets.features.copies.groups import Copies, copy_groups, later_copies
from clwidgets.features.encoding import Features
from clwidgets.features.fitting import fit_features, fit_without_embeddings
from clwidgets.inputs.task import Task
from clwidgets.lazy import Lazy


class Content:
    """The rows of X, followed by those of `train` if there is one. All is computed on first use."""

    def __init__(
        self, task: Task, encoder: Any, features: Features | None, copies: Copies | None
    ) -> None:
        """The `features` and the `copies` are those that the model's fit has left, if any."""
        self.data, self.labels, self._task = task.data, task.labels, task
        self._n_rows, self._encoder, self._found = len(task.judged.data.index), encoder, copies
        self._with_train: Lazy[Features] = Lazy()
        self._features: Lazy[Features] = Lazy()
        self._copies: Lazy[tuple[Ints, Ints]] = Lazy()
        if features:
            self._with_train.get(lambda: features)

    @property
    def has_train(self) -> bool:
        return self._n_rows < len(self.data.index)

    @property
    def is_encoded(self) -> bool:
        return self._with_train.is_ready

    @property
    def lacks_embeddings(self) -> bool:
        """Whether there are photographs that no encoder has read."""
        return bool(self.data.photographs) and not self.features_with_train.n_pictured

    @property
    def features(self) -> Features:
        """Those of X alone."""
        return self._features.get(lambda: self.features_with_train.first_rows(self._n_rows))

    @property
    def features_with_train(self) -> Features:
        return self._with_train.get(self._encode)

    @property
    def copy_groups(self) -> Ints:
        return self._copies.get(self._find_copies)[0]

    @property
    def train_copies(self) -> Ints:
        self._require_x()
        if not self.has_train:
            raise InputError(
                "Leaks are the rows of X that have a copy in a training set, and this report has "
                "none. Pass train= to find_issues, with the test set as X."
            )
        return self._copies.get(self._find_copies)[1]

    def _require_x(self) -> None:
        if self.data.original is None:
            raise InputError("This report has no X. Pass X to find_issues as well as y_proba.")

    def _encode(self) -> Features:
        self._require_x()
        training = self._task.shapes_encoding
        if self._encoder is None:
            return fit_without_embeddings(self.data, training)
        features = fit_features(self.data, training, self._encoder)
        outcome = "given the mean vector"
        for message in describe_unreadable(self.data.index, features.unreadable, outcome):
            warnings.warn(message, LabelWarning, stacklevel=2)
        return features

    def _find_copies(self) -> tuple[Ints, Ints]:
        """One search finds both, and a training set shows a small X what chance looks like."""
        from clwidgets.features.copies.finding import find_copies

        self._require_x()
        copies = self._found or find_copies(
            self.data, self.labels, lambda: self.features_with_train
        )
        found = copy_groups(copies, self._n_rows), later_copies(copies, self._n_rows)
        freeze(*found)
        return found
