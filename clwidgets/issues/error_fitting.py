"""Fit the error model to a report's probabilities."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.findings import ConsensusFindings, Findings, TagFindings
from clwidgets.core.posterior.error_model import ErrorModel, combine
from clwidgets.core.posterior.rows import RowPosterior, as_shares, fit_posterior, item_odds, leading
from clwidgets.core.tags import noise as tag_noise
from clwidgets.core.tags.joints import given_probabilities
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.issues.tags.flagging import open_pairs, tag_histogram
from clwidgets.labels.target import Codes

MAX_ROWS = 100_000
MAX_VALUES = 15_000_000


def fit_error_model(probabilities: Probabilities, codes: Codes, findings: Findings) -> ErrorModel:
    """The probability that each scored row's label, or any of its tags, is wrong."""
    is_scored = ~np.isnan(findings.quality)
    judge: Callable[..., RowPosterior]
    if isinstance(findings, TagFindings):
        counts = tag_histogram(probabilities, codes, is_scored)
        may_flag = open_pairs(findings.is_checked, findings.placeholders)
        chances = tag_noise.wrong_chances(counts) * may_flag[:, :, None]
        judge = partial(_judge_tags, chances=chances, may_flag=may_flag)
    elif isinstance(findings, ConsensusFindings):
        judge = _judge_consensus
    else:
        # With no row scored there is nothing to report, and any labels will do for the fit.
        labels = codes if is_scored.any() else findings.suggested
        rows = _sample(is_scored if is_scored.any() else labels >= 0, probabilities.shape[1])
        judge = fit_posterior(probabilities.take(rows), labels[rows]).judge
        if len(findings.placeholders):
            judge = partial(_judge_without, findings.placeholders, judge)
    return combine(RowPosterior(*probabilities.map(judge, codes)), is_scored)


def _sample(among: Mask, n_classes: int) -> Ints:
    positions = np.flatnonzero(among)
    size = min(len(positions), MAX_ROWS, MAX_VALUES // n_classes)
    return np.random.default_rng(0).choice(positions, size, replace=False)


def _judge_without(
    placeholders: Ints, judge: Callable[..., RowPosterior], block: Floats, codes: Ints
) -> RowPosterior:
    """That a row may be "unknown" is no doubt about its label, and no correction to offer."""
    rows = judge(block, codes)
    shares = np.where(np.isin(rows.rivals, placeholders), 0, rows.shares)
    left = (1 - (rows.shares - shares).sum(axis=1)).clip(0, 1)
    elsewhere = (block[:, placeholders] * (codes[:, None] != placeholders)).sum(axis=1)
    confidence = (rows.confidence + elsewhere * (1 - left)).clip(max=1)
    doubts = rows.item_odds * left, rows.disagrees & (left > 0.5)
    shares /= np.maximum(left, shares.sum(axis=1) + 1e-6)[:, None]
    return RowPosterior(rows.noise * left, confidence, *doubts, rows.rivals, shares)


def _judge_consensus(block: Floats, codes: Ints) -> RowPosterior:
    others, own = block.copy(), block[np.arange(len(codes)), codes]
    others[np.arange(len(codes)), codes] = 0
    return RowPosterior(1 - own, own, np.zeros_like(own), own < 0.5, *leading(as_shares(others)))


def _judge_tags(block: Floats, tags: Mask, chances: Floats, may_flag: Mask) -> RowPosterior:
    """A row's most doubted tag stands for its label. Its rivals are the tags to toggle."""
    noise = chances.take(tag_noise.histogram_cells(block, tags))
    given = np.where(
        np.where(tags, *may_flag[::-1]), given_probabilities(block, tags).clip(0, 1), 1
    )
    least, odds = given.min(axis=1), item_odds(given, 1 - given).mean(axis=1)
    # Half the mean, since the tags' noise already allows for errors that do not show.
    doubts = odds / 2, least < 0.5
    rivals = leading(as_shares(noise + 1 - given))
    return RowPosterior(1 - (1 - noise).prod(axis=1), least, *doubts, *rivals)
