"""A scikit-learn classifier that leaves out the rows whose labels are suspect."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils import check_array, column_or_1d, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from clwidgets.core.arrays import Floats
from clwidgets.data.alignment import shared_index
from clwidgets.data.containers import take_rows
from clwidgets.data.data import Data, read_data
from clwidgets.errors import InputError, LabelWarning
from clwidgets.features.copies.finding import find_copies
from clwidgets.features.copies.groups import copy_groups, fold_groups
from clwidgets.inputs.task import Task, read_groups
from clwidgets.issues.find import METHODS, report_on_labels
from clwidgets.issues.report import Report
from clwidgets.labels.formats import read_labels
from clwidgets.models.already_fitted import warn_of_retraining
from clwidgets.models.estimators import PreparedModel, explaining_failure, own_classes, seeded
from clwidgets.models.fitting import fit_classifier
from clwidgets.models.predicting import cross_predict
from clwidgets.models.weights import weights_warning
from clwidgets.retraining.refitting import cleaned_rows
from clwidgets.wording import check_choice


def _estimator_has(method: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(getattr(self, "estimator_", self.estimator), method)


class CleanClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Cross-validate a classifier, drop the suspected rows, and fit it again.

    Parameters
    ----------
    estimator : scikit-learn classifier or Pipeline
        It gets X as it is. Weights go to a Pipeline's last step.
    method : str
        As for `find_issues`. The default drops only the rows that measurable noise between classes
        probably changed, since nobody will look at them. The others also drop hard, sound rows.
    reweight : bool
        Whether each remaining row gets its class's weight, 1 / P(label kept). The published recipe
        is `method="confident_joint", reweight=True`.
    cv : as for find_issues
        The number of folds is lowered if fewer than two classes have that many rows.
    n_jobs, random_state : as for find_issues
        A setting of the cross-validation.

    Attributes
    ----------
    estimator_ : classifier
        The classifier, fitted on the remaining rows.
    report_ : Report
        The report on the training labels. It holds no features, nor does a saved model.
    sample_weight_ : array of shape (N,)
        The weight that each row was refitted with; 0 where it was left out.

    Examples
    --------
    >>> import clwidgets as clw
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = clw.datasets.make_pump_faults()
    >>> model = clw.CleanClassifier(GaussianNB()).fit(X, clw.add_noise(y, 0.2))
    >>> model.score(X, y) > 0.8
    True
    """

    def __init__(
        self,
        estimator: Any,
        *,
        cv: Any = 5,
        method: str = "noise",
        reweight: bool = False,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.cv = cv
        self.method = method
        self.reweight = reweight
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Fit on N rows. `sample_weight` (N,) reaches every fit, times any class weights.

        Rows with no label are left out. Rows of one of `groups` (N,) stay in one fold.
        """
        (X,), y = indexable(X), _as_target(y)
        weights = None if sample_weight is None else _as_weights(sample_weight, X, y)
        model = seeded(self.estimator, self.random_state)
        report = self._find_issues(model, X, y, weights, groups)
        kept, kept_weights = cleaned_rows(report, reweight=self.reweight)
        if weights is not None:
            kept_weights = weights[kept] * (1 if kept_weights is None else kept_weights)
        self._classes, codes = np.asarray(own_classes(report.labels)), report.labels.codes[kept]
        with explaining_failure(model, takes_encoder=False):
            self._fitted = fit_classifier(
                model, take_rows(X, kept), codes, self._classes, kept_weights
            )
        unweighted = [] if kept_weights is None else weights_warning(model)
        for message in report.warnings + unweighted + warn_of_retraining(self.estimator):
            warnings.warn(message, LabelWarning, stacklevel=2)
        self.estimator_, self.classes_ = self._fitted.estimator, self._classes[self._fitted.codes]
        self.report_ = report
        self.sample_weight_ = np.zeros(len(report.labels.codes))
        self.sample_weight_[kept] = 1 if kept_weights is None or unweighted else kept_weights
        return self

    def _find_issues(
        self, model: Any, X: Any, y: Any, weights: Floats | None, groups: Any
    ) -> Report:
        """Unlike `find_issues` this gives the model X as it is, as `predict` will."""
        check_choice("method", self.method, METHODS)
        if self.reweight not in (True, False):
            raise InputError(f"reweight must be True or False, not {self.reweight!r}.")
        index, labels = shared_index(X=X, y=y, groups=groups), read_labels(y)
        groups = None if groups is None else read_groups(groups)
        if groups is None:
            groups = fold_groups(copy_groups(find_copies(read_data(X), labels)))
        prepared = PreparedModel(model, X, classes=own_classes(labels))
        options = {"n_jobs": self.n_jobs, "random_state": self.random_state, "weights": weights}
        with explaining_failure(model, takes_encoder=False):
            predictions = cross_predict(prepared, labels, groups, cv=self.cv, **options)
        task = Task(Data(index), labels, None, groups, False, labels.format.reading.warnings)
        return report_on_labels(task, predictions, self.method, "normalized_margin")

    def predict(self, X: Any) -> Any:
        """The class that `estimator_` predicts for each row, in your own labels."""
        check_is_fitted(self)
        return self._classes[self._fitted.predict(X)]

    @available_if(_estimator_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """The probabilities (N, K) from `estimator_`, in the order of `classes_`."""
        check_is_fitted(self)
        return self.estimator_.predict_proba(X)

    @available_if(_estimator_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.estimator_.decision_function(X)

    @property
    def n_features_in_(self) -> int:
        return self.estimator_.n_features_in_

    @property
    def feature_names_in_(self) -> Any:
        return self.estimator_.feature_names_in_

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        tags.input_tags = replace(inner.input_tags, pairwise=False)
        if inner.classifier_tags:
            tags.classifier_tags = replace(inner.classifier_tags, multi_label=False)
        return tags


def _as_target(y: Any) -> Any:
    """One label a row, refused in the words that scikit-learn's own classifiers use."""
    if not isinstance(y, pd.Series | list):
        y = column_or_1d(y, warn=True)
    labels = pd.Series(y)
    present = labels.dropna() if labels.notna().any() else labels
    if present[:1].map(pd.api.types.is_list_like).any():
        raise InputError("CleanClassifier takes one label a row. For tags, use find_issues.")
    if present.dtype.kind == "f":
        check_classification_targets(present)
    if present.nunique() == 1:
        raise InputError("y holds one class, and at least two are needed. Check the label column.")
    return y


def _as_weights(sample_weight: Any, X: Any, y: Any) -> Floats:
    weights = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.ndim != 1 or weights.min() < 0 or not weights.any():
        raise InputError(
            "sample_weight must hold one number for each row, none negative and not all zero."
        )
    shared_index(X=X, y=y, sample_weight=indexable(sample_weight)[0])
    return weights
