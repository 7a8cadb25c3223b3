import numpy as np
import pandas as pd
import polars as pl
import pytest

import clwidgets as clw
from tests.lesson import CLASSES, NOISE, TRUE_SIZES

TRUE = np.repeat(CLASSES, TRUE_SIZES)
NAMES = np.array(["a", "bb", "ccc", "", "dddd"])[TRUE]


def test_the_lesson_is_reproduced():
    noisy = clw.add_noise(TRUE, NOISE)
    assert np.count_nonzero(noisy != TRUE) == 46
    assert np.unique(noisy, return_counts=True)[1].tolist() == [92, 63, 111, 87]


@pytest.mark.parametrize(
    "y",
    [
        TRUE.tolist(),
        TRUE.astype(np.uint8),
        TRUE.astype(float),
        NAMES,
        pd.Series(NAMES, index=TRUE[::-1], name="fault"),
        pd.Series(pd.Categorical(NAMES, categories=["unused", "dddd", "ccc", "bb", "a"])),
        pd.Series(TRUE, dtype="Int64"),
        pd.DataFrame({"fault": NAMES}),
        pl.Series("fault", NAMES),
    ],
    ids=lambda y: f"{type(y).__name__}-{getattr(y, 'dtype', '')}",
)
def test_labels_come_back_in_their_own_form_and_the_same_rows_change(y):
    before = np.array(y).ravel()
    noisy = clw.add_noise(y, NOISE)
    assert type(noisy) is type(y)
    assert getattr(noisy, "dtype", None) == getattr(y, "dtype", None)
    if isinstance(y, pd.Series | pd.DataFrame):
        assert noisy.index.equals(y.index)
    assert ((np.ravel(noisy) != before) == (clw.add_noise(TRUE, NOISE) != TRUE)).all()
    assert (np.ravel(y) == before).all()


def test_missing_labels_stay_missing():
    assert clw.add_noise([True, None, False], 1.0) == [False, None, True]


def test_classes_give_the_order_of_the_matrix():
    assert clw.add_noise(["a", "b"], [[0, 0], [1, 1]], classes=["b", "a"]) == ["a", "a"]


def test_a_class_with_no_rows_can_receive_some():
    assert sum(clw.add_noise([0] * 10, [[0.75, 0], [0.25, 1]], classes=[0, 1])) == 3


def test_the_seed_decides_the_rows():
    first, again, other = (clw.add_noise(TRUE, NOISE, random_state=seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()
