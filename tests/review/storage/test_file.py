"""The review file: never lost, never damaged."""

import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from clwidgets.review.storage.location import caveat
from tests.review.cases import make_pets, outcomes, review_of

ROOT = Path(__file__).parents[3]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def start(code, folder):
    """Run code in a new interpreter, with `review` open in the folder."""
    opening = (
        "import os; import clwidgets as clw; from tests.review.cases import *\n"
        f"os.chdir({str(folder)!r}); review = review_of(*make_pets(3000))\n"
    )
    arguments = [sys.executable, "-u", "-c", opening + code]
    return subprocess.Popen(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True)


def reopened(folder):
    return review_of(*make_pets(3000), Path(folder) / "pet.review.db")


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@pytest.mark.parametrize(
    ("label", "name"),
    [("pet", "pet"), ("../kind of: pet?", "kind_of_pet"), ("种类", "种类"), ("///", "labels")],
)
def test_the_file_is_made_at_the_first_decision_under_a_safe_name(pets, p, tmp_path, label, name):
    review = clw.Review(clw.find_issues(pets.rename(columns={"pet": label}), label, y_proba=p))
    assert list(tmp_path.iterdir()) == []
    os.chdir(tmp_path.parent)
    review.accept(0)
    assert list(tmp_path.iterdir()) == [tmp_path / f"{name}.review.db"]


def test_the_file_holds_no_content_of_the_rows(review):
    review.accept(0)
    assert b"seen on day" not in review.path.read_bytes()


@posix_only
def test_every_confirmed_decision_survives_kill_9(tmp_path):
    with start("for row in range(3000): review.reject(row); print(row)", tmp_path) as process:
        confirmed = [int(process.stdout.readline()) for _ in range(40)]
        process.send_signal(signal.SIGKILL)
        confirmed += map(int, process.stdout.read().split())
    assert len(confirmed) < 3000
    assert set(confirmed) <= set(outcomes(reopened(tmp_path)))


def test_two_processes_share_one_file(tmp_path):
    writers = [start(f"for row in range({n}, 80, 2): review.reject(row)", tmp_path) for n in (0, 1)]
    for writer in writers:
        writer.communicate()
    assert sorted(reopened(tmp_path).history["row"]) == list(range(80))


FAILING_WRITE = """
before = review.path.read_bytes()
{obstacle}
try:
    review.reject(list(range(1, 3000)))
except clw.ReviewFileError as error:
    print(error)
assert review.path.read_bytes() == before and len(review.decisions) == 1
{remedy}
review.reject(1)
"""


@posix_only
def test_a_full_disk_is_a_clear_error_and_work_can_go_on(tmp_path):
    limit = "resource.setrlimit(resource.RLIMIT_FSIZE, ({}, -1))"
    code = FAILING_WRITE.format(
        obstacle=limit.format("len(before) + 8192"), remedy=limit.format(-1)
    )
    with start(f"import resource; review.accept(0){code}", tmp_path) as process:
        assert "disk may be full" in process.stdout.read()
    assert list(outcomes(reopened(tmp_path))) == [0, 1]


@posix_only
def test_a_read_only_folder_is_a_clear_error_and_work_can_go_on():
    # Root ignores permissions, so the child gives root up for the attempt.
    code = FAILING_WRITE.format(
        obstacle="user = os.geteuid(); os.chmod('.', 0o555); os.seteuid(user or 65534)",
        remedy="os.seteuid(user); os.chmod('.', 0o755)",
    )
    with tempfile.TemporaryDirectory() as folder:
        with start(f"review.accept(0); review.decisions{code}", folder) as process:
            assert "read-only" in process.stdout.read()
        assert list(outcomes(reopened(folder))) == [0, 1]


def overwrite_middle(path):
    content = path.read_bytes()
    path.write_bytes(content[:8192] + b"\xff" * 8192 + content[16384:])


def make_foreign(path):
    path.unlink()
    run_sql(path, "CREATE TABLE orders (id); INSERT INTO orders VALUES (1)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("name,pet\n" * 100), "not a review file"),
        (lambda path: path.write_text("x"), "not a review file"),
        (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "corrupt"),
        (overwrite_middle, "corrupt"),
        (lambda path: run_sql(path, "UPDATE entries SET label = '{'"), "corrupt"),
        (lambda path: run_sql(path, "DELETE FROM versions"), "corrupt"),
        (make_foreign, "another program's database"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer format"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_and_left_as_it_was(review, pets, p, spoil, cause):
    review.accept(0)
    path = review.path
    spoil(path)
    before = path.read_bytes()
    for named in (None, path):
        with pytest.raises(clw.ReviewFileError, match=cause):
            review_of(pets, p, named)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_an_unreadable_neighbour_does_not_block_the_file_that_is_about_this_data(review, pets, p):
    review.accept(0)
    Path("pet-2.review.db").write_text("not a database")
    assert list(outcomes(review_of(pets, p))) == [0]


def test_a_file_that_goes_missing_stops_the_work_and_the_decisions_stay_readable(review):
    review.accept(0)
    path = review.path
    moved = path.rename("moved.db")
    with pytest.raises(clw.ReviewFileError, match="moved or deleted"):
        review.accept(10)
    assert list(outcomes(review)) == [0]
    moved.rename(path)
    review.accept(10)
    assert list(outcomes(review)) == [0, 10]


@pytest.mark.parametrize(
    ("path", "cause"), [("absent/review.db", "does not exist"), (".", "folder")]
)
def test_a_path_that_cannot_be_a_file_is_refused_at_once(pets, p, path, cause):
    with pytest.raises(clw.ReviewFileError, match=cause):
        review_of(pets, p, path)


def test_a_file_that_sqlite_has_begun_with_one_byte_is_blank(pets, p):
    """As on a FAT drive under macOS."""
    Path("pet.review.db").write_bytes(b"S")
    review_of(pets, p).accept(0)
    assert list(outcomes(review_of(pets, p, "pet.review.db"))) == [0]


def test_sqlite_gets_a_plain_path_and_flushes_to_the_platter(review, monkeypatch):
    """It refuses the URI of a Windows share, and plain fsync on macOS stops at a cache."""
    statements, connect = [], sqlite3.connect

    def spying(path, *arguments, **options):
        assert (path, options.get("uri")) == (review_path, None)
        connection = connect(path, *arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    review_path = review.path
    monkeypatch.setattr(sqlite3, "connect", spying)
    review.accept(0)
    assert statements.index("PRAGMA fullfsync = ON") < statements.index("COMMIT")


def test_only_corruption_is_called_corruption(review, monkeypatch):
    monkeypatch.setattr(sqlite3, "connect", Mock(side_effect=sqlite3.OperationalError("odd")))
    with pytest.raises(clw.ReviewFileError, match=r"could not be used.*odd"):
        review.accept(0)


@pytest.mark.parametrize(
    ("folder", "advice"), [("content", "deletes"), ("content/drive/MyDrive", "flush_and_unmount")]
)
def test_on_colab_the_caveat_says_how_to_keep_the_file(folder, advice, monkeypatch):
    path = Path("/", folder, "job.db")
    assert caveat(path) is None
    monkeypatch.setitem(sys.modules, "google.colab", Mock())
    assert advice in caveat(path)
    assert f"files.download({str(path)!r})" in caveat(path)


def test_the_file_grows_by_nine_bytes_a_row_whatever_the_columns():
    def size(n_rows, width):
        X, path = np.random.default_rng(0).random((n_rows, width)), f"{n_rows}-{width}.db"
        report = clw.find_issues(pd.DataFrame(X), np.arange(n_rows) % 2, y_proba=X[:, 0])
        clw.Review(report, path).reject(0)
        return Path(path).stat().st_size

    assert size(10_000, 100) - size(10_000, 2) <= 4096
    assert size(20_000, 2) - size(10_000, 2) <= 9 * 10_000 + 4096
