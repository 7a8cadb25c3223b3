"""A report as static HTML: counts and classes, and never a row of the data."""

import numpy as np

from clwidgets.issues.report import Report
from clwidgets.protocol.encoding import class_names
from clwidgets.protocol.review.panels.joint import WHOLE_UP_TO, JointPieces
from clwidgets.widgets import static_view

_LINES = 12


def report_html(report: Report, *notes: str) -> str:
    texts = [*notes, *(f"Warning: {warning}" for warning in report.warnings)]
    tables = [_tags(report)] if report.is_multilabel else [_joint(report), _classes(report)]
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
    parts = [static_view.table(["Column", "Seen by the model", "Read as", "Note"], lines)]
    if len(table) > _LINES:
        parts.append(static_view.paragraph(f"report.features has all {len(table):,} columns."))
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


def _classes(report: Report) -> str:
    summary = report.class_summary.set_axis(class_names(report.classes))
    worst = summary.nlargest(_LINES, "flagged_share")
    lines = [
        [name, f"{rows:,}", f"{flagged:,}", f"{share:.1%}"]
        for name, rows, flagged, share in worst.itertuples()
    ]
    return static_view.table(["Given label", "Rows", "Suspected", "Share"], lines)


def _tags(report: Report) -> str:
    summary = report.class_summary.set_axis(class_names(report.classes))
    order = np.argsort(-(summary["missing"] + summary["extra"]).to_numpy(), kind="stable")
    lines = [
        [name, *(f"{count:,}" for count in counts)]
        for name, *counts in summary.iloc[order[:_LINES]].itertuples()
    ]
    return static_view.table(["Tag", "Rows", "Probably missing", "Probably extra"], lines)
