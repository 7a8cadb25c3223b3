"""From labels and probabilities to findings, in passes over blocks of rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from clwidgets.core import joint, pruning
from clwidgets.core.arrays import CODE, Floats, Ints, Mask
from clwidgets.core.blocks import map_blocks
from clwidgets.core.findings import Findings
from clwidgets.core.margins import Margins, margins, rival_classes
from clwidgets.core.scores import SCORES
from clwidgets.core.uncertainty import sample_rows, uncertainty_explains
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.labels.target import Target

PAPER_METHODS = (
    "confident_joint",
    "prune_by_class",
    "prune_by_noise_rate",
    "both",
    "predicted_neq_given",
)
# With fewer rows than this, a class can go unpredicted by chance.
ROWS_TO_JUDGE_A_MODEL = 50
ROWS_TO_JUDGE_A_CLASS = 5
VALUES_PER_BATCH = 1 << 24


def compute_findings(
    probabilities: Probabilities, labels: Target, checkable: Mask | None, method: str, score: str
) -> Findings:
    """Run the method. Rows with a code of -1, or outside `checkable`, are left unscored."""
    codes, n_classes = labels.codes, probabilities.shape[1]
    checked = codes if checkable is None else np.where(checkable, codes, CODE(-1))
    probabilities = probabilities.unguarded()
    quality, *sides = probabilities.map(partial(_score_block, score=score), codes)
    rows = Margins(*sides)
    thresholds = joint.class_thresholds(rows.given, checked, n_classes)
    sizes = joint.class_sizes(codes, n_classes)
    least, is_stray = joint.cutoffs_for(thresholds), joint.stray_classes(thresholds, sizes)
    likely = _likely_classes(probabilities, codes, rows, least, is_stray)
    agrees = (rows.given > rows.rival) & (checked >= 0)
    is_issue = (likely >= 0) & (likely != checked) & (checked >= 0)
    suggested = rows.top + is_issue * (likely - rows.top)
    if checked.min() < 0:
        likely[checked < 0], rows.top[checked < 0], quality[checked < 0] = -1, -1, np.nan
    counts = joint.count_pairs(checked, likely, n_classes)
    if len(withheld := _unrecognised_rows(labels, rows.top, counts, sizes)):
        quality[withheld], is_issue[withheld], suggested[withheld] = np.nan, False, codes[withheld]
    some = sample_rows(checked >= 0)
    uncertain = uncertainty_explains(
        rows.given[some], rows.rival[some], rows.top[some], is_issue[some]
    )
    by_class = thresholds, counts, sizes
    findings = Findings(
        likely,
        suggested,
        agrees,
        quality,
        is_issue,
        *by_class,
        rows.top,
        uncertain,
        labels.placeholders,
    )
    if method == "confident_joint":
        return _without_placeholders(findings, probabilities, labels)
    flags = _paper_flags(method, probabilities, checked, rows, findings)
    return with_flags(findings, flags, probabilities, labels)


def with_flags(
    findings: Findings, flags: Mask, probabilities: Probabilities, labels: Target
) -> Findings:
    """The findings under other flags. A flagged row is never suggested its given label."""
    flags, codes = flags & ~np.isnan(findings.quality), labels.codes
    suggested = findings.suggested.copy()
    if len(unchanged := np.flatnonzero(flags & (suggested == codes))):
        suggested[unchanged] = probabilities.at(unchanged).map(rival_classes, codes[unchanged])
    findings = replace(findings, is_issue=flags, suggested=suggested)
    return _without_placeholders(findings, probabilities, labels)


def _without_placeholders(
    findings: Findings, probabilities: Probabilities, labels: Target
) -> Findings:
    """A row that leans to "unknown" stays flagged only if an ordinary class passes for it."""
    rows = np.flatnonzero(labels.gains_placeholder(labels.codes, findings.suggested))
    if not len(rows):
        return findings
    least, codes = joint.cutoffs_for(findings.thresholds), labels.codes[rows]
    choose = partial(_best_ordinary, placeholders=labels.placeholders, least=least)
    best, passes = probabilities.at(rows).map(choose, codes)
    is_issue, suggested = findings.is_issue.copy(), findings.suggested.copy()
    is_issue[rows] &= passes & (best != codes)
    suggested[rows] = np.where(is_issue[rows] | (codes < 0), best, codes)
    return replace(findings, is_issue=is_issue, suggested=suggested)


def _best_ordinary(
    block: Floats, codes: Ints, placeholders: Ints, least: Floats
) -> tuple[Ints, Mask]:
    """The most probable class that each row may be given, or its own; and whether that passes."""
    classes = np.arange(block.shape[1])
    block = np.where(np.isin(classes, placeholders) & (classes != codes[:, None]), 0, block)
    best, largest = block.argmax(axis=1), block.max(axis=1)
    return np.where(largest > 0, best, codes), largest >= least[best]


def _score_block(block: Floats, codes: Ints, score: str) -> tuple[Floats, Floats, Floats, Ints]:
    # Standing in for a missing label, the first class wins just the ties that it would anyway.
    given, rival, top = margins(block, np.maximum(codes, 0))
    return SCORES[score](block, given, rival), given, rival, top


def _likely_classes(
    probabilities: Probabilities, codes: Ints, rows: Margins, least: Floats, is_stray: Mask
) -> Ints:
    likely, is_open = map_blocks(partial(joint.likely_from_margins, cutoffs=least), *rows)
    if len(open_rows := np.flatnonzero(is_open)):
        choose = partial(joint.likely_classes, cutoffs=least, is_stray=is_stray)
        sides = codes[open_rows], rows.top[open_rows]
        likely[open_rows] = probabilities.at(open_rows).map(choose, *sides)
    return likely


def _unrecognised_rows(labels: Target, top: Ints, counts: Ints, sizes: Ints) -> Ints:
    """The labelled rows that the model has nothing to say about.

    Those are the rows that it did not predict, and the rows of a class that it never predicts, if
    they are very few or none is on the diagonal: it would condemn the class whole. A placeholder
    that hides a class from view condemns nothing.
    """
    withheld, codes = top < 0, labels.codes
    is_unknown = ((counts.diagonal() == 0) | (sizes < ROWS_TO_JUDGE_A_CLASS)) & (sizes > 0)
    if is_unknown.any() and sizes.sum() >= ROWS_TO_JUDGE_A_MODEL:
        is_unknown &= joint.class_sizes(top, len(sizes)) == 0
        withheld |= is_unknown[codes] & ~np.isin(top, labels.placeholders)
    return np.flatnonzero(withheld & (codes >= 0))


def _paper_flags(
    method: str, probabilities: Probabilities, codes: Ints, rows: Margins, findings: Findings
) -> Mask:
    flags = (rows.top != codes) & (codes >= 0)
    if method == "predicted_neq_given":
        return flags
    calibrated = joint.calibrate(findings.counts, joint.class_sizes(codes, len(findings.sizes)))
    if method in ("prune_by_class", "both"):
        flags &= pruning.prune_by_class(rows.given, codes, calibrated)
    if method in ("prune_by_noise_rate", "both"):
        flags &= _prune_by_noise_rate(probabilities, codes, calibrated)
    return pruning.spare_last_rows(flags, rows.given, codes)


def _prune_by_noise_rate(probabilities: Probabilities, codes: Ints, calibrated: Ints) -> Mask:
    """Rank a few whole classes at a time, so that only their rows are in memory."""
    flags = np.zeros(len(codes), dtype=bool)
    batch_of_class = np.cumsum(calibrated.sum(axis=1)) * len(calibrated) // VALUES_PER_BATCH
    for _, rows in pruning.rows_by_class(np.where(codes < 0, -1, batch_of_class[codes])):
        flags[rows] = pruning.prune_by_noise_rate(probabilities.take(rows), codes[rows], calibrated)
    return flags
