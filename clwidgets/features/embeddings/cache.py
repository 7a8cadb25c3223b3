"""Embeddings on disk, for their owner only, so that a restart does not compute them again."""

import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

import numpy as np

from clwidgets.core.arrays import Floats

_log = logging.getLogger("clwidgets")
_SCHEMA = "CREATE TABLE IF NOT EXISTS embeddings (digest BLOB PRIMARY KEY, vector BLOB, crc INT)"


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    root = os.environ.get("CLWIDGETS_CACHE") or user_cache_path("clwidgets", appauthor=False)
    return Path(root).expanduser() / "embeddings"


class EmbeddingCache:
    """One model's vectors, by the digest of their input. A cache that fails only costs time."""

    def __init__(self, name: str) -> None:
        self._path, self._is_usable = cache_folder() / f"{name}.sqlite", True

    def read(self, digests: Iterable[bytes]) -> dict[bytes, Floats]:
        found: dict[bytes, Floats] = {}
        with self._forgiving(), self._connect() as database:
            for digest in digests:
                query = "SELECT vector, crc FROM embeddings WHERE digest = ?"
                for vector, crc in database.execute(query, [digest]):
                    if isinstance(vector, bytes) and crc32(digest + vector) == crc:
                        found[digest] = np.frombuffer(vector, "<f4")
        return found

    def write(self, vectors: dict[bytes, Floats]) -> None:
        if not self._is_usable:
            return
        packed = {digest: vector.astype("<f4").tobytes() for digest, vector in vectors.items()}
        rows = [(digest, vector, crc32(digest + vector)) for digest, vector in packed.items()]
        with self._forgiving(), self._connect() as database:
            database.executemany("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", rows)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        folder = self._path.parent
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(0o700, exist_ok=True)
        folder.chmod(0o700)
        if not self._path.exists():
            # SQLite would make the file readable by all. Its journal takes the file's mode.
            self._path.touch(0o600)
            _log.warning("Embeddings are cached in %s. It is safe to delete.", folder)
        with closing(sqlite3.connect(self._path)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_SCHEMA)
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            try:
                yield
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.OperationalError):  # locked, full or read-only
                    raise
                self._path.unlink(missing_ok=True)
        except (OSError, sqlite3.Error) as error:
            self._is_usable = False
            _log.warning(
                "Embeddings cannot be cached in %s (%s). Set CLWIDGETS_CACHE to another folder.",
                self._path.parent,
                error,
            )
