"""The lists of copies, leaks and outliers, each counted when the page first asks for it."""

import numpy as np

from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.protocol.background import Background
from clwidgets.protocol.review.messages import Screened, ScreenedList
from clwidgets.review.lists.screened import screened_positions


class ScreenedLists:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._counted = Background(self._count, kept=3)

    def ready(self, names: list[ScreenedList]) -> list[Screened]:
        return list(self._counted.ready(names).values())

    def _count(self, name: ScreenedList) -> Screened:
        counts: Screened = {
            "name": name,
            "rows": 0,
            "groups": 0,
            "groupsDiffering": 0,
            "problem": "",
        }
        try:
            counts["rows"] = len(screened_positions(self._report, name))
        except InputError as error:
            return counts | {"problem": str(error)}
        if name == "duplicates":
            groups = self._report.duplicates.drop_duplicates("group")
            counts["groups"] = len(groups)
            counts["groupsDiffering"] = int(np.count_nonzero(groups["labels_differ"]))
        return counts
