"""The probability that each label is wrong, and how decisions refine it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from clwidgets.core.arrays import Floats, Ints, Mask, freeze
from clwidgets.core.posterior.rows import RowPosterior

# No model earns certainty, and a decision could not move a probability that claimed it.
LEAST, MOST = 1e-5, 0.998
# Decisions bend the log-odds from here to even odds, and separately above, so that what they teach
# about the top of the queue hardly moves the rows that nobody has looked at.
SUSPECT = -4
# Normal priors on what decisions may change: the level, those two slopes, and the weight of each of
# two opinions; then the level of each label, and of each pair of label and rival.
SPREADS = np.array([0.3, 0.25, 0.5, 0.2, 0.2])
LABEL_SPREAD, PAIR_SPREAD = 0.25, 0.4


@dataclass(frozen=True, eq=False)
class ErrorModel:
    """Made by `combine`. The posterior are those of the scored rows only."""

    probability: Floats
    """(N,) NaN where the row is unscored."""
    _posterior: RowPosterior

    def flags(self) -> Mask:
        """The rows whose label is more likely wrong than right."""
        return self.probability > 0.5

    def refined(self, positions: Ints, was_wrong: Mask) -> Floats:
        """The probabilities (N,), corrected by a logistic regression on the decided rows.

        It conditions on the same scores that put those rows first, so that choice adds no bias.
        """
        is_scored = self._is_scored[positions]
        if not is_scored.any():
            return self.probability
        rows = np.searchsorted(np.flatnonzero(self._is_scored), np.asarray(positions)[is_scored])
        odds, terms, groups = self._regressors
        slopes, levels = _learn(odds, terms, groups, rows, np.asarray(was_wrong)[is_scored])
        refined = self.probability.copy()
        refined[self._is_scored] = _sigmoid(odds + slopes @ terms + levels[groups].sum(axis=0))
        return refined

    def rough_range(self, unchecked: Mask, probability: Floats) -> tuple[float, float, float]:
        """The estimate, low and high counts of wrong labels among the `unchecked` rows.

        Where the true class is ambiguous, a wrong label and a wrong model look alike, so the range
        widens with the ambiguity. Unscored rows are taken to be like the others.
        """
        n_rows, counted = np.count_nonzero(unchecked), unchecked & self._is_scored
        if not counted.any():
            return 0.0, 0.0, float(n_rows)
        scale = n_rows / np.count_nonzero(counted)
        estimate = scale * float(probability[counted].sum())
        ambiguous = scale * float(self._posterior.ambiguity[counted[self._is_scored]].sum())
        chance = 2 * (estimate + 1) ** 0.5
        low, high = 0.85 * estimate - 0.5 * ambiguous, 1.15 * estimate + 0.8 * ambiguous
        return estimate, max(low - chance, 0.0), min(high + chance, float(n_rows))

    @cached_property
    def _is_scored(self) -> Mask:
        return ~np.isnan(self.probability)

    @cached_property
    def _regressors(self) -> tuple[Floats, Floats, Ints]:
        """The log-odds (n,), the terms that `SPREADS` lists (5, n), and the groups (2, n)."""
        odds, wrong = _logit(self.probability[self._is_scored]), _tempered(self._posterior.wrong)
        opinions = [_reordered(wrong, -self._posterior.confidence), wrong]
        bends = odds.clip(SUSPECT, 0) - SUSPECT, odds.clip(0)
        terms = [np.ones_like(odds), *bends, *(_logit(opinions).clip(max=3) - odds.clip(max=3))]
        labels, rivals = self._posterior.label, self._posterior.rival
        n_classes = max(labels.max(), rivals.max()) + 1
        pairs = np.unique(labels * n_classes + rivals, return_inverse=True)[1]
        return odds, np.array(terms), np.array([labels, n_classes + pairs])


def combine(posterior: RowPosterior, is_scored: Mask) -> ErrorModel:
    """Take the values from the noise model, and their order partly from the model's confidence.

    The less of the disagreement between model and labels that noise between classes explains, the
    more the errors depend on the item, and the better plain self-confidence ranks them.
    """
    posterior = RowPosterior._make(values[is_scored] for values in posterior)
    explained = min(1, posterior.wrong.sum() / (posterior.disagrees.sum() + 1))
    weight = max((1 - explained) ** 2, 0.02)
    doubt = -_logit(posterior.confidence.astype(float).clip(1e-9, 1 - 1e-7))
    order = (1 - weight) * _logit(posterior.wrong.clip(1e-12, 1 - 1e-12)) + weight * doubt
    probability = np.full(len(is_scored), np.nan)
    probability[is_scored] = _reordered(_tempered(posterior.wrong), order)
    freeze(probability)
    return ErrorModel(probability, posterior)


def _tempered(probability: Floats) -> Floats:
    return LEAST + (MOST - LEAST) * probability


def _reordered(values: Floats, order: Floats) -> Floats:
    """The same values, dealt out so that they rise with `order`. Ties share their mean."""
    _, ranks, counts = np.unique(order, return_inverse=True, return_counts=True)
    return (np.add.reduceat(np.sort(values), counts.cumsum() - counts) / counts)[ranks]


def _learn(
    odds: Floats, terms: Floats, groups: Ints, rows: Ints, was_wrong: Mask
) -> tuple[Floats, Floats]:
    """A slope for each term and a level for each group, from the decided `rows`."""
    seen, columns = np.unique(groups[:, rows].T.ravel(), return_inverse=True)
    members = sparse.csr_array((np.ones(len(columns)), columns, 2 * np.arange(len(rows) + 1)))
    spreads = np.append(SPREADS, np.where(seen < groups[1].min(), LABEL_SPREAD, PAIR_SPREAD))
    design = sparse.hstack([terms[:, rows].T, members], format="csr") @ sparse.diags_array(spreads)

    def loss(steps: Floats) -> tuple[float, Floats]:
        fitted = odds[rows] + design @ steps
        value = np.logaddexp(0, np.where(was_wrong, -fitted, fitted)).sum() + steps @ steps / 2
        return value, (_sigmoid(fitted) - was_wrong) @ design + steps

    # However many suspects are cleared, their order flattens and never turns over.
    bounds: list[tuple[float | None, None]] = [(None, None)] * len(spreads)
    bounds[1:3] = [(-0.8 / spread, None) for spread in SPREADS[1:3]]
    best = minimize(loss, np.zeros(len(spreads)), jac=True, bounds=bounds).x * spreads
    levels = np.zeros(groups.max() + 1)
    levels[seen] = best[len(SPREADS) :]
    return best[: len(SPREADS)], levels


def _logit(probability: Floats | list[Floats]) -> Floats:
    return np.log(probability) - np.log1p(np.negative(probability))


def _sigmoid(odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-odds.clip(-40, 40)))
