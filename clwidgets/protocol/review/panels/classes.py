"""The classes' sizes and overlaps, as the page receives them."""

from functools import cached_property

from clwidgets.core.joint import class_sizes
from clwidgets.protocol.review.messages import Overlap
from clwidgets.review.session import ReviewSession

_PAIRS = 50


class ClassFigures:
    def __init__(self, session: ReviewSession) -> None:
        self._report, self._store = session.report, session.store

    def sizes(self) -> list[int]:
        """After the decisions, so that a class that was added shows the rows given to it."""
        codes = self._store.state.codes[self._store.state.kept]
        if self._report.is_multilabel:
            return codes.sum(axis=0).tolist()
        return class_sizes(codes, len(self._report.classes)).tolist()

    @cached_property
    def overlaps(self) -> list[Overlap]:
        code_of = self._report.labels.code_of
        return [
            (code_of(pair.class_a), code_of(pair.class_b), pair.rows, pair.share)
            for pair in self._report.class_overlap[:_PAIRS].itertuples()
        ]
