"""Warn of what could make single-label findings mislead."""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.core.findings import Findings
from clwidgets.core.joint import class_sizes
from clwidgets.core.uncertainty import sample_rows
from clwidgets.errors import Message
from clwidgets.issues.labels.flagging import ROWS_TO_JUDGE_A_CLASS, ROWS_TO_JUDGE_A_MODEL
from clwidgets.labels.classes import as_number
from clwidgets.labels.target import Target
from clwidgets.wording import joined, listed

MOSTLY_ONE_CLASS = 0.9
AGREES_WITH_EVERY_LABEL = (
    "The model agrees with every label. The labels may be clean; but this also happens when the "
    "probabilities are in-sample (the model was trained on these rows), when the labels are the "
    "model's own predictions, or when a feature gives the label away."
)
HARD_TO_PREDICT = (
    "These labels may be hard to predict rather than wrong. The model's own uncertainty could "
    "explain its disagreements with them. Look at 20 or 30 suspects to tell which, and do not "
    "accept the suggestions in bulk."
)
# Fewer suspects than this are what any model leaves on sound labels, and mislead nobody.
FEW_SUSPECTS, FEW_SUSPECTS_SHARE = 20, 0.01
# Up to so many numbers are digits, months or the steps of a rating, which do well as classes.
STEPS_OF_A_SCALE = 12


def diagnose(findings: Findings, labels: Target, too_small: Ints) -> list[str]:
    predicted = class_sizes(findings.top, len(labels.classes))
    of_the_model = _warn_of_model(findings, labels, predicted)
    # Under a model that knows nothing every class loses rows, which would only repeat the warning.
    of_flags = [] if of_the_model else _warn_of_flags(findings, labels)
    of_classes = _warn_of_unknown(findings, labels, predicted, too_small)
    return of_the_model + of_classes + _warn_of_unused(findings, labels) + of_flags


def diagnose_test_set(findings: Findings, labels: Target, too_small: Ints) -> list[str]:
    """A test set may lack classes, be all right, and be too small to judge the model by.

    The classes that are `too_small` in the training set have a warning of their own.
    """
    predicted = class_sizes(findings.top, len(labels.classes))
    can_judge = predicted.sum() >= ROWS_TO_JUDGE_A_MODEL and findings.agreement < 1
    # Among the rows of one class, agreeing with every label is no better than chance.
    is_varied = findings.sizes.max() < MOSTLY_ONE_CLASS * findings.sizes.sum()
    of_the_model = _warn_of_model(findings, labels, predicted) if can_judge and is_varied else []
    of_flags = [] if of_the_model else _warn_of_flags(findings, labels)
    is_scored = np.isin(np.arange(len(predicted)), labels.codes[~np.isnan(findings.quality)])
    is_excused = is_scored & (findings.sizes < ROWS_TO_JUDGE_A_CLASS)
    is_excused[too_small] = True
    of_classes = _warn_of_unknown(findings, labels, predicted + is_excused, too_small[:0])
    return of_the_model + of_classes + of_flags


def symptoms_of_noise(findings: Findings, labels: Target) -> list[str]:
    """The warnings that the amount of noise alone can bring about, under a sound model."""
    predicted = class_sizes(findings.top, len(labels.classes))
    return _warn_of_model(findings, labels, predicted) + _warn_of_flags(findings, labels)


def warn_of_uncertainty(findings: Findings) -> list[str]:
    fewest = max(FEW_SUSPECTS, FEW_SUSPECTS_SHARE * np.count_nonzero(findings.top >= 0))
    has_many = np.count_nonzero(findings.is_issue) >= fewest
    return [HARD_TO_PREDICT] if findings.may_be_uncertain and has_many else []


def warn_of_quantity(findings: Findings, labels: Target) -> list[str]:
    """A count has the values that numbered classes have, and only a model's misses tell them apart.

    It seldom hits a count exactly, or else misses it by one, either way.
    """
    is_open = not labels.format.reading.is_declared and len(labels.classes) > STEPS_OF_A_SCALE
    if not is_open or None in (numbers := list(map(as_number, labels.classes))):
        return []
    rows, values = sample_rows(findings.top >= 0), np.array(numbers, dtype=float)
    places = values.argsort().argsort()
    steps = places[findings.top[rows]] - places[labels.codes[rows]]
    n_misses, n_next = np.count_nonzero(steps), min(np.sum(steps == 1), np.sum(steps == -1))
    if n_misses < FEW_SUSPECTS or (3 * n_misses < 2 * len(rows) and 3 * n_next < n_misses):
        return []
    return [
        Message(
            f"The labels are {len(values):,} numbers from {values.min():,.0f} to "
            f"{values.max():,.0f}, each read as a class, but the model misses them as it would a "
            "count or a measurement. The suggestions mean nothing for such a quantity: group "
            "it into a few ranges.",
            "If the numbers are classes, list them in",
            "classes",
        )
    ]


def _warn_of_flags(findings: Findings, labels: Target) -> list[str]:
    return warn_of_uncertainty(findings) + _warn_of_losses(findings, labels)


def _warn_of_model(findings: Findings, labels: Target, predicted: Ints) -> list[str]:
    n_rows, n_agreeing = predicted.sum(), np.count_nonzero(findings.agrees)
    if n_agreeing == n_rows:
        return [AGREES_WITH_EVERY_LABEL]
    n_tied = np.count_nonzero((findings.top == labels.codes) & labels.labelled) - n_agreeing
    if n_tied > n_rows / 2:
        return [
            "The probabilities are uniform or tied in most rows, so the model is no better than "
            "chance and can show few wrong labels, or none. Use a model that has learnt the task."
        ]
    counts = findings.counts
    # A model may never predict a rare class and still rank its rows well, which the joint shows.
    if _beats_chance(n_agreeing, findings.sizes, predicted) or _beats_chance(
        np.trace(counts), counts.sum(axis=1), counts.sum(axis=0)
    ):
        return []
    chance = _chance(findings.sizes, predicted)
    # A lead that luck cannot explain is also what a good model has over very noisy labels.
    if findings.agreement - chance > 2.5 * np.sqrt(chance * (1 - chance) / n_rows):
        return [
            f"The model agrees with only {findings.agreement:.0%} of labels, and guessing would "
            f"agree with {chance:.0%}. Either they are hard to predict, and the model near chance, "
            "or the labels are very noisy: an uncertain outcome and a mistaken label can look the "
            "same. Look at 20 or 30 suspects to tell which, and do not accept the suggestions in "
            "bulk."
        ]
    return [
        f"The model is near chance: it agrees with {findings.agreement:.0%} of labels, and "
        f"guessing would agree with {chance:.0%}. Its doubts say little "
        "about the labels. Try better features or a stronger model, and check that the rows of the "
        "labels are in the same order as the rest."
    ]


def _chance(given: Ints, predicted: Ints) -> float:
    return float(given / given.sum() @ predicted / predicted.sum())


def _beats_chance(n_agreeing: Any, given: Ints, predicted: Ints) -> bool:
    """By Cohen's kappa, with more asked of few rows, where luck goes further."""
    if not (n_rows := predicted.sum()) or (chance := _chance(given, predicted)) == 1:
        return False
    kappa = (n_agreeing / n_rows - chance) / (1 - chance)
    return bool(kappa > min(0.3, 0.08 + 2 / np.sqrt(n_rows)))


def _warn_of_unknown(
    findings: Findings, labels: Target, predicted: Ints, too_small: Ints
) -> list[str]:
    """One warning for all the classes that the model cannot speak for."""
    unpredicted = np.setdiff1d(np.flatnonzero((predicted == 0) & (findings.sizes > 0)), too_small)
    scored = labels.codes[~np.isnan(findings.quality)] if len(unpredicted) else unpredicted
    is_withheld = ~np.isin(unpredicted, scored)
    sentences = {
        "Too few rows to check, so left unscored: class {}.": too_small,
        "The model never predicts class {}, so its rows are left unscored.": (
            unpredicted[is_withheld]
        ),
        "The model never predicts class {}, so its suspected rows may well be right.": unpredicted[
            ~is_withheld
        ],
    }
    found = [text.format(_named(labels, codes)) for text, codes in sentences.items() if len(codes)]
    advice = "Look at those rows yourself, add more of them, or merge their classes with others."
    return [" ".join([*found, advice])] if found else []


def _warn_of_unused(findings: Findings, labels: Target) -> list[str]:
    if not len(unused := np.flatnonzero(findings.sizes == 0)):
        return []
    return [
        f"No row is labelled {_named(labels, unused)}, so that class cannot be checked: rows that "
        "belong to it may go unsuspected. Label some of them, or leave the class out."
    ]


def _named(labels: Target, codes: Ints) -> str:
    return listed([labels.classes[code] for code in codes], 10)


def _warn_of_losses(findings: Findings, labels: Target) -> list[str]:
    sizes = findings.sizes
    flagged = class_sizes(labels.codes[findings.is_issue], len(sizes))
    share = flagged / np.maximum(sizes, 1)
    elsewhere = (flagged.sum() - flagged) / np.maximum(sizes.sum() - sizes, 1)
    stands_out = (share >= 0.2) & (share >= 3 * elsewhere) & (flagged >= 5)
    losing = np.flatnonzero(stands_out | ((share >= 0.5) & (flagged >= 3)))
    if not len(losing):
        return []
    each = (
        f"{labels.classes[code]!r} ({flagged[code]:,} of {sizes[code]:,} rows, {share[code]:.0%})"
        for code in losing[np.argsort(-share[losing], kind="stable")]
    )
    return [
        f"Much of a class is suspected: {joined(each, len(losing))}. Models doubt rare and hard "
        "classes even where the labels are right, so look at these rows before you drop them."
    ]
