"""Fit any scikit-learn classifier with a weight for each row."""

from contextlib import AbstractContextManager
from typing import Any

from clwidgets.core.arrays import Floats
from clwidgets.models.estimators import last_step


def weight_parameter(estimator: Any) -> str | None:
    """The keyword by which `estimator.fit` hands weights to its classifier, if it has one."""
    from sklearn.utils.validation import has_fit_parameter

    if hasattr(estimator, "steps"):
        name, last = estimator.steps[-1]
        inner = weight_parameter(last)
        return inner and f"{name}__{inner}"
    if hasattr(estimator, "refit") and hasattr(estimator, "estimator"):  # a parameter search
        return weight_parameter(estimator.estimator)
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def routing_by_keyword() -> AbstractContextManager[None]:
    """Where metadata routing is switched on, a Pipeline refuses "step__sample_weight"."""
    from sklearn import config_context

    return config_context(enable_metadata_routing=False)


def fit_weighted(estimator: Any, X: Any, y: Any, weights: Floats | None = None) -> Any:
    """A fitted copy of `estimator`. One that takes no weights is fitted without them."""
    from sklearn import clone

    keyword = weight_parameter(estimator)
    if weights is None or keyword is None:
        return clone(estimator).fit(X, y)
    with routing_by_keyword():
        return clone(estimator).fit(X, y, **{keyword: weights})


def weights_warning(estimator: Any) -> list[str]:
    if weight_parameter(estimator):
        return []
    classifier = last_step(estimator)
    return [
        f"{type(classifier).__name__} takes no sample_weight, so it is refitted on the remaining "
        "rows without weights. To reweight the classes, use a classifier that takes weights."
    ]
