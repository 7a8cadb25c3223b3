"""Find the rows whose labels are suspect."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clwidgets.checks.content import Content
from clwidgets.core.arrays import Mask
from clwidgets.core.findings import Findings
from clwidgets.core.scores import SCORES
from clwidgets.data.data import opened
from clwidgets.data.files.data_file import DataFile, ReadOptions
from clwidgets.errors import InputError, LabelWarning
from clwidgets.features.encoding import read_encoder
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.split import read_split
from clwidgets.inputs.task import Task, check_seed, read_task
from clwidgets.issues.analysis import Analysis
from clwidgets.issues.column_order import check_column_order, check_tag_order
from clwidgets.issues.labels.diagnostics import diagnose, diagnose_test_set, warn_of_quantity
from clwidgets.issues.labels.flagging import PAPER_METHODS, compute_findings, with_flags
from clwidgets.issues.report import Report
from clwidgets.issues.tags.diagnostics import diagnose_tags, warn_of_softmax
from clwidgets.issues.tags.flagging import compute_tag_findings, tag_histogram, with_flagged_rows
from clwidgets.issues.tags.report import MultilabelReport
from clwidgets.issues.tags.scoring import MultilabelScorer, read_scorer
from clwidgets.issues.voting import judge_by_votes, read_voted_task, weigh_votes
from clwidgets.labels.target import Target
from clwidgets.models.already_fitted import frozen_probabilities, gives_frozen_probabilities
from clwidgets.models.class_balance import at_label_shares
from clwidgets.models.near_recodings import hide_earlier_labels
from clwidgets.models.predicting import Predictions, predict
from clwidgets.progress import progress_bar
from clwidgets.wording import check_choice

METHODS = (*PAPER_METHODS, "posterior", "noise")
TAG_METHODS = ("confident_joint", "posterior")
# Two to one. At even odds, dropping the flags can halve a rare class that overlaps a common one.
LIKELY_NOISE = 2 / 3


def find_issues(
    X: Any = None,
    y: Any = None,
    *,
    y_proba: Any = None,
    votes: Any = None,
    train: Any = None,
    classes: Any = None,
    estimator: Any = None,
    encoder: Any = None,
    cv: Any = 5,
    groups: Any = None,
    features: Any = None,
    method: str = "confident_joint",
    score: Any = "normalized_margin",
    aggregator: Any = None,
    n_jobs: int | None = None,
    random_state: int | None = 0,
    **unknown: Any,
) -> Report:
    """Find the rows whose labels are suspect, by confident learning.

    Parameters
    ----------
    X : DataFrame, Dataset, array, sparse matrix, list of texts or path, optional
        What a model learns from and a review shows. It may be left out with `y_proba`. An array
        is (N, D), or images (N, H, W[, C]). A column or list of image files or PIL images is read
        as photographs, which needs the extra `encoders`. A path is read by `open_data`.
    y : column name, or N labels
        A row with no label stays in the results, with a suggestion but no score. For several tags
        a row: N lists of tags, a 0/1 matrix (N, K), the names of indicator columns, or text such
        as "a|b". One-hot rows are one class each.
    y_proba : array, DataFrame, memory map or Dask array of shape (N, K), optional
        Out-of-sample probabilities; for two classes, also (N,). With these, nothing is fitted.
        Columns are matched to classes by name, or else follow `classes`, or else sorted order.
    votes : list of column names, or DataFrame, optional
        Several annotators' votes: columns of X; a table with a column for each annotator; or a
        long table of `item`, `annotator` and `label`, where an item is one of X's index labels.
        With no `y`, their consensus is the given label. With one, they are evidence about it.
        X may be left out.
    train : DataFrame with the label column, or a pair (X, y), optional
        A training set, for which X is the test set. The model is fitted there, unless `y_proba` is
        given, and `report.leaks` lists the rows of X that have a copy there. X may have no labels.
    classes : list, optional
        The classes, in the order of the columns of `y_proba`. They also decide whether a value
        such as -1 or "unknown", another spelling, or a name with a comma is an ordinary class.
    estimator : scikit-learn classifier or Pipeline, optional
        The model to cross-validate. The default reads raw tables, arrays, images and texts. A
        `sklearn.frozen.FrozenEstimator` is not fitted: its probabilities stand for `y_proba`.
    encoder : str or scikit-learn transformer, optional
        What turns texts or images into vectors: "pretrained", a Hugging Face model's name or
        folder, or your own transformer. A model is downloaded once and runs on this machine. By
        default text is read as words, and photographs by "facebook/dinov2-small".
    cv : int, scikit-learn splitter, or list of (train, test) positions
        The number of folds, or the folds themselves.
    groups : column name or array of shape (N,), optional
        The rows of one group stay in one fold. By default, the copies of one item do.
    features : list of column names, optional
        The columns that the model sees; `report.features` tells how. All columns stay on display.
    method : str
        Which rows are suspected: "confident_joint", "posterior", "noise", "prune_by_class",
        "prune_by_noise_rate", "both" or "predicted_neq_given". Tags take the first two,
        and votes have a rule of their own.
    score : str
        How rows are ranked: "normalized_margin", "self_confidence" or
        "confidence_weighted_entropy". Tags also take a `clw.multilabel.MultilabelScorer`.
    aggregator : str, callable or Aggregator, optional
        For tags, how a row's K scores become one: "exponential_moving_average" (the default),
        "softmin", "min" or "mean".
    n_jobs : int, optional
        The number of folds to fit at once, through joblib. -1 uses every core.
    random_state : int or None
        Seeds the folds, and any part of the model that has no seed of its own. With None, the
        folds differ from call to call.

    Returns
    -------
    Report
        The suspected rows, and the evidence. Pass it to `Review` to look at them.

    Examples
    --------
    >>> import clwidgets as clw
    >>> labels = ["cat", "cat", "cat", "dog", "dog", "dog"]
    >>> report = clw.find_issues(y=labels, y_proba=[0.1, 0.2, 0.3, 0.8, 0.15, 0.9])
    >>> report.issues
      given_label suggested_label  label_quality  is_issue
    4         dog             cat           0.15      True
    """
    _refuse_keywords(unknown)
    name = "label"
    if isinstance(X := opened(X), DataFile) and votes is None:
        y = X.label if y is None else y
        if isinstance(y, str) and y in X.votes:
            name, y, votes = y, None, X.votes[y]
    read = partial(read_task, X, y, classes=classes, groups=groups, features=features)
    if votes is not None:
        if train is not None:
            raise InputError("Votes cannot be combined with a training set.", "Leave out", "train")
        read = partial(
            read_voted_task, X, y, votes, classes, name, groups=groups, features=features
        )
    task = (
        read(y_proba=y_proba)
        if train is None
        else read_split(X, y, train, classes, groups, features)
    )
    if y_proba is None and encoder is None and gives_frozen_probabilities(estimator):
        y_proba, estimator = frozen_probabilities(estimator, task.judged), None
    if y_proba is not None and task.probabilities is None:
        given = read(y_proba=y_proba)
        task = replace(task, sides=(given, task.training)) if task.sides else given
    conclude = choose_conclusion(task.judged.labels, method, score, aggregator)
    check_seed(random_state)
    encoder = read_encoder(encoder, task.judged.data)
    if task.judged.probabilities is None or not task.sides:
        task = task.hiding_as(hide_earlier_labels(task.training, estimator, encoder, random_state))
    options = {"encoder": encoder, "cv": cv, "n_jobs": n_jobs, "random_state": random_state}

    def predict_for(task: Task) -> Predictions:
        return _predictions(task, estimator, **options)

    task, predictions = weigh_votes(task, predict_for) if task.votes else (task, predict_for(task))
    report = conclude(task, replace(predictions, encoder=encoder))
    for message in report.warnings:
        warnings.warn(message, LabelWarning, stacklevel=2)
    return report


def _predictions(task: Task, estimator: Any, **options: Any) -> Predictions:
    judged = task.judged
    if judged.probabilities is None:
        with progress_bar("Fitting" if task.sides else "Cross-validating") as progress:
            found = predict(task, estimator, progress=progress, **options)
        of_train = task.training.warnings if task.sides else ()
        return replace(found, warnings=of_train + found.warnings)
    unused = () if estimator is None else ("estimator= was not used, since y_proba was given.",)
    probabilities, rescaled = at_label_shares(judged.probabilities, judged.labels)
    return Predictions(probabilities, judged.groups, warnings=unused + rescaled)


def choose_conclusion(
    labels: Target, method: str, score: Any, aggregator: Any = None
) -> Callable[[Task, Predictions], Report]:
    """Check the options before any model is fitted."""
    if not labels.is_exclusive:
        check_choice("method for tags", method, TAG_METHODS)
        return partial(_report_on_tags, method, read_scorer(score, aggregator))
    check_choice("method", method, METHODS)
    check_choice("score", score, SCORES)
    if aggregator is not None:
        raise InputError(
            "aggregator= joins the scores of a row's tags, but y has one label a row. Leave it "
            "out, or give y as lists of tags."
        )
    return partial(report_on_labels, method=method, score=score)


def report_on_labels(task: Task, predictions: Predictions, method: str, score: str) -> Report:
    labels, probabilities = task.judged.labels, predictions.probabilities
    flagging = method if method in PAPER_METHODS else "confident_joint"
    pooled = compute_findings(*_with_training_rows(labels, predictions), flagging, score)
    findings = pooled.first_rows(labels.codes, labels.labelled)
    if task.votes:
        findings = judge_by_votes(findings, probabilities, labels, task.votes)
        return _new_report(Report, task, predictions, findings, method=method, score=score)
    if task.judged.is_order_assumed:
        check_column_order(probabilities, labels, findings)
    report = _new_report(Report, task, predictions, findings, method=method, score=score)
    if method not in PAPER_METHODS:
        model = report.error_model
        flags = model.flags() if method == "posterior" else model.rows.noise > LIKELY_NOISE
        findings = with_flags(findings, flags, probabilities, labels)
    warn = diagnose if predictions.training_rows is None else diagnose_test_set
    found = warn_of_quantity(findings, labels) + warn(findings, labels, predictions.too_small)
    return report.revised(findings, found)


def _report_on_tags(
    method: str, scorer: MultilabelScorer, task: Task, predictions: Predictions
) -> Report:
    judged = task.judged
    probabilities, tags, checkable = _with_training_rows(judged.labels, predictions)
    checkable = tags.labelled if checkable is None else checkable
    histogram = tag_histogram(probabilities, tags.codes, checkable)
    if judged.is_order_assumed and not tags.format.has_columns:
        check_tag_order(probabilities, tags, histogram)
    pooled = compute_tag_findings(
        probabilities, tags, scorer, histogram, checkable, predictions.too_small
    )
    findings = pooled.first_rows(judged.labels.codes, judged.labels.labelled)
    settings = {"method": method, "score": scorer.base_scorer.value, "scorer": scorer}
    report = _new_report(MultilabelReport, task, predictions, findings, **settings)
    if method == "posterior":
        findings = with_flagged_rows(findings, report.error_model.flags(), judged.labels)
    found = [] if judged.probabilities is None else warn_of_softmax(probabilities)
    return report.revised(findings, found + diagnose_tags(pooled, tags, histogram))


def _with_training_rows(
    labels: Target, predictions: Predictions
) -> tuple[Probabilities, Target, Mask | None]:
    """The rows of X, and then any of `train` that steady the thresholds of a small test set."""
    probabilities, checkable = predictions.probabilities, predictions.checkable
    if (added := predictions.training_rows) is None or not len(added.codes):
        return probabilities, labels, checkable
    own, every = probabilities.take(range(len(labels.codes))), np.ones(len(added.codes), bool)
    codes, labelled = np.concatenate([labels.codes, added.codes]), np.append(labels.labelled, every)
    return (
        Probabilities(np.vstack([own, added.probabilities])),
        replace(labels, codes=codes, labelled=labelled),
        np.append(np.asarray(checkable), every),
    )


def _new_report(
    kind: type[Report], task: Task, predictions: Predictions, findings: Findings, **settings: Any
) -> Report:
    judged = task.judged
    content = Content(task, predictions.encoder, predictions.features, predictions.copies)
    return kind(
        judged.data,
        judged.labels,
        predictions.probabilities,
        findings,
        groups=predictions.groups,
        encoder=predictions.encoder,
        training_rows=predictions.training_rows,
        train=task.sides and task.training,
        votes=task.votes,
        analysis=Analysis(content),
        _features=predictions.features,
        _has_model=judged.probabilities is None and (judged.data.has_features or not task.votes),
        _warnings=(*judged.warnings, *predictions.unchecked_warnings, *predictions.warnings),
        **settings,
    )


def _refuse_keywords(unknown: dict[str, Any]) -> None:
    for keyword in unknown:
        if ours := {"labels": "y", "pred_probs": "y_proba", "filter_by": "method"}.get(keyword):
            raise InputError(f"Unknown keyword {keyword!r}. Here it is called {ours!r}.")
        if keyword in ReadOptions._fields:
            raise InputError(
                f"{keyword}= is for reading. Pass clw.open_data(path, {keyword}=...) as X."
            )
        check_choice("keyword", keyword, list(inspect.signature(find_issues).parameters)[:-1])
