"""One split of clean data, on which any noise matrix can be tried."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.noise import flip_labels
from clwidgets.core.pruning import rows_by_class
from clwidgets.data.containers import take_rows
from clwidgets.data.data import Data, read_data
from clwidgets.errors import InputError
from clwidgets.inputs.noise_matrix import read_share
from clwidgets.inputs.task import Task
from clwidgets.issues.find import METHODS, report_on_labels
from clwidgets.issues.report import Report
from clwidgets.labels.formats import read_labels
from clwidgets.labels.target import Labels, Target
from clwidgets.models.already_fitted import warn_of_retraining
from clwidgets.models.estimators import PreparedModel, explaining_failure, prepare_model
from clwidgets.models.folds import Fold
from clwidgets.models.predicting import cross_predict, groups_for_folds
from clwidgets.models.weights import weights_warning
from clwidgets.progress import Progress
from clwidgets.retraining.refitting import cleaned_rows, predict_held_out
from clwidgets.simulation.trial import Trial
from clwidgets.wording import check_choice

# The fits beside the folds: on true, noisy and cleaned labels.
_N_REFITS = 3


@dataclass(eq=False)
class Experiment:
    """Whatever does not depend on the noise is worked out once, on first use."""

    task: Task
    """All rows, with their true labels."""
    estimator: Any
    """The user's, or None. `model` is what is fitted, and `features` what it reads."""
    test_size: float
    cv: Any
    method: str
    n_jobs: int | None
    seed: int
    reweight: bool = True

    def __post_init__(self) -> None:
        task = self.task
        if not isinstance(task.labels, Labels):
            raise InputError("A noise matrix needs one label for each row, but y holds tags.")
        if read_share(self.test_size, "test_size") == 1:
            raise InputError("test_size=1 leaves no row to train on. Try 0.3.")
        check_choice("method", self.method, METHODS)
        prepared = prepare_model(self.estimator, task.data, task.labels, self.seed)
        self.model, self.features, self._classes = prepared.estimator, prepared.X, prepared.classes
        unweighted = weights_warning(self.model) if self.reweight else []
        warnings = (*task.warnings, *unweighted, *warn_of_retraining(self.estimator))
        self.task = replace(task, groups=groups_for_folds(task, prepared)[0], warnings=warnings)

    @cached_property
    def split(self) -> Fold:
        codes = self.task.labels.codes
        groups = np.arange(len(codes)) if self.task.groups is None else self.task.groups
        is_test = _draw_test_rows(codes, groups, self.test_size, np.random.default_rng(self.seed))
        train, test = (np.flatnonzero(side & (codes >= 0)) for side in (~is_test, is_test))
        if not len(test):
            raise InputError(
                f"test_size={self.test_size} leaves no row to test on. Raise it, or add rows."
            )
        return train, test

    @cached_property
    def training_data(self) -> Data:
        """The training rows, less the columns that hold their true labels."""
        data, train = self.task.data, self.split[0]
        rows = read_data(take_rows(data.features(tidy=False), train))
        return replace(rows, index=data.index[train])

    @cached_property
    def true_labels(self) -> Target:
        """Those of the training rows."""
        return self._as_labels(self.task.labels.codes[self.split[0]])

    def run(self, matrix: Floats, progress: Progress = lambda done, total: None) -> Trial:
        """Add the noise, look for it, and test models trained with and without it."""
        train, codes = self.split[0], self.task.labels.codes.copy()
        # A stream of its own, or the rows flipped would depend on the rows drawn for testing.
        codes[train] = flip_labels(codes[train], matrix, np.random.default_rng([self.seed, 1]))
        n_fits = _N_REFITS

        def after_fold(done: int, n_folds: int) -> None:
            nonlocal n_fits
            n_fits = n_folds + _N_REFITS
            progress(done, n_fits)

        with explaining_failure(self.model):
            report = self._find_issues(codes[train], after_fold)
            right = {"true": self._right_when_true}
            progress(n_fits - 2, n_fits)
            right["noisy"] = self._test(codes, train)
            progress(n_fits - 1, n_fits)
            kept, weights = cleaned_rows(report, reweight=self.reweight)
            right["cleaned"] = self._test(codes, train[kept], weights)
        progress(n_fits, n_fits)
        test_groups = self._groups(self.split[1])
        return Trial(self.seed, matrix, report, self.true_labels, right, test_groups)

    @cached_property
    def _right_when_true(self) -> Mask:
        return self._test(self.task.labels.codes, self.split[0])

    def _test(self, codes: Ints, train: Ints, weights: Floats | None = None) -> Mask:
        """Which test rows a model trained on these rows gets right."""
        test = self.split[1]
        model = PreparedModel(self.model, self.features, classes=self._classes)
        predicted = predict_held_out(model, codes, (train, test), weights)
        return predicted == self.task.labels.codes[test]

    def _find_issues(self, noisy: Ints, progress: Progress) -> Report:
        labels, groups = self._as_labels(noisy), self._groups(self.split[0])
        features = take_rows(self.features, self.split[0])
        model = PreparedModel(self.model, features, classes=self._classes)
        options = {"cv": self.cv, "n_jobs": self.n_jobs, "random_state": self.seed}
        predictions = cross_predict(model, labels, groups, progress=progress, **options)
        task = replace(self.task, data=self.training_data, labels=labels, groups=groups)
        return report_on_labels(task, predictions, self.method, "normalized_margin")

    def _as_labels(self, codes: Ints) -> Target:
        labels = self.task.labels
        series = pd.Series(labels.decode(codes), self.training_data.index, name=labels.name)
        return read_labels(series, labels.classes)

    def _groups(self, positions: Ints) -> Ints | None:
        return None if self.task.groups is None else self.task.groups[positions]


def _draw_test_rows(codes: Ints, groups: Ints, share: float, rng: np.random.Generator) -> Mask:
    """The nearest to `share` of each class that whole groups allow, but never all of a class."""
    _, firsts, group_of_row, sizes = np.unique(groups, True, True, True)
    is_test = np.zeros(len(firsts), dtype=bool)
    for _, members in rows_by_class(codes[firsts]):
        drawn = rng.permutation(members)[:-1]
        middles = np.cumsum(sizes[drawn]) - sizes[drawn] / 2
        is_test[drawn[middles < share * sizes[members].sum()]] = True
    return is_test[group_of_row]
