"""The review file: an append-only SQLite log."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, fields
from pathlib import Path
from typing import Any

import numpy as np

from clwidgets.errors import ReviewFileError
from clwidgets.review.storage import format_1
from clwidgets.review.storage.log import Log
from clwidgets.review.storage.records import DECISIONS, ENTRY, FORMAT, Action, Records, Version

APPLICATION_ID = 0x434C5752  # "CLWR"
_LOCK_WAIT_SECONDS = 20

_FORMAT_2 = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE versions (
    uid TEXT PRIMARY KEY, columns TEXT NOT NULL, id_name TEXT, format INTEGER NOT NULL,
    label_name TEXT, digest TEXT NOT NULL, distinctive INTEGER NOT NULL, checksums TEXT NOT NULL,
    sketch BLOB NOT NULL);
CREATE TABLE actions (
    number INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, time TEXT NOT NULL,
    reviewer TEXT NOT NULL, version TEXT NOT NULL REFERENCES versions, parent TEXT, target TEXT,
    bulk INTEGER NOT NULL, note TEXT, merged INTEGER NOT NULL, kernel TEXT, opened_after TEXT,
    old_class TEXT, new_class TEXT);
CREATE TABLE entries (
    action INTEGER NOT NULL REFERENCES actions, track INTEGER NOT NULL, position INTEGER NOT NULL,
    key INTEGER NOT NULL, name INTEGER NOT NULL, copy INTEGER NOT NULL, copies INTEGER NOT NULL,
    twins INTEGER NOT NULL, seen INTEGER NOT NULL, decision TEXT, row TEXT NOT NULL,
    given TEXT NOT NULL, suggested TEXT NOT NULL, previous TEXT NOT NULL, label TEXT NOT NULL);
CREATE INDEX entries_by_action ON entries (action)
"""
# The columns that format 3 adds, each with its type and its value in older rows.
_FORMAT_3 = {
    "versions": {
        "precise": ("TEXT", "'[]'"),
        "features": ("TEXT", "'[]'"),
        "in_place": ("TEXT", "'{}'"),
    },
    "actions": {"source": ("TEXT", "NULL"), "details": ("TEXT", "NULL")},
    "entries": {"spelling": ("INTEGER", "0"), "likeness": ("INTEGER", "0")},
}
_ACTION_FIELDS = ", ".join(field.name for field in fields(Action))
_ENTRY_AS_SAVED = np.dtype(
    [(n, object if n == "decision" else ENTRY[n]) for n in ENTRY.names or ()]
)

_HAS_LOOSE_ENDS = """
SELECT EXISTS (SELECT 1 FROM pragma_foreign_key_check)
    OR (SELECT max(number) + 1 != count(*) FROM actions)
    OR EXISTS (
        SELECT 1 FROM actions
        WHERE parent NOT IN (SELECT uid FROM actions) OR target NOT IN (SELECT uid FROM actions))
    OR EXISTS (SELECT 1 FROM entries WHERE NOT (json_valid(given) AND json_valid(label)))
"""

# Each is a cause, a remedy and perhaps the option that completes it.
_ELSEWHERE = "Choose another file with", "path"
_CANNOT_WRITE = "cannot be opened or written", "Check that its folder exists and is not read-only."
_CORRUPT = "is corrupt", "Restore it from a backup, or choose another file with", "path"
_REFUSALS = {
    "FULL": ("cannot grow, because the disk is full", "Free some space and try again."),
    "IOERR": ("could not be read or written", "The disk may be full or disconnected."),
    "READONLY": _CANNOT_WRITE,
    "CANTOPEN": _CANNOT_WRITE,
    "PERM": _CANNOT_WRITE,
    "BUSY": ("is locked by another program", "Close that program and try again."),
    "NOTADB": ("is not a review file, or is corrupt", *_ELSEWHERE),
    "CORRUPT": _CORRUPT,
}
_UNKNOWN = "could not be used", "Try again, or copy it to a local disk and pass that as", "path"
_REPLACED = "has been replaced since it was opened", "Open the review again."


class Transaction:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path = connection, path
        application = self._one("PRAGMA application_id")
        self.format = self._one("PRAGMA user_version")
        if application == APPLICATION_ID and self.format > FORMAT:
            raise _refusal(
                path,
                f"has a newer format (version {self.format}; this release reads {FORMAT})",
                "Upgrade clwidgets to open it.",
            )
        self.is_blank = application != APPLICATION_ID
        if self.is_blank and holds_something(path):
            raise _refusal(path, "is another program's database, not a review file", *_ELSEWHERE)

    def check_integrity(self) -> None:
        if self._one("PRAGMA quick_check(1)") != "ok" or self._one(_HAS_LOOSE_ENDS):
            raise _refusal(self._path, *_CORRUPT)

    def read(self, known: Log) -> Records:
        """What the file holds beyond the `known` log."""
        start = len(known.actions)
        if self.format == 1:
            last = self._one("SELECT uid FROM actions ORDER BY number DESC LIMIT 1")
            if start and last not in known.numbers:
                raise _refusal(self._path, *_REPLACED)
            return Records() if start else format_1.read(self._connection)
        if known.last_uid != self._one("SELECT uid FROM actions WHERE number = ?", start - 1):
            raise _refusal(self._path, *_REPLACED)
        query = f"{self._select('actions')} WHERE number >= ? ORDER BY number"
        actions = [Action(*row[1:]) for row in self._all(query, start)]
        if not actions:
            return Records()
        uids = [uid for (uid,) in self._all("SELECT uid FROM versions ORDER BY rowid")]
        query = f"{self._select('versions')} WHERE uid = ?"
        versions = [self._all(query, uid)[0] for uid in uids if uid not in known.versions]
        query = f"{self._select('entries')} WHERE action >= ? ORDER BY action, rowid"
        entries = np.array(self._all(query, start), _ENTRY_AS_SAVED)
        entries["decision"] = format_1.decision_numbers(entries["decision"])
        return Records(list(map(Version.from_saved, versions)), actions, entries.astype(ENTRY))

    def append(self, records: Records, first_number: int) -> None:
        actions = enumerate(records.actions, first_number)
        entries = records.entries.astype(_ENTRY_AS_SAVED)
        entries["decision"] = np.array([*DECISIONS, None])[records.entries["decision"]]
        self._insert("OR IGNORE INTO versions", [v.as_saved() for v in records.versions])
        self._insert(
            f"INTO actions (number, {_ACTION_FIELDS})", [(n, *astuple(a)) for n, a in actions]
        )
        self._insert("INTO entries", entries.tolist())

    def bring_up_to_date(self) -> None:
        """Lay out a blank file, or migrate an old one. Either is part of this transaction."""
        if not self.is_blank and self.format == FORMAT:
            return
        is_rewritten = self.format == 1 and not self.is_blank
        records = format_1.take_out(self._connection) if is_rewritten else Records()
        statements = _FORMAT_2.split(";") if is_rewritten or self.is_blank else []
        statements += [
            f"ALTER TABLE {table} ADD COLUMN {name} {kind} DEFAULT {value}"
            for table, columns in _FORMAT_3.items()
            for name, (kind, value) in columns.items()
        ]
        for statement in (*statements, f"PRAGMA user_version = {FORMAT}"):
            self._connection.execute(statement)
        self.format = FORMAT
        self.append(records, 0)

    def _select(self, table: str) -> str:
        """A file of format 2 is read as if it had been migrated."""
        added = [value for _, value in _FORMAT_3[table].values()] if self.format == 2 else []
        return f"SELECT {', '.join(['*', *added])} FROM {table}"

    def _insert(self, where: str, rows: list[Any]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._connection.executemany(f"INSERT {where} VALUES ({marks})", rows)

    def _all(self, query: str, *parameters: object) -> list[Any]:
        return self._connection.execute(query, parameters).fetchall()

    def _one(self, query: str, *parameters: object) -> Any:
        return next((row[0] for row in self._all(query, *parameters)), None)


def holds_something(path: Path) -> bool:
    """On a FAT drive under macOS, SQLite starts a new file with the first byte of its header."""
    size = path.stat().st_size if path.exists() else 0
    return size > 1 or (size == 1 and path.read_bytes() != b"S")


def read_log(path: Path) -> Log:
    log = Log()
    with reading(path) as file:
        if file:
            file.check_integrity()
            log.extend(file.read(log))
    return log


@contextmanager
def reading(path: Path) -> Iterator[Transaction | None]:
    """A consistent view of the file, or None if there is no log in it yet."""
    if not holds_something(path):
        yield None
        return
    with _connect(path) as connection:
        connection.execute("BEGIN")
        file = Transaction(connection, path)
        yield None if file.is_blank else file


@contextmanager
def writing(path: Path) -> Iterator[Transaction]:
    """The file to ourselves, made if need be. When the block ends, what it wrote is on disk."""
    with _connect(path) as connection:
        # EXTRA also syncs the folder, so that a power cut cannot bring the journal back.
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync stops at the drive's cache.
        connection.execute("BEGIN IMMEDIATE")
        file = Transaction(connection, path)
        file.bring_up_to_date()
        yield file
        connection.execute("COMMIT")


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection for each transaction, since hosts may call from any thread.

    The rollback journal, unlike a write-ahead log, keeps a review in one file that can be sent on.
    The path goes as it is: SQLite refuses the URI of a Windows network share.
    """
    try:
        with closing(sqlite3.connect(path, _LOCK_WAIT_SECONDS, isolation_level=None)) as connection:
            yield connection
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "_").split("_")[1]
        cause, *advice = _REFUSALS.get(code, _UNKNOWN)
        raise _refusal(path, f"{cause} ({error})", *advice) from error


def _refusal(path: Path, cause: str, *advice: str) -> ReviewFileError:
    return ReviewFileError(f"The file {path} {cause}. It was left as it was.", *advice)
