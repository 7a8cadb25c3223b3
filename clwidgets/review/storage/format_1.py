"""A review file of format 1, as current records. Its rows keep the keys that it gave them."""

import json
import sqlite3
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.review.identity.hashing import EXACT, digest_of, new_row_uids, one_way
from clwidgets.review.storage import records
from clwidgets.review.storage.log import last_of_each
from clwidgets.review.storage.records import Action, Entries, Recipe, Records, Version

_SKETCH = np.dtype([("key", "<u4"), ("content", "<u2"), ("label", "<u2")])
_SOURCES = "SELECT uid, basis, id_name, label_name, columns, checksums, sketch FROM sources"
_ACTIONS = (
    "SELECT uid, kind, time, reviewer, source, parent, target, bulk, note, merged FROM actions"
)
_ENTRIES = """
SELECT action, 0, position, key, 0, copy, copies, twins, -1, -1, row, given, suggested, previous,
    label, 0, 0
FROM entries ORDER BY action, rowid
"""


def read(connection: sqlite3.Connection) -> Records:
    actions = [Action(*row) for row in connection.execute(f"{_ACTIONS} ORDER BY number")]
    entries = np.array(connection.execute(_ENTRIES).fetchall(), records.ENTRY)
    decisions = [
        name for (name,) in connection.execute("SELECT decision FROM actions ORDER BY number")
    ]
    entries["decision"] = decision_numbers(decisions)[entries["action"]]
    sources = np.array([action.version for action in actions], object)[entries["action"]]
    versions, linked, chunks = [], [], [entries]
    for uid, *source in connection.execute(f"{_SOURCES} ORDER BY rowid").fetchall():
        own = entries[sources == uid]
        versions.append(_version(uid, own, *source))
        entries[sources == uid] = own
        query = "SELECT id_name, position, key FROM links WHERE source = ? ORDER BY 1, 2"
        links = pd.read_sql(query, connection, params=(uid,))
        for id_name, rows in links.groupby("id_name"):
            version, anchors = _linked(versions[-1], source[-1], own, str(id_name), rows)
            name, last = digest_of([version.uid, actions[-1].uid]), actions[-1]
            anchors["action"] = len(actions)
            actions.append(Action(name, "match", last.time, last.reviewer, version.uid, last.uid))
            linked.append(version)
            chunks.append(anchors)
    return Records([*versions, *linked], actions, np.concatenate(chunks))


def take_out(connection: sqlite3.Connection) -> Records:
    """Read the tables, and drop them. Their pages are zeroed: they held hashes of single cells."""
    saved = read(connection)
    connection.execute("PRAGMA secure_delete = ON")
    for table in ("links", "entries", "actions", "sources"):
        connection.execute(f"DROP TABLE {table}")
    return saved


def decision_numbers(names: Any) -> Ints:
    return pd.Index(records.DECISIONS, object).get_indexer(pd.Index(names, object))


def _version(uid: str, entries: Entries, basis: str, id_name: str | None, *source: Any) -> Version:
    """Also fills in the `entries` that were made on it."""
    label_name, columns, checksums, blob = source
    old, positions = np.frombuffer(blob, _SKETCH), entries["position"]
    sketch = np.zeros(0 if basis == "position" else len(old), records.SKETCH)
    entries["row_uid"] = new_row_uids(uid, positions)
    if basis == "id":
        entries["name"] = entries["key"]
        for name, old_name in [("name", "key"), ("content", "content"), ("label", "label")]:
            sketch[name] = old[old_name]
    else:
        names = pd.Series([int(row) if row.isdecimal() else row for row in entries["row"]])
        entries["name"] = EXACT.of(names).view(np.int64)
    if basis == "content":
        sketch["content"] = old["key"]
        # The index was not saved, but the decided rows show whether it ran 0, 1, 2.
        if (entries["row"] == positions.astype(str)).all():
            sketch["name"] = EXACT.of(pd.Series(range(len(old))))
    else:
        entries["key"] = 0
    recipe = Recipe(tuple(json.loads(columns)), id_name, format=1)
    sums = list(map(one_way, json.loads(checksums)))
    return Version(uid, recipe, label_name, uid, False, sums, sketch)


def _linked(
    source: Version, blob: bytes, entries: Entries, id_name: str, links: pd.DataFrame
) -> tuple[Version, Entries]:
    """Rows that were given ids after they were decided, as a version that holds just those rows."""
    anchors = entries[last_of_each(entries["position"])]
    anchors = anchors[pd.Index(anchors["position"]).get_indexer(links["position"])]
    old = np.frombuffer(blob, _SKETCH)[anchors["position"]]
    anchors["position"], anchors["name"] = np.arange(len(links)), links["key"]
    anchors["key"], anchors["decision"] = 0, records.UNDECIDED
    sketch = np.zeros(len(links), records.SKETCH)
    sketch["name"] = anchors["name"]
    sketch["content"], sketch["label"] = old["content"], old["label"]
    uid = digest_of([source.uid, id_name], anchors["name"].view(np.uint64))
    recipe = replace(source.recipe, id_name=id_name)
    return replace(source, uid=uid, recipe=recipe, digest=uid, sketch=sketch), anchors
