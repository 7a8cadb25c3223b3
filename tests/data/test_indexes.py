import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from tests.cases import base_case, find, flags

CASE = base_case()
SHUFFLED = pd.Index(np.random.default_rng(0).permutation(300))
INDEXES = {
    "shuffled": SHUFFLED,
    "strings": pd.Index([f"row {n}" for n in SHUFFLED]),
    "dates": pd.date_range("2024-01-01", periods=300),
    "multi": pd.MultiIndex.from_product([["a", "b", "c"], range(100)]),
    "repeated": pd.Index([*range(200), *range(100, 200)]),
}


def report_on(index):
    return find(pd.DataFrame({"y": CASE.y}, index), "y", y_proba=CASE.proba)


@pytest.mark.parametrize("kind", INDEXES)
def test_results_line_up_with_any_index(kind):
    index = INDEXES[kind]
    frame, report = pd.DataFrame(index=index), report_on(index)
    frame["flag"] = report.rows.is_issue
    assert (frame["flag"] == CASE.wrong).all()
    assert report.error_probability.index.equals(index)
    assert report.data.positions(index[7]).tolist() == [7]
    assert report.data.positions([index[9], index[2]]).tolist() == [9, 2]
    assert report.data.positions(frame["flag"]).tolist() == np.flatnonzero(CASE.wrong).tolist()
    assert report.data.positions([]).tolist() == []


def test_a_date_may_be_named_as_text():
    assert report_on(INDEXES["dates"]).data.positions("2024-01-03").tolist() == [2]


@pytest.mark.parametrize(
    ("kind", "rows", "message"),
    [
        ("repeated", [5, 150], "150 is ambiguous"),
        ("repeated", 999, "No row"),
        ("strings", 0, "No row has the index label 0"),
        ("multi", "a", "No row"),
        ("shuffled", [True, False], "numbers of rows differ"),
    ],
)
def test_unknown_and_ambiguous_rows_are_named(kind, rows, message):
    with pytest.raises(clw.InputError, match=message):
        report_on(INDEXES[kind]).data.positions(rows)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (SHUFFLED, None, "same values in another order"),
        (INDEXES["strings"], INDEXES["strings"][::-1], "same values in another order"),
        (INDEXES["strings"], INDEXES["dates"], "differ"),
        (INDEXES["multi"], INDEXES["dates"], "differ"),
    ],
)
def test_conflicting_indexes_are_refused(first, second, message):
    y = pd.Series(CASE.y, first)
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(y=y, y_proba=pd.DataFrame(CASE.proba, second))
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(pd.DataFrame(CASE.X, second), y)


@pytest.mark.parametrize("index", [INDEXES["strings"], INDEXES["multi"], SHUFFLED * 2])
def test_a_fresh_index_beside_an_unrelated_one_matches_by_position(index):
    report = find(y=pd.Series(CASE.y, index), y_proba=pd.DataFrame(CASE.proba))
    assert report.rows.index.equals(index)
    assert (flags(report) == CASE.wrong).all()
