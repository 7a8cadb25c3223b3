import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import clwidgets as clw
from clwidgets.data import data
from tests.cases import NAMES, base_case, find, fit, flags, warning_with

CASE = base_case()
WORDS = NAMES[CASE.y]
SOUNDS = np.array(["sings in the tree", "purrs on the sofa", "barks at the gate"])
TEXTS = [f"number {n} {sound}" for n, sound in enumerate(SOUNDS[CASE.truth])]


def table():
    return pd.DataFrame(CASE.X, columns=["a", "b", "c"]).assign(pet=WORDS)


def raw_table():
    frame = table().assign(
        note=TEXTS,
        kind=pd.Categorical(np.arange(300) % 4),
        seen=pd.date_range("2024-01-01", periods=300, tz="UTC"),
        stay=pd.to_timedelta(np.arange(300) % 7, unit="D"),
        mixed=[1, "x", None] * 100,
        empty=None,
    )
    frame.loc[::17, "a"], frame.loc[::19, "note"], frame.loc[5, "b"] = np.nan, None, np.inf
    return frame.drop(columns="pet")


FORMS = {
    "raw table": raw_table,
    "odd column names": lambda: pd.DataFrame(CASE.X, columns=[0, "a", "a"]),
    "polars": lambda: pytest.importorskip("polars").DataFrame({"note": TEXTS, "a": CASE.X[:, 0]}),
    "array": lambda: CASE.X,
    "rows": lambda: CASE.X.tolist(),
    "records": lambda: table().drop(columns="pet").to_dict("records"),
    "images": lambda: np.tile(CASE.X[:, None, :], (1, 3, 1)),
    "sparse": lambda: sparse.coo_matrix(CASE.X),
    "texts": lambda: TEXTS,
    "array of texts": lambda: np.array(TEXTS),
    "column of vectors": lambda: pd.DataFrame({"embedding": list(CASE.X)}),
}


@pytest.mark.parametrize("form", ["raw table", "array", "images", "sparse", "texts"])
def test_the_default_model_reads_any_form(form):
    assert find(FORMS[form](), WORDS, cv=2).evaluate(NAMES[CASE.truth]).f1 > 0.85


@pytest.mark.parametrize("form", ["odd column names", "rows", "records", "column of vectors"])
def test_it_gets_the_same_matrix_from_the_same_numbers(form):
    given, plain = (find(X, WORDS, y_proba=CASE.proba).encoded for X in (FORMS[form](), CASE.X))
    np.testing.assert_allclose(given.matrix, plain.matrix, atol=1e-6)


@pytest.mark.parametrize("form", FORMS)
def test_so_does_a_bare_classifier(form):
    assert fit(FORMS[form](), WORDS).evaluate(NAMES[CASE.truth]).f1 > 0.8


def test_the_users_data_is_not_changed():
    frame = raw_table().assign(pet=WORDS)
    fit(frame, "pet")
    pd.testing.assert_frame_equal(frame, raw_table().assign(pet=WORDS))


@pytest.mark.parametrize("take", [lambda f: "pet", lambda f: f["pet"], lambda f: f[["pet"]]])
def test_the_label_column_is_never_a_feature(take):
    frame = table()
    report = fit(frame, take(frame))
    assert (report.data.label_columns, report.data.feature_columns) == (["pet"], ["a", "b", "c"])
    assert (flags(report) == flags(fit(CASE.X, WORDS))).all()
    assert report.warnings == []


@pytest.mark.parametrize(
    ("y", "label_columns"), [(WORDS, ["pet"]), (pd.Series(WORDS, name="pet").str.upper(), [])]
)
def test_nor_is_the_column_that_the_label_came_from(y, label_columns):
    report = fit(table(), y)
    assert report.data.label_columns == label_columns
    assert (flags(report) == flags(fit(CASE.X, WORDS))).all()
    assert warning_with(report, "'pet'", "not shown")


def test_features_limit_the_model_but_not_the_display():
    report = fit(table().assign(code=CASE.y), "pet", features=["b", "a"])
    assert list(report.data.features()) == ["b", "a"]
    assert list(report.data.frame) == ["a", "b", "c", "pet", "code"]


def test_empty_rows_change_nothing():
    padded = table().reindex(range(-3, 305))
    report = fit(padded, "pet")
    assert (flags(report)[3:303] == flags(fit(CASE.X, WORDS))).all()
    assert report.warnings == []


def test_a_labelled_row_with_no_features_is_not_judged():
    report = fit(["", None, *TEXTS[2:]], WORDS)
    assert report.rows["label_quality"].isna().tolist() == [True] * 2 + [False] * 298
    assert warning_with(report, "2 rows (0, 1)", "every feature is empty")


def test_an_edit_to_an_array_too_large_to_copy_is_noticed(monkeypatch):
    monkeypatch.setattr(data, "COPY_BYTES", 0)
    X = CASE.X.copy()
    report = find(X, WORDS, y_proba=CASE.proba)
    X *= 2
    with pytest.raises(clw.InputError, match="changed in place"):
        report.data.features()


@pytest.mark.parametrize(
    ("X", "y", "options", "message"),
    [
        (table(), "pets", {}, "no column 'pets'.*Did you mean 'pet'"),
        (table(), "pet", {"features": ["a", "z"]}, "no column 'z', named in features"),
        (table(), "pet", {"groups": "owner"}, "no column 'owner', named in groups"),
        (table(), "pet", {"method": "prune"}, "Unknown method 'prune'"),
        (table(), "pet", {"score": "margin"}, "Unknown score"),
        (table(), "pet", {"n_job": 2}, "Unknown keyword 'n_job'.*'n_jobs'"),
        (table(), "pet", {"pred_probs": CASE.proba}, "called 'y_proba'"),
        (table(), "pet", {"aggregator": "min"}, "one label a row"),
        (pd.DataFrame({"a;pet": ["1;cat"]}), "pet", {}, "sep=';'"),
        (pd.DataFrame(columns=["Pets", "Unnamed: 1", "Unnamed: 2"]), "pet", {}, "skiprows"),
        (table(), None, {}, "no labels"),
        (table()[:0], "pet", {}, "no rows"),
        (table()[["pet"]], "pet", {}, "no column for a model"),
        (table()[["pet"]].assign(a=None), "pet", {}, "Every feature is empty"),
        (table()[["a", "pet", "pet"]], "pet", {}, "several columns called 'pet'"),
        (table().assign(id=range(300)), "id", {}, "not an id"),
        (CASE.X, "pet", {}, "not a DataFrame"),
        (CASE.X, WORDS, {"features": [0]}, "not a DataFrame"),
        (CASE.X[1:], WORDS, {}, "X has 299, y has 300"),
        ([[1, 2], [3]], [0, 1], {}, "differ in shape"),
        ("pets.csv", "pet", {}, "There is no file or folder"),
        (None, WORDS, {}, "Pass X.*or y_proba"),
    ],
)
def test_bad_arguments_are_refused(X, y, options, message):
    with pytest.raises(clw.InputError, match=message):
        fit(X, y, **options)


def test_a_raw_public_table_needs_no_preparation(shared_data):
    report = find(pd.read_csv(shared_data / "penguins_raw.csv"), "Species", cv=3)
    assert report.agreement > 0.97
    assert len(report.issues) <= 3


def test_empty_lines_and_the_order_of_columns_change_nothing():
    X, y = clw.datasets.make_pump_faults()
    table = X.iloc[:, :4].assign(shift=["day", "night"] * 252, fault=clw.add_noise(y, 0.1))
    expected = find(table, "fault", cv=2).rows["label_quality"]
    saved = table.reindex(np.insert(table.index, [0, 100, 100], [-1, -2, -3])).iloc[:, ::-1]
    np.testing.assert_allclose(
        find(saved, "fault", cv=2).rows["label_quality"].dropna(), expected, atol=1e-4
    )
