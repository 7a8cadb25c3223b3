import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

from clwidgets import InputError
from clwidgets.inputs.noise_matrix import read_noise_matrix
from tests.lesson import CLASSES, NOISE

NAMED = pd.DataFrame(NOISE, index=CLASSES, columns=CLASSES)


@pytest.mark.parametrize(
    "value",
    [
        NOISE.tolist(),
        NOISE.astype(np.float32),
        pd.DataFrame(NOISE),
        NAMED.loc[[4, 0, 2, 1], [1, 2, 4, 0]],
        pd.read_csv(io.StringIO(NAMED.to_csv()), index_col=0),
        pl.DataFrame(NOISE[::-1, ::-1], schema=["4", "2", "1", "0"], orient="row"),
    ],
)
def test_every_form_gives_the_same_matrix(value):
    assert np.allclose(read_noise_matrix(value, CLASSES), NOISE)


def test_a_number_is_uniform_noise():
    assert np.allclose(read_noise_matrix(0.2, ["a", "b"]), [[0.8, 0.2], [0.2, 0.8]])


def test_the_diagonal_takes_up_rounding():
    assert np.allclose(np.diag(read_noise_matrix(np.full((3, 3), 0.33), [0, 1, 2])), 0.34)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (NOISE.T, "transposed"),
        (NOISE * 100, "percentages"),
        (NOISE - 0.05, "negative entry: -0.05 for true class 2 labelled 0"),
        (NOISE * [1, 1, 1, 0.5], "class 4 sums to 0.5"),
        (NOISE * np.nan, "missing"),
        (np.eye(3), r"shape \(3, 3\).*4 classes"),
        ([[1, 0], [0]], "table of numbers"),
        (NAMED.rename(columns={4: "worn"}), "columns.*'worn'"),
        (20, "0.2 for 20%"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_cause(value, message):
    with pytest.raises(InputError, match=message):
        read_noise_matrix(value, CLASSES)
