"""The review as DataFrames."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.analysis.report import Report
from clwidgets.core.arrays import Floats, Ints
from clwidgets.review.decision_store import DecisionStore
from clwidgets.review.storage.records import DECISIONS, ENTRY, Entries

_DECISION_NAMES = np.array([*DECISIONS, None], dtype=object)


def rows_table(
    report: Report, store: DecisionStore, positions: Ints, probability: Floats
) -> pd.DataFrame:
    return report.rows_at(positions).assign(
        error_probability=probability[positions],
        decision=_DECISION_NAMES[store.state.decision[positions]],
    )


def beside_columns(table: pd.DataFrame, columns: pd.DataFrame, positions: Ints) -> pd.DataFrame:
    """The table, then the user's own columns. One of theirs with a name of ours gets a suffix."""
    theirs = columns.iloc[positions].reset_index(drop=True)
    theirs.columns = [f"{name}_data" if name in list(table.columns) else name for name in theirs]
    return pd.concat([table.reset_index(drop=True), theirs], axis=1).set_axis(table.index)


def with_row_names(table: pd.DataFrame) -> pd.DataFrame:
    """The index as leading columns, called "row" where it has no name."""
    names = ["row" if name is None else name for name in table.index.names]
    return table.reset_index(names=names, allow_duplicates=True)


def decisions_table(report: Report, store: DecisionStore) -> pd.DataFrame:
    state = store.state
    positions = state.decided
    columns = {
        "decision": _DECISION_NAMES[state.decision[positions]],
        "label": report.labels.decode(state.codes[positions]),
        "given_label": report.labels.decode(report.labels.codes[positions]),
    }
    details = _details(store, state.holder[positions])
    return pd.DataFrame(columns | details, index=report.data.index[positions])


def unmatched_table(store: DecisionStore) -> pd.DataFrame:
    entries = store.unmatched.entries
    index = pd.Index(entries["row"], name="row")
    return _entries_table(store, entries, index).assign(reason=store.unmatched.reasons)


def conflicts_table(report: Report, store: DecisionStore) -> pd.DataFrame:
    """One line a row: the decision in force, and beside it the latest that disagrees."""
    conflicts = dict(sorted(store.state.conflicts.items()))
    index = report.data.index[list(conflicts)]
    ours, theirs = (
        _entries_table(
            store, np.array([rivals[side] for rivals in conflicts.values()], ENTRY), index
        )
        for side in (0, -1)
    )
    shown = ["decision", "label", "note", "reviewer"]
    others = {f"other_{name}": theirs[name].array for name in shown}
    return ours[["given_label", *shown]].assign(**others)


def history_table(report: Report, store: DecisionStore) -> pd.DataFrame:
    """One line for each row of each decision, undo and redo."""
    log = store.log
    numbers = [
        n for n, action in enumerate(log.actions) if action.kind in ("decide", "undo", "redo")
    ]
    subjects = np.array([log.numbers.get(log.actions[n].target or "", n) for n in numbers], np.intp)
    starts, ends = (np.searchsorted(log.entries["action"], subjects + side) for side in (0, 1))
    chosen = np.concatenate([np.empty(0, np.intp), *map(np.arange, starts, ends)])
    entries, positions = log.entries[chosen], store.entry_positions()[chosen]
    actions = np.repeat(np.array(numbers, np.intp), ends - starts)

    kinds = np.array([action.kind for action in log.actions], dtype=object)[actions]
    is_undo = kinds == "undo"
    names = report.data.index.to_flat_index()[positions.clip(0)].to_numpy(dtype=object)
    details = _details(store, actions)
    values = store.codec.values
    return pd.DataFrame(
        {
            "time": details["time"],
            "reviewer": details["reviewer"],
            "row": np.where(positions >= 0, names, entries["row"]).tolist(),
            "action": kinds,
            "decision": _DECISION_NAMES[log.decisions()[entries["action"]]],
            "from_label": values(np.where(is_undo, entries["label"], entries["previous"])),
            "to_label": values(np.where(is_undo, entries["previous"], entries["label"])),
            "suggested_label": values(entries["suggested"]),
            "note": details["note"],
            "bulk": _details(store, entries["action"])["bulk"],
        }
    )


def _entries_table(store: DecisionStore, entries: Entries, index: pd.Index) -> pd.DataFrame:
    columns = {
        "decision": _DECISION_NAMES[store.log.decisions()[entries["action"]]],
        "label": store.codec.values(entries["label"]),
        "given_label": store.codec.values(entries["given"]),
    }
    return pd.DataFrame(columns | _details(store, entries["action"]), index=index)


def _details(store: DecisionStore, numbers: Ints) -> dict[str, Any]:
    distinct, places = np.unique(numbers, return_inverse=True)
    actions = [store.log.actions[number] for number in distinct]
    return {
        "note": np.array([action.note for action in actions], dtype=object)[places],
        "reviewer": np.array([action.reviewer for action in actions], dtype=object)[places],
        "time": pd.to_datetime([action.time for action in actions], utc=True)[places].array,
        "bulk": np.array([action.bulk for action in actions], dtype=bool)[places],
    }
