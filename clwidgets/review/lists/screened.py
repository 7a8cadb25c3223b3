"""The rows of the lists that a report has to search for."""

from typing import Literal

import numpy as np

from clwidgets.checks.tables import duplicate_positions, outlier_positions
from clwidgets.core.arrays import Ints, Mask
from clwidgets.core.findings import TagFindings
from clwidgets.issues.report import Report

ScreenedList = Literal["duplicates", "leaks", "outliers"]


def screened_positions(report: Report, name: str) -> Ints:
    """In the order of the report's table of that name."""
    screening = report.screening
    if name == "duplicates":
        return duplicate_positions(screening.copy_groups, report.labels, report.findings.quality)
    if name == "outliers":
        return outlier_positions(screening.outliers)
    return np.flatnonzero(screening.train_copies >= 0)


def unreadable_positions(report: Report) -> list[int]:
    """The rows whose picture the encoder could not open."""
    return list(report.encoded.unreadable) if report.is_encoded else []


def lies_between(report: Report, first: int, second: int) -> Mask:
    """The rows that `class_overlap` counts for a pair: each has one, and is like the other."""
    codes, findings = report.labels.codes, report.findings
    if isinstance(findings, TagFindings):
        are_flagged = findings.flagged[:, [first, second]].all(axis=1)
        return are_flagged & (codes[:, first] != codes[:, second])
    one_way = (codes == first) & (findings.likely == second)
    return one_way | ((codes == second) & (findings.likely == first))
