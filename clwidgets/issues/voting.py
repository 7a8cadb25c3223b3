"""`find_issues` with votes: their consensus, with the features as one more witness."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core import joint
from clwidgets.core.arrays import CODE, Floats, Ints, Mask
from clwidgets.core.ballots import Ballots
from clwidgets.core.findings import ConsensusFindings, Findings
from clwidgets.core.margins import rival_classes
from clwidgets.data.columns import resolve
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.task import Task, describe_task
from clwidgets.inputs.votes import Votes, count_votes, read_cast, read_classes_voted, refuse_tags
from clwidgets.labels.formats import read_target
from clwidgets.labels.target import Target
from clwidgets.models.predicting import Predictions

# Below this probability a consensus may be suspected though no vote is against it.
DOUBTFUL = 2 / 3


def read_voted_task(X: Any, y: Any, votes: Any, classes: Any, name: str, **others: Any) -> Task:
    """With no y, the labels are for now the consensus of the votes alone."""
    from clwidgets.core.consensus import class_chances

    data, cast = read_cast(X, votes)
    if y is None:
        voted, warnings = read_classes_voted(cast, classes)
    else:
        given = read_target(resolve(data, y, "y")[0], classes)
        refuse_tags(given)
        voted, warnings = given.read_alike(cast.values.infer_objects()), []
    counted, repeats = count_votes(cast, voted, len(data.index), give_labels=y is None)
    if y is None:
        y = _as_labels(
            voted, _best(counted.ballots, class_chances(counted.ballots)), data.index, name
        )
    if counted.give_labels or len(voted.classes) > len(given.classes):
        classes = classes if classes is not None and not counted.give_labels else voted.classes
    task = describe_task(data, y, classes=classes, **others)
    table = np.array([task.labels.code_of(value) for value in voted.classes])
    counted = replace(counted, ballots=counted.ballots.recoded(table, len(task.labels.classes)))
    return replace(task, votes=counted, warnings=(*warnings, *repeats, *task.warnings))


def weigh_votes(task: Task, predict: Callable[[Task], Predictions]) -> tuple[Task, Predictions]:
    """The task with its final labels, and the chance of each class by the votes and the model."""
    from clwidgets.core.consensus import class_chances

    assert task.votes
    ballots, labels, model = task.votes.ballots, task.labels, None
    found = Predictions(Probabilities(np.empty((0, ballots.n_classes))), task.groups)
    is_known = ballots.by_row > 0
    if task.probabilities is not None or task.data.has_features:
        taught = labels
        if not task.votes.give_labels:
            voted = np.flatnonzero(is_known)
            taught = labels.relabelled(voted, class_chances(ballots)[voted].argmax(axis=1))
        found = predict(replace(task, labels=taught))
        model = found.probabilities.take(range(ballots.n_rows)).astype(np.float32)
        is_predicted = np.ones(len(model), bool) if found.checkable is None else found.checkable
        # An unlabelled row counts as unchecked, though the model has predicted it.
        model[~is_predicted & taught.labelled] = model[:, found.too_small] = np.nan
        is_known = is_known | is_predicted
    chances = class_chances(ballots, model)
    if task.votes.give_labels:
        y = _as_labels(labels, _best(ballots, chances), task.data.index, labels.name)
        task = replace(task, labels=read_target(y, labels.classes))
    # A row or a class that the model had to leave out still has its votes.
    found = replace(found, too_small=np.empty(0, np.intp), unchecked_warnings=())
    return task, replace(found, probabilities=Probabilities(chances), checkable=is_known)


def judge_by_votes(
    findings: Findings, probabilities: Probabilities, labels: Target, votes: Votes
) -> Findings:
    """The chances have counted the votes already, so they need no thresholds.

    A given label is suspected where another class is likelier. No class is likelier than a
    consensus, so there the closest calls are. Each is counted under its likeliest other class.
    """
    codes, is_scored = labels.codes, ~np.isnan(findings.quality)
    is_issue = is_scored & ~findings.agrees
    if votes.give_labels:
        is_issue = _closest_calls(probabilities, codes, np.flatnonzero(is_scored), votes.ballots)
    likely = np.where(is_scored, codes, CODE(-1))
    if len(rows := np.flatnonzero(is_issue)):
        likely[rows] = probabilities.at(rows).map(rival_classes, codes[rows])
    return replace(
        ConsensusFindings(**vars(findings)),
        likely=likely,
        suggested=np.where(is_scored, likely, findings.suggested),
        is_issue=is_issue,
        counts=joint.count_pairs(codes, likely, len(labels.classes)),
        may_be_uncertain=False,
    )


def _closest_calls(probabilities: Probabilities, codes: Ints, rows: Ints, ballots: Ballots) -> Mask:
    """As many as the errors that are expected, less those that nobody disputes."""
    chance = probabilities.at(rows).map(_own_chance, codes[rows])
    closest = np.argsort(chance, kind="stable")[: round((1 - chance).sum())]
    is_disputed = np.bincount(ballots.rows, ballots.codes != codes[ballots.rows], len(codes)) > 0
    close = rows[closest[is_disputed[rows[closest]] | (chance[closest] < DOUBTFUL)]]
    return np.isin(np.arange(len(codes)), close)


def _own_chance(block: Floats, codes: Ints) -> Floats:
    return block[np.arange(len(codes)), codes]


def _best(ballots: Ballots, chances: Floats) -> Ints:
    return np.where(ballots.by_row > 0, chances.argmax(axis=1), -1).astype(CODE)


def _as_labels(like: Target, codes: Ints, index: pd.Index, name: str | None) -> pd.Series:
    return pd.Series(like.decode(codes), index, name=name)
