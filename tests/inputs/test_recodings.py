import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit, flags, tagged_case, warning_with

CASE = base_case()
TABLE = pd.DataFrame(CASE.X, columns=["a", "b", "c"]).assign(pet=NAMES[CASE.y])
ONE_HOT = pd.get_dummies(TABLE["pet"], prefix="is")
RECODINGS = {
    "code": {"code": 7 - 3 * CASE.y},
    "translation": {"tier": np.array(["Vogel", "Katze", "Hund"])[CASE.y]},
    "mean of each class": {"mean": TABLE.groupby("pet")["a"].transform("mean")},
    "code with gaps": {"code": np.where(np.arange(300) % 9, CASE.y, np.nan)},
    "indicators": dict(ONE_HOT),
    "indicators less the first": dict(ONE_HOT.iloc[:, 1:].astype(int)),
    "crosses and blanks": dict(ONE_HOT.map({True: "x", False: None}.get)),
    "indicators in a cell": {"target": list(np.eye(3)[CASE.y])},
}


def unseen(report):
    table = report.features
    return [name for name in table.index[~table["used"]] if name not in report.data.label_columns]


@pytest.mark.parametrize("columns", RECODINGS.values(), ids=RECODINGS)
def test_a_recoding_is_hidden_and_cannot_be_asked_for(columns):
    table = TABLE.assign(**columns)
    report = fit(table, "pet")
    assert unseen(report) == list(columns)
    assert (flags(report) == flags(fit(TABLE, "pet"))).all()
    assert warning_with(report, "recodes the label", "not shown")
    with pytest.raises(clw.InputError, match="recodes it"):
        fit(table, "pet", features=["a", *columns])


def test_nor_can_the_label():
    with pytest.raises(clw.InputError, match=r"names 'pet'.*Take it out"):
        fit(TABLE, "pet", features=list(TABLE))


def test_a_code_for_each_spelling_is_hidden():
    pets = TABLE["pet"].where(np.arange(300) >= 3, TABLE["pet"].str.upper())
    assert unseen(fit(TABLE.assign(pet=pets, code=pd.factorize(pets)[0]), "pet")) == ["code"]


@pytest.mark.parametrize("key", ["{pet}_{n:04}", "https://x.example/{pet}/{n}", "set/c{code}/{n}"])
def test_a_key_that_spells_the_label_is_hidden_unless_named(key):
    keys = [key.format(pet=NAMES[code], code=code, n=n) for n, code in enumerate(CASE.y)]
    assert unseen(fit(TABLE.assign(key=keys), "pet")) == ["key"]
    assert "key" not in unseen(fit(TABLE.assign(key=keys), "pet", features=["a", "key"]))


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("extra", [CASE.y[:, None], np.eye(3)[CASE.y]], ids=["code", "indicators"])
def test_so_is_a_column_of_a_matrix(form, extra):
    X = form(np.c_[CASE.X, extra])
    report = fit(X, CASE.y)
    assert unseen(report) == list(range(3, X.shape[1]))
    assert report.evaluate(CASE.truth).recall > 0.9
    assert report.data.array[:, 3:].sum() == extra.sum()


def test_a_frozen_model_still_gets_every_column():
    X = np.c_[CASE.X, CASE.y]
    model = LogisticRegression().fit(X, CASE.y)
    report = find(X, CASE.y, estimator=FrozenEstimator(model))
    np.testing.assert_allclose(report.probabilities.take(np.arange(9)), model.predict_proba(X[:9]))


def test_and_a_column_that_recodes_a_tag_or_all_of_them():
    case = tagged_case()
    table = pd.DataFrame(case.X).assign(
        lacks=np.where(case.y[:, 0], "no", "yes"), joined=[str(row) for row in case.y]
    )
    assert unseen(fit(table, case.y)) == ["lacks", "joined"]


def test_the_queue_does_not_learn_from_one():
    given = find(TABLE.assign(code=CASE.y, copy=TABLE["pet"]), "pet", y_proba=CASE.proba)
    plain = find(TABLE, "pet", y_proba=CASE.proba)
    np.testing.assert_array_equal(given.encoded.matrix, plain.encoded.matrix)
    assert given.warnings == []


@pytest.mark.parametrize(
    "column",
    [
        CASE.truth,
        np.where(np.arange(300) == 150, CASE.y + 1, CASE.y) % 3,
        CASE.y == 0,
        [f"case {code}" if n < 9 else None for n, code in enumerate(CASE.y)],
    ],
    ids=["the truth", "one exception", "one class of three", "nearly empty"],
)
def test_an_honest_predictor_is_seen(column):
    assert unseen(fit(TABLE.assign(strong=column), "pet")) == []


def test_one_exception_outside_the_sample_is_enough():
    y = np.arange(30_000) % 2
    report = find(np.c_[y, np.append(y[:-1], 0)], y, y_proba=0.1 + 0.8 * y)
    assert list(report.data.hidden) == [0]


def test_a_few_rows_prove_nothing():
    assert unseen(fit(np.c_[[0, 5] * 5, range(10)], [0, 1] * 5)) == []
