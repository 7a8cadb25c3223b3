"""The model gets what the columns hold, and `report.features` says how."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit

CASE = base_case()
N = np.arange(300)
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=300)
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
    assert table.loc["sex", "note"] == "not named as a feature"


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
    for report in find(X, CASE.y, cv=[(N[::2], N[1::2])]), fit(X, CASE.y, cv=2):
        assert report.features["used"].tolist() == [True] * n_lines
        assert "The model saw" in repr(report)
    given = find(X, CASE.y, y_proba=CASE.proba)
    assert given.features["used"].tolist() == [False] * n_lines
    assert not given.is_encoded


def test_with_no_x_there_is_no_line():
    table = find(y=CASE.y, y_proba=CASE.proba).features
    assert table.empty
    assert list(table) == ["used", "read_as", "note"]


def test_an_address_teaches_its_words_but_not_its_place_in_sorted_data():
    order = np.argsort(CASE.y, kind="stable")
    truth = CASE.truth[order]
    urls = [f"https://x.example/{NAMES[code]}-toy{n % 9}/{n}" for n, code in enumerate(truth)]
    report = find(pd.DataFrame({"url": urls, "size": NOISE}), CASE.y[order], cv=2)
    assert report.evaluate(truth).f1 > 0.85
    assert "last number" in report.features.loc["url", "note"]


@pytest.mark.parametrize("ids", [N, [f"K{n:04}" for n in N]])
def test_an_id_is_used_only_if_named(ids):
    table = pd.DataFrame({"id": ids, "size": NOISE, "late": N >= 200})
    named = find(table, "late", features=["id", "size"], cv=2)
    assert named.features["used"].tolist() == [True, True, False]
    assert named.agreement > 0.95
    unnamed = find(table, "late", cv=[(N[::2], N[1::2])])
    assert unnamed.features["used"].tolist() == [False, True, False]
    assert not any("alone predicts" in warning for warning in unnamed.warnings)


def test_a_bare_classifier_that_needs_the_encoding_gets_no_id_either():
    table = pd.DataFrame({"id": N, "kind": NAMES[N % 3], "late": N >= 200})
    report = fit(table, "late")
    assert report.features["read_as"].tolist() == ["id", "category", "label"]
    assert not any("alone predicts" in warning for warning in report.warnings)


@pytest.mark.parametrize("n_genes", [1, 4], ids=["category", "code"])
def test_case_is_kept(n_genes):
    genes = [RNG.choice([g * 2, g + g.lower(), g.lower() * 2], 600) for g in "ABCD"[:n_genes]]
    genotypes = np.array(list(map("".join, zip(*genes, strict=True))))
    table = pd.DataFrame({"genotype": genotypes, "ill": genes[0] == "aa"})
    assert find(table, "ill", cv=2).agreement > 0.98


@pytest.mark.parametrize("X", [pd.DataFrame({"a": NOISE}), None])
@pytest.mark.parametrize(
    "values", [CASE.X, CASE.X.tolist(), NOISE, pd.Series(list(CASE.X)), pd.DataFrame(CASE.X)]
)
def test_values_are_refused_as_features(X, values):
    with pytest.raises(clw.InputError, match=r"names of columns.*list\(matrix\)"):
        find(X, CASE.y, y_proba=CASE.proba, features=values)
