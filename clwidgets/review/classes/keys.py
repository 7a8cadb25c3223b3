"""Which class each name in the data stands for.

The data may be the original, or what `corrected()` gave after any of the changes. After a swap the
names alone cannot tell which, so each change saves a few rows, and their labels are the evidence.
"""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.labels.target import Target
from clwidgets.review.classes.changes import ClassHistory, Naming
from clwidgets.review.classes.codec import as_json, keys_in
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import CLASS_KINDS

_ROWS_A_CHANGE = 20
_MOST_OTHER_ENTRIES = 2_000

_Evidence: TypeAlias = Counter[tuple[int, frozenset[str]]]
"""How many saved rows have each class in this data, and have had each set of keys."""


def rows_to_save(labels: Target, code: int | None) -> Ints:
    """A few rows from all over the data: of this class, or else of any."""
    rows = np.flatnonzero(labels.has_any([] if code is None else [code]))
    rows = rows if len(rows) else np.flatnonzero(labels.labelled)
    return rows[:: len(rows) // _ROWS_A_CHANGE + 1]


def find_keys(
    labels: Target,
    log: Log,
    history: ClassHistory,
    locate: Callable[[list[Any]], tuple[Ints, bool]],
) -> list[Any]:
    """The key for each of the data's classes.

    Given some keys to go by, `locate` gives a row or -1 for each of the log's entries, and whether
    those are more than a guess from the index.
    """
    names = _as_saved([as_json(value) for value in labels.classes], history)
    namings = history.namings()[::-1]
    readings = [[naming.key_for(name) for name in names] for naming in namings]
    if all(keys == readings[0] for keys in readings):
        return readings[0]
    rows, is_sure = locate(readings[0])
    evidence, present = _evidence(labels, log, rows), set(map(str, names))

    def fit(number: int) -> tuple[int, ...]:
        naming, keys = namings[number], readings[number]
        # A row of a merged class may have been saved under the key of any of its parts.
        agreement = [_count_agreeing(evidence, keys, as_key) for as_key in (naming.root, str)]
        n_misfits = _count_misfits(naming, history, present)
        return (*agreement, -n_misfits) if is_sure else (-n_misfits, *agreement)

    return readings[max(range(len(namings)), key=fit)]


def _as_saved(names: list[Any], history: ClassHistory) -> list[Any]:
    """Without the space that a CSV export puts before a name that a spreadsheet would run."""
    saved = {str(name) for change in history.changes for name in (change.old, change.new)}
    spaced = {f" {name}": name for name in saved if name not in names}
    return [name if name in saved else spaced.get(name, name) for name in names]


def _evidence(labels: Target, log: Log, rows: Ints) -> _Evidence:
    found = np.flatnonzero(rows >= 0)
    is_of_a_change = np.isin(log.field("kind", log.entries["action"][found]), CLASS_KINDS)
    chosen = np.append(found[is_of_a_change], found[~is_of_a_change][-_MOST_OTHER_ENTRIES:])
    saved: dict[int, set[str]] = {}
    for row, texts in zip(rows[chosen], log.entries[["given", "label"]][chosen], strict=True):
        keys = (key for text in texts for key in keys_in(json.loads(text)))
        saved.setdefault(row, set()).update(map(str, keys))
    members = {row: labels.members(labels.codes[row]) for row in saved}
    return Counter((code, frozenset(saved[row])) for row in saved for code in members[row])


def _count_agreeing(evidence: _Evidence, keys: list[Any], as_key: Callable[[Any], Any]) -> int:
    return sum(
        n_rows
        for (code, saved), n_rows in evidence.items()
        if str(as_key(keys[code])) in {str(as_key(key)) for key in saved}
    )


def _count_misfits(naming: Naming, history: ClassHistory, present: set[str]) -> int:
    """The names that are in the data and not in use under this naming, or the other way round."""
    needed = {name for name, key in naming.holders.items() if key not in naming.added}
    mentioned = {str(name) for c in history.changes for name in (c.old, c.new) if name is not None}
    return len(present & mentioned - set(naming.holders)) + len(needed - present)
