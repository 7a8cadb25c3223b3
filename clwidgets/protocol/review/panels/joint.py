"""The confident joint in pieces small enough to send, however many classes there are."""

from functools import cached_property
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.core.joint import count_pairs
from clwidgets.core.tags.joints import count_flags
from clwidgets.issues.report import Report
from clwidgets.protocol.messages import Joint
from clwidgets.protocol.review.messages import Confusion, Overview, TagCounts
from clwidgets.review.confusions import most_confused_first, ranked_confusions

WHOLE_UP_TO = 30
"""With more classes than this, the page shows a window on the joint."""
_WINDOW = 8
_OVERVIEW_BINS = 100
_PAIRS = 100


class JointPieces:
    def __init__(self, report: Report) -> None:
        self._report, self._counts = report, report.findings.counts

    def pairs(self) -> list[Confusion]:
        """The fullest cells off the diagonal."""
        return self._confusions[:_PAIRS].tolist()

    def first_window(self) -> list[int]:
        """Every class, or else those of the most confused pairs."""
        if len(self._counts) <= WHOLE_UP_TO:
            return list(range(len(self._counts)))
        return most_confused_first(self._confusions, len(self._counts))[:_WINDOW].tolist()

    def window_around(self, given: int, likely: int) -> list[int]:
        """These classes, and those that they are most confused with."""
        pair = [given, likely]
        confusions = self._counts[pair].sum(axis=0) + self._counts[:, pair].sum(axis=1)
        others = np.argsort(-confusions, kind="stable")[:_WINDOW].tolist()
        return list(dict.fromkeys([*pair, *others]))[:_WINDOW]

    def window(self, classes: list[int], decided: Ints) -> Joint:
        findings, cells = self._report.findings, np.ix_(classes, classes)
        return {
            "given": classes,
            "likely": classes,
            "counts": findings.counts[cells].tolist(),
            "estimates": findings.calibrated[cells].tolist(),
            "sizes": findings.sizes[classes].tolist(),
            "decided": self._tally(classes, decided).tolist(),
        }

    def overview(self, top: int, left: int, span: int) -> Overview:
        """A square of the joint, off its diagonal: the fullest cell in each of a grid of bins."""
        step = -(-span // _OVERVIEW_BINS)
        places = self._confusions[:, :2] - [top, left]
        is_inside = ((places >= 0) & (places < span)).all(axis=1)
        bins = places[is_inside] // step @ [_OVERVIEW_BINS, 1]
        cells = self._confusions[is_inside][np.unique(bins, return_index=True)[1]]
        return {"top": top, "left": left, "span": span, "step": step, "cells": cells.tolist()}

    @cached_property
    def _confusions(self) -> Ints:
        return ranked_confusions(self._counts)

    def _tally(self, classes: list[int], positions: Ints) -> Ints:
        """How many of these rows each cell of the window counts."""
        # One more place than there are classes, where -1 and the classes outside the window go.
        places = np.full(len(self._counts) + 1, -1)
        places[classes] = range(len(classes))
        given, likely = self._report.labels.codes, self._report.findings.likely
        return count_pairs(places[given[positions]], places[likely[positions]], len(classes))


def tag_counts(report: Report, positions: Any = slice(None), among: Any = True) -> TagCounts:
    """`among` is a mask of these rows' tags."""
    given = report.labels.codes[positions]
    return count_flags((report.findings.suggested[positions] != given) & among, given).tolist()
