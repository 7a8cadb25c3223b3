"""Models that come already fitted: a frozen one is used as it is, and any other is fitted anew."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.inputs.task import Task
from clwidgets.models.estimators import explaining_failure, features_for, is_frozen, last_step

_FREEZE_IT = (
    "To use it as it is, on rows that it was not trained on, wrap it in "
    "sklearn.frozen.FrozenEstimator."
)


def gives_frozen_probabilities(estimator: Any) -> bool:
    return estimator is not None and is_frozen(estimator) and hasattr(estimator, "predict_proba")


def frozen_probabilities(estimator: Any, task: Task) -> Any:
    """What the user would pass as `y_proba`: a column for each class, by name, or for each tag."""
    with explaining_failure(estimator.estimator, "predict"):
        predicted = estimator.predict_proba(features_for(estimator, task.data))
    if task.labels.is_exclusive:
        return pd.DataFrame(np.asarray(predicted), columns=getattr(estimator, "classes_", None))
    return tag_columns(predicted)


def tag_columns(predicted: Any) -> Any:
    """(n, K) A native multi-output classifier gives an (n, 2) array for each tag."""
    return np.array(predicted)[:, :, 1].T if isinstance(predicted, list) else predicted


def warn_of_refitting(estimator: Any, advice: str = _FREEZE_IT) -> list[str]:
    if not hasattr(estimator, "get_params"):
        return []
    parts = [estimator, *estimator.get_params().values()]
    frozen = {id(part.estimator) for part in parts if is_frozen(part)}
    fitted = [
        part
        for part in parts
        # A Pipeline and a frozen model only pass on the classes of what they hold.
        if not (hasattr(part, "steps") or is_frozen(part) or id(part) in frozen)
        and hasattr(part, "classes_")
    ]
    return [
        f"{type(part).__name__} was already fitted. That fit is not used: copies of it are fitted "
        f"anew. {advice}"
        for part in fitted[:1]
    ]


def warn_of_retraining(estimator: Any) -> list[str]:
    """For work whose point is to train again, where freezing is no way out."""
    if is_frozen(estimator) or is_frozen(last_step(estimator)):
        return ["The model is frozen, so no label can change it. To retrain, pass it unfrozen."]
    return warn_of_refitting(estimator, "Only its settings count; sklearn.clone keeps just those.")
