import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.cases import NAMES, base_case, find, fit

CASE = base_case()
N = np.arange(300)
TABLE = pd.DataFrame(
    {
        "id": N,
        "weight": [f"{value:.2f} kg".replace(".", ",") for value in CASE.X[:, 0]],
        "seen": [f"{n % 28 + 1:02}/03/2024" for n in N],
        "sex": ["private", "secret"] * 150,
        "note": [f"note {n} says {NAMES[code]}s" for n, code in enumerate(CASE.truth)],
        "embedding": list(CASE.X),
        "blank": None,
        "owner": N // 3,
        "pet": NAMES[CASE.y],
    }
)


@pytest.fixture(scope="module")
def report():
    return find(TABLE, "pet", groups="owner", cv=2)


def test_each_column_has_a_line(report):
    table = report.features
    assert table.index.tolist() == list(TABLE)
    assert table.index[table["used"]].tolist() == ["weight", "seen", "sex", "note", "embedding"]
    kinds = ["id", "number", "date", "category", "text", "vector", "empty", "not read", "label"]
    assert table["read_as"].tolist() == kinds
    assert "decimal comma" in table.loc["weight", "note"]
    assert "day first" in table.loc["seen", "note"]
    assert table.loc[~table["used"], "note"].all()


def test_the_summaries_name_columns_and_show_no_cell(report):
    for summary in repr(report), report._repr_html_():
        assert all(words in summary for words in ("weight", "only names its row", "the groups"))
        assert "secret" not in summary


def test_an_estimator_gets_the_named_columns_as_given():
    table = fit(TABLE.assign(a=CASE.X[:, 0]), "pet", features=["a", "id"]).features
    assert table.loc[table["used"], "read_as"].to_dict() == {"id": "as given", "a": "as given"}
    assert table.loc["sex", "note"] == "not named in features="


def test_a_few_test_rows_are_described_as_they_were_read_with_the_training_rows():
    table = TABLE[["id", "sex", "weight", "pet"]]
    report = fit(table[:2].assign(weight=None), "pet", train=table[2:])
    assert report.features["read_as"].tolist() == ["id", "category", "number", "label"]


def test_an_encoded_column_says_so():
    table = fit(TABLE[["id", "note", "seen", "pet"]], "pet", encoder=TfidfVectorizer()).features
    assert table["read_as"].tolist() == ["id", "text", "date", "label"]
    assert "encoder" in table.loc["note", "note"]


@pytest.mark.parametrize(
    ("X", "n_lines"),
    [
        (CASE.X, 3),
        (sparse.csr_matrix(CASE.X), 3),
        (np.tile(CASE.X[:, None], (1, 3, 1)), 1),
        (TABLE["note"], 1),
        (pd.DataFrame(CASE.X, columns=[0, "a", "a"]), 3),
        (pd.DataFrame(CASE.X, columns=pd.MultiIndex.from_product([["a"], [1, 2, 3]])), 3),
    ],
)
def test_any_x_is_described(X, n_lines):
    for report in find(X, CASE.y, cv=2), fit(X, CASE.y, cv=2):
        assert report.features["used"].tolist() == [True] * n_lines
        assert "The model saw" in repr(report)
    given = find(X, CASE.y, y_proba=CASE.proba)
    assert given.features["used"].tolist() == [False] * n_lines
    assert not given.is_encoded


def test_with_no_x_there_is_no_line():
    table = find(y=CASE.y, y_proba=CASE.proba).features
    assert table.empty
    assert list(table) == ["used", "read_as", "note"]
