import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression

import clwidgets as clw
from tests.cases import (
    NAMES,
    base_case,
    find,
    fit,
    flags,
    overlapping_case,
    tagged_case,
    warning_with,
)
from tests.photographs import MEAN_COLOUR, make_photos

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


@pytest.fixture(scope="module")
def plain_flags():
    return flags(fit(TABLE, "pet"))


@pytest.mark.parametrize("columns", RECODINGS.values(), ids=RECODINGS)
def test_a_recoding_is_hidden_unless_it_is_named(columns, plain_flags):
    table = TABLE.assign(**columns)
    report = fit(table, "pet")
    assert unseen(report) == list(columns)
    assert (flags(report) == plain_flags).all()
    assert warning_with(report, "recodes the label", "not shown")
    named = fit(table, "pet", features=["a", *columns], cv=2)
    assert unseen(named) == ["b", "c"] and warning_with(named, "the model saw it")


def test_the_label_cannot_be_named():
    with pytest.raises(clw.InputError, match=r"include 'pet'.*Take it out"):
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


def corrected(n_rows, case=CASE):
    """The labels after so many of the wrong ones were put right."""
    y, rows = case.y.copy(), np.flatnonzero(case.wrong)[:n_rows]
    y[rows] = case.truth[rows]
    return y


@pytest.mark.parametrize("n_corrected", [1, 20])
@pytest.mark.parametrize("columns", RECODINGS.values(), ids=RECODINGS)
def test_a_recoding_of_the_labels_before_a_review_is_hidden(columns, n_corrected):
    y = corrected(n_corrected)
    report = fit(TABLE.assign(**columns, pet=NAMES[y]), "pet", cv=2)
    assert unseen(report) == list(columns)
    assert (flags(report) == (y != CASE.truth)).all()
    assert warning_with(report, repr(next(iter(columns))), "not shown")


@pytest.mark.parametrize("n_classes", [2, 3, 20])
def test_so_it_is_in_an_array_after_a_quarter_were_corrected(n_classes):
    random, truth = np.random.default_rng(0), np.arange(1000) % n_classes
    old = clw.add_noise(truth, 0.33)
    y = np.where(random.random(1000) < 0.75, truth, old)
    X = 5 * np.eye(n_classes)[truth] + random.normal(size=(1000, n_classes))
    expected = flags(fit(X, y, cv=2))
    for extra in (old[:, None], np.eye(n_classes)[old]):
        report = fit(np.c_[X, extra], y, cv=2)
        assert unseen(report) == list(range(n_classes, n_classes + extra.shape[1]))
        assert (flags(report) == expected).all()


def test_and_among_honest_indicators():
    report = fit(np.c_[CASE.X > 4, np.eye(3)[CASE.y]], corrected(5))
    assert unseen(report) == [3, 4, 5]


def test_and_with_the_default_model_on_texts():
    tickets, truth = clw.datasets.make_support_tickets()
    tickets["code"] = pd.factorize(tickets.team)[0]
    tickets.loc[:100, "team"] = truth[:101]
    report = find(tickets, "team")
    assert "code" in unseen(report) and report.evaluate(truth).recall > 0.8


def test_and_beside_a_test_set():
    table = TABLE.assign(code=CASE.y, pet=NAMES[corrected(5)])
    report = fit(table[200:], "pet", train=table[:200])
    assert unseen(report) == ["code"] and warning_with(report, "'code'", "not shown")
    assert (flags(report) == CASE.wrong[200:]).all()


def test_and_for_tags():
    case = tagged_case()
    old = pd.DataFrame(case.y).add_prefix("had").assign(joined=[str(row) for row in case.y])
    report = fit(pd.DataFrame(case.X).add_prefix("x").join(old), corrected(15, case))
    assert unseen(report) == list(old)
    assert report.evaluate(case.truth).recall > 0.9


def test_and_beside_photographs():
    photos = make_photos()
    photos["code"] = pd.factorize(photos.label)[0] ^ (photos.index == 9)
    assert unseen(find(photos, "label", encoder=MEAN_COLOUR, cv=2)) == ["code"]


def test_a_code_from_before_a_merge_is_hidden_if_it_is_named_after_the_label():
    merged = TABLE.replace({"bird": "cat"})
    assert unseen(fit(merged.assign(petId=CASE.y), "pet")) == ["petId"]
    assert warning_with(fit(merged.assign(legs=CASE.y), "pet"), "'legs'", "the model saw it")


@pytest.mark.parametrize("name", ["legs", "pet_legs"])
def test_an_honest_predictor_is_seen_and_named(name):
    report = fit(TABLE.assign(**{name: CASE.truth, "code": CASE.y}, pet=NAMES[corrected(9)]), "pet")
    assert unseen(report) == ["code"] and warning_with(report, repr(name), "the model saw it")
    assert report.evaluate(NAMES[CASE.truth]).f1 > 0.95


@pytest.mark.parametrize("share", [0.5, 0.15])
def test_so_is_one_that_errs_where_no_other_column_does_better(share):
    X, y = overlapping_case(600, share, 0.5)
    test = y ^ ((y == 0) & (np.arange(600) % 10 == 0))
    assert unseen(fit(np.c_[X, test], y)) == unseen(fit(test[:, None], y)) == []


@pytest.mark.parametrize(
    "column",
    [CASE.y == 0, [f"case {code}" if n < 9 else None for n, code in enumerate(CASE.y)]],
    ids=["one class of three", "nearly empty"],
)
def test_a_column_that_tells_only_some_classes_or_rows_is_no_recoding(column):
    report = fit(TABLE.assign(strong=column), "pet")
    assert unseen(report) == report.warnings == []


def test_an_exception_outside_the_sample_is_judged_too():
    truth = np.arange(30_000) % 2
    y = np.append(truth[:-1], 0)
    report = find(np.c_[y, truth], y, y_proba=0.1 + 0.8 * truth)
    assert list(report.data.hidden) == [0]


def test_a_few_rows_prove_nothing():
    assert unseen(fit(np.c_[[0, 5] * 5, range(10)], [0, 1] * 5)) == []
