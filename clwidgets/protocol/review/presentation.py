"""All that a service keeps from one report. It is replaced whole when the report is."""

import zlib
from functools import cached_property

from clwidgets.core.arrays import Ints
from clwidgets.core.scores import SCORES
from clwidgets.inputs.targets.target import Codes
from clwidgets.issues.tags.aggregator import Aggregator
from clwidgets.protocol.encoding import class_names
from clwidgets.protocol.review import status
from clwidgets.protocol.review.details import Details
from clwidgets.protocol.review.joint import WHOLE_UP_TO, JointPieces, tag_counts
from clwidgets.protocol.review.messages import Setup
from clwidgets.protocol.review.rows import PAGE_SIZE, Rows
from clwidgets.review.review import Review


class Presentation:
    def __init__(self, review: Review) -> None:
        self._review, self._session = review, review.session
        self.report_version = self._session.report_version
        self.classes_key = zlib.crc32(ascii(self._session.report.classes).encode())
        self.rows = Rows(review)
        self.offers: dict[str, tuple[Ints, Codes]] = {}
        """Rows set aside for a bulk decision, with the suggestions that they had."""

    @cached_property
    def details(self) -> Details:
        return Details(self._review, self.rows)

    @cached_property
    def joint(self) -> JointPieces:
        return JointPieces(self._session.report)

    def setup(self) -> Setup:
        report = self._session.report
        setup: Setup = {
            "reportVersion": self.report_version,
            "classes": class_names(report.classes),
            "classesKey": self.classes_key,
            "totals": status.totals(self._session),
            "pageSize": PAGE_SIZE,
            "columns": self.rows.columns(),
            "fields": self.details.field_names(),
            "login": self._session.login,
            "hasPictures": self.rows.pictures is not None,
        }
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
