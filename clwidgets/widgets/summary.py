"""A report as static HTML: counts and classes, and never a row of the data."""

import numpy as np

from clwidgets.issues.report import Report
from clwidgets.protocol.encoding import class_names
from clwidgets.protocol.review.panels.joint import WHOLE_UP_TO, JointPieces
from clwidgets.widgets import static_view
from clwidgets.wording import counted

_LINES = 12
_MOST_TAGS = 100


def report_html(report: Report) -> str:
    return _page(report, [f"Warning: {warning}" for warning in report.warnings])


def review_html(report: Report) -> str:
    """What is saved, unseen, with a review's widget.

    Warnings are only counted, as they may name a row or its file. Decisions are not counted, as
    they come after the cell's output is written.
    """
    texts = ["Run the notebook to see the rows and the decisions, and to go on with the review."]
    if report.warnings:
        texts.append(f"report.warnings has {counted(len(report.warnings), 'warning')}.")
    return _page(report, texts)


def _page(report: Report, texts: list[str]) -> str:
    tables = _tags(report) if report.is_multilabel else [_joint(report), *_classes(report)]
    tables += _columns(report)
    return static_view.page(report.headline, *map(static_view.paragraph, texts), *tables)


def _columns(report: Report) -> list[str]:
    """Those that the model did not see come first, since a long table is cut short."""
    table = report.features
    if not table["used"].any():
        return []
    table = table[table["read_as"] != "label"].sort_values("used", kind="stable")
    lines = [
        [str(name), "yes" if used else "no", read_as, note]
        for name, used, read_as, note in table.iloc[:_LINES].itertuples()
    ]
    header = ["Column", "Seen by the model", "Read as", "Note"]
    return _first_lines(header, lines, len(table), "columns", "features")


def _first_lines(
    header: list[str], lines: list[list[str]], total: int, noun: str, attribute: str
) -> list[str]:
    """A table, and where to find the rest if it is cut short."""
    parts = [static_view.table(header, lines)]
    if total > len(lines):
        rest = f"{len(lines)} are listed. report.{attribute} has all {total:,} {noun}."
        parts.append(static_view.paragraph(rest))
    return parts


def _joint(report: Report) -> str:
    names, counts = class_names(report.classes), report.findings.counts
    if len(names) <= WHOLE_UP_TO:
        return static_view.matrix(counts, names, across="Likely true label")
    classes = JointPieces(report).first_window()
    return static_view.matrix(
        counts[np.ix_(classes, classes)],
        [names[code] for code in classes],
        across=f"Likely true label (the {len(classes)} most confused of {len(names):,} classes)",
    )


def _classes(report: Report) -> list[str]:
    summary = report.class_summary.set_axis(class_names(report.classes))
    worst = summary.nlargest(_LINES, "flagged_share")
    lines = [
        [name, f"{rows:,}", f"{flagged:,}", f"{share:.1%}"]
        for name, rows, flagged, share in worst.itertuples()
    ]
    header = ["Given label", "Rows", "Suspected", "Share"]
    return _first_lines(header, lines, len(summary), "classes", "class_summary")


def _tags(report: Report) -> list[str]:
    summary = report.class_summary.set_axis(class_names(report.classes))
    order = np.argsort(-(summary["missing"] + summary["extra"]).to_numpy(), kind="stable")
    lines = [
        [name, *(f"{count:,}" for count in counts)]
        for name, *counts in summary.iloc[order[:_MOST_TAGS]].itertuples()
    ]
    header = ["Tag", "Rows", "Probably missing", "Probably extra"]
    return _first_lines(header, lines, len(summary), "tags", "class_summary")
