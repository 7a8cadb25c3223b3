"""All that a service keeps from one report. It is replaced whole when the report is."""

import zlib
from functools import cached_property
from typing import Final, NamedTuple

from clwidgets.core.arrays import Ints
from clwidgets.core.scores import SCORES
from clwidgets.issues.tags.scoring import Aggregator
from clwidgets.labels.target import Codes
from clwidgets.protocol.encoding import class_names, to_text
from clwidgets.protocol.review import status
from clwidgets.protocol.review.detail.details import Details
from clwidgets.protocol.review.detail.similar import SimilarRows
from clwidgets.protocol.review.messages import Setup
from clwidgets.protocol.review.panels import annotators
from clwidgets.protocol.review.panels.classes import ClassFigures
from clwidgets.protocol.review.panels.columns import ColumnSlices
from clwidgets.protocol.review.panels.joint import WHOLE_UP_TO, JointPieces, tag_counts
from clwidgets.protocol.review.panels.lists import ScreenedLists
from clwidgets.protocol.review.panels.map import RowMap
from clwidgets.protocol.review.pictures import Pictures
from clwidgets.protocol.review.rows import Rows
from clwidgets.review.proposals import SAMPLE_SIZE
from clwidgets.review.review import Review

_ROWS_TO_ENCODE_UNASKED = 20_000


class Offer(NamedTuple):
    """Rows set aside for a bulk decision, as they were when they were counted."""

    positions: Ints
    kept: Codes
    """What keeping would leave them with."""
    accepted: Codes
    suggested: Codes


class Presentation:
    def __init__(self, review: Review) -> None:
        self._review, self._session = review, review.session
        self.report_version = self._session.report_version
        self.classes_key = zlib.crc32(ascii(self._session.report.classes).encode())
        self.rows = Rows(review)
        self.pictures = review.images and Pictures(review.images, self._session.report.train)
        self.lists = ScreenedLists(self._session)
        self.slices = ColumnSlices(self._session)
        self.classes = ClassFigures(self._session)
        self.similar = SimilarRows(self._session, self.rows)
        self.map = RowMap(self._session, self.rows)
        self.offers: dict[str, Offer] = {}

    @cached_property
    def details(self) -> Details:
        return Details(self._review, self.rows)

    @cached_property
    def joint(self) -> JointPieces:
        return JointPieces(self._session.report)

    def setup(self) -> Setup:
        report = self._session.report
        is_quick = report.is_encoded or len(report.data.index) <= _ROWS_TO_ENCODE_UNASKED
        similar_rows: Final = "shown" if is_quick else "on request"
        setup: Setup = {
            "reportVersion": self.report_version,
            "classes": class_names(report.classes),
            "classesKey": self.classes_key,
            "totals": status.totals(self._session),
            "pageSize": self.rows.page_size,
            "source": to_text(file.path.name) if (file := report.data.file) else None,
            "changesToCheck": SAMPLE_SIZE,
            "columns": self.rows.columns(),
            "fields": self.details.field_names(),
            "login": self._session.login,
            "hasPictures": self.rows.has_pictures,
            "hasTrain": report.train is not None,
            "similarRows": similar_rows if report.can_encode else "none",
        }
        if report.votes:
            setup["votes"] = annotators.totals(report)
        if report.is_multilabel:
            setup["tags"] = {
                "sizes": report.findings.sizes[:, 1].tolist(),
                "counts": tag_counts(report),
                "scores": list(SCORES),
                "aggregators": list(Aggregator.possible_methods),
            }
        else:
            setup["pairs"] = self.joint.pairs()
            setup["isJointWhole"] = len(report.classes) <= WHOLE_UP_TO
        return setup
