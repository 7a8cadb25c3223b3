"""From the labels that reviewers chose to a ranking for every row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy.stats import rankdata

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.blocks import map_blocks
from clwidgets.core.learning.corrections import ClassCorrector, Corrections, Corrector, TagCorrector
from clwidgets.core.learning.regression import N_DEPTHS, Cases, Regression, fit_regression
from clwidgets.core.learning.variety import varied_order
from clwidgets.core.posterior.error_model import ErrorModel
from clwidgets.core.scores import worst_first
from clwidgets.features.encoding import Features
from clwidgets.issues.error_fitting import fit_error_model
from clwidgets.issues.report import Report
from clwidgets.labels.target import Codes, differs
from clwidgets.review.unlabelled import Alternatives, guess_labels

# These bound the time of a refit: the rows fitted to, and the features times rows or classes.
MAX_CHECKED_ROWS = 4000
MAX_VALUES, MAX_WEIGHTS = 32_000_000, 25_000
WIDTHS = 24, 256
# Against the features, whose rows have length 1.
PROBABILITY_SCALE = 0.4

# They outlast a change of classes, and serve every review of one report.
_COMPACT: WeakKeyDictionary[Features, dict[int, Floats]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class CheckedLabels:
    """The rows that somebody has looked at, in rising order, and what became of them."""

    rows: Ints
    labels: Codes
    is_excluded: Mask
    revised: Ints
    """The rows, looked at or not, whose given label comes from an earlier round's decision."""
    originals: Codes
    """The labels that those had before."""

    @cached_property
    def revision_key(self) -> bytes:
        return self.revised.tobytes() + self.originals.tobytes()

    @cached_property
    def key(self) -> tuple[bytes, ...]:
        arrays = self.rows, self.labels, self.is_excluded
        return self.revision_key, *(array.tobytes() for array in arrays)


@dataclass(frozen=True, eq=False)
class Ranking:
    probability: Floats
    """(N,) That the given label is wrong; NaN where the row is unscored."""
    suggested: Codes
    order: Ints
    """The rows, likeliest wrong first."""
    error_model: ErrorModel
    """What it started from."""
    taught_by: Ints
    """The rows whose decisions it has learnt from."""
    find_alternatives: Callable[[], Alternatives]
    find_features: Callable[[], Floats]

    @cached_property
    def alternatives(self) -> Alternatives:
        """For the N rows. A labelled row that is unscored has no chances, and no doubt."""
        return self.find_alternatives()

    @cached_property
    def informative_order(self) -> Ints:
        """The rows whose decisions remove the most errors, once the rest have been changed.

        A sure error will be changed anyway, so a look is best spent where the two likeliest labels
        are level, which also teaches most. Where the model is sure of no error, those rows are the
        likeliest wrong.
        """
        doubt = self.alternatives.doubt.copy()
        doubt[self.taught_by] = -1
        return varied_order(doubt, self.find_features())

    def suggestions(self, order: str) -> Codes:
        """An informative row lies between two labels, so the other one is always on offer."""
        return self.alternatives.labels if order == "informative" else self.suggested

    @cached_property
    def rank(self) -> Ints:
        """(N,) Each row's place in the order, from 1."""
        rank = np.empty_like(self.order)
        rank[self.order] = np.arange(1, len(rank) + 1)
        return rank


class Learner:
    """It judges the original labels: those that the rows had before any decision, in any round.

    A model agrees with the labels that it suggested and was then trained on, which proves nothing.
    """

    def __init__(self, report: Report, checked: CheckedLabels) -> None:
        self._report, self.key = report, checked.revision_key
        self._original = report.labels.codes.copy()
        self._original[checked.revised] = checked.originals
        self._is_revised = differs(self._original, report.labels.codes)
        self._model = (
            fit_error_model(report.probabilities, self._original, report.findings)
            if self._is_revised.any()
            else report.error_model
        )
        self._is_scored = ~np.isnan(self._model.probability)
        prior = np.nan_to_num(self._model.probability)
        self._odds = prior / (1 - prior)

    def ranking(self, checked: CheckedLabels) -> Ranking:
        usable = np.flatnonzero(self._is_scored[checked.rows])
        usable = usable[:: len(usable) // MAX_CHECKED_ROWS + 1]
        rows, labels = checked.rows[usable], checked.labels[usable]
        kind = TagCorrector if self._report.is_multilabel else ClassCorrector
        corrector = kind(len(self._report.classes), self._original[rows], labels)
        found: Alternatives | None = None
        if len(rows):
            regression = self._fit(corrector, rows, labels, checked.is_excluded[usable])
            probability, preferred, found = self._predict(corrector, regression)
        else:
            probability, preferred = self._model.probability, self._first_preferences(corrector)
        probability = np.where(self._is_revised, 1 - probability, probability)

        findings = self._report.findings
        is_learnt = differs(preferred, self._original) & ~findings.is_issue & ~self._is_revised
        is_learnt &= ~self._report.labels.gains_placeholder(self._original, preferred)
        suggested = findings.suggested.copy()
        suggested[is_learnt] = preferred[is_learnt]
        order = worst_first(-probability, np.arange(len(probability)))
        alternatives = partial(self._alternatives, corrector, checked, found)
        return Ranking(
            probability,
            suggested,
            order,
            self._model,
            checked.rows,
            alternatives,
            lambda: self.features,
        )

    @cached_property
    def features(self) -> Floats:
        """From the probabilities, and from X where it can be read. Slow on first use."""
        from clwidgets.features.compact import (
            compact_features,
            compact_probabilities,
            compact_votes,
        )

        n_rows, n_classes = self._report.probabilities.shape
        width = int(np.clip(min(MAX_VALUES // n_rows, MAX_WEIGHTS // n_classes), *WIDTHS))
        parts = [PROBABILITY_SCALE * compact_probabilities(self._report.probabilities)]
        if votes := self._report.votes:
            parts.append(compact_votes(votes.ballots, width))
        if self._report.can_encode:
            by_width = _COMPACT.setdefault(encoded := self._report.encoded, {})
            if width not in by_width:
                by_width[width] = compact_features(encoded, width)
            parts.append(by_width[width])
        return np.hstack(parts)

    @cached_property
    def _depth(self) -> Floats:
        return np.log2(rankdata(-self._odds) / len(self._odds)).clip(-N_DEPTHS)

    def _corrections(self, corrector: Corrector, rows: Ints) -> Corrections:
        rivals, shares = self._model.rows.rivals[rows], self._model.rows.shares[rows]
        return corrector.corrections(self._original[rows], rivals, shares)

    def _cases(self, corrector: Corrector, rows: Ints) -> Cases:
        corrections = self._corrections(corrector, rows)
        return Cases(self._odds[rows], self._depth[rows], self.features[rows], corrections)

    def _fit(
        self, corrector: Corrector, rows: Ints, labels: Codes, is_excluded: Mask
    ) -> Regression:
        cases = self._cases(corrector, rows)
        _, targets, shares = cases.corrections
        is_changed = differs(labels, self._original[rows]) & ~is_excluded
        made = corrector.are_made(targets[:, :-1], labels) & (shares[:, :-1] > 0)
        made &= is_changed[:, None]
        made = np.column_stack([made, is_excluded | (is_changed & ~made.any(axis=1))])
        weights = made / made.sum(axis=1, keepdims=True).clip(1)
        return fit_regression(cases, weights, corrector.n_values)

    def _predict(
        self, corrector: Corrector, regression: Regression | None
    ) -> tuple[Floats, Codes, Alternatives]:
        """Each row's chance of an error, its likeliest label, and the likeliest other one."""

        def judge(rows: Ints) -> tuple[Any, ...]:
            if regression:
                cases = self._cases(corrector, rows)
                odds, targets = regression.odds(cases), cases.corrections.target[:, :-1]
            else:
                _, targets, shares = self._corrections(corrector, rows)
                odds, targets = self._odds[rows, None] * shares, targets[:, :-1]
            # A correction must be likelier than the catch-all, as well as than the label.
            leads, given = odds[:, :-1] / odds[:, -1:].clip(1), self._original[rows]
            preferred = corrector.corrected(given, targets, leads)
            leads[np.arange(len(rows)), leads.argmax(axis=1)] = leads.max(axis=1).clip(2)
            second, first = np.sort(np.pad(odds[:, :-1], [(0, 0), (1, 0)]))[:, -2:].T
            other = corrector.corrected(given, targets, leads)
            return odds.sum(axis=1, dtype=float), preferred, other, first, second

        # Each row is scored against every value before its few corrections are picked out.
        bulk = max(regression.weights.shape) // 2 if regression else 1
        odds, preferred, other, first, second = map_blocks(
            judge, np.arange(len(self._odds)), bulk=bulk
        )
        kept = self._is_scored / (1 + odds)
        lead = np.where(first > 1, first - np.maximum(second, 1), 1 - first) * kept
        found = Alternatives(other, first * kept, kept, self._is_scored * (1 - lead))
        return np.where(self._is_scored, 1 - kept, np.nan), preferred, found

    def _alternatives(
        self, corrector: Corrector, checked: CheckedLabels, found: Alternatives | None
    ) -> Alternatives:
        found, given = found or self._predict(corrector, None)[2], self._report.labels
        is_barred = given.gains_placeholder(self._original, found.labels)
        found.labels[is_barred], found.chance[is_barred] = given.codes[is_barred], 0
        if len(blank := np.flatnonzero(~given.labelled)):
            teaches = ~checked.is_excluded & given.is_label(checked.labels)
            rows, labels = checked.rows[teaches], checked.labels[teaches]
            features = self.features if len(rows) else None
            guesses = guess_labels(self._report, blank, rows, labels, features)
            for values, guessed in zip(found, guesses, strict=True):
                values[blank] = guessed
        return found

    def _first_preferences(self, corrector: Corrector) -> Codes:
        rows, preferred = np.flatnonzero(self._odds > 1), self._original.copy()
        _, targets, shares = self._corrections(corrector, rows)
        odds = self._odds[rows, None] * shares
        preferred[rows] = corrector.corrected(preferred[rows], targets[:, :-1], odds[:, :-1])
        return preferred
