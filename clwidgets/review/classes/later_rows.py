"""The rows that a merge of classes reaches, though it was made before they came."""

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.review.classes.today import Classes
from clwidgets.review.identity.row_keys import Table
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import Version
from clwidgets.wording import counted, listed


class LaterRows:
    """Whoever merged the classes never saw them, and the old name may mean something else there."""

    def __init__(self, log: Log, table: Table, classes: Classes) -> None:
        self._found = [
            (change, has_name & _are_new(log.versions[log.actions[change.number].version], table))
            for change, has_name in classes.merged_rows()
        ]

    def warnings(self, index: pd.Index, is_decided: Mask) -> list[str]:
        """A row that has a decision of its own needs none."""
        waiting = ((change, np.flatnonzero(rows & ~is_decided)) for change, rows in self._found)
        return [
            f"{change.reviewer} {change} on other rows. That now also changes "
            f"{counted(len(rows), 'new row')} labelled {change.old!r} ({listed(index[rows[:6]])}). "
            "Keep or relabel them to settle it; to keep the class apart, add it again first."
            for change, rows in waiting
            if len(rows)
        ]


def _are_new(version: Version, table: Table) -> Mask:
    """The rows beyond as many as that version had with their id, or else with their content."""
    keys = table.keys_like(version)
    if not len(version.sketch):
        return np.zeros(table.n_rows, bool)
    field = "content" if keys.ids is None else "name"
    now = pd.Series(keys.sketch[field])
    n_before = pd.Series(version.sketch[field]).value_counts().reindex(now, fill_value=0)
    return now.groupby(now).cumcount().to_numpy() >= n_before.to_numpy()
