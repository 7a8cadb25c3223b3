"""The likeliest label for each row that has none, by the given labels and the decisions."""

from typing import NamedTuple

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.learning.few_labels import BLOCK_ROWS, FewLabels
from clwidgets.issues.report import Report
from clwidgets.labels.target import Codes

# The fit takes the cube of this. With more labels, the report's own model has learnt them.
MAX_KNOWN_ROWS = 1200


class Alternatives(NamedTuple):
    """For some rows, the likeliest label other than the given one."""

    labels: Codes
    chance: Floats
    """That it is right."""
    given_chance: Floats
    """That the given label is right."""
    doubt: Floats
    """From 0 to 1, as the two likeliest labels come to be equally likely."""


def guess_labels(
    report: Report, rows: Ints, checked: Ints, answers: Codes, features: Floats | None
) -> Alternatives:
    """For these unlabelled `rows`. With no `features`, the `checked` ones teach nothing."""
    model = None if features is None else _fit(report, checked, answers, features)

    def judge(block: Ints) -> tuple[Codes, Floats, Floats]:
        chances = np.nan_to_num(report.probabilities.take(block))
        chances = model.predict(block, chances) if model else chances
        chances[:, report.labels.placeholders] = 0
        if report.is_multilabel:
            surest = np.maximum(chances, 1 - chances)
            return chances > 0.5, surest.prod(axis=1), 2 - 2 * surest.min(axis=1)
        second, first = np.partition(chances, -2, axis=1)[:, -2:].T
        return chances.argmax(axis=1), first, 1 - first + second

    blocks = map(judge, np.array_split(rows, len(rows) // BLOCK_ROWS + 1))
    labels, chance, doubt = map(np.concatenate, zip(*blocks, strict=True))
    return Alternatives(labels, chance, np.zeros(len(rows)), doubt)


def _fit(report: Report, checked: Ints, answers: Codes, features: Floats) -> FewLabels:
    labels = report.labels
    given = np.setdiff1d(np.flatnonzero(labels.labelled), checked)
    rows = np.append(checked, np.random.default_rng(0).permutation(given))[:MAX_KNOWN_ROWS]
    codes = labels.codes[rows]
    codes[: len(checked)] = answers[:MAX_KNOWN_ROWS]
    views = [report.encoded.matrix, features] if report.can_encode else [features]
    chances = np.nan_to_num(report.probabilities.take(rows))
    return FewLabels(views, rows, labels.masks(codes), chances, report.is_multilabel)
