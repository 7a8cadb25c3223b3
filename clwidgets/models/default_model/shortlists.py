"""A linear model of words for many classes, each of which learns from a shortlist of rows.

Against all the rows, the work would grow with rows × classes. But only the rows that resemble a
class have anything to teach it, and the length of its shortlist follows its own size.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import SGDClassifier

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.models.default_model.learners import Predictor
from clwidgets.progress import report_within_step

RIVALS_PER_ROW, MIN_RIVALS = 8, 50
TELLING_TERMS = 100
# The classes of a batch are fitted in one call, whose overhead would otherwise be most of the time.
BATCH_WEIGHTS, BATCH_ROWS = 1 << 21, 2000
# Well below the margin of -1, so that the rows that a class never meets come out as "no".
INTERCEPT = -1.4
MIN_SLOPE = 0.003
# A little of a softmax ranks the classes that would otherwise tie at zero.
SOFTMAX_SHARE, SHARPNESS = 0.2, 6


def fit_on_shortlists(X: Any, targets: Mask, weights: Floats, seed: int) -> Predictor:
    """As `fit_linear`. Classes compete, or thousands of faint scores would drown a clear one."""
    slopes = _fit_slopes(X, targets, weights, seed)
    is_exclusive = (targets.sum(axis=1) == 1).all()

    def predict(X: Any) -> Floats:
        scores = ((X @ slopes).toarray() + INTERCEPT + 1) / 2
        if not is_exclusive:
            return scores
        smooth = softmax(SHARPNESS * scores, axis=1)
        return (1 - SOFTMAX_SHARE) * _sparsemax(scores) + SOFTMAX_SHARE * smooth

    return predict


def _sparsemax(scores: Floats) -> Floats:
    """The nearest probabilities: each row is shifted until its positive scores sum to 1."""
    totals = np.sort(scores, axis=1)[:, ::-1].cumsum(axis=1)
    shifts = ((totals - 1) / np.arange(1, scores.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.maximum(scores - shifts, 0)


def _fit_slopes(X: Any, targets: Mask, weights: Floats, seed: int) -> Any:
    """(D, K), and sparse."""
    members, by_term = sparse.csr_matrix(targets).T.tocsr(), X.T.tocsr()
    cost = np.maximum(X.shape[1] / BATCH_WEIGHTS, members.getnnz(axis=1) / BATCH_ROWS)
    batch_of_class = np.cumsum(cost).astype(int)
    slopes = []
    for batch in np.unique(batch_of_class):
        own = members[batch_of_class == batch]
        likeness = (_telling_terms(own.astype(np.float32) @ X) @ by_term).toarray()
        is_own = own.toarray()
        shortlists = list(map(_shortlist, likeness, is_own))
        slopes.append(_fit_batch(X, is_own, shortlists, weights, seed))
        report_within_step((batch + 1) / (batch_of_class[-1] + 2))
    return sparse.vstack(slopes).T.tocsr()


def _telling_terms(sums: Any) -> Any:
    """Only the heaviest terms of each class."""
    for start, stop in zip(sums.indptr[:-1], sums.indptr[1:], strict=True):
        terms = sums.data[start:stop]
        terms[np.argsort(np.abs(terms))[:-TELLING_TERMS]] = 0
    sums.eliminate_zeros()
    return sums


def _shortlist(likeness: Floats, is_own: Mask) -> Ints:
    """The class's own rows, and those of the others that are most like them."""
    length = min(len(is_own), MIN_RIVALS + (1 + RIVALS_PER_ROW) * int(is_own.sum()))
    return np.argpartition(np.where(is_own, -np.inf, -likeness), length - 1)[:length]


def _fit_batch(X: Any, is_own: Mask, shortlists: list[Ints], weights: Floats, seed: int) -> Any:
    """Each class has its own copy of the columns, so one binary model fits them all apart."""
    rows = np.concatenate(shortlists)
    classes = np.repeat(np.arange(len(shortlists)), list(map(len, shortlists)))
    outcomes, cases = is_own[classes, rows], X[rows]
    if outcomes.all() or not outcomes.any():
        return sparse.csr_matrix((len(shortlists), X.shape[1]), dtype=np.float32)
    columns = cases.indices + np.repeat(classes * X.shape[1], np.diff(cases.indptr))
    shape = len(rows), len(shortlists) * X.shape[1]
    cases = sparse.csr_matrix((cases.data, columns, cases.indptr), shape)
    model = SGDClassifier("modified_huber", alpha=4 / len(rows), max_iter=5, tol=None)
    model.set_params(fit_intercept=False, random_state=seed)
    model.fit(cases, outcomes, intercept_init=[INTERCEPT], sample_weight=weights[rows])
    slopes = model.coef_[0]
    kept = np.flatnonzero(np.abs(slopes) > MIN_SLOPE)
    entries = slopes[kept], np.divmod(kept, X.shape[1])
    return sparse.csr_matrix(entries, (len(shortlists), X.shape[1]), dtype=np.float32)
