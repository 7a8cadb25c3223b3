"""The review as DataFrames."""

from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.issues.report import Report
from clwidgets.review.classes.changes import ClassHistory
from clwidgets.review.classes.codec import in_names
from clwidgets.review.decisions.notes import notes_of
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import CLASS_KINDS, DECISIONS, ENTRY, Entries

DECISION_NAMES = np.array([*DECISIONS, None], dtype=object)


def beside_columns(table: pd.DataFrame, columns: pd.DataFrame, positions: Ints) -> pd.DataFrame:
    """The table, then the user's own columns. One of theirs with a name of ours gets a suffix."""
    theirs = columns.iloc[positions].reset_index(drop=True)
    theirs.columns = [f"{name}_data" if name in list(table.columns) else name for name in theirs]
    return pd.concat([table.reset_index(drop=True), theirs], axis=1).set_axis(table.index)


def with_row_names(table: pd.DataFrame) -> pd.DataFrame:
    """The index as leading columns, called "row", or else "row_2", where it has no name."""
    taken = {*table.columns, *table.index.names}
    numbered = (f"row_{number}" for number in count(2))
    free = (name for name in chain(["row"], numbered) if name not in taken)
    names = [next(free) if name is None else name for name in table.index.names]
    return table.reset_index(names=names, allow_duplicates=True)


def decisions_table(report: Report, store: DecisionStore) -> pd.DataFrame:
    state, log, codec = store.state, store.log, store.codec
    positions = state.decided
    rows = store.entry_positions
    standing = np.flatnonzero((rows >= 0) & (log.entries["decision"] >= 0))
    standing = standing[log.stands(log.entries["action"][standing])]
    originals = log.entries["given"][standing[np.unique(rows[standing], return_index=True)[1]]]
    codes, is_class = codec.read(originals)
    original_labels = report.labels.decode(codes) if is_class.all() else codec.values(originals)
    columns = {
        "decision": DECISION_NAMES[state.decision[positions]],
        "label": report.labels.decode(state.codes[positions]),
        "given_label": report.labels.decode(report.labels.codes[positions]),
        "original_label": original_labels,
    }
    notes = np.array([*(action.note or None for action in log.actions), None], object)
    details = _details(log, state.holder[positions]) | {"note": notes[state.noted[positions]]}
    return pd.DataFrame(columns | details, index=report.data.index[positions])


def unmatched_table(report: Report, store: DecisionStore) -> pd.DataFrame:
    """On the rows' names as they were. A `candidate` is an index label of this data."""
    parts = []
    for part in [part for part in store.unmatched if len(part.entries)] or store.unmatched[:1]:
        index = pd.Index(part.entries["row"], name="row")
        candidates = _row_names(report, part.candidates, np.array(None))
        table = _entries_table(store, part.log, part.entries, index)
        table["reason"], table["candidate"] = part.reasons, pd.array(candidates, object)
        parts.append(table.assign(file=part.path.name))
    return pd.concat(parts)


def conflicts_table(report: Report, store: DecisionStore) -> pd.DataFrame:
    """One line a row: the decision in force, and beside it the latest that disagrees."""
    conflicts = dict(sorted(store.state.conflicts.items()))
    index = report.data.index[list(conflicts)]
    sides = (np.array([rivals[side] for rivals in conflicts.values()], ENTRY) for side in (0, -1))
    ours, theirs = (_entries_table(store, store.log, entries, index) for entries in sides)
    shown = ["decision", "label", "note", "reviewer"]
    others = {f"other_{name}": theirs[name].array for name in shown}
    return ours[["given_label", *shown]].assign(**others)


def history_table(report: Report, store: DecisionStore) -> pd.DataFrame:
    """One line for each row of each decision, note and adoption, and for each change of classes.

    Their undos and redos have the same lines. A class has the name that it had at the time.
    """
    log = store.log
    steps = {
        number: log.numbers[action.target or ""] if action.kind in ("undo", "redo") else number
        for number, action in enumerate(log.actions)
    }
    history = ClassHistory(log)
    changes = {change.number: change for change in history.changes}
    shown = ("decide", "note", "adopt", *CLASS_KINDS)
    steps = {n: s for n, s in steps.items() if log.actions[s].kind in shown}
    subjects = np.array(list(steps.values()), np.intp)
    starts, ends = (np.searchsorted(log.entries["action"], subjects + side) for side in (0, 1))
    ends = np.where(np.isin(subjects, list(changes)), starts + 1, ends)
    chosen = np.concatenate([np.empty(0, np.intp), *map(np.arange, starts, ends)])
    entries, positions = log.entries[chosen], store.entry_positions[chosen]
    actions = np.repeat(np.array(list(steps), np.intp), ends - starts)

    kinds, details = log.field("kind", actions), _details(log, actions)
    is_applied = pd.notna(log.field("source", actions))
    kinds[is_applied] = "apply"
    details["note"][is_applied] = "Applied by " + log.field("reviewer", actions[is_applied])
    is_undo, rows = kinds == "undo", _row_names(report, positions, entries["row"]).tolist()
    before, after, suggested = (
        _named_at_the_time(history, entries["action"], entries[name])
        for name in ("previous", "label", "suggested")
    )
    for line in np.flatnonzero(np.isin(entries["action"], list(changes))):
        change = changes[entries["action"][line]]
        rows[line], before[line], after[line], suggested[line] = None, change.old, change.new, None

    def column(values: Any) -> Any:
        # Left to itself, pandas would turn whole numbers beside a gap into floats.
        values = list(values)
        return pd.Series(values, dtype=object) if changes else values

    return pd.DataFrame(
        {
            "time": details["time"],
            "reviewer": details["reviewer"],
            "row": column(rows),
            "action": kinds,
            "decision": DECISION_NAMES[entries["decision"]],
            "from_label": column(np.where(is_undo, after, before)),
            "to_label": column(np.where(is_undo, before, after)),
            "suggested_label": column(suggested),
            "note": details["note"],
            "bulk": log.field("bulk", entries["action"], bool),
        }
    )


def _named_at_the_time(history: ClassHistory, actions: Ints, texts: Any) -> Any:
    distinct, places = np.unique(actions, return_inverse=True)
    moments, standing = pd.factorize(
        pd.Series(map(history.standing, distinct.tolist()), dtype=object)
    )
    values = np.empty(len(texts), object)
    for moment, changes in enumerate(standing):
        lines = np.flatnonzero(moments[places] == moment)
        named = in_names(texts[lines], history.naming(changes).name)
        values[lines] = np.fromiter(named, object, len(lines))
    return values


def _row_names(report: Report, positions: Ints, otherwise: Any) -> Any:
    names = report.data.index.to_flat_index()[positions.clip(0)].to_numpy(dtype=object)
    return np.where(positions >= 0, names, otherwise)


def _entries_table(
    store: DecisionStore, log: Log, entries: Entries, index: pd.Index
) -> pd.DataFrame:
    columns = {
        "decision": DECISION_NAMES[entries["decision"]],
        "label": store.codec.values(entries["label"]),
        "given_label": store.codec.values(entries["given"]),
    }
    notes = {"note": np.array(notes_of(log, entries), object)}
    return pd.DataFrame(columns | _details(log, entries["action"]) | notes, index=index)


def _details(log: Log, numbers: Ints) -> dict[str, Any]:
    distinct, places = np.unique(numbers, return_inverse=True)
    return {
        "note": log.field("note", numbers),
        "reviewer": log.field("author", numbers),
        "time": pd.to_datetime(log.field("time", distinct), utc=True)[places].array,
        "bulk": log.field("bulk", numbers, bool),
    }
