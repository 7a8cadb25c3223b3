"""Which of the decisions on one row is in force, and which stand against it."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.review.storage.log import Log, last_of_each
from clwidgets.review.storage.records import EXCLUDE, UNSURE, Entries


def outcomes_of(entries: Entries) -> Any:
    """Two decisions agree if these are equal."""
    return np.where(entries["decision"] == EXCLUDE, "excluded", entries["label"])


def find_rivals(log: Log, entries: Entries, rows: Ints) -> tuple[Ints, dict[int, Entries]]:
    """The entry in force on each row; and for each conflict, its sides with that one first."""
    overrules = cache(log.overrules)
    repeated = np.flatnonzero(pd.Index(rows).duplicated(keep=False))
    repeated = repeated[np.argsort(rows[repeated], kind="stable")]
    is_pair = rows[repeated[1:]] == rows[repeated[:-1]]
    earlier, later = repeated[:-1][is_pair], repeated[1:][is_pair]
    actions, seen = entries["action"], entries["seen"]
    steps = (actions[later].tolist(), seen[later].tolist(), actions[earlier].tolist())
    contested = rows[later][~np.fromiter(map(overrules, *steps), bool, len(later))]

    heads: dict[int, list[int]] = {}
    for entry in repeated[np.isin(rows[repeated], contested)].tolist():
        sides = heads.setdefault(int(rows[entry]), [])
        sides[:] = [e for e in sides if not overrules(actions[entry], seen[entry], actions[e])]
        sides.append(entry)

    for sides in heads.values():
        firm = [entry for entry in sides if entries["decision"][entry] != UNSURE] or sides[:1]
        outcomes = outcomes_of(entries[firm]).tolist()
        sides[:] = [entry for n, entry in enumerate(firm) if outcomes[n] not in outcomes[:n]]

    lasts = last_of_each(rows)
    firsts = np.array([sides[0] for sides in heads.values()], np.intp)
    winners = np.append(lasts[~np.isin(rows[lasts], contested)], firsts)
    return winners, {row: entries[sides] for row, sides in heads.items() if len(sides) > 1}
