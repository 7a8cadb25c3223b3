"""Each row's true class, from several annotators' votes (Dawid and Skene, 1979).

Nothing here is rows × annotators: the work and the memory follow the number of votes.
"""

import numpy as np
from scipy import sparse
from scipy.special import betaincinv, logit, softmax

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.ballots import Ballots

MAX_STEPS, SETTLED = 50, 1e-4
# The weights, in votes, of what is assumed: that an annotator is as accurate as the crowd, that
# they confuse the classes as the crowd does, and that the crowd errs evenly.
AS_ACCURATE, AS_CONFUSED, EVENLY = 8, 6, 100
# Before any fit, the odds that a vote is known and not guessed from the classes' shares.
KNOWING_ODDS = 2
# Votes err together and so overstate themselves, which a model on the features does not.
MODEL_WEIGHT, MODEL_FLOOR = 1.3, 0.01
# On real votes the odds of a rival fall as this power of its distance, and not exponentially.
TAIL, N_RIVALS = 1.5, 3


def class_chances(ballots: Ballots, model: Floats | None = None) -> Floats:
    """(N, K). `model` has out-of-sample probabilities from the features, NaN where it has none."""
    shares = (np.bincount(ballots.codes, minlength=ballots.n_classes) + 1.0).astype(np.float32)
    shares /= shares.sum()
    clues = np.float32(0) if model is None else _model_clues(model)
    tally = ballots.tally.toarray()
    if _come_from_rules(ballots, shares):
        # A rule's own votes would only bear it out. A broad rule says less than a narrow one.
        return _tempered(tally * np.log1p(KNOWING_ODDS / shares) + clues)
    chances = softmax(tally * np.float32(np.log1p(KNOWING_ODDS * len(shares))) + clues, axis=1)
    for _ in range(MAX_STEPS):
        prior = chances.mean(axis=0, where=ballots.by_row[:, None] > 0)
        scores = ballots.pairs[2] @ _log_confusions(ballots, chances) + np.log(prior + 1e-6) + clues
        before, chances = chances, softmax(scores, axis=1)
        if np.abs(chances - before).sum() < SETTLED * len(chances):
            break
    return _tempered(scores)


def _model_clues(model: Floats) -> Floats:
    """How much likelier than on the usual row it finds each class."""
    usual = np.nansum(model, axis=0) / np.isfinite(model).sum(axis=0).clip(1)
    even = 1 / model.shape[1]
    relative = np.nan_to_num(even * (model + 1e-6) / (usual + 1e-6), nan=even)
    return (MODEL_WEIGHT * np.log(relative + MODEL_FLOOR)).astype(np.float32)


def _come_from_rules(ballots: Ballots, shares: Floats) -> bool:
    """Whether most votes are by annotators who name just one class, too often for chance."""
    annotators, codes, _ = ballots.pairs
    sizes = ballots.by_annotator[annotators]
    is_rule = (np.bincount(annotators)[annotators] == 1) & (shares[codes] ** sizes < 1e-3)
    return bool(2 * sizes[is_rule].sum() > len(ballots.rows))


def _log_confusions(ballots: Ballots, chances: Floats) -> Floats:
    """(P, K) The chance of each annotator's vote for a class, if each class is the true one."""
    annotators, codes, incidence = ballots.pairs
    counts, own = incidence.T @ chances, (np.arange(len(codes)), codes)
    right, sizes = np.bincount(annotators, counts[own]), ballots.by_annotator
    usual = (right.sum() + 1) / (sizes.sum() + 2)
    accuracy = (right + AS_ACCURATE * usual) / (sizes + AS_ACCURATE)
    crowd = np.full((ballots.n_classes,) * 2, (1 - usual) / (ballots.n_classes - 1), np.float32)
    np.fill_diagonal(crowd, usual)
    crowd *= EVENLY
    crowd += _sums(counts, codes, ballots.n_classes)
    crowd /= crowd.sum(axis=0)
    # The crowd's confusions, with the odds of an error scaled to each annotator's.
    scale = np.exp(logit(usual) - logit(accuracy)).astype(np.float32)[annotators, None]
    assumed = crowd[codes] * scale
    assumed[own] = crowd.diagonal()[codes]
    assumed /= crowd.diagonal() + scale * (1 - crowd.diagonal())
    totals = _sums(counts, annotators, len(sizes))[annotators]
    return np.log((counts + AS_CONFUSED * assumed) / (totals + AS_CONFUSED))


def _sums(lines: Floats, groups: Ints, n_groups: int) -> Floats:
    entries = np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))
    return sparse.csr_array(entries, (n_groups, len(groups))) @ lines


def _tempered(scores: Floats) -> Floats:
    """Annotators err together on hard rows, so the nearest rivals keep a chance."""
    distances = scores.max(axis=1, keepdims=True) - scores
    kept = min(N_RIVALS + 1, scores.shape[1])
    nearest = np.argpartition(distances, kept - 1, axis=1)[:, :kept]
    odds, near = np.exp(-distances), np.take_along_axis(distances, nearest, 1)
    np.put_along_axis(odds, nearest, (1 + near / TAIL) ** -TAIL, 1)
    return odds / odds.sum(axis=1, keepdims=True)


def annotator_accuracy(ballots: Ballots, chance: Floats, is_best: Mask) -> Floats:
    """(3, A) Each annotator's accuracy, and a 95% interval.

    For each vote, `chance` is that it is right, and `is_best` whether it is for the row's likeliest
    class. The first is cautious and the second flatters, so the interval spans both.
    """
    sizes, weight = ballots.by_annotator, AS_ACCURATE / 2
    rights = [
        np.bincount(ballots.annotators, each) + weight * np.clip(each.mean(), 0.05, 0.95)
        for each in (chance, is_best)
    ]
    fewer, more = np.sort(rights, axis=0)
    total = sizes + weight
    low, high = betaincinv(fewer, total - fewer, 0.025), betaincinv(more, total - more, 0.975)
    return np.array([(fewer + more) / 2 / total, low, high])


def krippendorff_alpha(ballots: Ballots) -> float:
    """For nominal classes. NaN where no row has two votes, or all are for one class."""
    rows = np.flatnonzero(ballots.by_row > 1)
    tally, sizes = ballots.tally[rows].astype(float), ballots.by_row[rows]
    observed = ((sizes**2 - tally.power(2).sum(axis=1)) / (sizes - 1)).sum()
    totals, n_votes = tally.sum(axis=0), float(sizes.sum())
    expected = n_votes**2 - (totals**2).sum()
    return float(1 - (n_votes - 1) * observed / expected) if expected else np.nan
