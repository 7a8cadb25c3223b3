"""Files of format 2, with every kind of action, open as the release that wrote them read them."""

import json
from pathlib import Path

import pandas as pd
import pytest

import clwidgets as clw
from clwidgets.review.storage.records import FORMAT
from tests.review.storage.format_2.data import REVIEWS, contents
from tests.review.storage.test_file import run_sql
from tests.review.storage.test_format_1 import query

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
FOLDER = Path(__file__).parent / "format_2"


def old_file(name, path="frozen.db"):
    run_sql(path, (FOLDER / f"{name}.sql").read_text(encoding="utf-8"))
    return Path(path)


def opened(name, path="frozen.db"):
    report, options = REVIEWS[name]()
    return clw.Review(report, path, reviewer="first", **options)


def returned(name):
    pd.read_csv(FOLDER / f"{name}.csv").to_excel(path := f"{name}.xlsx", index=False)
    return path


@pytest.mark.parametrize("name", REVIEWS)
def test_it_opens_whole_before_and_after_the_migration(name):
    path, expected = old_file(name), json.loads((FOLDER / f"{name}.json").read_text())
    for _ in range(2):
        assert contents(opened(name)) == expected
    assert query(path, "PRAGMA user_version") == [FORMAT]


def test_its_actions_can_still_be_undone():
    old_file("tags")
    review = opened("tags")
    for _ in range(3):
        review.undo()
    assert review.report.classes == ["billing", "delivery", "shipping"]
    assert review.decisions.index.tolist() == [0, 1, 2, 3, 4, 6]


def test_merging_leaves_a_colleagues_file_as_it_was():
    theirs = old_file("some_features", "theirs.db")
    before, review = theirs.read_bytes(), opened("some_features")
    review.exclude(1)
    assert review.merge(theirs).index.tolist() == [1]
    assert review.decisions.index.tolist() == [0, 1, 2, 3, 4]
    assert theirs.read_bytes() == before


@pytest.mark.parametrize("has_its_file", [True, False])
def test_a_worksheet_that_was_out_comes_back(has_its_file):
    if has_its_file:
        old_file("some_features")
    review, sheet = opened("some_features"), pd.read_csv(FOLDER / "still_out.csv")
    review.merge(returned("still_out"))
    decisions = review.decisions.loc[sheet["row"]]
    outcomes = decisions["label"].where(decisions["decision"] != "exclude", "exclude")
    assert outcomes.tolist() == sheet["answer"].tolist()
