"""Judge a small test set beside rows of its training set, which steady the thresholds."""

from dataclasses import fields, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from clwidgets.core import joint
from clwidgets.core.arrays import Mask
from clwidgets.core.findings import Findings
from clwidgets.core.tags.joints import count_tag_pairs, tag_sizes
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.labels.target import Target
from clwidgets.models.predicting import Predictions

F = TypeVar("F", bound=Findings)
_NOT_BY_ROW = ("thresholds", "counts", "sizes", "is_checked", "may_be_uncertain")


class Pool(NamedTuple):
    probabilities: Probabilities
    labels: Target
    checkable: Mask | None


def pool_rows(labels: Target, predictions: Predictions) -> Pool:
    """The rows of X, followed by any training rows that came with their predictions."""
    added = predictions.training_rows
    if added is None or not len(added.codes):
        return Pool(predictions.probabilities, labels, predictions.checkable)
    own = predictions.probabilities.take(np.arange(len(labels.codes)))
    every = np.ones(len(added.codes), dtype=bool)
    changes: dict[str, Any] = {"codes": np.concatenate([labels.codes, added.codes])}
    if not labels.is_exclusive:
        changes["_labelled"] = np.append(labels.labelled, every)
    return Pool(
        Probabilities(np.vstack([own, added.probabilities])),
        replace(labels, **changes),
        np.append(np.asarray(predictions.checkable), every),
    )


def own_findings(pooled: F, labels: Target) -> F:
    """Those of the rows of X, under the pool's thresholds."""
    codes, n_classes = labels.codes, len(labels.classes)
    if len(pooled.quality) == len(codes):
        return pooled
    names = [field.name for field in fields(pooled) if field.name not in _NOT_BY_ROW]
    rows = {name: getattr(pooled, name)[: len(codes)] for name in names}
    if labels.is_exclusive:
        counts = joint.count_pairs(codes, rows["likely"], n_classes)
        sizes = joint.class_sizes(codes, n_classes)
    else:
        counts, sizes = count_tag_pairs(codes, rows["likely"]), tag_sizes(codes, labels.labelled)
    return replace(pooled, counts=counts, sizes=sizes, **rows)
