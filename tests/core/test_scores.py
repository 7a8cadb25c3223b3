import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clwidgets.core.margins import FEW_CLASSES, margins
from clwidgets.core.scores import SCORES, worst_first


def score(name, probabilities, codes):
    block = np.array(probabilities, dtype=float)
    return SCORES[name](block, *margins(block, np.array(codes))[:2])


def test_worked_self_confidence():
    rows = [[p, 1 - p] for p in (0.9, 0.8, 0.7, 0.2, 0.75, 0.1)]
    scores = score("self_confidence", rows, [0, 0, 0, 1, 1, 1])
    assert scores == pytest.approx([0.9, 0.8, 0.7, 0.8, 0.25, 0.9])


def test_margin_is_over_the_strongest_other_class():
    assert score("normalized_margin", [[0.5, 0.3, 0.2]] * 2, [0, 2]) == pytest.approx([0.6, 0.35])


def test_worked_entropy():
    rows = [[s, 1 - s] for s in (1, 0.9, 0.5, 0.01, 0)]
    scores = score("confidence_weighted_entropy", rows, [0] * 5)
    assert scores == pytest.approx([1, 0.805, 0.549, 0.273, 0.145], abs=5e-4)


@pytest.mark.parametrize("n_classes", [3, FEW_CLASSES + 1])
def test_a_tie_goes_to_the_given_label_or_else_the_first_class(n_classes):
    block = np.zeros((3, n_classes))
    block[:, 1:3] = 0.5
    assert margins(block, np.array([0, 1, 2])).top.tolist() == [1, 1, 2]


@given(st.lists(st.sampled_from([0, 0.25, 0.5, 1, np.nan]), max_size=300))
def test_ranking_keeps_ties_in_order_and_unscored_rows_last(quality):
    quality = np.array(quality, dtype=float)
    order = worst_first(quality, np.arange(len(quality)))
    assert order.tolist() == np.argsort(quality, kind="stable").tolist()
