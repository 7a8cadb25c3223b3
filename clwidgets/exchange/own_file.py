"""The decisions as edits to the file that the data came from."""

import numpy as np
import pandas as pd

from clwidgets.data.files.data_file import Edits
from clwidgets.errors import InputError
from clwidgets.exchange.corrected import relabelled_table
from clwidgets.issues.report import Report
from clwidgets.review.decisions.state import State
from clwidgets.review.storage.records import EXCLUDE, UNSURE
from clwidgets.wording import listed


def edits_of(report: Report, state: State, mark_excluded: bool) -> Edits:
    old, new = report.data.original, relabelled_table(report, state)
    if gone := [name for name in old.columns if name not in new.columns]:
        raise InputError(
            f"The column {listed(gone)} has been renamed or merged, which cannot be done within "
            "the file. Export to another format."
        )
    # Only a change of classes can alter the rows that nobody has decided.
    rows = np.arange(len(old)) if report.labels.format.class_map else state.changed
    changed = {
        name: values
        for name in report.data.label_columns
        if len(values := _differing(old[name].iloc[rows], new[name].iloc[rows]))
    }
    added = {name: new[name] for name in new.columns if name not in old.columns}
    if mark_excluded:
        added |= {free_name("excluded", new): pd.Series(~state.kept)}
    is_decided = state.is_decided & ~np.isin(state.decision, (EXCLUDE, UNSURE))
    return Edits(changed, added, state.kept | mark_excluded, is_decided)


def free_name(name: str, table: pd.DataFrame) -> str:
    return free_name(f"{name}_again", table) if name in table.columns else name


def _differing(old: pd.Series, new: pd.Series) -> pd.Series:
    """As text, since a cell may hold a list."""
    before, after = (
        each.astype(object).map(str, na_action="ignore").fillna("") for each in (old, new)
    )
    return new[before != after]
