import numpy as np
from scipy.optimize import check_grad

from clwidgets.core.learning.corrections import N_TAUGHT, ClassCorrector
from clwidgets.core.learning.regression import Cases, Problem
from clwidgets.core.posterior.rows import leading


def make_cases(n_rows=60, n_classes=12):
    generator = np.random.default_rng(0)
    given, chosen = generator.integers(3, size=n_rows), generator.integers(n_classes, size=n_rows)
    shares = generator.dirichlet([1] * n_classes, n_rows) * ~np.eye(n_classes, dtype=bool)[given]
    corrections = ClassCorrector(n_classes, given, chosen).corrections(given, *leading(shares))
    odds, depth = generator.exponential(size=n_rows), generator.uniform(-10, 0, n_rows)
    made = (corrections.target == chosen[:, None]) & (corrections.share > 0)
    return Cases(odds, depth, generator.normal(size=(n_rows, 4)), corrections), made * 1.0


def test_each_correction_is_weighed_once_and_the_shares_sum_to_one():
    _, target, share = make_cases()[0].corrections
    assert share.shape[1] == 5 + N_TAUGHT + 1
    assert np.allclose(share.sum(axis=1), 1)
    for targets, shares in zip(target, share, strict=True):
        assert len(set(targets[shares > 0])) == np.count_nonzero(shares)


def test_the_gradient_of_the_regression():
    problem = Problem(*make_cases())
    for sign in (1, -1):
        point = sign * np.random.default_rng(1).normal(size=len(problem.units))
        assert check_grad(lambda x: problem.loss(x)[0], lambda x: problem.loss(x)[1], point) < 1e-3


def test_the_fitted_odds_are_those_that_the_loss_scored():
    cases, made = make_cases()
    problem = Problem(cases, made)
    point = np.random.default_rng(1).normal(size=len(problem.units))
    point[0] = -1
    odds = problem.regression(point, 13)[0].odds(cases)
    likelihood = np.where(made.any(axis=1), (odds * made).sum(axis=1), 1) / (1 + odds.sum(axis=1))
    penalty = ((point * problem.units) ** 2 * problem._precision).sum() / 2
    assert np.isclose(penalty - np.log(likelihood).sum(), problem.loss(point)[0], rtol=1e-5)
