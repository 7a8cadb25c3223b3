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
        writers = log.field("reviewer", entries["action"][numbers])
        return pd.MultiIndex.from_arrays([rows[numbers], writers])

    if len(lost):
        actions, rulers = entries["action"][notes], holders[notes]
        is_by_another = log.field("reviewer", rulers) != log.field("reviewer", actions)
        is_overruled = cases(notes).isin(cases(lost)) & is_by_another & (rulers > actions)
        notes = notes[~has_lost[notes] & ~is_overruled]
    is_bulk = log.field("bulk", entries["action"][notes], bool)
    notes = notes[np.argsort(~is_bulk, kind="stable")]  # A row's own note wins.
    return notes[last_of_each(rows[notes])]


def notes_of(log: Log, entries: Entries) -> list[str | None]:
    """Each entry's own note, or else the last that its reviewer wrote on that row."""
    actions = log.entries["action"]
    is_related = np.isin(log.entries["track"], entries["track"]) & log.stands(actions)
    related = log.entries[is_related][["track", "action"]].tolist()
    written = ((track, log.actions[action]) for track, action in related)
    last = {(track, a.reviewer): a.note for track, a in written if a.kind == "note"}
    asked = ((track, log.actions[n]) for track, n in entries[["track", "action"]].tolist())
    return [action.note or last.get((track, action.reviewer)) or None for track, action in asked]
