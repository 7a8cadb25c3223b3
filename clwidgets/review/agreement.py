"""The rows that two reviewers have decided, neither having seen the other's decision."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.review.decisions.conflicts import outcomes_of
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.storage.records import UNSURE
from clwidgets.wording import counted


class Agreement(NamedTuple):
    rows: int
    agreed: int

    def __str__(self) -> str:
        if not self.rows:
            return "No row has been decided by two reviewers yet."
        return (
            f"Reviewers agreed on {self.agreed:,} of the {counted(self.rows, 'row')} that two of "
            f"them decided ({self.agreed / self.rows:.0%})."
        )


def reviewer_agreement(store: DecisionStore) -> Agreement:
    looks = _first_looks(store)
    looks = looks[looks["decision"] != UNSURE]
    first, second = (looks.groupby("row").nth(n).set_index("row") for n in (0, 1))
    first = first.loc[second.index]
    steps = second["action"].tolist(), second["seen"].tolist(), first["action"].tolist()
    is_blind = ~np.fromiter(map(store.log.overrules, *steps), bool, len(second))
    agrees = (first["outcome"] == second["outcome"])[is_blind]
    return Agreement(len(agrees), int(agrees.sum()))


def decided_by_one_other(store: DecisionStore) -> Mask:
    """Whether just one reviewer has looked at each row, and that is not this one."""
    looks = _first_looks(store).drop_duplicates("row", keep=False)
    found = np.zeros(len(store.state.is_decided), bool)
    found[looks["row"][looks["reviewer"] != store.author.name]] = True
    return found & store.state.is_decided & ~store.state.is_bulk


def _first_looks(store: DecisionStore) -> pd.DataFrame:
    """Each reviewer's first decision on each row that they decided on its own."""
    log, rows = store.log, store.entry_positions
    actions = log.entries["action"]
    is_look = (log.entries["decision"] >= 0) & (rows >= 0) & log.stands(actions)
    is_look &= ~log.field("bulk", actions, bool)
    entries = store.codec.unify(log.entries[is_look], rows[is_look])
    looks = pd.DataFrame({name: entries[name] for name in ("action", "seen", "decision")}).assign(
        row=rows[is_look],
        reviewer=log.field("reviewer", entries["action"]),
        outcome=outcomes_of(entries),
    )
    return looks.drop_duplicates(["row", "reviewer"])
