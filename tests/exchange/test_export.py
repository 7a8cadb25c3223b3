import datetime
import errno
import gc
import os
import tempfile
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import clwidgets as clw
from tests.review.cases import review_of

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    gc.collect()


@pytest.fixture
def earlier():
    path = Path("out.xlsx")
    path.write_text("earlier")
    return path


@contextmanager
def files_of_at_most(n_bytes):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def left_behind(temporary, earlier):
    return [*temporary.iterdir(), *Path().iterdir(), earlier.read_text()]


@pytest.mark.parametrize("n_bytes", [0, 1000, 10_000, 20_000])
def test_a_full_temporary_folder_is_named_and_left_empty(review, temporary, earlier, n_bytes):
    with pytest.raises(clw.InputError, match="temporary folder"), files_of_at_most(n_bytes):
        review.export(earlier)
    assert left_behind(temporary, earlier) == [earlier, "earlier"]


def test_a_disk_that_fills_while_the_sheets_are_zipped(review, temporary, earlier, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("zipfile.ZipFile.write", fail)
    with pytest.raises(clw.InputError, match="No space left"):
        review.export(earlier)
    assert left_behind(temporary, earlier) == [earlier, "earlier"]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), clw.InputError), (MemoryError(), MemoryError)],
)
def test_a_half_written_target_is_removed(review, temporary, earlier, monkeypatch, failure, raised):
    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        review.export(earlier)
    assert left_behind(temporary, earlier) == [earlier, "earlier"]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
@pytest.mark.parametrize("method", ["export", "export_worksheet"])
def test_a_file_that_is_replaced_keeps_its_permissions_and_its_links(review, mode, method):
    path, link = Path("kept.xlsx"), Path("link.xlsx")
    path.touch()
    path.chmod(mode)
    link.symlink_to(path)
    getattr(review, method)(link)
    assert link.is_symlink()
    assert (path.stat().st_mode & 0o777, path.read_bytes()[:2]) == (mode, b"PK")


def test_a_refused_cell_leaves_nothing(pets, p, temporary, earlier):
    pets.loc[80, "remark"] = "long " * 7000
    with pytest.raises(clw.InputError, match="characters"):
        review_of(pets, p).export(earlier)
    assert left_behind(temporary, earlier) == [earlier, "earlier"]


def exported(pets, p, column):
    review = review_of(pets.assign(last=column), p)
    review.accept(0)
    return [*openpyxl.load_workbook(review.export("out.xlsx"))["corrected"].values][1][-1]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("19.99", 19.99),
        ("-0.100000000000000000", -0.1),
        ("999999999999999", 999999999999999),
        ("1234567890.1234567", "1234567890.1234567"),
        ("1E+400", "1E+400"),
        ("1E-400", "1E-400"),
        ("Infinity", "Infinity"),
        ("NaN", None),
    ],
)
def test_a_decimal_is_a_number_unless_it_would_change(pets, p, text, cell):
    assert exported(pets, p, Decimal(text)) == cell


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([datetime.date(1500, 3, 1)] * 90, dtype=object),
        pd.Series([datetime.datetime(1500, 3, 1, 12)] * 90, dtype=object),
        pd.Series([datetime.date(1500, 3, 1), "unknown"] * 45, dtype=object),
        pd.Series([datetime.date(1500, 3, 1)] * 90, dtype="date32[pyarrow]"),
        np.full(90, "1500-03-01", "M8[s]"),
    ],
)
def test_an_early_date_is_text(pets, p, column):
    assert exported(pets, p, column).startswith("1500-03-01")


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.parquet", "a.html"])
def test_no_review_file_is_overwritten(review, pets, p, name):
    named = review_of(pets, p, name)
    with pytest.raises(clw.InputError, match="review file"):
        named.export(name)
    named.accept(0)
    with pytest.raises(clw.InputError, match="review file"):
        review.export(name)
    assert review.merge(name).empty
    assert review.decisions.index.tolist() == [0]
