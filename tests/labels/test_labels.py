import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from clwidgets.labels.formats import read_labels
from tests.cases import NAMES, base_case, find, flags

CASE = base_case()
WORDS = NAMES[CASE.y]


def polars(make):
    return lambda: make(pytest.importorskip("polars"))


FORMS = {
    "strings": lambda: WORDS,
    "list": lambda: WORDS.tolist(),
    "tuple": lambda: tuple(CASE.y.tolist()),
    "whole floats": lambda: CASE.y.astype(float),
    "gaps": lambda: np.array([0, 1, 4], dtype=np.uint8)[CASE.y],
    "negative": lambda: CASE.y - 1,
    "column vector": lambda: CASE.y[:, None],
    "series": lambda: pd.Series(WORDS, index=np.arange(300) * 2, name="pet"),
    "categorical": lambda: pd.Series(pd.Categorical(WORDS, ["dog", "unused", "cat", "bird"])),
    "nullable integers": lambda: pd.Series(CASE.y, dtype="Int8"),
    "nullable strings": lambda: pd.Series(WORDS, dtype="string"),
    "index": lambda: pd.Index(WORDS),
    "dates": lambda: pd.Series(pd.to_datetime(CASE.y, unit="D")),
    "one-column frame": lambda: pd.DataFrame({"pet": WORDS}),
    "polars": polars(lambda pl: pl.Series("pet", WORDS)),
    "polars enum": polars(lambda pl: pl.Series(WORDS, dtype=pl.Enum(["dog", "cat", "bird"]))),
    "polars frame": polars(lambda pl: pl.DataFrame({"pet": CASE.y})),
}


def values_of(y):
    return np.asarray(y.to_numpy() if hasattr(y, "to_numpy") else y).ravel()


@pytest.mark.parametrize("form", FORMS)
def test_any_form_gives_the_same_flags_in_the_users_values(form):
    y = FORMS[form]()
    report = find(y=y, y_proba=CASE.proba)
    assert (flags(report) == CASE.wrong).all()
    assert (report.rows["given_label"].to_numpy() == values_of(y)).all()
    assert report.warnings == []


@pytest.mark.parametrize("form", FORMS)
def test_rewriting_keeps_the_form_and_changes_only_the_rows_named(form):
    y = FORMS[form]()
    wrong = np.flatnonzero(CASE.wrong)
    rewritten = read_labels(y).rewritten(wrong, CASE.truth[wrong])
    assert type(rewritten) is type(y)
    assert getattr(rewritten, "dtype", None) == getattr(y, "dtype", None)
    assert (read_labels(rewritten).codes == CASE.truth).all()
    assert (read_labels(y).codes == CASE.y).all()


def test_a_longer_class_is_not_cut_to_fit_an_array_of_short_strings():
    labels = read_labels(np.array(["a", "b"]), classes=["a", "b", "longer"])
    assert labels.rewritten([0], [2]).tolist() == ["longer", "b"]


@pytest.mark.parametrize("values", [[False, True], [-1, 1], ["no", "yes"]])
def test_two_classes(values):
    y = np.array(values)[(CASE.y == 2).astype(int)]
    report = find(y=y, y_proba=CASE.proba[:, 2])
    assert report.classes == values
    assert report.rows["suggested_label"].tolist() == [values[int(t == 2)] for t in CASE.truth]


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, "", "  "])
@pytest.mark.parametrize("names", [NAMES, np.arange(3)], ids=["words", "numbers"])
def test_rows_with_no_label_are_kept_but_not_analysed(gap, names):
    y = names[CASE.y].tolist()
    y[:20] = [gap] * 20
    report, without = find(y=y, y_proba=CASE.proba), find(y=y[20:], y_proba=CASE.proba[20:])
    assert report.confident_joint.equals(without.confident_joint)
    assert (flags(report) == np.append([False] * 20, flags(without))).all()
    assert report.rows.iloc[:20][["given_label", "label_quality"]].isna().all().all()
    assert report.rows["suggested_label"].tolist() == names[CASE.truth].tolist()
    assert "20 with no label" in repr(report)


@pytest.mark.parametrize(
    ("y", "classes", "message"),
    [
        ([1, "1", 2], None, r"mix numbers \(1, 2\) and numbers as text \('1'\)"),
        ([0.5, 1.7, 2.0], None, "continuous"),
        ([0.0, 1.0, np.inf], None, "continuous"),
        (["a", "a", None], None, "two classes.*every label is 'a'"),
        (["a", "a", "a"], ["a", "b"], "two classes"),
        ([None, None, None], None, "no row has a label"),
        (["a", "b", "c"], ["a", "b"], "'c' is not among the classes"),
        (["a", "b", "a"], ["a", "a"], "repeats 'a'"),
        (["a", "b", "a"], {"a", "b"}, "must be a list"),
        ({"a", "b", "c"}, None, "one label for each row"),
    ],
)
def test_bad_labels_are_refused(y, classes, message):
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(y=y, y_proba=[0.1, 0.9, 0.2], classes=classes)


@pytest.mark.parametrize("y", [np.arange(10_001), [f"id{n}" for n in range(200_000)]])
def test_an_id_column_is_refused_as_the_label(y):
    with pytest.raises(clw.InputError, match=r"limit is 10,000.*id column"):
        clw.find_issues(np.zeros((len(y), 1)), y)


def test_fractions_are_classes_if_the_user_says_so():
    report = find(y=CASE.y / 2, y_proba=CASE.proba, classes=[0, 0.5, 1])
    assert (flags(report) == CASE.wrong).all()
