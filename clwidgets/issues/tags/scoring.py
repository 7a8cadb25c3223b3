"""Score each (row, tag) pair, and join the scores of each row."""

import inspect
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats
from clwidgets.core.blocks import map_blocks, sum_blocks
from clwidgets.core.joint import class_thresholds
from clwidgets.core.margins import margins
from clwidgets.core.scores import SCORES, adjust_to_thresholds
from clwidgets.core.tags.aggregation import exponential_moving_average, softmin
from clwidgets.core.tags.joints import tag_scores, tag_thresholds, threshold_sums
from clwidgets.errors import InputError
from clwidgets.inputs.predictions.reading import read_probabilities, read_table
from clwidgets.inputs.predictions.tag_matrices import read_tag_block, read_tag_matrices
from clwidgets.labels.formats import read_labels
from clwidgets.wording import check_choice

DEFAULT_ALPHA = 0.8


class Aggregator:
    """Combine the K scores of each row (N, K) into one (N,).

    `method` is a name from `possible_methods`, a function that takes `axis`, or a function of one
    row's scores. Keywords are passed on to it.

    Examples
    --------
    >>> Aggregator("softmin", temperature=1e-9)([[0.9, 0.3], [0.4, 0.6]])
    array([0.3, 0.4])
    """

    possible_methods: ClassVar[dict[str, Callable[..., Any]]] = {
        "exponential_moving_average": exponential_moving_average,
        "softmin": softmin,
        "min": np.min,
        "mean": np.mean,
    }

    def __init__(self, method: str | Callable[..., Any], **kwargs: Any) -> None:
        if not callable(method):
            check_choice("aggregator", method, self.possible_methods)
        self.method = method if callable(method) else self.possible_methods[method]
        self.kwargs = kwargs
        self._keywords = _keywords_of(self.method)
        self._check(kwargs)

    @property
    def name(self) -> str:
        return getattr(self.method, "__name__", repr(self.method))

    def __call__(self, scores: Any, **kwargs: Any) -> Floats:
        self._check(kwargs)
        scores = np.asarray(scores, dtype=np.float64)
        if scores.ndim != 2 or not scores.shape[1]:
            raise InputError(f"Scores must be rows by tags, but their shape is {scores.shape}.")
        options = self.kwargs | kwargs
        joined = np.asarray(self._apply(scores, options), dtype=np.float64)
        if joined.shape != (expected := (scores.shape[1 - options.get("axis", 1) % 2],)):
            raise InputError(
                f"The aggregator {self.name} must return one score for each row, of shape "
                f"{expected}, but it returned shape {joined.shape}."
            )
        return joined

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.kwargs.items())
        return f"Aggregator({self.name}{options})"

    def _apply(self, scores: Floats, options: dict[str, Any]) -> Any:
        if self._keywords is None or "axis" in self._keywords:
            return self.method(scores, **({"axis": 1} | options))
        try:
            return [self.method(row, **options) for row in scores]
        except np.exceptions.AxisError:
            # It names an axis of its own, so it is a function of all the rows after all.
            return self.method(scores, **options)

    def _check(self, keywords: dict[str, Any]) -> None:
        for keyword in keywords if self._keywords is not None else ():
            check_choice(f"keyword for {self.name}", keyword, self._keywords or ())


def _keywords_of(function: Callable[..., Any]) -> list[str] | None:
    """The names of its parameters after the first, or None if it takes any keyword."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[1:]
    except ValueError:
        return []
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return [parameter.name for parameter in parameters]


class ClassLabelScorer(Enum):
    """A label-quality score. Call a member with labels 0..K-1 (N,) and probabilities (N, K).

    Examples
    --------
    >>> ClassLabelScorer.SELF_CONFIDENCE([0, 1], [[0.9, 0.1], [0.75, 0.25]])
    array([0.9 , 0.25])
    """

    SELF_CONFIDENCE = "self_confidence"
    NORMALIZED_MARGIN = "normalized_margin"
    CONFIDENCE_WEIGHTED_ENTROPY = "confidence_weighted_entropy"

    @classmethod
    def from_str(cls, method: str) -> Self:
        """The member with this name, such as "self_confidence"."""
        name = method.lower() if isinstance(method, str) else method
        check_choice("score", name, SCORES)
        return cls(name)

    def __call__(self, labels: Any, pred_probs: Any, **kwargs: Any) -> Floats:
        table = read_table(pred_probs)
        labels = read_labels(labels, classes := range(max(2, len(table.headers))))
        codes = labels.codes
        if len(codes) != len(table.values) or codes.min(initial=0) < 0:
            raise InputError(f"Each of the {len(table.values):,} rows of pred_probs needs a label.")
        probabilities = read_probabilities(table, labels, pd.RangeIndex(len(codes)))
        values = probabilities.take(np.arange(len(codes)))
        if self.adjusts(kwargs):
            thresholds = class_thresholds(margins(values, codes).given, codes, len(classes))
            # A class with no rows gets the largest threshold, and so no lift.
            thresholds[np.isnan(thresholds)] = np.nanmax(thresholds)
            values = adjust_to_thresholds(values, thresholds)
        return SCORES[self.value](values, *margins(values, codes)[:2])

    def adjusts(self, options: dict[str, Any]) -> bool:
        """Whether these keywords ask to measure probabilities from their thresholds."""
        for keyword in options:
            check_choice("keyword", keyword, ["adjust_pred_probs"])
        is_asked = bool(options.get("adjust_pred_probs"))
        if is_asked and self is ClassLabelScorer.CONFIDENCE_WEIGHTED_ENTROPY:
            raise InputError("adjust_pred_probs does not apply to confidence_weighted_entropy.")
        return is_asked


class MultilabelScorer:
    """One score for each row, from 0/1 labels (N, K) and probabilities (N, K). Low is suspect.

    The defaults are self-confidence and the moving average with `alpha=0.8`. `strict=False` skips
    the checks on values, never those on shape.

    Examples
    --------
    >>> MultilabelScorer()([[0, 1, 0], [1, 0, 1]], [[0.1, 0.9, 0.1], [0.4, 0.1, 0.9]])
    array([0.9, 0.5])
    """

    def __init__(
        self,
        base_scorer: ClassLabelScorer | str = ClassLabelScorer.SELF_CONFIDENCE,
        aggregator: Aggregator | Callable[..., Any] | str | None = None,
        *,
        strict: bool = True,
    ) -> None:
        if not isinstance(base_scorer, ClassLabelScorer):
            base_scorer = ClassLabelScorer.from_str(base_scorer)
        if aggregator in (None, "exponential_moving_average"):
            aggregator = Aggregator("exponential_moving_average", alpha=DEFAULT_ALPHA)
        elif not isinstance(aggregator, Aggregator):
            aggregator = Aggregator(aggregator)
        self.base_scorer, self.aggregator, self.strict = base_scorer, aggregator, strict

    def __call__(
        self,
        labels: Any,
        pred_probs: Any,
        base_scorer_kwargs: dict[str, Any] | None = None,
        **aggregator_kwargs: Any,
    ) -> Floats:
        if self.aggregator.method is exponential_moving_average:
            aggregator_kwargs["overwrite_input"] = True  # the pairs' scores are ours alone
        join = partial(self.aggregate, **aggregator_kwargs)
        return self._score(labels, pred_probs, base_scorer_kwargs, join)

    def aggregate(self, class_label_quality_scores: Any, **kwargs: Any) -> Floats:
        """Join scores (N, K) into one for each row."""
        if kwargs.get("axis", 1) not in (1, -1):
            raise InputError("A scorer joins the tags of each row, so axis can only be 1.")
        return self.aggregator(class_label_quality_scores, **kwargs)

    def get_class_label_quality_scores(
        self, labels: Any, pred_probs: Any, base_scorer_kwargs: dict[str, Any] | None = None
    ) -> Floats:
        """The score (N, K) of each pair."""
        return self._score(labels, pred_probs, base_scorer_kwargs, np.asarray)

    def __repr__(self) -> str:
        return f"MultilabelScorer({self.base_scorer.value}, {self.aggregator!r})"

    def _score(self, labels: Any, pred_probs: Any, options: Any, finish: Any) -> Floats:
        labels, pred_probs = read_tag_matrices(labels, pred_probs)
        rows = np.arange(len(labels))
        read = partial(read_tag_block, strict=self.strict)
        thresholds = None
        if self.base_scorer.adjusts(options or {}):
            sums = sum_blocks(lambda *part: threshold_sums(*read(*part)), pred_probs, labels, rows)
            thresholds = tag_thresholds(sums)

        def score(*part: Any) -> Floats:
            return finish(tag_scores(*read(*part), self.base_scorer.value, thresholds))

        return map_blocks(score, pred_probs, labels, rows, bulk=4)


def read_scorer(score: Any, aggregator: Any) -> MultilabelScorer:
    """The scorer that `score=` and `aggregator=` describe."""
    if not isinstance(score, MultilabelScorer):
        return MultilabelScorer(score, aggregator)
    return score if aggregator is None else MultilabelScorer(score.base_scorer, aggregator)
