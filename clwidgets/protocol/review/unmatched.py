"""Saved decisions that are not in force, as the page receives them."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from clwidgets.protocol.encoding import NAME_LENGTH, to_text
from clwidgets.protocol.review.messages import Candidate, Unmatched
from clwidgets.protocol.review.rows import Rows
from clwidgets.review.decisions.notes import notes_of
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.storage.records import DECISIONS

_MOST_CANDIDATES = 50


def summary(store: DecisionStore, word: Callable[[str], str]) -> Unmatched:
    parts = [part for part in store.unmatched if len(part.entries)]
    return {
        "total": sum(len(part.entries) for part in parts),
        "waiting": sum(int((part.candidates >= 0).sum()) for part in parts),
        "files": [to_text(part.path.name) for part in parts],
        "cause": word(parts[0].cause) if parts else "",
    }


def candidates(store: DecisionStore, rows: Rows) -> list[Candidate]:
    """The first of those that have a candidate row, each beside it."""
    waiting = ((part, n) for part in store.unmatched for n in np.flatnonzero(part.candidates >= 0))
    shown: list[Candidate] = []
    for part, number in islice(waiting, _MOST_CANDIDATES):
        entry = part.entries[number]
        action = part.log.actions[entry["action"]]
        given, label = map(_in_words, store.codec.values([entry["given"], entry["label"]]))
        shown.append(
            {
                "name": to_text(entry["row"], NAME_LENGTH),
                "decision": [*DECISIONS, None][entry["decision"]],
                "given": given,
                "label": label,
                "note": notes_of(part.log, part.entries[[number]])[0] or "",
                "reviewer": to_text(action.reviewer, NAME_LENGTH),
                "reason": part.reasons[number],
                "row": rows.at(part.candidates[[number]])[0],
            }
        )
    return shown


def _in_words(label: Any) -> str:
    if isinstance(label, list):
        return to_text(", ".join(map(str, label)) or "no tags", NAME_LENGTH)
    return "no label" if label is None else to_text(label, NAME_LENGTH)
