"""The method for tags: each is a two-class problem, absent (0) against present (1)."""

import numpy as np

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.scores import SCORES, adjust_to_thresholds, confidence_weighted_entropy


def given_probabilities(block: Floats, tags: Mask) -> Floats:
    """The probability of each given value: p where the tag is present, and 1 - p where not."""
    given = (~tags).astype(np.float64)
    given -= block
    return np.abs(given, out=given)


def threshold_sums(block: Floats, tags: Mask) -> Floats:
    """(2, K, 2) For each tag and given value, the total probability and the number of rows."""
    given = given_probabilities(block, tags)
    present, n_present = (given * tags).sum(axis=0), tags.sum(axis=0)
    totals = [(given * ~tags).sum(axis=0), present], [len(tags) - n_present, n_present]
    return np.array(totals).transpose(0, 2, 1)


def tag_thresholds(sums: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return sums[0] / sums[1]


def likely_values(block: Floats, tags: Mask, least: Floats) -> Ints:
    """Each pair's likely value, or -1, from the `least` probabilities (K, 2) that pass."""
    present = block.astype(np.float64)
    absent_passes, present_passes = 1 - present >= least[:, 0], present >= least[:, 1]
    top = np.where(present == 0.5, tags, present > 0.5)
    likely = np.where(absent_passes & present_passes, top, present_passes).astype(np.int8)
    likely[~(absent_passes | present_passes)] = -1
    return likely


def tag_sizes(tags: Mask, labelled: Mask) -> Ints:
    """(K, 2) The labelled rows without and with each tag."""
    n_present = tags.sum(axis=0)
    return np.column_stack([labelled.sum() - n_present, n_present])


def count_tag_pairs(tags: Mask, likely: Ints) -> Ints:
    """The confident joint (K, 2, 2) of each tag."""
    cells = [[((tags == a) & (likely == b)).sum(axis=0) for b in (0, 1)] for a in (False, True)]
    return np.array(cells).transpose(2, 0, 1)


def count_flags(flagged: Mask, tags: Mask) -> Ints:
    """(K, 2) For each tag, the rows that have it flagged as missing, and as extra."""
    return np.column_stack([(flagged & ~tags).sum(axis=0), (flagged & tags).sum(axis=0)])


def tag_scores(block: Floats, tags: Mask, score: str, thresholds: Floats | None = None) -> Floats:
    """A label-quality score for each pair, measured from `thresholds` (K, 2) if they are given."""
    if thresholds is not None:
        # A value that no row has gets its counterpart's threshold, and so no adjustment.
        filled = np.where(np.isnan(thresholds), thresholds[:, ::-1], thresholds)
        block = adjust_to_thresholds(np.stack([1 - block, block], axis=-1), filled)[..., 1]
    given = given_probabilities(block, tags)
    if SCORES[score] is confidence_weighted_entropy:
        return confidence_weighted_entropy(np.stack([given, 1 - given], axis=-1), given, 1 - given)
    # Between two classes the normalized margin is the self-confidence.
    return given
