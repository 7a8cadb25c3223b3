"""A multinomial regression that says how decisions move each correction's odds.

Keeping the label is the reference. A correction's log-odds against it start from the error model,
and gain three learnt parts: a level for the row's depth in the first ranking, levels for the two
values and for their pair, and the row's features times the difference of the two values' weights.
The fit conditions on all that put a row first in the queue, so that choice adds no bias.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import get_blas_funcs
from scipy.optimize import minimize

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.learning.corrections import Corrections

# The spreads of normal priors. The top of the queue says little about how much worse the rest may
# be, but if even the top is sound then so is the rest: the overall level falls more easily.
# Were it stiffer, the weights would have to explain a run of kept labels, and would do so by
# accusing the like rows of another class, which are those that the model is surest of.
RISE_SPREAD, FALL_SPREAD = 0.2, 3.0
STEP_SPREAD, VALUE_SPREAD, PAIR_SPREAD, WEIGHT_SPREAD = 0.4, 0.3, 1.2, 2.5
# Depths are the logarithms to base 2 of a rank over the number of rows, from 0 to -N_DEPTHS.
N_DEPTHS = 10
MAX_STEPS = 40
N_FOLDS = 3
# The share of what the weights say that holds on rows they were not fitted to, before any test.
TRUST, TRUST_SPREAD = 0.8, 0.3


class Cases(NamedTuple):
    """What the regression knows of some rows."""

    odds: Floats
    """(n,) That the label is wrong, by the error model."""
    depth: Floats
    """(n,)"""
    features: Floats
    """(n, D) Rows of about unit length."""
    corrections: Corrections

    def at(self, rows: Mask) -> "Cases":
        corrections = Corrections._make(each[rows] for each in self.corrections)
        return Cases(self.odds[rows], self.depth[rows], self.features[rows], corrections)


@dataclass(frozen=True, eq=False)
class Regression:
    depth_levels: Floats
    """(N_DEPTHS + 1,) From the bottom of the ranking to its top."""
    columns: Ints
    """For each value, its column in the two below. Those that no decision touched share one."""
    levels: Floats
    """(V, V) By source and target."""
    weights: Floats
    """(D, V)"""

    def gain(self, cases: Cases) -> Floats:
        """(n, C) What the features add to each correction's log-odds."""
        source, target = (self.columns[values] for values in cases.corrections[:2])
        return _contrast(cases.features @ self.weights, source, target)

    def odds(self, cases: Cases) -> Floats:
        """(n, C) Of each correction, against keeping the label."""
        source, target = (self.columns[values] for values in cases.corrections[:2])
        gain = self.gain(cases) + self.levels[source, target]
        level = np.interp(-cases.depth, np.arange(N_DEPTHS + 1), self.depth_levels)
        row_odds = (cases.odds * np.exp(level)).astype(np.float32)
        return row_odds[:, None] * cases.corrections.share * np.exp(gain.clip(-30, 30))


def fit_regression(cases: Cases, made: Floats, n_values: int) -> Regression:
    """`made` (n, C) sums to 1 over the corrections that a row got, and is 0 where it was kept.

    It starts afresh, so that the result depends on the decisions alone. The weights fit their own
    rows too well, and levels fitted beside them would sink and hide errors. So the levels, and the
    trust in the weights, are fitted to what the weights say of rows that were held out.
    """
    bare = cases._replace(features=np.zeros((len(made), 1), np.float32))
    if not made.any():
        # Kept labels alone do not show what an error looks like.
        levels = Problem(bare, made).solve(n_values)[0]
        return replace(levels, weights=levels.weights.repeat(cases.features.shape[1], axis=0))
    whole = Problem(cases, made).solve(n_values)[0]
    if len(made) < N_FOLDS:
        return whole
    gains, folds = np.zeros(made.shape), np.arange(len(made)) % N_FOLDS
    for fold in range(N_FOLDS):
        part = Problem(cases.at(folds != fold), made[folds != fold]).solve(n_values)[0]
        gains[folds == fold] = part.gain(cases.at(folds == fold))
    levels, trust = Problem(bare, made, gains).solve(n_values)
    return replace(levels, weights=trust * whole.weights)


class Problem:
    """The parameters: levels of depths, sources, targets and pairs; trust in `gains`; weights."""

    def __init__(self, cases: Cases, made: Floats, gains: Floats | None = None) -> None:
        source, target, share = cases.corrections
        self._made, self._features = made, cases.features
        self._values, places = np.unique([source, target], return_inverse=True)
        self._source, self._target = places.reshape(2, *share.shape)
        n_values = len(self._values)
        self._pairs, pairs = np.unique(self._source * n_values + self._target, return_inverse=True)
        gains = np.zeros(share.shape) if gains is None else gains
        self._offset = np.log(cases.odds[:, None] * share + 1e-30) + TRUST * gains

        steps = (-cases.depth[:, None] - np.arange(-1, N_DEPTHS)).clip(0, 1)
        parts = [np.repeat(steps, share.shape[1], axis=0)]
        parts += [_one_hot(self._source, n_values), _one_hot(self._target, n_values)]
        parts += [_one_hot(pairs, len(self._pairs)), gains.reshape(-1, 1)]
        self._design = sparse.hstack(parts, format="csr")
        n_weights = cases.features.shape[1] * n_values
        self._sizes = [1, N_DEPTHS, n_values, n_values, len(self._pairs), 1, n_weights]
        spreads = [FALL_SPREAD, STEP_SPREAD, VALUE_SPREAD, VALUE_SPREAD, PAIR_SPREAD]
        spreads += [TRUST_SPREAD, WEIGHT_SPREAD]
        self._precision = np.repeat(spreads, self._sizes) ** -2.0

        # Steps of about equal effect, so that the search needs few.
        evidence = 0.2 * share.ravel() @ self._design.power(2)
        by_value = evidence[1 + N_DEPTHS :][: 2 * n_values].reshape(2, -1).sum(axis=0)
        by_weight = np.outer((cases.features**2).mean(axis=0), by_value)
        self.units = (self._precision + np.append(evidence, by_weight)) ** -0.5

    def loss(self, steps: Floats) -> tuple[float, Floats]:
        """The negative log posterior, and its gradient."""
        parameters = steps * self.units
        levels, weights = self._split(parameters)
        scores = self._offset + (self._design @ levels).reshape(self._made.shape)
        # The optimiser runs on SciPy's BLAS, and NumPy's threads would only fight it for the cores.
        multiply = get_blas_funcs("gemm", [weights])
        by_value = multiply(1, weights.T, self._features.T).T
        scores += _contrast(by_value, self._source, self._target)
        odds = np.exp(scores.clip(max=300))
        total = 1 + odds.sum(axis=1, keepdims=True)
        residuals = odds / total - self._made

        errors = self._spread(residuals, self._target) - self._spread(residuals, self._source)
        gradient = np.append(residuals.ravel() @ self._design, (errors.T @ self._features).T)
        pull = parameters * self._precision
        pull[0] = parameters[0] / (RISE_SPREAD if parameters[0] > 0 else FALL_SPREAD) ** 2
        value = np.log(total).sum() - (self._made * scores).sum() + (pull * parameters).sum() / 2
        return value, (gradient + pull) * self.units

    def solve(self, n_values: int) -> tuple[Regression, float]:
        options = {"maxiter": MAX_STEPS, "ftol": 1e-5, "maxcor": 5}
        start = np.zeros(len(self.units))
        found = minimize(self.loss, start, jac=True, method="L-BFGS-B", options=options)
        return self.regression(found.x, n_values)

    def regression(self, steps: Floats, n_values: int) -> tuple[Regression, float]:
        """The model at this point of the search, and its trust in the `gains`."""
        levels, weights = self._split((steps * self.units).astype(np.float32))
        depths, sources, targets, pairs, trust = np.split(levels, np.cumsum(self._sizes)[1:5])
        table = np.zeros((len(self._values) + 1,) * 2, np.float32)
        table[np.divmod(self._pairs, len(self._values))] = pairs
        table += np.append(sources, 0)[:, None] + np.append(targets, 0)
        columns = np.full(n_values, len(self._values))
        columns[self._values] = np.arange(len(self._values))
        weights = np.pad(weights, [(0, 0), (0, 1)])
        return Regression(depths.cumsum(), columns, table, weights), max(0, TRUST + trust.item())

    def _split(self, parameters: Floats) -> tuple[Floats, Floats]:
        levels, weights = np.split(parameters, [self._design.shape[1]])
        return levels, weights.reshape(-1, len(self._values)).astype(self._features.dtype)

    def _spread(self, residuals: Floats, columns: Ints) -> sparse.csr_array:
        """(n, V) With each residual in the column of its value."""
        starts = np.arange(0, columns.size + 1, columns.shape[1])
        entries = residuals.ravel().astype(self._features.dtype), columns.ravel(), starts
        return sparse.csr_array(entries, shape=(len(columns), len(self._values)))


def _contrast(scores: Floats, source: Ints, target: Ints) -> Floats:
    starts = np.arange(0, scores.size, scores.shape[1])[:, None]
    return scores.take(starts + target) - scores.take(starts + source)


def _one_hot(columns: Ints, n_columns: int) -> sparse.csr_array:
    entries = np.ones(columns.size), columns.ravel(), np.arange(columns.size + 1)
    return sparse.csr_array(entries, shape=(columns.size, n_columns))
