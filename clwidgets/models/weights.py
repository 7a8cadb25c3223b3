"""How to hand any scikit-learn classifier a weight for each row."""

from contextlib import AbstractContextManager
from typing import Any

from clwidgets.models.estimators import last_step


def weight_parameter(estimator: Any) -> str | None:
    """The keyword by which `estimator.fit` hands weights to its classifier, if it has one."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.utils.validation import has_fit_parameter

    if resamples(estimator):
        return None
    if hasattr(estimator, "steps"):
        name, last = estimator.steps[-1]
        inner = weight_parameter(last)
        return inner and f"{name}__{inner}"
    is_search = hasattr(estimator, "refit") and hasattr(estimator, "estimator")
    if is_search or (
        isinstance(estimator, CalibratedClassifierCV) and estimator.estimator is not None
    ):
        return weight_parameter(estimator.estimator)
    if hasattr(estimator, "named_estimators"):
        # A vote or a stack hands every member the same keyword.
        members = [
            *dict(estimator.estimators).values(),
            getattr(estimator, "final_estimator", None),
        ]
        keywords = {weight_parameter(member) for member in members if member not in ("drop", None)}
        return "sample_weight" if keywords == {"sample_weight"} else None
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def resamples(estimator: Any) -> bool:
    """Whether it is a Pipeline that adds or drops rows on the way to its classifier."""
    return any(hasattr(step, "fit_resample") for _, step in getattr(estimator, "steps", ()))


def routing_by_keyword() -> AbstractContextManager[None]:
    """Where metadata routing is switched on, a Pipeline refuses "step__sample_weight"."""
    from sklearn import config_context

    return config_context(enable_metadata_routing=False)


def weights_warning(estimator: Any) -> list[str]:
    if weight_parameter(estimator):
        return []
    name = (
        "A Pipeline that resamples" if resamples(estimator) else type(last_step(estimator)).__name__
    )
    return [
        f"{name} takes no sample_weight, so it is refitted on the remaining rows without weights. "
        "To weight the rows or the classes, use a classifier that takes weights."
    ]
