import io

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from clwidgets.inputs.predictions import reading as y_proba
from tests.cases import NAMES, base_case, find, flags, random_case

CASE = base_case()
P, WORDS = CASE.proba, NAMES[CASE.y]


def through_csv(frame, **options):
    return pd.read_csv(io.StringIO(frame.to_csv(**options)))


def with_value(value):
    changed = P.copy()
    changed[7, 1] = value
    return changed


@pytest.mark.parametrize(
    "proba",
    [
        (P * 0.98).astype(np.float16),
        np.eye(3)[CASE.truth] * 1.00001,
        np.eye(3, dtype=int)[CASE.truth],
        np.eye(3, dtype=bool)[CASE.truth],
        P.round(2),
        P.tolist(),
        np.asfortranarray(P),
        pd.Series(list(P)),
        pd.DataFrame(P),
        pd.DataFrame(P).convert_dtypes(),
        pd.DataFrame(P, columns=["p0", "p1", "p2"]),
        pd.DataFrame(P, columns=NAMES)[["dog", "bird", "cat"]],
    ],
)
def test_any_form_gives_the_same_flags(proba):
    report = find(y=WORDS, y_proba=proba)
    assert (flags(report) == CASE.wrong).all()
    assert report.rows["label_quality"].between(0, 1).all()


def test_a_polars_frame_is_matched_by_name():
    pl = pytest.importorskip("polars")
    proba = pl.DataFrame({name: P[:, code] for code, name in reversed(list(enumerate(NAMES)))})
    assert (flags(find(y=WORDS, y_proba=proba)) == CASE.wrong).all()


@pytest.mark.parametrize("classes", [[1, 2, 10], [1.0, 2.0, 10.0]])
def test_headers_that_a_csv_made_text_still_name_the_classes(classes):
    proba = through_csv(pd.DataFrame(P, columns=[1, 2, 10])[[10, 1, 2]], index=False)
    assert (flags(find(y=np.array(classes)[CASE.y], y_proba=proba)) == CASE.wrong).all()


def test_numbered_columns_in_another_order_are_matched_by_name():
    assert (flags(find(y=CASE.y, y_proba=pd.DataFrame(P).iloc[:, ::-1])) == CASE.wrong).all()


def test_columns_follow_classes():
    report = find(y=WORDS, y_proba=P[:, ::-1], classes=["dog", "cat", "bird"])
    assert report.classes == ["dog", "cat", "bird"]
    assert (flags(report) == CASE.wrong).all()


def test_one_column_is_the_second_class_unless_it_is_named_for_the_first():
    y = np.where(CASE.y == 2, "yes", "no")
    expected = find(y=y, y_proba=np.column_stack([1 - P[:, 2], P[:, 2]])).rows
    for proba in (P[:, 2], P[:, 2:], pd.DataFrame({"no": 1 - P[:, 2]})):
        pd.testing.assert_frame_equal(find(y=y, y_proba=proba).rows, expected)


def test_rounding_over_many_classes_is_allowed_for():
    y, proba = random_case(2000, 100)
    assert proba.round(2).sum(axis=1).min() < 0.9
    rounded, exact = (flags(find(y=y, y_proba=p)) for p in (proba.round(2), proba))
    assert (rounded == exact).mean() > 0.98


@pytest.mark.parametrize(
    ("y", "columns", "classes"),
    [
        (np.array([0, 1, 3])[CASE.y], None, [0, 1, 2, 3]),
        (WORDS, ["bird", "cat", "cow", "dog"], ["bird", "cat", "cow", "dog"]),
        (pd.Categorical(WORDS, [*NAMES, "cow"]), None, ["bird", "cat", "cow", "dog"]),
    ],
)
def test_a_class_may_have_a_column_but_no_rows(y, columns, classes):
    report = find(y=y, y_proba=pd.DataFrame(np.insert(P, 2, 0, axis=1), columns=columns))
    assert report.classes == classes
    assert (flags(report) == CASE.wrong).all()
    assert report.class_weights.iloc[2] == 1


@pytest.mark.parametrize(
    ("proba", "message"),
    [
        (with_value(np.nan), r"NaN in 1 row \(7\)"),
        (with_value(np.inf), r"infinity in 1 row \(7\)"),
        (with_value(-np.inf), "infinity"),
        (np.log(P), "log-probabilities"),
        (np.log(P) + 3, "logits"),
        (np.log(P) + 8, "logits"),
        (P * 100, "percentages"),
        (P * 1.2, "must sum to 1.*1.2"),
        (P * 0.5, "must sum to 1.*0.5"),
        (P[:-1], "y has 300, y_proba has 299"),
        (P.T, "y has 300, y_proba has 3"),
        (P[:, :2], "2 columns.*3 classes"),
        (P[:, 0], "3 classes.*one vector counts as two"),
        (np.insert(P, 0, 0, axis=1), "4 columns.*classes="),
        (P[:, :, None], "shape"),
        (pd.DataFrame(P).assign(id="x"), "only numbers"),
        (through_csv(pd.DataFrame(P, columns=NAMES)), "index_col=0"),
        (pd.DataFrame(P, columns=["dog", "cat", "brid"]), "none for 'bird'"),
    ],
)
def test_bad_probabilities_are_refused(proba, message):
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(y=WORDS, y_proba=proba)


def test_columns_in_another_order_are_refused_with_the_order_that_fits():
    with pytest.raises(clw.InputError, match=r"classes=\['dog', 'bird', 'cat'\]"):
        clw.find_issues(y=WORDS, y_proba=P[:, [2, 0, 1]])


def test_one_swap_among_many_classes_is_noticed():
    y, proba = random_case(4000, 40)
    with pytest.raises(clw.InputError, match=r"classes=\[1, 0, 2, 3,"):
        clw.find_issues(y=y, y_proba=proba[:, [1, 0, *range(2, 40)]])


def test_classes_settle_the_order_however_badly_it_fits():
    assert len(find(y=WORDS, y_proba=P[:, [2, 0, 1]], classes=NAMES).issues) > 250


@pytest.mark.parametrize(("n_rows", "n_classes"), [(20, 2), (300, 3), (600, 200)])
def test_random_probabilities_are_not_taken_for_another_order(n_rows, n_classes):
    for seed in range(10):
        proba = np.random.default_rng(seed).dirichlet(np.ones(n_classes), n_rows)
        assert len(find(y=np.arange(n_rows) % n_classes, y_proba=proba).rows) == n_rows


def test_later_edits_in_place_change_nothing():
    y, proba, frame = WORDS.copy(), P.copy(), pd.DataFrame(CASE.X.copy())
    report, expected = find(frame, y, y_proba=proba), find(y=WORDS, y_proba=P)
    y[:], proba[:], frame.iloc[:] = "cat", 1 / 3, 0
    assert report.rows.equals(expected.rows)
    assert report.error_probability.equals(expected.error_probability)
    assert (report.data.frame.to_numpy() == CASE.X).all()


def test_an_edit_to_probabilities_too_large_to_copy_is_noticed(monkeypatch):
    monkeypatch.setattr(y_proba, "COPY_BYTES", 0)
    proba = P.copy()
    report = find(y=WORDS, y_proba=proba)
    proba[5] = proba[5, [1, 2, 0]]
    assert (flags(report) == CASE.wrong).all()
    assert (report.probabilities.take([4]) == P[4]).all()
    with pytest.raises(clw.InputError, match="changed in place"):
        report.probabilities.take([4, 5])


def test_the_error_on_column_order_allows_that_the_labels_are_swapped():
    y = np.array(["cat", "bird", "dog"])[CASE.truth]
    with pytest.raises(clw.InputError, match=r"swapped: pass classes=\['bird', 'cat', 'dog'\]"):
        find(y=y, y_proba=P)
    assert (flags(find(y=y, y_proba=P, classes=NAMES)) == (y != "dog")).all()
