import dataclasses
import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from tests.cases import NAMES, base_case, find, random_case

CASE = base_case()


@pytest.fixture
def report():
    return find(y=NAMES[CASE.y], y_proba=CASE.proba)


def test_each_cell_lists_exactly_the_rows_that_it_counts():
    y, proba = random_case(500, 3)
    report = find(y=NAMES[y], y_proba=proba)
    listed = list(report.uncounted.index)
    for (given, likely), count in report.confident_joint.stack().items():
        rows = report.cell(given, likely)
        assert len(rows) == count
        assert (rows["given_label"] == given).all()
        assert (rows["is_issue"] == (given != likely)).all()
        listed += list(rows.index)
    assert sorted(listed) == list(range(500))


def test_tables_name_their_axes(report):
    assert list(report.rows) == ["given_label", "suggested_label", "label_quality", "is_issue"]
    assert report.confident_joint.index.name == report.noise_matrix.index.name == "given"
    assert report.confident_joint.columns.name == "likely"
    assert report.noise_matrix.sum(axis=0).to_numpy() == pytest.approx(1)
    assert report.inverse_noise_matrix.sum(axis=1).to_numpy() == pytest.approx(1)
    assert report.thresholds["cat"] == pytest.approx(CASE.proba[CASE.y == 1, 1].mean())
    assert report.prior.sum() == pytest.approx(1)


def test_the_headline_count_is_the_number_of_rows_listed(report):
    assert len(report.issues) == report.class_summary["flagged"].sum() == 30
    assert "30 suspected · the model agrees with 90.0% of labels" in repr(report)


def test_an_unknown_class_is_named(report):
    with pytest.raises(clw.InputError, match=r"'cta' is not a class.*'cat'"):
        report.cell("cta", "dog")


def test_nothing_that_it_hands_out_changes_it(report):
    names = ["rows", "issues", "confident_joint", "thresholds", "error_probability"]
    before = pickle.loads(pickle.dumps([getattr(report, name) for name in names]))
    for name in names:
        table = getattr(report, name)
        table.iloc[:] = table.iloc[::-1].to_numpy()
    report.classes.clear()
    assert all(getattr(report, name).equals(old) for name, old in zip(names, before, strict=True))
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.method = "both"


def test_it_survives_pickling(report):
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(report)).rows, report.rows)


def test_evaluate_counts_found_missed_and_false(report):
    truth = NAMES[CASE.truth].astype(object)
    truth[np.flatnonzero(CASE.wrong)[:6]] = NAMES[CASE.y[CASE.wrong][:6]]
    sound = np.flatnonzero(~CASE.wrong)
    truth[sound[:8]], truth[sound[8:10]] = "fish", None
    result = report.evaluate(truth)
    assert result.confusion.to_numpy().tolist() == [[260, 6], [8, 24]]
    assert (result.precision, result.recall, result.f1) == (0.8, 0.75, 48 / 62)
    assert result.table.index.equals(report.issues.index)
    assert result.table["true_issue"].sum() == 24
    assert list(result.table["true_label"]) == list(truth[result.table.index])


def test_evaluate_keeps_classes_apart_that_differ_only_in_case():
    letters = np.array(["A", "a", "b"])
    report = find(y=letters[CASE.y], y_proba=CASE.proba)
    assert report.evaluate(letters[CASE.truth]).f1 == 1


@pytest.mark.parametrize(
    ("truth", "message"),
    [
        (NAMES, "numbers of rows differ"),
        (CASE.truth, "None of the true labels"),
        ("y", "no column"),
    ],
)
def test_evaluate_refuses_other_rows_or_classes(report, truth, message):
    with pytest.raises(clw.InputError, match=message):
        report.evaluate(truth)


def test_calls_share_no_state():
    cases = [random_case(3000, 3 + seed, seed) for seed in range(4)]
    alone = [find(y=y, y_proba=proba).rows for y, proba in cases]
    with ThreadPoolExecutor(4) as pool:
        together = pool.map(lambda case: clw.find_issues(y=case[0], y_proba=case[1]).rows, cases)
    assert all(a.equals(b) for a, b in zip(alone, together, strict=True))


def test_ready_made_probabilities_load_no_heavy_library():
    program = (
        "import sys, clwidgets; clwidgets.find_issues(y=[0, 1, 1], y_proba=[.1, .9, .2]).issues; "
        "print({'sklearn', 'skrub', 'scipy', 'matplotlib', 'dask', 'tqdm'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.mark.parametrize("has_probabilities", [False, True])
def test_the_report_keeps_its_features(has_probabilities):
    tickets, _ = clw.datasets.make_support_tickets(200)
    p = np.random.default_rng(0).dirichlet(np.ones(5), 200) if has_probabilities else None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", clw.LabelWarning)
        report = clw.find_issues(tickets, "team", y_proba=p)
    features = report.encoded
    assert features is report.encoded
    assert features.matrix.getnnz(axis=1).all()
