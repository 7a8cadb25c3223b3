import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from clwidgets.core import joint

COUNTS = np.array([[54, 6, 2, 0], [0, 41, 0, 7], [19, 0, 59, 7], [6, 0, 1, 56]])
SIZES = np.array([92, 63, 111, 87])
CALIBRATED = np.array([[80, 9, 3, 0], [0, 54, 0, 9], [25, 0, 77, 9], [8, 0, 2, 77]])


def test_worked_calibration_and_weights():
    assert (joint.calibrate(COUNTS, SIZES) == CALIBRATED).all()
    weights = joint.class_weights(CALIBRATED)
    assert weights == pytest.approx([1.4125, 1.1667, 1.0649, 1.2338], abs=5e-5)


def test_estimates_have_the_given_label_in_rows():
    assert joint.noise_matrix(CALIBRATED)[2, 0] == 25 / 113
    assert joint.inverse_noise_matrix(CALIBRATED)[2, 0] == 25 / 111
    assert joint.prior(CALIBRATED) == pytest.approx(np.array([113, 63, 82, 95]) / 353)


def test_tied_remainders_go_to_the_first_class():
    calibrated = joint.calibrate(np.ones((3, 3), dtype=int), np.array([4, 5, 3]))
    assert calibrated.tolist() == [[2, 1, 1], [2, 2, 1], [1, 1, 1]]


def test_an_empty_diagonal_and_an_empty_class_give_finite_estimates():
    calibrated = joint.calibrate(np.array([[0, 4, 0], [0, 5, 0], [0, 0, 0]]), np.array([5, 5, 0]))
    assert calibrated.tolist() == [[1, 4, 0], [0, 5, 0], [0, 0, 0]]
    assert joint.class_weights(calibrated).tolist() == [1, 1.8, 1]
    assert joint.noise_matrix(calibrated).sum(axis=0) == pytest.approx(1)
    assert joint.class_weights(np.array([[0, 3], [2, 5]])).tolist() == [3, 1.6]


@given(
    arrays(int, (4, 4), elements=st.integers(0, 10**6)), arrays(int, 4, elements=st.integers(0, 99))
)
def test_calibration_fills_each_class_in_proportion(counts, uncounted):
    sizes = counts.sum(axis=1) + uncounted
    calibrated = joint.calibrate(counts, sizes)
    raised = np.maximum(counts, np.eye(4))
    assert (calibrated.sum(axis=1) == sizes).all()
    assert (abs(calibrated - raised * (sizes / raised.sum(axis=1))[:, None]) < 1).all()


@pytest.mark.parametrize(
    ("row", "top", "thresholds", "likely"),
    [
        ([0.5, 0.3, 0.2], 0, [0.6, 0.6, 0.6], -1),
        ([0.5, 0.3, 0.2], 0, [0.6, 0.3, 0.6], 1),
        ([0.5, 0.3, 0.2], 0, [0.6, 0.3, 0.2], 0),
        ([0.5, 0.3, 0.2], 0, [0.5 + 9e-7, 0.6, 0.6], 0),
        ([0.5, 0.5, 0.0], 0, [0.6, 0.6, 0.0], -1),
        ([0.1, 0.1, 0.8], 2, [0.6, 0.6, np.nan], -1),
        ([0.5, 0.4, 0.1], 0, [0.6, 0.6, 0.01], 2),
    ],
    ids=["none", "one", "several", "epsilon", "zero", "no rows", "a low threshold"],
)
def test_the_likely_class(row, top, thresholds, likely):
    marks = joint.cutoffs_for(np.array(thresholds))
    given, is_stray = np.array([0]), np.zeros(3, dtype=bool)
    assert joint.likely_classes(np.array([row]), given, np.array([top]), marks, is_stray) == likely


def test_a_stray_class_is_small_and_has_a_low_threshold():
    thresholds, sizes = np.array([0.8, 0.8, 0.04, 0.04, np.nan]), np.array([900, 9, 101, 100, 0])
    assert np.flatnonzero(joint.stray_classes(thresholds, sizes)).tolist() == [3]


def test_it_passes_only_for_its_own_rows_and_where_it_is_the_most_probable():
    block = np.array([[0.1, 0.5, 0.4], [0.1, 0.5, 0.4], [0.1, 0.4, 0.5]])
    marks, given = np.array([0.6, 0.6, 0.01]), np.array([0, 2, 0])
    likely = joint.likely_classes(block, given, block.argmax(axis=1), marks, marks < 0.1)
    assert likely.tolist() == [-1, 2, 2]


def test_many_classes_are_counted_alike_in_half_the_room(monkeypatch):
    given, likely = np.random.default_rng(0).integers(-1, 6, (2, 200))
    few = joint.count_pairs(given, likely, 6)
    monkeypatch.setattr(joint, "MANY_CLASSES", 5)
    many = joint.count_pairs(given, likely, 6)
    assert (many == few).all()
    assert joint.calibrate(many, joint.class_sizes(given, 6)).dtype == np.int32
