"""Files that an earlier release wrote open whole."""

import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

import clwidgets as clw
from clwidgets.review.storage.records import FORMAT
from tests.review.cases import outcomes
from tests.review.storage.format_1.data import parcel_report, parcels, pinned_report, with_ids
from tests.review.storage.test_file import ROOT, posix_only, run_sql

DECIDED = {3: ("relabel", "c"), 10: ("reject", "c"), 11: ("reject", "c"), 41: ("exclude", "b")}


def old_file(name, path="kind.review.db"):
    run_sql(path, (Path(__file__).parent / "format_1" / f"{name}.sql").read_text(encoding="utf-8"))
    return Path(path)


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return [row[0] for row in connection.execute(sql)]


def run(code, folder):
    opening = "import os, clwidgets as clw; from tests.review.storage.format_1.data import *\n"
    opening += f"report = parcel_report(with_ids(parcels())); os.chdir({str(folder)!r})\n"
    arguments = [sys.executable, "-c", opening + code]
    return subprocess.run(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False)


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_every_kind_of_value_and_of_action(order):
    path = old_file("kinds_of_value")
    for _ in range(2):
        review = clw.Review(pinned_report(order), path, reviewer="first")
        assert outcomes(review) == {
            0: ("accept", "b"),
            1: ("reject", "a"),
            4: ("exclude", "b"),
            5: ("relabel", "a"),
        }
        assert review.decisions["note"].dropna().to_dict() == {1: "looks fine"}
        assert review.history["action"].tolist() == ["decide"] * 4 + ["undo"] * 2 + ["decide"] * 2
    review.undo()
    assert 4 not in outcomes(review)


def test_it_is_migrated_at_opening_and_keeps_no_hash_of_a_cell():
    path = old_file("ids")
    (witnesses,) = query(path, "SELECT witnesses FROM sources")
    pieces = [witnesses[start : start + 12] for start in range(0, len(witnesses), 12)]
    assert any(piece in path.read_bytes() for piece in pieces)
    assert outcomes(clw.Review(parcel_report(with_ids(parcels())), id="code")) == DECIDED
    assert query(path, "PRAGMA user_version") == [FORMAT]
    assert not any(piece in path.read_bytes() for piece in pieces)
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize("name", ["ids", "ids_added_later"])
def test_ids_carry_its_decisions_through_an_edit(name):
    old_file(name)
    edited = with_ids(parcels()).assign(weight=0.5)[::-1]
    assert outcomes(clw.Review(parcel_report(edited), id="code")) == DECIDED


def test_its_rounds_are_joined():
    old_file("two_rounds")
    table = parcels().drop(41)
    table.loc[[3, 20], "kind"] = "c"
    review = clw.Review(parcel_report(table))
    assert review.decisions["original_label"].to_dict() == {3: "a", 10: "c", 11: "c", 20: "b"}
    assert review.unmatched.empty
    assert review.corrected().equals(table)


def test_a_decision_whose_row_is_absent_matches_when_the_row_returns():
    old_file("two_rounds")
    part = clw.Review(parcel_report(parcels()[8:]))
    part.reject(50)
    assert part.unmatched["note"].tolist() == ["dented"]
    assert outcomes(clw.Review(parcel_report(parcels()))).items() >= DECIDED.items()


def test_with_no_x_its_spot_check_still_holds():
    old_file("no_x")
    review = clw.Review(parcel_report(parcels(), has_x=False))
    assert outcomes(review).items() >= DECIDED.items()
    assert (review.remaining().high, review.remaining().sample_size) == (60, 5)


def test_one_in_doubt_is_migrated_only_on_adoption():
    path = old_file("two_rounds")
    before = path.read_bytes()
    with pytest.warns(clw.LabelWarning, match="5 decisions in kind.review.db"):
        review = clw.Review(parcel_report(parcels().assign(weight=0.5)))
    assert path.read_bytes() == before
    review.adopt()
    assert outcomes(review).items() >= DECIDED.items()
    assert query(path, "PRAGMA user_version") == [FORMAT]


def test_merging_leaves_a_colleagues_file_as_it_was():
    theirs = old_file("ids_added_later", "theirs.db")
    before = theirs.read_bytes()
    review = clw.Review(parcel_report(with_ids(parcels())), id="code")
    review.reject(3)
    for _ in range(2):
        assert review.merge(theirs).index.tolist() == [3]
        assert len(review.history) == 7
    assert theirs.read_bytes() == before


KILLED_WHILE_MIGRATING = """
import signal
from clwidgets.review.storage.review_file import Transaction
append = Transaction.append
def die(self, *arguments):
    self._connection.execute("PRAGMA cache_size = 1")  # so that the file itself is half written
    append(self, *arguments)
    self._connection.execute("CREATE TABLE filler AS SELECT zeroblob(200000)")
    os.kill(os.getpid(), signal.SIGKILL)
Transaction.append = die
clw.Review(report, id="code")
"""


@posix_only
def test_a_kill_in_the_middle_of_the_migration_loses_nothing(tmp_path):
    path = old_file("ids")
    before = path.read_bytes()
    assert run(KILLED_WHILE_MIGRATING, tmp_path).returncode == -signal.SIGKILL
    assert path.read_bytes() != before
    assert outcomes(clw.Review(parcel_report(with_ids(parcels())), id="code")) == DECIDED


READ_ONLY = """
import scipy.stats
clw.Review(report, "warm.db").corrected()  # The libraries may be out of reach afterwards.
os.seteuid(os.geteuid() or 65534)  # Root ignores permissions.
review = clw.Review(report, id="code")
print(review.decisions.index.tolist(), len(review.corrected()))
try:
    review.reject(0)
except clw.ReviewFileError as error:
    print(error)
"""


@posix_only
def test_a_read_only_file_is_read_and_left_as_it_was():
    with tempfile.TemporaryDirectory() as folder:
        path = old_file("ids", Path(folder, "kind.review.db"))
        before = path.read_bytes()
        path.chmod(0o444)
        path.parent.chmod(0o755)
        output = run(READ_ONLY, folder).stdout
        assert "[3, 10, 11, 41] 119" in output
        assert "read-only" in output
        assert path.read_bytes() == before
