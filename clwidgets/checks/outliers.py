"""Rows that fit no class: far from each, or in a heap of their own, and of doubt to the model."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clwidgets.checks.content import Content
from clwidgets.core.arrays import Floats, Ints, Mask, freeze
from clwidgets.core.findings import Findings
from clwidgets.core.outliers import FLAG_SCORE, Outliers, outlier_scores, remoteness
from clwidgets.data.data import Data
from clwidgets.data.tidy import blank_rows
from clwidgets.errors import InputError
from clwidgets.features.copies.groups import number_rows
from clwidgets.features.distances.to_classes import class_distances
from clwidgets.features.encoding import Features
from clwidgets.features.sketches import are_blank
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.labels.target import Codes, Target

# A row stands for its class if its label has this much of the probability that is usual there.
TRUSTED_SHARE = 0.7
TRAINING_SAMPLE = 5000
FEWEST_INLIERS = MANY_TWINS = 10


def find_outliers(
    content: Content, labels: Target, probabilities: Probabilities, findings: Findings
) -> Outliers:
    """`labels` are those of X as they now stand, which may not be those of the `content`."""
    features, own = content.features_with_train, slice(len(labels.codes))
    matrix, is_empty = _telling_part(content.data, features), _are_empty(content, features)
    twins = number_rows(matrix)
    # One row of each set of twins, or a heap of "not found" images would vouch for itself.
    is_distinct = ~pd.Series(twins).duplicated(keep="last").to_numpy() & ~is_empty
    is_inlier = _enough_of(findings.agrees & is_distinct[own], findings.agrees, ~is_empty[own])

    split = partial(_top_and_given, is_exclusive=labels.is_exclusive)
    top, given = (side.astype(float) for side in probabilities.map(split, labels.codes))
    is_scored = ~np.isnan(findings.quality)
    sides = [top, np.where(is_scored, given, top)]
    top, given = np.minimum(sides, _shares_among_twins(twins[own], labels))

    classes = _trusted_classes(_one_class_each(labels), given)
    measure: Ints = np.flatnonzero(is_inlier)
    if content.has_train:
        classes, sample = _from_train(content, np.where(is_scored, -1, classes), is_distinct)
        measure = sample if len(sample) >= FEWEST_INLIERS else measure
    remote = _remoteness(matrix, np.where(is_distinct, classes, -1), measure, len(top))
    score = outlier_scores(remote, top, given, is_inlier, len(labels.classes))
    # A label on nothing at all is as far from fitting as can be. An empty line is just that.
    score = np.where(is_empty[own], (max(score.max(), FLAG_SCORE) + 1) * labels.labelled, score)
    outliers = Outliers(score, score > FLAG_SCORE)
    freeze(*outliers)
    return outliers


def _from_train(content: Content, unlearnt: Ints, is_distinct: Mask) -> tuple[Ints, Ints]:
    """The class that each row of both sets stands for, and some training rows to measure by.

    The rows of X stand only for their `unlearnt` classes, those that the training set lacks.
    """
    trained = _one_class_each(content.labels)[len(unlearnt) :]
    classes = np.append(np.where(unlearnt >= 0, unlearnt + trained.max() + 1, -1), trained)
    rows = len(unlearnt) + np.flatnonzero(is_distinct[len(unlearnt) :])
    return classes, np.random.default_rng(0).permutation(rows)[:TRAINING_SAMPLE]


def _remoteness(matrix: Any, classes: Ints, inliers: Ints, n_rows: int) -> Floats:
    """That of the first rows, on the scale of the `inliers`."""
    if np.bincount(classes + 1)[1:].max(initial=0) < 2:
        return np.zeros(n_rows)
    rows = np.union1d(np.arange(n_rows), inliers)
    return remoteness(*class_distances(matrix, classes, rows), np.isin(rows, inliers))[:n_rows]


def _telling_part(data: Data, features: Features) -> Any:
    """The embeddings, else the words if the rows are texts, and else the other columns."""
    matrix, n_dense = features.matrix, features.n_dense
    if data.photographs and features.embedded == ():
        raise InputError(
            "Outliers among photographs are found by their embeddings.",
            'Pass "pretrained" as',
            "encoder",
        )
    if not sparse.issparse(matrix):
        return matrix[:, : features.n_embedded or None]
    has_texts = data.frame is None or any(each.is_prose for each in data.informative)
    if matrix.shape[1] > n_dense and not features.n_embedded and (has_texts or not n_dense):
        return matrix[:, n_dense:] if n_dense else matrix
    return features.first_columns(features.n_embedded or n_dense)


def _are_empty(content: Content, features: Features) -> Mask:
    """Frames of one colour are too, unless their class is mostly made of such."""
    is_empty = blank_rows(content.data.features()).copy()
    if features.sketches is not None:
        is_blank = are_blank(features.sketches)
        usual = pd.Series(is_blank).groupby(_one_class_each(content.labels)).transform("mean")
        is_empty |= is_blank & (usual.to_numpy() < 0.5)
    is_empty[list(features.unreadable)] = True
    return is_empty


def _top_and_given(block: Floats, codes: Codes, is_exclusive: bool) -> tuple[Floats, Floats]:
    """With tags, the label's probability is their mean, or for none that of having none."""
    top = block.max(axis=1)
    if is_exclusive:
        return top, block[np.arange(len(block)), codes].clip(0)
    n_tags = codes.sum(axis=1)
    given = np.where(n_tags, (block * codes).sum(axis=1) / n_tags.clip(1), 1 - top).clip(0)
    return np.maximum(top, given), given


def _shares_among_twins(twins: Ints, labels: Target) -> Floats:
    """(2, N) Those of the commonest label and of the row's own, where it has many twins.

    The folds keep twins together, so a model never learns that their labels are assorted.
    """
    shares = np.ones((2, len(twins)))
    rows = np.flatnonzero(labels.labelled & (np.bincount(twins)[twins] >= MANY_TWINS))
    if len(rows):
        table = pd.DataFrame({"twins": twins[rows], "label": labels.numbered(rows)})
        n_alike = table.groupby(["twins", "label"]).transform("size")
        own = n_alike / np.bincount(twins[rows])[twins[rows]]
        shares[:, rows] = own.groupby(twins[rows]).transform("max"), own
    return shares


def _one_class_each(labels: Target) -> Ints:
    """For tags the row's rarest, and having none is a class too."""
    if labels.is_exclusive:
        return labels.codes.astype(np.intp)
    by_rarity = labels.codes[:, np.argsort(labels.codes.sum(axis=0), kind="stable")]
    classes = np.where(by_rarity.any(axis=1), by_rarity.argmax(axis=1), by_rarity.shape[1])
    return np.where(labels.labelled, classes, -1)


def _trusted_classes(classes: Ints, given: Floats) -> Ints:
    """Junk under assorted labels is trusted in none of them."""
    by_class = pd.Series(given).groupby(classes)
    usual = np.maximum(by_class.transform("mean"), by_class.transform("median")).to_numpy()
    return np.where(given >= TRUSTED_SHARE * usual, classes, -1)


def _enough_of(*choices: Mask) -> Mask:
    """The first with enough rows to take quantiles of, or else all rows."""
    enough = (rows for rows in choices if np.count_nonzero(rows) >= FEWEST_INLIERS)
    return next(enough, np.ones_like(choices[0]))
