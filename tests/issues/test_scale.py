"""Probabilities on disk and on a cluster give the in-memory result."""

import os
import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import clwidgets as clw
from clwidgets.inputs.predictions import reading as y_proba
from clwidgets.issues.find import METHODS
from tests.cases import base_case, find, fit, random_case, tagged_case

Y, PROBA = random_case(3000, 7)


@pytest.fixture(scope="module")
def da():
    return pytest.importorskip("dask.array")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    distributed = pytest.importorskip("distributed")
    folder = str(tmp_path_factory.mktemp("workers"))
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": folder}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def assert_same(report, expected):
    pd.testing.assert_frame_equal(report.rows, expected.rows, check_exact=True)
    pd.testing.assert_frame_equal(report.confident_joint, expected.confident_joint)
    assert report.warnings == expected.warnings


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_a_memory_map_is_read_without_a_copy(tmp_path, dtype):
    y, proba = random_case(30_000, 400)
    np.save(tmp_path / "proba.npy", proba.astype(dtype))
    mapped = np.load(tmp_path / "proba.npy", mmap_mode="r")
    expected = find(y=y, y_proba=proba.astype(dtype))
    tracemalloc.start()
    report = find(y=y, y_proba=mapped)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_same(report, expected)
    assert peak < mapped.nbytes / 3
    assert (report.probabilities.take([9, 2]) == mapped[[9, 2]]).all()


def test_the_check_for_edits_raises_no_false_alarm(monkeypatch):
    monkeypatch.setattr(y_proba, "COPY_BYTES", 0)
    y, proba = random_case(2000, 1000)
    report = find(y=y, y_proba=proba.astype(np.float32), classes=range(1000))
    assert all(report.probabilities.take([row]).shape == (1, 1000) for row in range(2000))


@pytest.mark.parametrize(
    "chunks", [(-1, -1), (701, -1), (-1, 2), (1000, 3), ((0, 1, 2999, 0), (7,))]
)
def test_any_chunking(da, chunks):
    report, expected = (find(y=Y, y_proba=p) for p in (da.from_array(PROBA, chunks), PROBA))
    assert_same(report, expected)
    assert (report.probabilities.take([2999, 0, 0]) == PROBA[[2999, 0, 0]]).all()


def test_chunks_of_unknown_size_and_a_single_vector(da):
    lazy, keep = da.from_array(PROBA[:, 0], 500), np.arange(3000) % 3 > 0
    report = find(y=da.from_array(Y[keep] == 0), y_proba=lazy[da.from_array(keep, 500)])
    assert_same(report, find(y=Y[keep] == 0, y_proba=PROBA[keep, 0]))


def test_a_dask_frame_is_matched_by_name():
    dd = pytest.importorskip("dask.dataframe")
    frame = pd.DataFrame(PROBA).rename(columns=str).iloc[:, ::-1]
    assert_same(find(y=Y, y_proba=dd.from_pandas(frame, 3)), find(y=Y, y_proba=PROBA))


@pytest.mark.parametrize("method", METHODS)
def test_every_method_on_a_cluster(da, client, method):
    lazy = da.from_array(PROBA, (800, 4)).persist()
    report, expected = (find(y=Y, y_proba=p, method=method) for p in (lazy, PROBA))
    assert_same(report, expected)
    pd.testing.assert_series_equal(report.error_probability, expected.error_probability)


def test_tags_on_a_cluster(da, client):
    case = tagged_case()
    report = find(y=case.y, y_proba=da.from_array(case.proba, (70, 3)))
    expected = find(y=case.y, y_proba=case.proba)
    pd.testing.assert_frame_equal(report.rows, expected.rows)
    pd.testing.assert_frame_equal(report.pairs, expected.pairs)


def test_a_bad_value_on_a_cluster_is_named(da, client):
    proba = PROBA.copy()
    proba[2500, 3] = np.nan
    with pytest.raises(clw.InputError, match=r"NaN in 1 row \(2500\)"):
        clw.find_issues(y=Y, y_proba=da.from_array(proba, 800))


def test_cross_validation_runs_on_the_workers(client):
    here = os.getpid()

    class Elsewhere(LogisticRegression):
        def fit(self, X, y):
            assert os.getpid() != here
            return super().fit(X, y)

    case = base_case()
    with joblib.parallel_config(backend="dask"):
        report = find(case.X, case.y, estimator=Elsewhere())
    pd.testing.assert_frame_equal(report.rows, fit(case.X, case.y).rows)


def test_ten_thousand_classes_keep_their_codes_in_a_small_joint():
    truth = np.repeat([0, 9_998, 9_999], 20)
    y, proba = truth.copy(), np.zeros((60, 10_000), np.float32)
    y[-1], proba[np.arange(60), truth] = 9_998, 1
    report = find(y=y, y_proba=proba, classes=range(10_000))
    assert report.cell(9_998, 9_999).index.tolist() == [59]
    assert report.findings.counts[9_998, 9_999] == report.findings.calibrated[9_998, 9_999] == 1
    assert report.findings.counts.nbytes == report.findings.calibrated.nbytes == 4 * 10**8
