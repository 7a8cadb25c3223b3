"""Which of the notes that have been written on a row still speaks for it."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.review.storage.log import Log, last_of_each
from clwidgets.review.storage.records import Entries


def standing_notes(log: Log, entries: Entries, rows: Ints, holders: Ints, has_lost: Mask) -> Ints:
    """For each row that has a note, the number of its entry.

    A note stays with its row, unless it gives the reason for a decision that `has_lost` to the
    action in `holders`: it came with that decision, or its writer was overruled by somebody else.
    """
    notes = np.flatnonzero(pd.notna(log.field("note", entries["action"])))
    lost = np.flatnonzero(has_lost & np.isin(rows, rows[notes]))

    def cases(numbers: Ints) -> Any:
        writers = (log.field(name, entries["action"][numbers]) for name in ("reviewer", "merged"))
        return pd.MultiIndex.from_arrays([rows[numbers], *writers])

    def is_against(note: int) -> bool:
        """Whether the decision in force is somebody else's, and the writer did not know of it."""
        action, holder = int(entries["action"][note]), int(holders[note])
        is_own = log.actions[action].merged == log.actions[holder].merged
        return not (log.knew_of(action, holder) or (is_own and log.overrules(holder, -1, action)))

    if len(lost):
        is_gone = has_lost[notes]
        has_lost_writer = cases(notes).isin(cases(lost)) & ~is_gone
        is_gone[has_lost_writer] = list(map(is_against, notes[has_lost_writer]))
        notes = notes[~is_gone]
    is_bulk = log.field("bulk", entries["action"][notes], bool)
    notes = notes[np.argsort(~is_bulk, kind="stable")]  # A row's own note wins.
    return notes[last_of_each(rows[notes])]


def notes_of(log: Log, entries: Entries) -> list[str | None]:
    """Each entry's own note, or else the last that its reviewer wrote on that row."""
    actions = log.entries["action"]
    is_related = np.isin(log.entries["row_uid"], entries["row_uid"]) & log.stands(actions)
    related = log.entries[is_related][["row_uid", "action"]].tolist()
    written = ((uid, log.actions[action]) for uid, action in related)
    last = {(uid, a.reviewer, a.merged): a.note for uid, a in written if a.kind == "note"}
    asked = ((uid, log.actions[n]) for uid, n in entries[["row_uid", "action"]].tolist())
    return [a.note or last.get((uid, a.reviewer, a.merged)) or None for uid, a in asked]
