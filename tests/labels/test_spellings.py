import numpy as np
import pytest

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit, warning_with

CASE = base_case()
X = CASE.X / 4
INCOMES = np.array(["<=50K", ">50K"])[CASE.y // 2]
TWO_FILES = [f"{label}." if row >= 200 else label for row, label in enumerate(INCOMES.tolist())]


def test_a_rare_spelling_stays_where_the_features_tell_its_rows_apart():
    y = NAMES[CASE.y]
    rows = np.flatnonzero(y == "cat")[:12]
    y[rows] = "CAT"
    assert fit(X, y).rows.equals(fit(X, NAMES[CASE.y]).rows)
    report = fit(np.column_stack([X, 3 * (y == "CAT")]), y)
    assert report.classes == ["CAT", *NAMES]
    assert warning_with(report, "only in case,", "kept apart")


def test_a_full_stop_is_called_one():
    assert warning_with(fit(X, TWO_FILES), "only in a final full stop,", "'>50K', '>50K.'")


def test_classes_or_columns_join_well_used_spellings():
    vector = CASE.proba[:, 2]
    for report in (
        fit(X, TWO_FILES, classes=["<=50K", ">50K"]),
        find(y=TWO_FILES, y_proba=vector),
    ):
        assert report.evaluate(np.array(["<=50K", ">50K"])[CASE.truth // 2]).f1 > 0.9
        assert warning_with(report, "full stop", "'>50K.' as '>50K'")


def test_a_spelling_that_fits_two_classes_is_refused():
    with pytest.raises(clw.InputError, match="'Ab' is not among"):
        fit(X, np.array(["AB", "Ab", "ab"])[CASE.y], classes=["AB", "ab"])
