"""Make any scikit-learn classifier fit for cross-validation on the user's data."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from clwidgets.core.arrays import Mask
from clwidgets.data.containers import is_sparse
from clwidgets.data.data import Data
from clwidgets.data.tidy import tidy_texts
from clwidgets.errors import InputError
from clwidgets.features.encoding import Features
from clwidgets.features.fitting import fit_features
from clwidgets.labels.classes import by_name
from clwidgets.labels.target import Target

# Their tags and settings tell what X they can read. Any other estimator gets X as it is.
KNOWN_LIBRARIES = ("sklearn.", "imblearn.", "lightgbm.", "xgboost.")

_NAME_AN_ENCODER = ' For texts or photographs, encoder="pretrained" gives it numbers.'
_ENCODE_FIRST = (
    " For photographs, pass their embeddings as X, or call find_issues with an encoder and "
    "train on the rows that it does not suspect."
)


class InputTypeError(InputError, TypeError):
    """scikit-learn's conventions ask that a `TypeError` stay one."""


class PreparedModel(NamedTuple):
    """A classifier that is ready to be fitted, and what it reads."""

    estimator: Any
    X: Any
    features: Features | None = None
    """Where X came from, unless the estimator takes the user's X as it is."""
    classes: NDArray[Any] | None = None
    """The label for each code, if the estimator is the user's and a row has one label."""


def prepare_model(
    estimator: Any,
    data: Data,
    labels: Target,
    seed: int | None,
    training: Mask | None = None,
    encoder: Any = None,
) -> PreparedModel:
    """The user's estimator, or else the default model. With an `encoder`, both read its matrix."""
    if estimator is None:
        from clwidgets.models.default_model import DefaultModel

        features = fit_features(data, training, encoder)
        model = DefaultModel(features.n_dense, seed, features.n_embedded)
        return PreparedModel(model, features.matrix, features)
    model = with_class_weights(
        seeded(estimator, seed),
        lambda weights: {by_name(c, labels.format.stored_names): w for c, w in weights.items()},
    )
    if encoder is None and not (data.photographs and _reads_only_numbers(model)):
        X = features_for(model, data, training)
        X, encoded = (X.matrix, X) if isinstance(X, Features) else (X, None)
        return PreparedModel(model, X, encoded, own_classes(labels))
    # Words would make the matrix sparse, which many classifiers refuse.
    features = fit_features(data, training, encoder, keeps_words=False)
    return PreparedModel(model, features.matrix, features, own_classes(labels))


def own_classes(labels: Target) -> NDArray[Any] | None:
    """A tag's classes are 0 and 1, which are their own codes."""
    codes = np.arange(len(labels.classes))
    return np.asarray(labels.decode(codes)) if labels.is_exclusive else None


@contextmanager
def explaining_failure(
    estimator: Any, task: str = "be fitted", *, takes_encoder: bool = True
) -> Iterator[None]:
    """Blame the user's estimator, if there is one, for a failure. Each library has its own kind."""
    try:
        yield
    except Exception as error:
        if estimator is None or isinstance(error, InputError | MemoryError | Warning):
            raise
        kind = InputTypeError if isinstance(error, TypeError) else InputError
        cause = error if isinstance(error, ValueError | TypeError) else repr(error)
        raise kind(
            f"{type(estimator).__name__} could not {task}: {cause}\nIf it cannot read X "
            "as it is, use skrub.tabular_pipeline(your_classifier), or leave estimator out."
            + (_NAME_AN_ENCODER if takes_encoder else _ENCODE_FIRST)
        ) from error


def seeded(estimator: Any, random_state: int | None) -> Any:
    """An unfitted copy in which every `random_state` left at None has the given seed."""
    from sklearn.base import clone

    try:
        model = clone(estimator)
        unset = [
            name
            for name, value in model.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        ]
        model.set_params(**dict.fromkeys(unset, random_state))
    except Exception as error:
        raise InputError(
            "estimator must be a scikit-learn classifier that sklearn.clone can copy, such as "
            f"LogisticRegression(). {error}"
        ) from error
    return model


def with_class_weights(estimator: Any, change: Callable[[Any], dict[Any, float]]) -> Any:
    """An unfitted copy with each dict of `class_weight` changed, in a search's grid too."""
    from sklearn.base import clone

    def changed(name: str, value: Any) -> Any:
        setting = name.rpartition("__")[2]
        if setting not in ("class_weight", "param_grid", "param_distributions"):
            return value
        if isinstance(value, list | tuple):
            return [changed(name, each) for each in value]
        if not isinstance(value, dict):
            return value
        if setting == "class_weight":
            return change(value)
        return {key: changed(key, candidates) for key, candidates in value.items()}

    model = clone(estimator)
    for name, value in model.get_params().items():
        if (new := changed(name, value)) is not value:
            model.set_params(**{name: new})
    return model


def is_frozen(estimator: Any) -> bool:
    from sklearn.frozen import FrozenEstimator

    return isinstance(estimator, FrozenEstimator)


def features_for(estimator: Any, data: Data, training: Mask | None = None) -> Any:
    """The features as the user has them, or numbers or `Features` where those would be refused."""
    # A frozen model is not fitted to these labels, so no column can teach it their errors.
    features = (replace(data, hidden={}) if is_frozen(estimator) else data).features(tidy=False)
    first = _first_step(estimator)
    if hasattr(first, "build_analyzer") and isinstance(features, pd.DataFrame):
        return tidy_texts(features.iloc[:, 0]) if features.shape[1] == 1 else features
    if is_frozen(estimator) and data.frame is not None:
        # It needs the columns that it was fitted on, in their order, and no others.
        names = list(getattr(estimator, "feature_names_in_", ()))
        return data.frame[names] if names and set(names) <= set(data.frame) else features
    classifiers = _bare_classifiers(estimator)
    if not all(_can_read(classifier, features) for classifier in classifiers):
        numbers = _as_numbers(data, training)
        return fit_features(data, training) if numbers is None else numbers
    if not (classifiers or (_is_known(first) and not _takes_anything(first))):
        return features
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
    return _is_known(_first_step(estimator)) and not encodes_for_itself(estimator)


def _takes_anything(step: Any) -> bool:
    parts = ("func", "transformers", "transformer_list", "estimators")
    return any(hasattr(step, part) for part in parts)


def _is_known(step: Any) -> bool:
    return type(step).__module__.startswith(KNOWN_LIBRARIES)


def _bare_classifiers(estimator: Any) -> list[Any]:
    """The classifiers that read X, unless a step of the user's or a frozen model comes first."""
    if is_frozen(estimator):
        return []
    if hasattr(estimator, "steps"):
        return _bare_classifiers(estimator.steps[0][1])
    if members := getattr(estimator, "estimators", None):
        each = [_bare_classifiers(member) for _, member in members if member != "drop"]
        return [one for several in each for one in several] if all(each) else []
    if (inner := getattr(estimator, "estimator", None)) is not None:
        return _bare_classifiers(inner)
    return [estimator] if _is_known(estimator) and hasattr(estimator, "predict") else []


def _as_numbers(data: Data, training: Mask | None) -> Any:
    """X on its own scales with each gap filled by its column's median, if it is all numbers."""
    tidy = data.features()
    if is_sparse(tidy):
        return tidy
    if isinstance(tidy, np.ndarray):
        tidy = pd.DataFrame(tidy.reshape(len(tidy), -1))
    if isinstance(tidy, list) or any(dtype.kind not in "fiub" for dtype in tidy.dtypes):
        return None
    medians = (tidy if training is None else tidy[training]).median().fillna(0)
    return tidy.fillna(medians).to_numpy(dtype=float)


def _can_read(classifier: Any, features: Any) -> bool:
    from sklearn.utils import get_tags

    if isinstance(features, list):
        return False
    if is_sparse(features):
        features = features.data
    table = pd.DataFrame(features.reshape(len(features), -1) if features.ndim > 2 else features)
    if _reads_categories(classifier):
        table = table.select_dtypes(exclude="category")
    if any(dtype.kind not in "fiub" for dtype in table.dtypes):
        return False
    values = table.to_numpy(dtype=float, na_value=np.nan)
    is_refused = (
        np.isinf(values) if get_tags(classifier).input_tags.allow_nan else ~np.isfinite(values)
    )
    return not is_refused.any()


def _reads_categories(classifier: Any) -> bool:
    return (
        hasattr(classifier, "categorical_features")
        or getattr(classifier, "enable_categorical", False)
        or type(classifier).__module__.startswith("lightgbm.")
    )


def _odd(table: pd.DataFrame) -> bool:
    """Whether the column names repeat or are of mixed types, which scikit-learn refuses."""
    return table.columns.has_duplicates or table.columns.inferred_type.startswith("mixed")
