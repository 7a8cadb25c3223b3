"""Where the errors come from."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import clwidgets as clw
from tests.review.cases import make_pets, make_tagged, review_of

pytestmark = pytest.mark.filterwarnings("ignore:.*overstates:clwidgets.LabelWarning")
N_ROWS = 300
DAYS = pd.Series(pd.date_range("2024-01-01", periods=N_ROWS, freq="D"))
AMOUNTS = pd.Series(np.random.default_rng(0).lognormal(3, 2, N_ROWS))


@pytest.fixture
def pets():
    """Every tenth label is wrong, and all of those came from the web."""
    return make_pets(N_ROWS)[0].assign(source=["web", "post", "post", "post", None] * 60)


@pytest.fixture
def p():
    return make_pets(N_ROWS)[1]


def test_the_worst_source_comes_first(review):
    review.record(
        review.labels[:40].mask(lambda s: s.index % 10 == 0, review.report.rows.iloc[:, 1])
    )
    review.unsure(41)
    review.accept([50, 60])
    table = review.breakdown("source")
    assert table.index.name == "source" and table.index[0] == "web" and table.index.hasnans
    web = table.loc["web"]
    assert web[["rows", "suspected", "checked", "errors"]].tolist() == [60, 30, 8, 4]
    assert web["error_rate"] == web["suspected_share"] == 0.5
    interval = binomtest(4, 8).proportion_ci(method="wilson")
    assert web[["low", "high"]].tolist() == pytest.approx(list(interval))
    assert table.loc["post", ["checked", "error_rate", "low"]].tolist() == [24, 0, 0]


def test_with_nothing_checked_there_is_no_rate(review):
    table = review.breakdown("source")
    assert table["error_rate"].isna().all()
    assert (table["low"] == 0).all() and (table["high"] == 1).all()


def test_it_says_when_the_checked_rows_were_chosen(review):
    review.record(review.labels[review.spot_check(30).index])
    with warnings.catch_warnings(action="error"):
        assert review.breakdown("source")["spot_checked"].sum() == 30
    review.accept(review.queue(1).index)
    with pytest.warns(clw.LabelWarning, match="1 of the 31 checked rows came from the queue"):
        review.breakdown("source")


def test_a_later_round_still_tells_who_erred(review, p):
    review.accept(0)
    later = review_of(review.corrected(), p)
    later.reject(0)
    assert later.breakdown("source").loc["web", "errors"] == 1


def test_the_column_need_not_be_a_feature_or_in_the_table(pets, p):
    report = clw.find_issues(pets, "pet", y_proba=p, features=["weight"])
    expected = clw.Review(report).breakdown("source")
    of_array = clw.Review(clw.find_issues(pets[["weight"]].to_numpy(), pets["pet"], y_proba=p))
    pd.testing.assert_frame_equal(of_array.breakdown(pets["source"]), expected)
    assert of_array.breakdown(0)["rows"].sum() == N_ROWS
    with pytest.raises(clw.InputError, match="another order"):
        of_array.breakdown(pets["source"][::-1])
    with pytest.raises(clw.InputError, match="Did you mean 'source'"):
        clw.Review(report).breakdown("sorce")


@pytest.mark.parametrize(
    ("column", "n_lines"),
    [
        (AMOUNTS, 10),
        (AMOUNTS.map("${:,.2f}".format), 10),
        (AMOUNTS.where(AMOUNTS > 1).astype("Float64"), 11),
        (AMOUNTS.where(AMOUNTS > 60, 0), 4),
        (pd.to_timedelta(AMOUNTS, "s"), 10),
        (pd.Series(np.arange(N_ROWS) % 30), 30),
        (pd.Series(np.arange(N_ROWS) % 100, dtype="category"), 100),
        (pd.cut(AMOUNTS, [0, 10, np.inf]), 2),
        (AMOUNTS > 10, 2),
        (DAYS, 10),
        (DAYS.dt.date, 10),
        (DAYS.dt.strftime("%d/%m/%Y"), 10),
        (DAYS.dt.tz_localize("Asia/Tokyo"), 10),
        (DAYS.dt.to_period("Q"), 4),
        (DAYS.where(DAYS < "2024-01-08"), 8),
        (pd.Series([["a"], ["a", "b"], []] * 100), 3),
        (pd.Series([np.nan] * N_ROWS), 1),
    ],
)
def test_each_line_names_the_rows_that_it_counts(pets, p, column, n_lines):
    review = review_of(pets.assign(extra=column), p)
    table = review.breakdown("extra")
    assert len(table) == n_lines and table["rows"].sum() == N_ROWS
    for value, n_rows in table["rows"].items():
        review.filter("all", where={"extra": value})
        assert len(review.selection) == n_rows


def test_ranges_are_round_even_and_in_order(review):
    table = review.breakdown(AMOUNTS)
    edges = [interval.left for interval in table.index]
    assert edges == sorted(edges) and all(edge == float(f"{edge:.2g}") for edge in edges)
    assert table["rows"].between(15, 45).all()
    assert [str(month) for month in review.breakdown(DAYS).index[:2]] == ["2024-01", "2024-02"]


def test_bins_can_be_chosen(review):
    assert len(review.breakdown(AMOUNTS, bins=False)) == N_ROWS
    assert len(review.breakdown(AMOUNTS, bins=4)) == len(review.breakdown(DAYS, bins="Q")) == 4
    for by, bins in [("source", 3), (DAYS, 3), (AMOUNTS, "M")]:
        with pytest.raises(clw.InputError, match="bins="):
            review.breakdown(by, bins=bins)


def test_by_the_label_and_for_tags(review):
    flagged = review.report.class_summary["flagged"]
    assert review.breakdown("pet")["suspected"].to_dict() == flagged.to_dict()
    photos, p = make_tagged()
    tagged = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    tagged.accept(0)
    assert tagged.breakdown(photos.index < 2).loc[True, ["suspected", "errors"]].tolist() == [2, 1]


def test_ranges_of_very_small_numbers(review):
    assert review.breakdown(np.logspace(-300, -200, N_ROWS))["rows"].sum() == N_ROWS
