"""From tags and probabilities to findings, in passes over blocks of rows."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from clwidgets.core.arrays import CODE, Floats, Ints, Mask
from clwidgets.core.findings import TagFindings
from clwidgets.core.joint import cutoffs_for
from clwidgets.core.tags import noise as tag_noise
from clwidgets.core.tags.joints import (
    count_tag_pairs,
    given_probabilities,
    likely_values,
    tag_scores,
    tag_sizes,
    tag_thresholds,
    threshold_sums,
)
from clwidgets.errors import InputError
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.issues.labels.flagging import ROWS_TO_JUDGE_A_MODEL
from clwidgets.issues.tags.scoring import MultilabelScorer
from clwidgets.labels.target import Target


def tag_histogram(probabilities: Probabilities, tags: Mask, checkable: Mask) -> Ints:
    """The pairs of the checkable rows (2, K, bins), by given value, tag and probability."""
    return probabilities.sum(partial(_over_rows, tag_noise.histogram), tags, checkable)


def compute_tag_findings(
    probabilities: Probabilities,
    tags: Target,
    scorer: MultilabelScorer,
    histogram: Ints,
    checkable: Mask,
    too_small: Ints,
) -> TagFindings:
    """Rows outside `checkable`, and the tags in `too_small`, are left unscored."""
    sums = probabilities.sum(partial(_over_rows, threshold_sums), tags.codes, checkable)
    thresholds, suspect = tag_thresholds(sums), tag_noise.suspect_cells(histogram)
    is_checked = ~_is_unrecognised(histogram, suspect)
    is_checked[too_small] = False
    if not (is_checked.any() and checkable.any()):
        raise InputError(
            "No tag can be checked: each has too few rows, or is never predicted. Check that y "
            "holds tags, not ids or words of free text."
        )
    may_flag = open_pairs(is_checked, tags.placeholders)
    judge = partial(_judge, least=cutoffs_for(thresholds), suspect=suspect & may_flag[:, :, None])
    likely, flagged, agrees = probabilities.map(judge, tags.codes, checkable)
    quality, driver = score_rows(probabilities, tags, scorer, checkable, is_checked)
    suggested = tags.codes ^ flagged
    if len(untagged := np.flatnonzero(~tags.labelled)):
        suggested[untagged] = probabilities.at(untagged).map(_likely_tags) & may_flag[0]
    return TagFindings(
        likely=likely,
        flagged=flagged,
        suggested=suggested,
        top=driver,
        agrees=agrees & checkable,
        quality=quality,
        is_issue=flagged.any(axis=1),
        thresholds=thresholds,
        counts=count_tag_pairs(tags.codes, likely),
        sizes=tag_sizes(tags.codes, tags.labelled),
        is_checked=is_checked,
        may_be_uncertain=tag_noise.uncertainty_explains(histogram, suspect),
        placeholders=tags.placeholders,
    )


def open_pairs(is_checked: Mask, placeholders: Ints) -> Mask:
    """(2, K) Whether each tag may be flagged as missing, and as extra."""
    may_flag = np.array([is_checked, is_checked])
    may_flag[0, placeholders] = False
    return may_flag


def score_rows(
    probabilities: Probabilities,
    tags: Target,
    scorer: MultilabelScorer,
    checkable: Mask,
    is_checked: Mask,
) -> tuple[Floats, Ints]:
    score = partial(_score_block, scorer=scorer, columns=np.flatnonzero(is_checked))
    return probabilities.map(score, tags.codes, checkable)


def with_flagged_rows(findings: TagFindings, is_issue: Mask, tags: Target) -> TagFindings:
    """The findings with these rows flagged. One with no suspected pair gets its lowest tag's."""
    is_issue = is_issue & (findings.driver >= 0)
    flagged = findings.flagged & is_issue[:, None]
    bare = np.flatnonzero(is_issue & ~findings.is_issue)
    flagged[bare, findings.driver[bare]] = True
    flagged[:, tags.placeholders] &= tags.codes[:, tags.placeholders]
    is_issue = np.asarray(flagged.any(axis=1))
    suggested = np.where(tags.labelled[:, None], tags.codes ^ flagged, findings.suggested)
    return replace(findings, flagged=flagged, suggested=suggested, is_issue=is_issue)


def _likely_tags(block: Floats) -> Mask:
    return block > 0.5


def _over_rows(function: Any, block: Floats, codes: Mask, checkable: Mask) -> Any:
    return function(block[checkable], codes[checkable])


def _is_unrecognised(histogram: Ints, suspect: Mask) -> Mask:
    """The tags that the model never predicts, and would take from every row that has them."""
    is_predicted = histogram[:, :, tag_noise.LOGITS > 0].any(axis=(0, 2))
    loses_all = histogram[1].any(axis=1) & ~(histogram[1] * ~suspect[1]).any(axis=1)
    return ~is_predicted & loses_all & (histogram[:, 0].sum() >= ROWS_TO_JUDGE_A_MODEL)


def _judge(
    block: Floats, codes: Mask, checkable: Mask, least: Floats, suspect: Mask
) -> tuple[Ints, Mask, Mask]:
    likely = likely_values(block, codes, least)
    flagged = suspect.take(tag_noise.histogram_cells(block, codes))
    likely[~checkable], flagged[~checkable] = -1, False
    return likely, flagged, given_probabilities(block, codes).min(axis=1) > 0.5


def _score_block(
    block: Floats, codes: Mask, checkable: Mask, scorer: MultilabelScorer, columns: Ints
) -> tuple[Floats, Ints]:
    quality, driver = np.full(len(block), np.nan), np.full(len(block), -1, dtype=CODE)
    if checkable.any():
        probabilities = block[checkable].clip(0, 1)
        scores = tag_scores(probabilities, codes[checkable], scorer.base_scorer.value)
        scores = scores.take(columns, axis=1)
        quality[checkable] = scorer.aggregate(scores)
        driver[checkable] = columns[scores.argmin(axis=1)]
    return quality, driver
