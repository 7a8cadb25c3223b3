"""Where the errors come from: the suspected and the checked rows of each slice of the data."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.audit import share_bounds
from clwidgets.data.columns import read_per_row
from clwidgets.errors import LabelWarning
from clwidgets.issues.report import Report
from clwidgets.review.columns import own_columns
from clwidgets.review.decisions.state import State
from clwidgets.review.lists.slices import Slices, slice_column
from clwidgets.wording import counted


def breakdown_table(report: Report, state: State, by: Any, bins: Any) -> pd.DataFrame:
    column = _read_column(report, by)
    slices = slice_column(column, bins)
    table = break_down(report, state, slices)
    if bias := selection_bias(table):
        warnings.warn(bias, LabelWarning, stacklevel=3)
    return table.set_axis(slices.values[table.index].rename(column.name))


def _read_column(report: Report, by: Any) -> pd.Series:
    """A column of the data, a level of its index, the given labels, or one value for each row."""
    labels = report.labels
    if isinstance(by, str) and by == labels.name:
        return pd.Series(labels.decode(labels.codes), name=by)
    if isinstance(by, int) and by in (columns := own_columns(report.data)).columns:
        return columns[by]
    return read_per_row(report.data, by, "by")


def break_down(report: Report, state: State, slices: Slices) -> pd.DataFrame:
    """On the slices' codes. Ranges keep their order; of values, the most suspect comes first."""

    def count(mask: Any) -> Any:
        return np.bincount(slices.codes[mask], minlength=len(slices.values))

    is_checked = state.checked() & report.labels.labelled
    rows, suspected = count(slice(None)), count(report.findings.is_issue)
    # Against the labels as they first came, so that a later round still tells who erred.
    checked, errors = count(is_checked), count(is_checked & state.overrules(state.original))
    low, high = share_bounds(errors, checked)
    columns = {
        "rows": rows,
        "suspected": suspected,
        "suspected_share": suspected / rows,
        "checked": checked,
        "spot_checked": count(is_checked & (state.drawn >= 0)),
        "errors": errors,
        "error_rate": errors / np.where(checked > 0, checked, np.nan),
        "low": low,
        "high": high,
    }
    table = pd.DataFrame(columns)
    if slices.has_ranges:
        return table
    # By the least share that the count bears out, or a value with one row would lead.
    return table.iloc[np.lexsort((-rows, -share_bounds(suspected, rows)[0]))]


def selection_bias(table: pd.DataFrame) -> str:
    """Why the error rates of this breakdown are too high. Empty where they are fair."""
    chosen = table["checked"] - table["spot_checked"]
    if not chosen[table["checked"] < table["rows"]].any():
        return ""
    share = f"{chosen.sum():,} of the" if table["spot_checked"].any() else "The"
    return (
        f"{share} {counted(table['checked'].sum(), 'checked row')} came from the queue or a list, "
        "not a spot check, which overstates the error rates."
    )
