"""What a column holds, going by its values."""

import uuid

import numpy as np
import pandas as pd
import pytest

from clwidgets.data.profile import ColumnProfile
from clwidgets.data.tidy import infer_parser
from tests.cases import base_case, find

N = np.arange(300)
RNG = np.random.default_rng(0)


def profile(values, name="x"):
    return ColumnProfile(pd.Series(values, name=name))


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([f"https://x.example/word{n % 50}-word{n % 7}/{n}" for n in N], "text"),
        ([f"1.{n % 3 + 1}.{n % 4 + 9}" for n in N], "category"),
        ([f"10-{n % 3 + 1}-{n % 4 + 1}" for n in N], "category"),
        (pd.Categorical(N % 3), "category"),
        ([f"{n % 28 + 1}/3/24" for n in N], "date"),
        ([f"{n % 28 + 1:02}.03.24" for n in N], "date"),
        ([f"{n % 28 + 1}-Mar-24" for n in N], "date"),
        ([True, False, None] * 100, "number"),
        (RNG.choice(10**6, 300, replace=False), "number"),
        (N + 0.5, "number"),
        (list(RNG.normal(size=(300, 2))), "vector"),
        ([f"cats/{n}.jpg" for n in N], "image"),
        ([None, " "] * 150, "empty"),
    ],
)
def test_the_kind_of_a_column_that_is_no_id(values, kind):
    column = profile(values)
    assert (column.kind, column.is_id) == (kind, False)


@pytest.mark.parametrize(
    ("values", "name"),
    [
        (RNG.permutation(300), "x"),
        (RNG.choice(10**6, 300, replace=False), "orderID"),
        ([f"ORD-2024-{n:05}" for n in N], "x"),
        ([str(uuid.UUID(bytes=RNG.bytes(16))) for _ in N], "x"),
        ([f"https://x.example/item/{n}" for n in N], "x"),
        (range(6), "x"),
        (list("fcadbe"), "ticket_id"),
    ],
)
def test_ids(values, name):
    assert profile(values, name).is_id


@pytest.mark.parametrize(
    ("values", "is_prose"),
    [
        ([f"parcel {n} came late" for n in N], True),
        ([f"我的银行卡{n}还没有寄到" for n in N], True),
        (["it was good", "it was bad"] * 150, False),
        ([f"parcel {n} came late" if n < 30 else None for n in N], False),
        ([f"Anna Berg{n}" for n in N], False),
        (pd.date_range("2024", periods=300).strftime("%B %d, %Y"), False),
    ],
)
def test_prose(values, is_prose):
    assert profile(values).is_prose == is_prose


@pytest.mark.parametrize(
    "typed",
    [
        ["1234.5", " -2 ", "0.25", "?"],
        ["1,234.50", "-2", ".25", "n/a"],
        ["1.234,5", "−2", "0,25", ""],
        ["$1 234.5", "(2)", "0.25 €", "-"],
        ["1234.5 mm", "-2mm", "０.２５ mm", "N/A"],
        [1234.5, "-2", 0.25, None],
        [1234.5, -2, 0.25, np.inf],
    ],
)
def test_numbers_saved_as_text_are_numbers(typed):
    np.testing.assert_equal(profile(typed).values.tolist(), [1234.5, -2, 0.25, np.nan])


@pytest.mark.parametrize(
    "typed",
    [
        ["2024-03-02", "2024-03-25 00:00"],
        ["02/03/2024", "25/03/2024"],
        ["3/2/2024", "3/25/2024"],
        ["2 Mar 2024", "March 25, 2024"],
        ["02.03.2024", "25.03.2024"],
    ],
)
def test_dates_saved_as_text_are_dates(typed):
    dates = profile(typed).values
    assert dates.tolist() == [pd.Timestamp("2024-03-02"), pd.Timestamp("2024-03-25")]


def test_words_stay_words_less_their_padding():
    words = profile(["Male"] * 9 + ["MALE. ", " ", "None"]).values
    assert words.value_counts().to_dict() == {"Male": 9, "MALE.": 1, "None": 1}


def test_a_column_is_read_once_and_only_when_it_is_needed(monkeypatch):
    case, read = base_case(), []
    parser = "clwidgets.data.profile.infer_parser"
    monkeypatch.setattr(parser, lambda column: read.append(column) or infer_parser(column))
    table = pd.DataFrame(case.X).assign(code=case.y)
    report = find(table, case.y + 1, y_proba=case.proba)
    assert read == []
    assert report.duplicates.empty and report.outliers.empty and report.is_encoded
    assert len(read) == 3
