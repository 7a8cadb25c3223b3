"""Make any scikit-learn classifier fit for cross-validation on the user's data."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError
from clwidgets.features.encoding import Features, fit_features
from clwidgets.inputs.tables.containers import is_sparse
from clwidgets.inputs.tables.data import Data
from clwidgets.inputs.tables.tidy import tidy_texts
from clwidgets.inputs.targets.classes import by_name
from clwidgets.inputs.targets.tags import Tags
from clwidgets.inputs.targets.target import Target

CALIBRATION_FOLDS = 3


class PreparedModel(NamedTuple):
    """A classifier that is ready to be fitted to codes, and what it reads."""

    estimator: Any
    X: Any
    features: Features | None = None
    """Where X came from, if the estimator is the default model or reads embeddings."""


def prepare_model(
    estimator: Any,
    data: Data,
    labels: Target,
    seed: int | None,
    typical: Mask | None = None,
    encoder: Any = None,
) -> PreparedModel:
    """The user's estimator, or else the default model. With an `encoder`, both read its matrix."""
    if estimator is None:
        from clwidgets.models.default_model import DefaultModel

        features = fit_features(data, typical, encoder)
        model = DefaultModel(features.transformer.n_dense_, seed, features.transformer.n_embedded_)
        return PreparedModel(model, features.matrix, features)
    model = weighted_by_code(seeded(estimator, seed), labels)
    if encoder is None and not (data.photographs and _reads_only_numbers(model)):
        return PreparedModel(model, features_for(model, data, typical))
    # Words would make the matrix sparse, which many classifiers refuse.
    features = fit_features(data, typical, encoder, keeps_words=False)
    return PreparedModel(model, features.matrix, features)


@contextmanager
def explaining_failure(estimator: Any) -> Iterator[None]:
    """Blame the user's estimator, if there is one, for a fit that fails."""
    try:
        yield
    except (ValueError, TypeError) as error:
        if estimator is None or isinstance(error, InputError):
            raise
        raise InputError(
            f"{type(estimator).__name__} could not be fitted: {error}\nIf it cannot read X "
            "as it is, use skrub.tabular_pipeline(your_classifier), or leave estimator out. For "
            'texts or photographs, encoder="pretrained" gives it numbers.'
        ) from error


def seeded(estimator: Any, random_state: int | None) -> Any:
    """An unfitted copy in which every `random_state` left at None has the given seed."""
    from sklearn.base import clone

    try:
        model = clone(estimator)
    except TypeError as error:
        raise InputError(
            f"estimator must be a scikit-learn classifier, such as LogisticRegression(). {error}"
        ) from None
    unset = [
        name
        for name, value in model.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return model.set_params(**dict.fromkeys(unset, random_state))


def weighted_by_code(estimator: Any, labels: Target) -> Any:
    """An unfitted copy whose `class_weight` is for the codes. A tag's are 0 and 1 as it is."""
    if isinstance(labels, Tags):
        return renamed_classes(estimator, [0, 1])
    return renamed_classes(estimator, labels.classes, labels.stored_names)


def renamed_classes(estimator: Any, classes: Sequence[Any], names: Sequence[str] = ()) -> Any:
    """An unfitted copy whose `class_weight` names each of `classes` by its number in that list."""
    from sklearn.base import clone

    model = clone(estimator)
    for name, value in model.get_params().items():
        if name.rpartition("__")[2] == "class_weight" and isinstance(value, dict):
            weights = {by_name(label, names): weight for label, weight in value.items()}
            by_code = {code: weights.get(label, 1.0) for code, label in enumerate(classes)}
            model.set_params(**{name: by_code})
    return model


def with_probabilities(estimator: Any) -> Any:
    """The classifier, calibrated if all that it gives is a decision function."""
    from sklearn.calibration import CalibratedClassifierCV

    if hasattr(estimator, "predict_proba"):
        return estimator
    if hasattr(estimator, "decision_function"):
        return CalibratedClassifierCV(estimator, cv=CALIBRATION_FOLDS, ensemble=False)
    raise InputError(
        f"{type(estimator).__name__} has neither predict_proba nor decision_function. "
        "Pass a classifier that has one, such as LogisticRegression(), or leave estimator out."
    )


def features_for(estimator: Any, data: Data, typical: Mask | None = None) -> Any:
    """The features as the user has them, except where scikit-learn is sure to refuse those."""
    features = data.features(tidy=False)
    first = _first_step(estimator)
    if not type(first).__module__.startswith("sklearn.") or _takes_anything(first):
        return features
    if hasattr(first, "build_analyzer") and isinstance(features, pd.DataFrame):
        return tidy_texts(features.iloc[:, 0]) if features.shape[1] == 1 else features
    if hasattr(first, "predict") and not _can_read(first, features):
        return fit_features(data, typical).matrix
    if isinstance(features, pd.DataFrame):
        return features.set_axis(range(features.shape[1]), axis=1) if _odd(features) else features
    return features.reshape(len(features), -1) if isinstance(features, np.ndarray) else features


def encodes_for_itself(estimator: Any) -> bool:
    """Whether it starts with a step that takes texts or a table's columns by name."""
    first = _first_step(estimator)
    parts = ("build_analyzer", "high_cardinality")
    return _takes_anything(first) or any(hasattr(first, part) for part in parts)


def last_step(estimator: Any) -> Any:
    """The classifier at the end of a Pipeline, or else the estimator itself."""
    return estimator.steps[-1][1] if hasattr(estimator, "steps") else estimator


def _first_step(estimator: Any) -> Any:
    """The part of a Pipeline, a search or an ensemble that reads the features."""
    if hasattr(estimator, "steps"):
        return _first_step(estimator.steps[0][1])
    inner = getattr(estimator, "estimator", None)
    return estimator if inner is None else _first_step(inner)


def _reads_only_numbers(estimator: Any) -> bool:
    is_known = type(_first_step(estimator)).__module__.startswith("sklearn.")
    return is_known and not encodes_for_itself(estimator)


def _takes_anything(step: Any) -> bool:
    parts = ("func", "transformers", "transformer_list", "estimators")
    return any(hasattr(step, part) for part in parts)


def _can_read(classifier: Any, features: Any) -> bool:
    from sklearn.utils import get_tags

    if isinstance(features, list) or is_sparse(features):
        return is_sparse(features)
    table = pd.DataFrame(features.reshape(len(features), -1) if features.ndim > 2 else features)
    if hasattr(classifier, "categorical_features"):
        table = table.select_dtypes(exclude="category")
    if any(dtype.kind not in "fiub" for dtype in table.dtypes):
        return False
    values = table.to_numpy(dtype=float, na_value=np.nan)
    is_refused = (
        np.isinf(values) if get_tags(classifier).input_tags.allow_nan else ~np.isfinite(values)
    )
    return not is_refused.any()


def _odd(table: pd.DataFrame) -> bool:
    """Whether the column names repeat or are of mixed types, which scikit-learn refuses."""
    return table.columns.has_duplicates or table.columns.inferred_type.startswith("mixed")
