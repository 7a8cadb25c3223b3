"""A choice of how to join the scores of a row's tags."""

import inspect
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from clwidgets.core.arrays import Floats
from clwidgets.core.tags.aggregation import exponential_moving_average, softmin
from clwidgets.errors import InputError
from clwidgets.wording import check_choice


class Aggregator:
    """Join the K scores of each row (N, K) into one (N,).

    `method` is a name from `possible_methods`, a function that takes `axis`, or a function of one
    row's scores. Keywords are passed on to it.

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
