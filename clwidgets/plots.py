"""Figures in matplotlib. Each function draws on `ax`, or on a new figure, and returns the axes.

Examples
--------
>>> import clwidgets as clw
>>> X, y = clw.datasets.make_pump_faults()
>>> report = clw.find_issues(X, clw.add_noise(y, 0.1))
>>> clw.plots.found_errors(report, y).get_title()
'Errors found and false alarms'
"""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Mask
from clwidgets.core.noise import off_diagonal, whole_percent
from clwidgets.data.data import Data
from clwidgets.errors import InputError
from clwidgets.inputs.noise_matrix import classes_of, read_noise_matrix
from clwidgets.inputs.task import read_task
from clwidgets.issues.evaluation import against_truth
from clwidgets.issues.report import Report
from clwidgets.labels.classes import read_classes
from clwidgets.labels.target import Target
from clwidgets.simulation.projection import Coordinates
from clwidgets.simulation.sweep import Simulation
from clwidgets.wording import check_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "found_errors",
    "issue_confusion",
    "joint",
    "noise_matrix",
    "noise_sweep",
    "noisy_labels",
    "score_distribution",
]

# Okabe and Ito's colours, which colour-blind people can tell apart.
_COLOURS = ("#2b83c6", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8f98")
_MARKERS = "os^Dv"
_MOST_CLASSES_IN_LEGEND = 12
_MOST_CLASSES_WITH_NUMBERS = 20
_MOST_TICKS = 40
_YES_OR_NO = {True: "yes", False: "no"}
_SWEEPS = {
    "test_error": ("Test error", ["error_noisy", "error_cleaned", "error_true"], "{} labels"),
    "flags": ("Precision and recall of the flags", ["precision", "recall"], "{}"),
}


def joint(report: Report, *, calibrated: bool = False, ax: "Axes | None" = None) -> "Axes":
    """The confident joint, or its calibrated estimate over all rows. They share a colour scale."""
    _check_single_label(report)
    counted, scaled = report.confident_joint, report.calibrated_joint
    peaks = _peaks(np.maximum(counted.to_numpy(), scaled.to_numpy()))
    if calibrated:
        return _heat_map(ax, scaled, peaks, "Calibrated joint", "true label (estimated)")
    return _heat_map(ax, counted, peaks, "Confident joint", "likely true label")


def noise_matrix(matrix: Any, classes: Any = None, *, ax: "Axes | None" = None) -> "Axes":
    """A (K, K) noise matrix in percent, or the one that a `Report` estimates.

    A share has the same colour in every figure, so that two matrices can be compared.
    """
    title = "Noise matrix (%)"
    if isinstance(matrix, Report):
        _check_single_label(matrix)
        matrix, title = matrix.noise_matrix, "Estimated noise matrix (%)"
    names = classes_of(matrix) if classes is None else read_classes(classes)
    percent = pd.DataFrame(whole_percent(read_noise_matrix(matrix, names)), names, names)
    return _heat_map(ax, percent, (100, 100), title, "true label")


def noisy_labels(
    X: Any, y: Any, y_true: Any, *, features: Sequence[Any] | None = None, ax: "Axes | None" = None
) -> "Axes":
    """The rows by their given label `y`, with those that differ from `y_true` circled.

    `features` names the two columns to draw. By default they are the two that show the classes
    best, or principal components where X has no such columns.
    """
    task = read_task(X, y)
    *_, is_error = against_truth(task.data.index, task.labels, y_true, "y")
    ax, points = _scatter(ax, task.data, task.labels, features)
    _highlight(ax, points, is_error, "noisy label", marker="o")
    return _with_legend(ax, "Noisy labels")


def found_errors(
    report: Report, y_true: Any, *, features: Sequence[Any] | None = None, ax: "Axes | None" = None
) -> "Axes":
    """The report's rows, showing errors found, errors missed and false alarms.

    `features` is as for `noisy_labels`.
    """
    _check_single_label(report)
    if report.data.original is None:
        raise InputError("This report has no X to draw. Pass X to find_issues as well as y_proba.")
    _, is_known, is_error = against_truth(report.data.index, report.labels, y_true, "y")
    is_issue = report.findings.is_issue
    ax, points = _scatter(ax, report.data, report.labels, features)
    _highlight(ax, points, is_error & is_issue, "found", marker="o")
    _highlight(ax, points, is_error & ~is_issue, "missed", marker="s", linestyle=":")
    _highlight(
        ax, points, ~is_error & is_issue & is_known, "false alarm", marker="X", linewidths=0.7
    )
    return _with_legend(ax, "Errors found and false alarms")


def issue_confusion(report: Report, y_true: Any, *, ax: "Axes | None" = None) -> "Axes":
    """The four counts of wrong or right labels against suspected or not."""
    table = report.evaluate(y_true).confusion.rename(index=_YES_OR_NO, columns=_YES_OR_NO)
    peaks = _peaks(table.to_numpy())
    return _heat_map(ax, table, peaks, "True issue against flagged", "flagged", "true issue")


def score_distribution(report: Report, y_true: Any = None, *, ax: "Axes | None" = None) -> "Axes":
    """A histogram of label quality, split by suspicion or, given `y_true`, by the truth."""
    quality = report.findings.quality
    if y_true is None:
        is_marked, names = report.findings.is_issue, ["suspected", "not suspected"]
    else:
        *_, is_marked = against_truth(report.data.index, report.labels, y_true, "y")
        names = ["noisy label", "other rows"]
    parts = [quality[rows & ~np.isnan(quality)] for rows in (is_marked, ~is_marked)]
    ax = _axes(ax)
    colours = [_COLOURS[1], _COLOURS[0]]
    *_, bars = ax.hist(
        parts, 25, range=(0, 1), stacked=True, color=colours, label=names, ec="white"
    )
    for bar in bars[0]:  # type: ignore[index, union-attr]
        bar.set_hatch("///")
    ax.set(xlabel=f"label quality ({report.score.replace('_', ' ')})", ylabel="rows")
    ax.set_title("Label quality")
    ax.legend(frameon=False)
    return ax


def noise_sweep(
    simulation: Simulation, *, show: str = "test_error", ax: "Axes | None" = None
) -> "Axes":
    """The results of `simulate` against the noise level: the mean and one standard deviation.

    `show` is "test_error", or "flags" for precision and recall.
    """
    from matplotlib.ticker import PercentFormatter

    check_choice("show", show, _SWEEPS)
    title, columns, name = _SWEEPS[show]
    ax, summary = _axes(ax), simulation.summary
    for column, colour, marker in zip(columns, _COLOURS, _MARKERS, strict=False):
        mean, spread = summary[column, "mean"], summary[column, "std"].fillna(0)
        label = name.format(column.removeprefix("error_"))
        ax.plot(summary.index, mean, color=colour, marker=marker, label=label)
        ax.fill_between(summary.index, mean - spread, mean + spread, fc=colour, alpha=0.15)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(title=title, xlabel="noise level", ylabel="mean ± standard deviation")
    ax.legend(frameon=False)
    return ax


def _axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]


def _check_single_label(report: Report) -> None:
    if report.is_multilabel:
        raise InputError("This figure needs one label for each row, but the report has tags.")


def _as_text(value: Any) -> str:
    """Between dollar signs, matplotlib would read a name as a formula."""
    return str(value).replace("$", r"\$")


def _peaks(values: Floats) -> tuple[float, float]:
    return off_diagonal(values).max(), values.diagonal().max()


def _heat_map(
    ax: "Axes | None",
    table: pd.DataFrame,
    peaks: tuple[float, float],
    title: str,
    across: str,
    down: str = "given label",
) -> "Axes":
    """`peaks` get the deepest colours: off the diagonal, and on it, lest it drown the rest."""
    from matplotlib.colors import PowerNorm

    ax, values = _axes(ax), table.to_numpy(dtype=float)
    on_diagonal = np.eye(len(values), dtype=bool)
    sides = zip((on_diagonal, ~on_diagonal), ("Oranges", "Blues"), peaks, strict=True)
    for hidden, colours, peak in sides:
        # The root keeps a small value visible, and the scale runs past the peak for black text.
        scale = PowerNorm(0.5, vmin=0, vmax=3 * peak or 1)
        ax.imshow(np.ma.masked_array(values, hidden), cmap=colours, norm=scale)
    if len(values) <= _MOST_CLASSES_WITH_NUMBERS:
        size = min(11, 90 / len(values) + 1)
        for (row, column), value in np.ndenumerate(values):
            colour = "black" if value else "0.45"
            ax.text(column, row, f"{value:,.0f}", ha="center", va="center", color=colour, size=size)
    ticks = range(0, len(values), -(-len(values) // _MOST_TICKS))
    names = [_as_text(table.index[tick]) for tick in ticks]
    slanted: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(ticks, names, **(slanted if len("".join(names)) > 24 else {}))
    ax.set_yticks(ticks, names)
    ax.set(title=title, xlabel=across, ylabel=down)
    return ax


def _scatter(
    ax: "Axes | None", data: Data, labels: Target, features: Sequence[Any] | None
) -> tuple["Axes", Floats]:
    coordinates = Coordinates(data)
    across, up = coordinates.pair(features, labels.codes)
    ax, points = _axes(ax), np.column_stack([coordinates.values(across), coordinates.values(up)])
    is_named = len(labels.classes) <= _MOST_CLASSES_IN_LEGEND
    for (code, name), colour, marker in zip(
        enumerate(labels.classes), cycle(_COLOURS), cycle(_MARKERS)
    ):
        x, y = points[labels.codes == code].T
        label = f"labelled {_as_text(name)}" if is_named else None
        ax.scatter(x, y, s=16, color=colour, marker=marker, linewidths=0, alpha=0.85, label=label)
    ax.set(xlabel=_as_text(across), ylabel=_as_text(up))
    return ax, points


def _highlight(ax: "Axes", points: Floats, rows: Mask, name: str, **style: Any) -> None:
    x, y = points[rows].T
    ink = ax.xaxis.label.get_color()
    ax.scatter(x, y, s=90, fc="none", ec=ink, label=f"{name} ({len(x):,})", **style)


def _with_legend(ax: "Axes", title: str) -> "Axes":
    ax.set_title(title)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return ax
