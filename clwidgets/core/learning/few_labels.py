"""Probabilities for rows with no label, from the few that have one.

A kernel ridge regression gives each labelled row's leave-one-out score at no cost. Those scores
choose the kernel and the penalty, and then weigh the regression against the report's own model.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logit, softmax

from clwidgets.core.arrays import Floats, Ints, Mask

# The weights of a linear kernel on the features as they were encoded, and on the compact ones.
MIXES = (1, 0), (1, 1), (0.2, 1)
PENALTIES = 0.1, 0.5, 2
INTERCEPT = 0.05
# The weights of the regression's scores and of the model's log probabilities, before any row.
PRIOR_WEIGHTS = np.array([4, 0.3])
BLOCK_ROWS = 4096


class FewLabels:
    """`views` are one or two matrices of all N rows. `answers` (n, K) are masks of the labels."""

    def __init__(
        self, views: list[Any], rows: Ints, answers: Mask, probabilities: Floats, are_tags: bool
    ) -> None:
        self._views, self._are_tags = views, are_tags
        self._known = [_Centred(view, rows) for view in views]
        self._mean = answers.mean(axis=0) if are_tags else 1 / answers.shape[1]
        kernels = [known.kernel(view[rows]) for known, view in zip(self._known, views, strict=True)]
        fits = (
            (mix, *fit)
            for mix in (MIXES if len(views) > 1 else [(1,)])
            for fit in _ridge_fits(_mixed(mix, kernels), answers - self._mean)
        )
        self._mix, self._duals, misses = min(fits, key=lambda fit: (fit[2] ** 2).sum())
        self._weights = self._weigh(self._clues(answers - misses, probabilities), answers)

    def predict(self, rows: Ints, probabilities: Floats) -> Floats:
        """For up to `BLOCK_ROWS` rows, which have these `probabilities` in the report."""
        pairs = zip(self._known, self._views, strict=True)
        kernel = _mixed(self._mix, [known.kernel(view[rows]) for known, view in pairs])
        scores = self._clues(kernel @ self._duals + self._mean, probabilities) @ self._weights
        return expit(scores) if self._are_tags else softmax(scores, axis=1)

    def _clues(self, scores: Floats, probabilities: Floats) -> Floats:
        tempered = 0.01 + 0.98 * probabilities
        if self._are_tags:
            return np.stack([2 * scores - 1, logit(tempered)], axis=2)
        return np.stack([scores, np.log(tempered)], axis=2)

    def _weigh(self, clues: Floats, answers: Mask) -> Floats:
        def loss(weights: Floats) -> float:
            scores = clues @ weights
            if self._are_tags:
                misfit = np.logaddexp(0, np.where(answers, -scores, scores)).sum()
            else:
                misfit = -log_softmax(scores, axis=1)[answers].sum()
            return misfit + ((weights / PRIOR_WEIGHTS - 1) ** 2).sum()

        return minimize(loss, PRIOR_WEIGHTS, bounds=[(0.5, None), (0, None)]).x


class _Centred:
    """The labelled rows of one view, scaled so that a row has a length of about 1."""

    def __init__(self, view: Any, rows: Ints) -> None:
        sample = view[:: view.shape[0] // BLOCK_ROWS + 1]
        if sparse.issparse(view):
            self._centre, squares = None, sample.multiply(sample).sum()
        else:
            self._centre = sample.mean(axis=0)
            squares = ((sample - self._centre) ** 2).sum()
        self._rows = self._moved(view[rows]).T * (sample.shape[0] / (squares + 1e-12))

    def kernel(self, block: Any) -> Floats:
        products = self._moved(block) @ self._rows
        return products.toarray() if sparse.issparse(products) else products

    def _moved(self, block: Any) -> Any:
        return block if self._centre is None else block - self._centre


def _mixed(mix: tuple[float, ...], kernels: list[Floats]) -> Floats:
    return INTERCEPT + np.tensordot(mix, kernels, 1)


def _ridge_fits(kernel: Floats, targets: Floats) -> list[tuple[Floats, Floats]]:
    """For each penalty, the dual weights and each row's leave-one-out residuals."""
    values, vectors = np.linalg.eigh(kernel.astype(float))
    rotated, fits = vectors.T @ targets, []
    for penalty in PENALTIES:
        inverse = 1 / (values + penalty)
        duals = vectors @ (rotated * inverse[:, None])
        fits.append((duals, duals / (vectors**2 @ inverse)[:, None]))
    return fits
