"""The review file: an append-only SQLite log."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np

from clwidgets.errors import ReviewFileError
from clwidgets.review.storage.records import ENTRY, SKETCH, Action, Records, Source

APPLICATION_ID = 0x434C5752  # "CLWR"
FORMAT_VERSION = 1
_LOCK_WAIT_SECONDS = 20

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE sources (
    uid TEXT PRIMARY KEY, basis TEXT NOT NULL, id_name TEXT, label_name TEXT,
    columns TEXT NOT NULL, checksums TEXT NOT NULL, sketch BLOB NOT NULL, witnesses BLOB NOT NULL);
CREATE TABLE actions (
    number INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, time TEXT NOT NULL,
    reviewer TEXT NOT NULL, source TEXT NOT NULL REFERENCES sources, parent TEXT, target TEXT,
    decision TEXT, bulk INTEGER NOT NULL, note TEXT, merged INTEGER NOT NULL);
CREATE TABLE entries (
    action INTEGER NOT NULL REFERENCES actions, position INTEGER NOT NULL, key INTEGER NOT NULL,
    copy INTEGER NOT NULL, copies INTEGER NOT NULL, twin INTEGER NOT NULL, twins INTEGER NOT NULL,
    row TEXT NOT NULL, given TEXT NOT NULL, suggested TEXT NOT NULL, previous TEXT NOT NULL,
    label TEXT NOT NULL);
CREATE INDEX entries_by_action ON entries (action);
CREATE TABLE links (
    source TEXT NOT NULL REFERENCES sources, position INTEGER NOT NULL, id_name TEXT NOT NULL,
    key INTEGER NOT NULL, PRIMARY KEY (source, position, id_name))
"""

_HAS_LOOSE_ENDS = """
SELECT EXISTS (SELECT 1 FROM pragma_foreign_key_check)
    OR (SELECT max(number) + 1 != count(*) FROM actions)
    OR EXISTS (
        SELECT 1 FROM actions
        WHERE parent NOT IN (SELECT uid FROM actions) OR target NOT IN (SELECT uid FROM actions))
    OR EXISTS (SELECT 1 FROM entries WHERE NOT (json_valid(given) AND json_valid(label)))
"""

_CANNOT_WRITE = "cannot be opened or written. Check that its folder exists and is not read-only"
_CAUSES = {
    "FULL": "cannot grow, because the disk is full. Free some space and try again",
    "IOERR": "could not be read or written. The disk may be full or disconnected",
    "READONLY": _CANNOT_WRITE,
    "CANTOPEN": _CANNOT_WRITE,
    "BUSY": "is locked by another program. Close that program and try again",
    "NOTADB": "is not a review file, or is corrupt. Choose another path=",
}
_CORRUPT = "is corrupt. Restore it from a backup, or choose another path="
_REPLACED = "has been replaced since it was opened. Open the review again"


class Transaction:
    """One transaction on a review file."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        self._path = path

    def check_integrity(self) -> None:
        if self._one("PRAGMA quick_check(1)") != "ok" or self._one(_HAS_LOOSE_ENDS):
            raise _refusal(self._path, _CORRUPT)

    def sources(self, besides: Collection[str] = ()) -> list[Source]:
        uids = [uid for (uid,) in self._all("SELECT uid FROM sources ORDER BY rowid")]
        query = "SELECT * FROM sources WHERE uid = ?"
        return [_read_source(*self._all(query, uid)[0]) for uid in uids if uid not in besides]

    def read(self, known: list[Action], known_sources: Collection[str]) -> Records:
        """What has been added after the `known` actions."""
        start = len(known)
        last_known = self._one("SELECT uid FROM actions WHERE number = ?", start - 1)
        if known and last_known != known[-1].uid:
            raise _refusal(self._path, _REPLACED)
        names = ", ".join(field.name for field in fields(Action))
        actions = self._all(f"SELECT {names} FROM actions WHERE number >= ? ORDER BY number", start)
        if not actions:
            return Records()
        entries = self._all("SELECT * FROM entries WHERE action >= ? ORDER BY action, rowid", start)
        may_bring_links = not known or any(merged for *_, merged in actions)
        return Records(
            self.sources(besides=known_sources),
            [Action(*row) for row in actions],
            np.array(entries, dtype=ENTRY),
            self._all("SELECT * FROM links") if may_bring_links else [],
        )

    def append(self, records: Records, first_number: int) -> None:
        actions = enumerate(records.actions, first_number)
        self._insert("OR IGNORE INTO sources", [_write_source(s) for s in records.sources])
        self._insert("INTO actions", [(number, *astuple(action)) for number, action in actions])
        self._insert("INTO entries", records.entries.tolist())
        self._insert("OR IGNORE INTO links", records.links)

    def is_blank(self) -> bool:
        """Whether the file is still empty. Raises if it holds anything but a readable log."""
        application, version = self._one("PRAGMA application_id"), self._one("PRAGMA user_version")
        if application == APPLICATION_ID and version > FORMAT_VERSION:
            raise _refusal(
                self._path,
                f"has a newer format (version {version}; this release reads {FORMAT_VERSION}). "
                "Upgrade clwidgets to open it",
            )
        if application != APPLICATION_ID and self._path.stat().st_size > 0:
            raise _refusal(
                self._path, "is another program's database, not a review file. Choose another path="
            )
        return application != APPLICATION_ID

    def _insert(self, where: str, rows: list[Any]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._connection.executemany(f"INSERT {where} VALUES ({marks})", rows)

    def _all(self, query: str, *parameters: object) -> list[Any]:
        return self._connection.execute(query, parameters).fetchall()

    def _one(self, query: str, *parameters: object) -> Any:
        return next((row[0] for row in self._all(query, *parameters)), None)


def holds_something(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


@contextmanager
def reading(path: Path) -> Iterator[Transaction | None]:
    """A consistent view of the file, or None if there is no log in it yet."""
    if not holds_something(path):
        yield None
        return
    with _connect(path, "rw") as connection:
        connection.execute("BEGIN")
        store = Transaction(connection, path)
        yield None if store.is_blank() else store


@contextmanager
def writing(path: Path) -> Iterator[Transaction]:
    """The file to ourselves, made if need be. When the block ends, what it wrote is on disk."""
    with _connect(path, "rwc") as connection:
        # EXTRA also syncs the folder, so that a power cut cannot bring the journal back.
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("BEGIN IMMEDIATE")
        store = Transaction(connection, path)
        if store.is_blank():
            for statement in _SCHEMA.split(";"):
                connection.execute(statement)
        yield store
        connection.execute("COMMIT")


@contextmanager
def _connect(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """A connection for each transaction, since hosts may call from any thread.

    The rollback journal, unlike a write-ahead log, keeps a review in one file that can be sent on.
    """
    try:
        address = f"{path.as_uri()}?mode={mode}"
        with closing(
            sqlite3.connect(address, _LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
        ) as connection:
            yield connection
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "_").split("_")[1]
        raise _refusal(path, f"{_CAUSES.get(code, _CORRUPT)} ({error})") from error


def _refusal(path: Path, cause: str) -> ReviewFileError:
    return ReviewFileError(f"The file {path} {cause}. It was left as it was.")


def _write_source(source: Source) -> tuple[Any, ...]:
    return (
        source.uid,
        source.basis,
        source.id_name,
        source.label_name,
        json.dumps(source.columns),
        json.dumps(source.checksums),
        source.sketch.tobytes(),
        source.witnesses.astype("<u4").tobytes(),
    )


def _read_source(*row: Any) -> Source:
    uid, basis, id_name, label_name, names, checksums, sketch, witnesses = row
    columns = json.loads(names)
    return Source(
        uid,
        basis,
        id_name,
        label_name,
        columns,
        json.loads(checksums),
        np.frombuffer(sketch, SKETCH),
        np.frombuffer(witnesses, "<u4").reshape(-1, max(1, len(columns))),
    )
