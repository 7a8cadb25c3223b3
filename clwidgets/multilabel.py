"""Label-quality scores for rows with several tags, under the names that cleanlab gives them.

To flag and review such rows, pass them to `clwidgets.find_issues`.
"""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats
from clwidgets.core.tags.aggregation import exponential_moving_average, softmin
from clwidgets.data.alignment import shared_index
from clwidgets.data.data import read_data
from clwidgets.errors import InputError
from clwidgets.features.encoding import Features
from clwidgets.inputs.predictions.tag_matrices import as_mask, as_matrix
from clwidgets.issues.tags.scoring import Aggregator, ClassLabelScorer, MultilabelScorer
from clwidgets.models.estimators import features_for
from clwidgets.models.tag_cross_validation import cross_validate_tags
from clwidgets.wording import counted

__all__ = [
    "Aggregator",
    "ClassLabelScorer",
    "MultilabelScorer",
    "exponential_moving_average",
    "get_cross_validated_multilabel_pred_probs",
    "get_label_quality_scores",
    "multilabel_py",
    "softmin",
]

_DEFAULT_SCORER = MultilabelScorer()


def get_label_quality_scores(
    labels: Any,
    pred_probs: Any,
    *,
    method: MultilabelScorer = _DEFAULT_SCORER,
    base_scorer_kwargs: dict[str, Any] | None = None,
    **aggregator_kwargs: Any,
) -> Floats:
    """One score (N,) for each row, from 0/1 labels (N, K) and probabilities (N, K).

    Examples
    --------
    >>> get_label_quality_scores([[0, 1, 0], [1, 0, 1]], [[0.1, 0.9, 0.1], [0.4, 0.1, 0.9]])
    array([0.9, 0.5])
    """
    if not callable(method):
        raise InputError(f"method must be a MultilabelScorer, not {method!r}.")
    return method(labels, pred_probs, base_scorer_kwargs, **aggregator_kwargs)


def multilabel_py(y: Any) -> Floats:
    """The share (K, 2) of rows without and with each tag, from 0/1 labels (N, K).

    Examples
    --------
    >>> multilabel_py([[0, 0], [0, 1], [1, 0], [1, 0], [1, 0]])
    array([[0.4, 0.6],
           [0.8, 0.2]])
    """
    tags = as_mask(as_matrix(y, "y"))
    return np.column_stack([(~tags).mean(axis=0), tags.mean(axis=0)])


def get_cross_validated_multilabel_pred_probs(X: Any, labels: Any, *, clf: Any, cv: Any) -> Floats:
    """Out-of-sample probabilities (N, K) for 0/1 labels (N, K).

    `cv` is a number of folds or a splitter, and is stratified on the combinations of tags. A `clf`
    that takes one label at a time is fitted once for each tag.

    Examples
    --------
    >>> from sklearn.datasets import make_multilabel_classification
    >>> from sklearn.naive_bayes import MultinomialNB
    >>> X, y = make_multilabel_classification(random_state=0)
    >>> get_cross_validated_multilabel_pred_probs(X, y, clf=MultinomialNB(), cv=3).shape
    (100, 5)
    """
    shared_index(X=X, labels=labels)
    tags = as_mask(as_matrix(labels, "labels"))
    features = features_for(clf, read_data(X))
    features = features.matrix if isinstance(features, Features) else features
    result = cross_validate_tags(clf, features, tags, np.ones(len(tags), dtype=bool), cv=cv)
    if n_left_out := int((~result.checkable).sum()):
        raise InputError(f"cv never predicts {counted(n_left_out, 'row')}. Use KFold or the like.")
    return result.probabilities
