"""Fit a classifier to the user's own labels, and read its answers back as codes."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clwidgets.core.arrays import Floats, Ints
from clwidgets.errors import InputError
from clwidgets.models.estimators import last_step, with_class_weights
from clwidgets.models.weights import routing_by_keyword, weight_parameter
from clwidgets.wording import listed

CALIBRATION_FOLDS = 3


@dataclass(frozen=True, eq=False)
class FittedClassifier:
    estimator: Any
    code_of: dict[Any, int]
    """The code for each of the estimator's classes, in the order of its columns."""

    @property
    def codes(self) -> list[int]:
        return list(self.code_of.values())

    def predict(self, X: Any) -> Ints:
        labels = np.ravel(self.estimator.predict(X)).tolist()
        return np.array([self.code_of[label] for label in labels], dtype=np.intp)

    def predict_proba(self, X: Any) -> Floats:
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict_proba(X))
        last = last_step(self.estimator)
        fix = 'Set voting="soft"' if hasattr(last, "voting") else "Pass a classifier that has one"
        raise InputError(
            f"{type(last).__name__} has neither predict_proba nor decision_function. {fix}, or "
            "leave estimator out."
        )


def fit_classifier(
    estimator: Any,
    X: Any,
    codes: Ints,
    classes: NDArray[Any] | None = None,
    weights: Floats | None = None,
) -> FittedClassifier:
    """A fitted copy. It sees `classes`, the label for each code, so that its settings can name one.

    Some classifiers, such as XGBoost's, insist on 0, 1, 2... with no gaps. No tag tells which, and
    they may sit deep in a search or a Pipeline, so a refusal is met with a second try on numbers.
    """
    known, numbers = np.unique(codes, return_inverse=True)
    by_number = dict(enumerate(known.tolist()))
    if classes is None:
        return _fit(estimator, X, numbers, by_number, weights)
    by_label = {label: code for code, label in enumerate(classes.tolist())}
    number_of = {label: number for number, label in enumerate(classes[known].tolist())}

    def present(by_class: dict[Any, float]) -> dict[Any, float]:
        """A weight for a class that these rows lack would be refused."""
        return {c: weight for c, weight in by_class.items() if c in number_of or c not in by_label}

    def numbered(by_class: dict[Any, float]) -> dict[Any, float]:
        if unknown := [label for label in by_class if label not in by_label]:
            raise InputError(
                f"class_weight names {listed(unknown)}, but the classes are {listed(classes)}. "
                "Name them as y does."
            )
        return {number: by_class.get(label, 1.0) for label, number in number_of.items()}

    try:
        return _fit(with_class_weights(estimator, present), X, classes[codes], by_label, weights)
    except Exception as first:
        if isinstance(first, MemoryError) or by_label == by_number:
            raise
        try:
            model = _scoring_by_label(with_class_weights(estimator, numbered), classes[known])
            return _fit(model, X, numbers, by_number, weights)
        except Exception as second:
            if isinstance(second, InputError) or str(second) == str(first):
                raise second from None
            raise ValueError(f"{first}\nWith the classes numbered from 0: {second}") from first


def with_probabilities(estimator: Any) -> Any:
    """The classifier, calibrated if all that it gives is a decision function.

    One with neither is left as it is: a stack has its methods only once it is fitted.
    """
    from sklearn.calibration import CalibratedClassifierCV

    if hasattr(estimator, "predict_proba") or not hasattr(estimator, "decision_function"):
        return estimator
    # Without the ensemble, scikit-learn would renumber the labels.
    return CalibratedClassifierCV(estimator, cv=CALIBRATION_FOLDS, ensemble=True)


def _fit(
    estimator: Any, X: Any, y: Any, code_of: dict[Any, int], weights: Floats | None
) -> FittedClassifier:
    """One that takes no weights is fitted without them."""
    from sklearn.base import clone

    model, keyword = clone(estimator), None if weights is None else weight_parameter(estimator)
    with routing_by_keyword() if keyword else nullcontext():
        model.fit(X, y, **({keyword: weights} if keyword else {}))
    if _scored_nothing(model):
        raise ValueError("Every score of its search is NaN. Check that scoring= suits the labels.")
    # With no `classes_`, only the numbers are sure to be in the order of the columns.
    learnt = np.asarray(getattr(model, "classes_", range(len(np.unique(y))))).tolist()
    if unknown := [label for label in learnt if label not in code_of]:
        raise ValueError(f"It predicts {listed(unknown)}, but the classes are {listed(code_of)}.")
    return FittedClassifier(model, {label: code_of[label] for label in learnt})


def _scoring_by_label(model: Any, labels: NDArray[Any]) -> Any:
    """Change a model that will be fitted to numbers, so that its own scorers still see labels."""

    def wrapped(scoring: Any) -> Any:
        if isinstance(scoring, dict):
            return {name: wrapped(scorer) for name, scorer in scoring.items()}
        return partial(_score_by_label, scoring, labels) if callable(scoring) else scoring

    for name, value in model.get_params().items():
        if name.rpartition("__")[2] == "scoring":
            model.set_params(**{name: wrapped(value)})
    return model


def _score_by_label(scorer: Any, labels: NDArray[Any], model: Any, X: Any, y: Ints) -> Any:
    try:
        return scorer(_Labelled(model, labels), X, labels[y])
    except ValueError:
        # It was the scorer that refused the labels, as one with pos_label=1 does.
        return scorer(model, X, y)


@dataclass(frozen=True)
class _Labelled:
    """A classifier that was fitted to numbers, as if it had been fitted to their labels."""

    model: Any
    labels: NDArray[Any]

    @property
    def classes_(self) -> NDArray[Any]:
        return self.labels[self.model.classes_]

    def predict(self, X: Any) -> NDArray[Any]:
        return self.labels[self.model.predict(X)]

    def __sklearn_tags__(self) -> Any:
        return self.model.__sklearn_tags__()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.model, name)


def _scored_nothing(model: Any) -> bool:
    """A search whose scorer fails only warns, and then takes its first candidate."""
    if calibrated := getattr(model, "calibrated_classifiers_", None):
        return _scored_nothing(calibrated[0].estimator)
    search = last_step(model)
    return hasattr(search, "cv_results_") and bool(np.isnan(getattr(search, "best_score_", 0)))
