"""The corrections that a row may need, in one form for classes and for tags.

A correction takes a row from one value to another. The values are the classes, or each tag's
absence (2 × tag) and presence (2 × tag + 1). Only a few are weighed for each row, so that a
thousand classes cost no more than ten: the model's rivals, those that reviewers have made most
often, and last a catch-all for any other and for exclusion.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask

N_TAUGHT = 4
# The model may have ruled out the very class that a rule or an annotator keeps missing.
LEAST_SHARE = 0.02
NONE = -1


class Corrections(NamedTuple):
    """Each is (n, C). The catch-all's target is the last value, and an empty place has no share."""

    source: Ints
    target: Ints
    share: Floats


class Corrector(ABC):
    """Labels are (n,) classes or (n, K) masks of tags. An option is a class, or a tag to toggle."""

    n_values: int

    def corrections(self, labels: Any, rivals: Ints, shares: Floats) -> Corrections:
        taught = self._taught(labels)
        is_new, is_taught = taught != NONE, np.zeros(rivals.shape, bool)
        for place in range(taught.shape[1]):
            is_same = rivals == taught[:, [place]]
            is_new[:, place] &= ~is_same.any(axis=1)
            is_taught |= is_same
        rest = 1 - shares.sum(axis=1, keepdims=True)
        shares = np.hstack([shares, np.zeros(taught.shape, shares.dtype), rest])
        is_open = np.hstack([is_taught, is_new, np.ones(rest.shape, bool)])
        shares = np.maximum(shares, is_open * np.float32(LEAST_SHARE))
        source, target = self._values(labels, np.hstack([rivals, taught]))
        catch_all = np.full((len(labels), 1), self.n_values - 1)
        source, target = np.hstack([source, source[:, :1]]), np.hstack([target, catch_all])
        return Corrections(source, target, shares / shares.sum(axis=1, keepdims=True))

    @abstractmethod
    def are_made(self, targets: Ints, labels: Any) -> Mask:
        """Whether each row's label has each of these values (n, C)."""

    @abstractmethod
    def corrected(self, labels: Any, targets: Ints, odds: Floats) -> Any:
        """The labels after the corrections (n, C) whose odds against keeping them are over 1."""

    @abstractmethod
    def _taught(self, labels: Any) -> Ints:
        """The options (n, up to `N_TAUGHT`) that reviewers chose most often for such rows."""

    @abstractmethod
    def _values(self, labels: Any, options: Ints) -> tuple[Ints, Ints]:
        """The source and the target of each option."""


class ClassCorrector(Corrector):
    def __init__(self, n_classes: int, before: Ints, after: Ints) -> None:
        self.n_values = n_classes + 1
        changes = np.column_stack([before, after])[(before != after) & (after >= 0)]
        pairs, counts = np.unique(changes, axis=0, return_counts=True)
        given, chosen = pairs[np.lexsort((-counts, pairs[:, 0]))].T
        rank = np.arange(len(given)) - np.searchsorted(given, given)
        table = np.full((n_classes, rank.max(initial=-1) + 1), NONE, np.int16)
        table[given, rank] = chosen
        self._table = table[:, :N_TAUGHT]

    def are_made(self, targets: Ints, labels: Ints) -> Mask:
        return targets == labels[:, None]

    def corrected(self, labels: Ints, targets: Ints, odds: Floats) -> Ints:
        best = np.arange(len(labels)), odds.argmax(axis=1)
        return np.where(odds[best] > 1, targets[best], labels).astype(labels.dtype)

    def _taught(self, labels: Ints) -> Ints:
        return self._table[labels]

    def _values(self, labels: Ints, options: Ints) -> tuple[Ints, Ints]:
        return np.broadcast_to(labels.clip(0)[:, None], options.shape), options.clip(0)


class TagCorrector(Corrector):
    def __init__(self, n_tags: int, before: Mask, after: Mask) -> None:
        self.n_values = 2 * n_tags + 1
        counts = (before != after).sum(axis=0)
        self._tags = np.argsort(-counts, kind="stable")[: min(N_TAUGHT, np.count_nonzero(counts))]

    def are_made(self, targets: Ints, labels: Mask) -> Mask:
        return np.take_along_axis(labels, targets // 2, 1) == targets % 2

    def corrected(self, labels: Mask, targets: Ints, odds: Floats) -> Mask:
        # The odds of a row's corrections share out one error, so a second tag must rival the first.
        rows, places = np.nonzero((odds > 1) & (2 * odds > odds.max(axis=1, keepdims=True)))
        labels = labels.copy()
        labels[rows, targets[rows, places] // 2] ^= True
        return labels

    def _taught(self, labels: Mask) -> Ints:
        return np.broadcast_to(self._tags, (len(labels), len(self._tags)))

    def _values(self, labels: Mask, options: Ints) -> tuple[Ints, Ints]:
        source = 2 * options + np.take_along_axis(labels, options, 1)
        return source, source ^ 1
