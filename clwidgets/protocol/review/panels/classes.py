"""The classes' sizes and overlaps, as the page receives them."""

from functools import cached_property

from clwidgets.protocol.review.messages import Overlap
from clwidgets.review.session import ReviewSession

_PAIRS = 50


class ClassFigures:
    def __init__(self, session: ReviewSession) -> None:
        self._report, self._store = session.report, session.store

    def sizes(self) -> list[int]:
        """By the labels that the rows have now, as a class's list is."""
        return self._report.labels.sizes(self._store.state.codes).tolist()

    @cached_property
    def overlaps(self) -> list[Overlap]:
        code_of = self._report.labels.code_of
        return [
            (code_of(pair.class_a), code_of(pair.class_b), pair.rows, pair.share)
            for pair in self._report.class_overlap[:_PAIRS].itertuples()
        ]
