from array import array
from collections import UserList, deque

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import clwidgets as clw

NUMBERS = list(range(100, 130))
Y = [row % 3 for row in range(30)]
CORRECTED_Y = [2, *Y[2:]]

pytestmark = pytest.mark.filterwarnings("ignore:The model agrees with every label")


class Rows:
    def __init__(self, rows):
        self.rows = rows

    def __len__(self):
        return len(self.rows)

    def __getitem__(self, key):
        return self.rows[key]


class Tensor(Rows):
    def __getitem__(self, key):
        return Tensor(self.rows[key])

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.rows)


class RowsByNumber(Rows):
    def __getitem__(self, key):
        return self.rows[np.asarray(key, dtype=int)]


def decided(X, y=Y):
    review = clw.Review(clw.find_issues(X, y, y_proba=0.85 * np.eye(3)[Y] + 0.05))
    review.relabel(0, 2)
    review.exclude(1)
    return review


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        deque,
        UserList,
        lambda values: array("i", values),
        np.array,
        pd.Index,
        pd.Series,
        pd.array,
        pl.Series,
        lambda values: pa.chunked_array([values]),
        lambda values: Tensor(np.array(values)),
    ],
)
def test_x_comes_back_in_its_own_container(form):
    X, y = decided(form(NUMBERS)).corrected()
    assert type(X) is type(form(NUMBERS))
    assert (np.asarray(X).tolist(), y) == ([100, *NUMBERS[2:]], CORRECTED_Y)


@pytest.mark.parametrize("X", [range(100, 130), pa.array(NUMBERS), np.array(NUMBERS)[:, None]])
def test_x_comes_back_with_all_its_values(X):
    assert np.ravel(decided(X).corrected()[0]).tolist() == [100, *NUMBERS[2:]]


@pytest.mark.parametrize("form", [pa.table, pa.record_batch, pl.LazyFrame])
def test_a_table_comes_back_as_a_table(form):
    corrected = decided(form({"x": NUMBERS, "y": Y}), "y").corrected()
    assert pl.DataFrame(corrected).rows() == [*zip([100, *NUMBERS[2:]], CORRECTED_Y, strict=True)]


def test_an_arrow_label_keeps_its_exact_type():
    table = pa.table({"x": NUMBERS, "y": pa.array(Y, pa.int8()).dictionary_encode()})
    corrected = decided(table, "y").corrected()
    assert (corrected.schema, corrected["y"].to_pylist()) == (table.schema, CORRECTED_Y)


def test_masks_are_kept_and_a_masked_label_is_no_label():
    review = decided(np.ma.masked_equal(NUMBERS, 102), np.ma.array(Y, mask=np.arange(30) % 29 == 0))
    X, y = review.corrected()
    assert X.tolist() == [100, None, *NUMBERS[3:]]
    assert y.tolist() == [*CORRECTED_Y[:-1], None]
    assert pd.isna(review.labels[29])


@pytest.mark.parametrize("X", [Rows(NUMBERS), RowsByNumber(np.array(NUMBERS))])
def test_a_container_that_cannot_select_rows_is_refused(X):
    review = decided(X)
    with pytest.raises(clw.InputError, match=rf"{type(X).__name__} .*review\.labels"):
        review.corrected()
    assert review.labels.tolist() == [2, *Y[1:]]


def test_a_structured_array_is_refused():
    with pytest.raises(clw.InputError, match=r"pd\.DataFrame\(X\)"):
        decided(np.zeros(30, [("a", float), ("b", int)]))
