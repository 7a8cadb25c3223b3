"""The model gets what the user's columns hold, and nothing is lost to a guess."""

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit

CASE = base_case()
N = np.arange(300)
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=300)


def test_an_address_teaches_its_words_but_not_its_place_in_sorted_data():
    order = np.argsort(CASE.y, kind="stable")
    truth = CASE.truth[order]
    urls = [f"https://x.example/{NAMES[code]}-toy{n % 9}/{n}" for n, code in enumerate(truth)]
    report = find(pd.DataFrame({"url": urls, "size": NOISE}), CASE.y[order], cv=3)
    assert report.evaluate(truth).f1 > 0.85
    assert "last number" in report.features.loc["url", "note"]


@pytest.mark.parametrize("ids", [N, [f"K{n:04}" for n in N]])
def test_an_id_is_used_only_if_named(ids):
    table = pd.DataFrame({"id": ids, "size": NOISE, "late": N >= 200})
    named = find(table, "late", features=["id", "size"], cv=2)
    assert named.features["used"].tolist() == [True, True, False]
    assert named.agreement > 0.95
    unnamed = find(table, "late", cv=2)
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


@pytest.mark.parametrize("X", [pd.DataFrame({"a": NOISE}), ["text"] * 300, None])
@pytest.mark.parametrize(
    "values", [CASE.X, CASE.X.tolist(), NOISE, pd.Series(list(CASE.X)), pd.DataFrame(CASE.X)]
)
def test_values_are_refused_as_features(X, values):
    with pytest.raises(clw.InputError, match=r"names of columns.*list\(matrix\)"):
        find(X, CASE.y, y_proba=CASE.proba, features=values)
