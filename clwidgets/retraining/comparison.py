"""Did a review's decisions make a better model?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.difference import difference_interval, spread
from clwidgets.core.log_loss import MOST_LOSS, log_losses
from clwidgets.data.containers import take_rows
from clwidgets.data.data import Data
from clwidgets.errors import InputError
from clwidgets.features.copies.finding import find_copies
from clwidgets.features.copies.groups import NO_PAIRS, copy_groups, fold_groups
from clwidgets.inputs.other_set import held_out_groups, read_held_out
from clwidgets.inputs.task import read_groups
from clwidgets.issues.report import Report
from clwidgets.labels.target import Codes, Target, differs
from clwidgets.models.already_fitted import warn_of_retraining
from clwidgets.models.estimators import (
    PreparedModel,
    encodes_for_itself,
    explaining_failure,
    prepare_model,
)
from clwidgets.models.folds import Fold, make_folds
from clwidgets.models.tag_cross_validation import cross_validate_tags
from clwidgets.progress import progress_bar
from clwidgets.retraining import class_changes
from clwidgets.retraining.refitting import fit_to_rows
from clwidgets.wording import counted

_N_FOLDS = 5
_SEED = 0
_AGAINST_GIVEN_LABELS = (
    "Cross-validated against the given labels, with only the changes that no model suggested. "
    "Errors among them count against both models, and can hide a gain or turn it into a loss: "
    "pass test= with labels that you trust for a sharper answer."
)
_NO_PROBABILITIES = "The estimator has no predict_proba, so there is no log loss to compare."
_UNCLEAR = "no clear difference"
_USE_OTHER_ROWS = (
    "Most test rows are among the reviewed rows, so they are not held out, and their labels may be "
    "a model's own suggestions. Pass rows that were set aside, or leave test out to cross-validate."
)


@dataclass(frozen=True)
class Change:
    """A mean score of two models on the same held-out rows."""

    before: float
    after: float
    low: float
    high: float
    """With `low`, a 95% interval for `difference`."""

    @property
    def difference(self) -> float:
        return self.after - self.before


@dataclass(frozen=True, repr=False)
class Comparison(Change):
    """The result of `Review.compare`: two models' accuracy on the same rows, and their `log_loss`.

    With tags, a row counts as right only if all its tags are.
    """

    n_rows: int
    notes: tuple[str, ...] = ()
    log_loss: Change | None = None
    """Lower is better. None for an estimator that gives no probabilities."""

    @classmethod
    def of(cls, before: Mask, after: Mask, groups: Ints | None) -> Self:
        """From the rows that each model got right."""
        low, high = difference_interval(before, after, groups)
        return cls(float(before.mean()), float(after.mean()), low, high, len(before))

    @property
    def verdict(self) -> str:
        """That of each measure whose interval excludes 0, or "mixed" if those differ."""
        clear = set(self._verdicts) - {_UNCLEAR}
        return "mixed" if len(clear) > 1 else next(iter(clear), _UNCLEAR)

    @property
    def _verdicts(self) -> list[str]:
        gains = [(self.low, self.high)]
        gains += [(-self.log_loss.high, -self.log_loss.low)] if self.log_loss else []
        return ["better" if low > 0 else "worse" if high < 0 else _UNCLEAR for low, high in gains]

    def __repr__(self) -> str:
        lines = [
            f"Accuracy on {counted(self.n_rows, 'held-out row')}: "
            f"{self.before:.1%} before, {self.after:.1%} after",
            f"{100 * self.difference:+z.1f} points (95% interval {100 * self.low:+z.1f} to "
            f"{100 * self.high:+z.1f}): {self._verdicts[0]}",
        ]
        if loss := self.log_loss:
            lines += [
                f"Log loss, which rises with misplaced confidence: {loss.before:.3f} before, "
                f"{loss.after:.3f} after",
                f"{loss.difference:+z.3f} (95% interval {loss.low:+z.3f} to {loss.high:+z.3f}): "
                f"{self._verdicts[1]}",
                "Verdict: {} ({} in accuracy, {} in log loss).".format(
                    self.verdict, *self._verdicts
                ),
            ]
        return "\n".join([*lines, *self.notes])


class Scores(NamedTuple):
    """Those of one fit, for each of its test rows."""

    right: Mask
    losses: Floats | None


class EvaluationSplit(NamedTuple):
    """What both models are tested on. The reviewed rows come first in `data`."""

    data: Data
    folds: list[Fold]
    """They test only rows that have an answer."""
    truth: Target
    """The answer for every row of `data`. A test set may bring more classes."""
    groups: Ints | None
    notes: tuple[str, ...]
    refits: tuple[Fold, ...] = ()
    """Beside a single fold: its test rows again, after training on parts of its training rows."""


def compare_models(
    report: Report,
    estimator: Any,
    *,
    codes: Codes,
    kept: Mask,
    suggested_by_model: Mask,
    test: Any = None,
) -> Comparison:
    """Train on the given labels and on the decided ones, and score both on the same rows.

    `codes` are the labels after the decisions, `kept` (N,) the rows not excluded, and
    `suggested_by_model` (N,) the rows whose new label is a model's suggestion.
    """
    if report.data.original is None:
        raise InputError("There is no X to train on. Pass X to find_issues as well as y_proba.")
    labels = report.labels
    if not labels.labelled.any():
        raise InputError("No row of X was given a label, so there is no model to compare with.")
    has_label = labels.labelled | differs(codes, labels.codes)
    if test is None:
        split = _split_by_folds(report, codes, has_label, suggested_by_model)
    else:
        split = _split_by_test_set(report, test)
    given = class_changes.with_added_classes(labels, codes)
    had_label = labels.labelled | differs(given, labels.codes)
    is_kept, truth = had_label & kept, split.truth
    tested = None if test is None else truth.codes[split.folds[0][1]]
    merges = class_changes.merges_by_hand(truth, given[is_kept], codes[is_kept], tested)
    table = merges.codes(truth.classes, truth.classes)
    merged = partial(truth.recode, table=table, n_classes=len(table))
    versions = [(merged(given), had_label), (merged(codes), has_label & kept)]
    split, believed = split._replace(truth=replace(truth, codes=merged(truth.codes))), None
    notes = class_changes.describe(labels.format.class_map) + class_changes.describe(merges)
    # Where the labels may only be uncertain, a sure model must answer for each one as it stands.
    if test is None and not report.findings.may_be_uncertain:
        believed = np.array(codes)
        believed[~kept] = report.findings.suggested[~kept]
        believed = merged(believed)
    scores = _fit_and_score(split, report, estimator, versions, believed)
    notes += warn_of_retraining(estimator)
    return _conclude(split._replace(notes=(*split.notes, *notes)), *scores)


def _conclude(split: EvaluationSplit, before: list[Scores], after: list[Scores]) -> Comparison:
    (right_before, losses_before), (right_after, losses_after) = (
        zip(*side, strict=True) for side in (before, after)
    )
    accuracy = vars(_change(split, right_before, right_after, most=1))
    n_rows = sum(len(test) for _, test in split.folds)
    if any(losses is None for losses in losses_before + losses_after):
        return Comparison(**accuracy, n_rows=n_rows, notes=(*split.notes, _NO_PROBABILITIES))
    log_loss = _change(split, losses_before, losses_after, MOST_LOSS * split.truth.codes[0].size)
    return Comparison(**accuracy, n_rows=n_rows, notes=split.notes, log_loss=log_loss)


def _change(
    split: EvaluationSplit, before: Sequence[Floats], after: Sequence[Floats], most: float
) -> Change:
    """From the rows' scores in each of the folds, and then in each of the refits.

    Any change to the training rows moves an unstable model, such as a tree, for better or worse.
    The test rows cannot show that luck; only training again can.
    """
    n_folds = len(split.folds)
    tested = np.concatenate([test for _, test in split.folds])
    groups = None if split.groups is None else split.groups[tested]
    first, second = np.concatenate(before[:n_folds]), np.concatenate(after[:n_folds])
    low, high = difference_interval(first, second, groups, most)
    gains: Floats = np.array([a.mean() - b.mean() for b, a in zip(before, after, strict=True)])
    if split.refits:
        # The refits share the test rows, so their luck comes on top of that of those rows.
        margin = np.hypot((high - low) / 2, spread(gains[n_folds:]))
    else:
        # Each fold has its own models and test rows, so their gains show both kinds of luck.
        margin = spread(gains) / np.sqrt(n_folds)
    difference = second.mean() - first.mean()
    ends = np.clip([min(low, difference - margin), max(high, difference + margin)], -most, most)
    return Change(float(first.mean()), float(second.mean()), *ends.tolist())


def _split_by_folds(
    report: Report, codes: Codes, has_label: Mask, suggested: Mask
) -> EvaluationSplit:
    """Every row is tested, excluded ones too, and a suggestion is never the answer.

    A model agrees with its own suggestions, right or wrong, and the rows that it disputes are the
    hard ones. Taking its labels, or skipping those rows, would show a gain that is not there.
    """
    labels, answers = report.labels, np.array(codes)
    answers[suggested] = labels.codes[suggested]
    has_answer = np.where(suggested, labels.labelled, has_label)
    folds, groups = _reviewed_folds(report)
    folds = [(train, test[has_answer[test]]) for train, test in folds if has_answer[test].any()]
    return EvaluationSplit(
        report.data, folds, replace(labels, codes=answers), groups, (_AGAINST_GIVEN_LABELS,)
    )


def _reviewed_folds(report: Report) -> tuple[list[Fold], Ints | None]:
    features, codes = report.data.features(), report.labels.codes
    groups = fold_groups(report.screening.copy_groups) if report.groups is None else report.groups
    strata = codes.sum(axis=1) if report.is_multilabel else codes
    n_folds = min(_N_FOLDS, len(strata if groups is None else np.unique(groups)))
    return make_folds(n_folds, features, strata, groups, _SEED), groups


def _split_by_test_set(report: Report, test: Any) -> EvaluationSplit:
    data, truth = read_held_out(
        class_changes.with_label_columns(test, report), report.data, report.labels
    )
    n_reviewed = len(report.data.index)
    groups = fold_groups(copy_groups(find_copies(data, None)._replace(pairs=NO_PAIRS)))
    is_copy = np.zeros(len(truth.codes), dtype=bool)
    if groups is not None:
        is_copy = np.isin(groups[n_reviewed:], groups[:n_reviewed])
    if is_copy.mean() > 0.5 or _repeats_index_and_content(data, n_reviewed):
        raise InputError(_USE_OTHER_ROWS)
    tested = n_reviewed + np.flatnonzero(truth.labelled & ~is_copy)
    if not len(tested):
        raise InputError("No test row has a label to score against. Check its label column.")
    reasons = {"a copy of a reviewed row, or just like one": is_copy, "no label": ~truth.labelled}
    notes = [
        f"Left out {counted(rows.sum(), 'test row')}: {why}."
        for why, rows in reasons.items()
        if rows.any()
    ]
    answers = replace(truth, codes=np.concatenate([report.labels.codes, truth.codes]))
    if (named := held_out_groups(test, report.data)) is not None:
        groups = np.concatenate([np.full(n_reviewed, -1), read_groups(named)])
    folds: list[Fold] = [(np.arange(n_reviewed), tested)]
    refits = tuple((train, tested) for train, _ in _reviewed_folds(report)[0])
    return EvaluationSplit(data, folds, answers, groups, tuple(notes), refits)


def _repeats_index_and_content(data: Data, n_reviewed: int) -> bool:
    """Tells reviewed rows where content alone cannot, as in a table of a few categories."""
    features = data.features()
    if not isinstance(features, pd.DataFrame):
        return False
    keys = pd.util.hash_pandas_object(features.set_axis(data.index))
    return bool(keys.iloc[n_reviewed:].isin(keys.iloc[:n_reviewed]).all())


def _fit_and_score(
    split: EvaluationSplit,
    report: Report,
    estimator: Any,
    versions: list[tuple[Codes, Mask]],
    believed: Codes | None,
) -> tuple[list[Scores], list[Scores]]:
    """For the labels and rows to train on before and after, the scores of each fit.

    `believed` are the labels that the review holds to be right, where some answers are not.
    """
    is_reviewed = np.arange(len(split.data.index)) < len(report.data.index)
    encoder = None if encodes_for_itself(estimator) else report.encoder
    weighted = class_changes.with_current_weights(estimator, report.labels)
    model = prepare_model(weighted, split.data, report.labels, _SEED, is_reviewed, encoder)
    predict = _predict_tags if report.is_multilabel else _predict_labels
    n_classes = len(split.truth.classes)
    tested = np.concatenate([test for _, test in split.folds])
    sides = zip(versions, (None, believed), strict=True)
    plan = list(product(sides, [*split.folds, *split.refits]))
    scores: list[Scores] = []
    with progress_bar("Comparing") as progress, explaining_failure(estimator):
        for ((codes, is_usable), labels), (train, test) in plan:
            progress(len(scores), len(plan))
            if not is_usable[train].any():
                raise InputError("Too few rows are left to train on. Exclude fewer.")
            fold, answers = (train[is_usable[train]], test), split.truth.codes[test]
            predicted, probabilities = predict(model, codes, fold, n_classes)
            answered = np.intersect1d(train, tested)
            noise = None if labels is None else (split.truth.codes[answered], labels[answered])
            losses = None if probabilities is None else log_losses(probabilities, answers, noise)
            scores.append(Scores(~differs(predicted, answers), losses))
    return scores[: len(plan) // 2], scores[len(plan) // 2 :]


def _predict_labels(
    model: PreparedModel, codes: Codes, fold: Fold, n_classes: int
) -> tuple[Codes, Floats | None]:
    fitted, X = fit_to_rows(model, codes, fold[0]), take_rows(model.X, fold[1])
    if not hasattr(fitted.estimator, "predict_proba"):
        return fitted.predict(X), None
    probabilities = np.zeros((len(fold[1]), n_classes))
    probabilities[:, fitted.codes] = fitted.predict_proba(X)
    return fitted.predict(X), probabilities


def _predict_tags(
    model: PreparedModel, codes: Codes, fold: Fold, n_classes: int
) -> tuple[Codes, Floats | None]:
    # The rows of a test set come after those that `codes` covers.
    tags = np.pad(codes, [(0, max(0, fold[1].max() + 1 - len(codes))), (0, 0)])
    everyone = np.ones(len(tags), dtype=bool)
    result = cross_validate_tags(model.estimator, model.X, tags, everyone, cv=[fold])
    probabilities = result.probabilities[fold[1]]
    return probabilities > 0.5, probabilities
