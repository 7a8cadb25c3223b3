"""Tell a code for earlier labels from an honest predictor. Both differ from the label in some rows.

The code differs where a label was corrected, so there the other columns bear the label out. An
honest predictor differs where the label is wrong or the row is hard, and there they do not.
"""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.data.columns import check_features_remain
from clwidgets.errors import InputError, Message
from clwidgets.inputs.recodings import Recoding
from clwidgets.inputs.task import Task, warn_of_recodings
from clwidgets.labels.target import Target
from clwidgets.models.estimators import explaining_failure, prepare_model
from clwidgets.models.predicting import out_of_sample, usable_rows
from clwidgets.wording import listed

ROWS_TO_JUDGE, ROWS_TO_TRAIN = 100, 5_000
# A half is no evidence. A column that is named after the label needs evidence to stay.
SUPPORT_TO_HIDE, SUPPORT_TO_HIDE_A_NAMESAKE = 2 / 3, 1 / 3
_WORDS = re.compile(r"[A-Z]?[a-z]+|[^\W\d_a-z]+")


def hide_earlier_labels(task: Task, estimator: Any, encoder: Any, seed: int | None) -> Task:
    """Hide the near recodings that prove to be such codes, and name the others."""
    if not task.near_recodings:
        return task
    random, data, labels = np.random.default_rng(0), task.data, task.labels
    samples = [_some_rows(each, random) for each in task.near_recodings]
    rows = np.unique(np.concatenate([each.rows for each in samples]))
    probabilities = _predict_without(task, rows, estimator, encoder, seed)
    doubted = [name for each in samples for name in each.names]
    codes = [] if probabilities is None else _codes_among(samples, rows, probabilities, labels)
    data = data.hiding(codes, "it seems to recode earlier labels")
    warnings = _warn_of_hidden(codes) + warn_of_recodings([n for n in doubted if n not in codes])
    warnings = warnings if task.probabilities is None else []
    return replace(task, data=data, warnings=(*task.warnings, *warnings), near_recodings=())


def _codes_among(
    recodings: list[Recoding], rows: Ints, probabilities: Floats, labels: Target
) -> list[Any]:
    """The columns to hide, going by the `probabilities` of these `rows`."""
    names = []
    for each in recodings:
        is_namesake = all(_is_named_after(name, labels.name) for name in each.names)
        support = _support(probabilities[np.searchsorted(rows, each.rows)], each, labels)
        if support > (SUPPORT_TO_HIDE_A_NAMESAKE if is_namesake else SUPPORT_TO_HIDE):
            names += each.names
    return names


def _warn_of_hidden(names: list[Any]) -> list[str]:
    if not names:
        return []
    return [
        Message(
            f"The column {listed(dict.fromkeys(names))} seems to recode the labels as they were "
            "before some were corrected. It would give the label away, so the model was not shown "
            "it.",
            "If it owes nothing to the labels, name it in",
            "features",
        )
    ]


def _some_rows(recoding: Recoding, random: np.random.Generator) -> Recoding:
    some = random.permutation(len(recoding.rows))[:ROWS_TO_JUDGE]
    return recoding._replace(rows=recoding.rows[some], implied=recoding.implied[some])


def _predict_without(
    task: Task, rows: Ints, estimator: Any, encoder: Any, seed: int | None
) -> Floats | None:
    """From one fit to other rows, with no near recoding. None if the model cannot do without."""
    if task.probabilities is not None:
        return task.probabilities.take(rows)
    labels = task.labels
    if not len(rows):
        return np.empty((0, len(labels.classes)))
    data = task.data.hiding([name for each in task.near_recodings for name in each.names], "")
    others = np.setdiff1d(np.flatnonzero(labels.labelled), rows)
    train = np.random.default_rng(0).permutation(others)[:ROWS_TO_TRAIN]
    with suppress(InputError), explaining_failure(estimator):
        check_features_remain(data)
        model = prepare_model(estimator, data, labels, seed, labels.labelled, encoder)
        usable, options = usable_rows(model, labels), {"cv": [(train, rows)], "random_state": seed}
        return out_of_sample(model, labels, usable, **options).probabilities[rows]
    return None


def _support(probabilities: Floats, recoding: Recoding, labels: Target) -> float:
    """From 0 to 1, as the model favours the given labels over those that the recoding implies.

    Each probability is set against its class's share, or the commonest class would always win.
    """
    if not len(recoding.rows):
        return 0.5
    given, known = labels.codes[recoding.rows], labels.codes[labels.labelled]
    shares = labels.sizes(known).clip(0.5, len(known) - 0.5) / len(known)
    lifts = (probabilities + 1e-6) / shares
    if labels.is_exclusive:
        own, other = (lifts[np.arange(len(lifts)), codes] for codes in (given, recoding.implied))
        return float(np.mean(own / (own + other)))
    present = lifts / (lifts + (1 - probabilities) / (1 - shares))
    return float(np.where(given, present, 1 - present)[given != recoding.implied].mean())


def _is_named_after(name: Any, label: str | None) -> bool:
    """As label_id and oldLabel are after label or label_name."""
    words, own = ({word.casefold() for word in _WORDS.findall(str(n))} for n in (name, label))
    return label is not None and bool(own := own - {"name", "text"}) and own <= words
