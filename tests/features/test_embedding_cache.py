import sqlite3
import stat
from pathlib import Path

import numpy as np
import pytest

from clwidgets.features.embeddings.cache import EmbeddingCache, cache_folder

VECTOR = np.arange(4, dtype=np.float32)


@pytest.fixture
def file():
    EmbeddingCache("model").write({b"a": VECTOR, b"b": VECTOR})
    (file,) = cache_folder().iterdir()
    return file


def test_it_says_where_it_is_and_is_for_its_owner_only(file, caplog):
    assert str(cache_folder()) in caplog.get_records("setup")[0].getMessage()
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (file, file.parent)]
    assert modes == [0o600, 0o700]
    np.testing.assert_array_equal(EmbeddingCache("model").read([b"a", b"c"])[b"a"], VECTOR)
    assert not caplog.records
    assert EmbeddingCache("another model").read([b"a"]) == {}


@pytest.mark.parametrize("damage", [lambda data: b"rubbish" * 99, lambda data: data[:5000]])
def test_a_damaged_file_is_started_afresh(file, damage):
    file.write_bytes(damage(file.read_bytes()))
    cache = EmbeddingCache("model")
    assert cache.read([b"a"]) == {}
    cache.write({b"a": VECTOR})
    assert list(cache.read([b"a"])) == [b"a"]


def test_a_damaged_vector_is_not_used(file):
    with sqlite3.connect(file) as database:
        database.execute("UPDATE embeddings SET vector = ? WHERE digest = ?", [bytes(16), b"a"])
    database.close()
    assert list(EmbeddingCache("model").read([b"a", b"b"])) == [b"b"]


def test_a_folder_that_cannot_be_written_costs_one_message(monkeypatch, caplog):
    Path("file").touch()
    monkeypatch.setenv("CLWIDGETS_CACHE", "file/cache")
    cache = EmbeddingCache("model")
    assert cache.read([b"a"]) == {}
    cache.write({b"a": VECTOR})
    assert ["CLWIDGETS_CACHE" in message for message in caplog.messages] == [True]
