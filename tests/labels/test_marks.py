import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

import clwidgets as clw
from clwidgets.inputs.predictions import reading
from tests.cases import NAMES, base_case, find, fit, flags, warning_with

CASE = base_case()
MARKED = np.arange(300) % 20 == 7
WORDS = NAMES[CASE.y]


def with_mark(labels, mark, rows=MARKED):
    return [mark if is_marked else y for y, is_marked in zip(labels.tolist(), rows, strict=True)]


def probabilities_for(y):
    return cross_val_predict(LogisticRegression(), CASE.X, y, method="predict_proba")


@pytest.mark.parametrize(
    ("labels", "mark"),
    [
        *((WORDS, mark) for mark in ("?", "N/A", " - ", "None", "(blank)", "Unknown", "-1", -1)),
        *((CASE.y, mark) for mark in (-1, -100, 999, "?")),
        (CASE.y.astype(float), -1.0),
        (CASE.y.astype(str), "−1"),
    ],
)
def test_a_mark_gives_the_result_of_a_gap(labels, mark):
    report, clean = (fit(CASE.X, with_mark(labels, value)) for value in (mark, None))
    pd.testing.assert_frame_equal(report.rows, clean.rows)
    assert warning_with(report, "no label", f"{mark!r} (15 rows)", "classes=")


@pytest.mark.parametrize(
    "rows",
    [np.arange(300) == 4, np.arange(300) % 4 > 0, (CASE.truth == 1) & (np.arange(300) % 2 > 0)],
    ids=["one row", "most rows", "half of one class"],
)
def test_however_many_rows_are_marked(rows):
    report = fit(CASE.X, with_mark(CASE.y, -1, rows))
    assert report.classes == [0, 1, 2]
    assert (report.labels.labelled == ~rows).all()


def test_several_marks_and_their_spellings():
    y = with_mark(WORDS, "n/a")
    y[:3] = "N/A", "?", "Cat"
    assert fit(CASE.X, y).classes == NAMES.tolist()


@pytest.mark.parametrize("names", [[-1, 0, 1], [-1, 5, 6], ["?", "a", "b"], ["none", "x", "y"]])
def test_a_mark_that_the_features_predict_is_a_class(names):
    y = np.array(names)[CASE.y]
    for report in (fit(CASE.X, y), find(y=y, y_proba=CASE.proba)):
        assert (report.classes, report.warnings) == (names, [])


@pytest.mark.parametrize("names", [[-1, 0, 1], ["+", "-", "0"], ["mild", "none", "severe"]])
@pytest.mark.parametrize("signal", [0, 0.03, 0.06])
def test_a_weak_model_takes_no_step_off_a_scale(names, signal):
    X = signal * CASE.X + np.random.default_rng(0).normal(size=CASE.X.shape)
    assert fit(X, np.array(names)[CASE.y]).classes == names


def test_minus_one_beside_two_classes_can_still_be_a_mark():
    assert fit(CASE.X, with_mark(CASE.y // 2, -1)).classes == [0, 1]


@pytest.mark.parametrize("names", [[-1, 1], ["?", "a"], [-2, -1, 0], [98, 99, 100]])
def test_what_cannot_be_a_mark(names):
    y = np.resize(names, 300)
    assert fit(CASE.X, y).classes == names


def test_classes_settle_a_mark_either_way():
    y = with_mark(CASE.y, -1)
    assert fit(CASE.X, y, classes=[-1, 0, 1, 2]).labels.labelled.all()
    assert (fit(CASE.X, CASE.y - 1, classes=[0, 1]).labels.labelled == (CASE.y > 0)).all()


def test_probabilities_with_no_column_for_the_mark():
    report = find(y=with_mark(WORDS, "?"), y_proba=CASE.proba)
    assert (flags(report) == CASE.wrong & ~MARKED).all()
    y_proba = pd.DataFrame(CASE.proba, columns=NAMES)
    assert find(y=with_mark(WORDS, "?", CASE.y == 2), y_proba=y_proba).classes == NAMES.tolist()


@pytest.mark.parametrize("copy_bytes", [0, reading.COPY_BYTES])
def test_probabilities_lose_a_column_that_does_not_predict_its_mark(copy_bytes, monkeypatch):
    monkeypatch.setattr(reading, "COPY_BYTES", copy_bytes)
    y = with_mark(WORDS, "?")
    named = pd.DataFrame(probabilities_for(y), columns=["?", *NAMES])
    for y_proba in (named.to_numpy(), named.iloc[:, ::-1]):
        report = find(y=y, y_proba=y_proba)
        assert report.classes == NAMES.tolist()
        assert report.probabilities.take(range(300)).sum(axis=1) == pytest.approx(1)
        assert report.evaluate(NAMES[CASE.truth]).f1 > 0.95


def test_columns_out_of_order_do_not_pass_for_a_mark():
    with pytest.raises(clw.InputError, match="out of order"):
        find(y=np.array([-1, 5, 6])[CASE.y], y_proba=CASE.proba[:, [1, 0, 2]])


@pytest.mark.parametrize(
    ("labels", "total"), [(WORDS, "Total"), (WORDS, "Grand total:"), (CASE.y, int(CASE.y.sum()))]
)
def test_a_row_of_totals_is_no_class_and_changes_nothing(labels, total):
    report = find(np.vstack([CASE.X, CASE.X.sum(axis=0)]), [*labels.tolist(), total])
    assert report.classes == sorted(set(labels.tolist()))
    assert (flags(report) == np.append(flags(find(CASE.X, labels)), False)).all()
    assert warning_with(report, "a row of totals")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_marks_stay_in_the_corrected_data_unless_decided(library):
    y = with_mark(CASE.y, -1)
    table = pytest.importorskip(library).DataFrame(
        {"y": y, **dict(zip("abc", CASE.X.T, strict=True))}
    )
    review = clw.Review(fit(table, "y"))
    review.relabel([7], 2)
    review.reject([27])
    y[7] = 2
    assert review.corrected()["y"].to_list() == y
    assert review.report.evaluate(y).confusion.sum().sum() == 285
