"""A decision belongs to its row, never to a position."""

import datetime
import io
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import clwidgets as clw
from clwidgets.review.identity.exact_values import VALUES
from clwidgets.review.identity.hashing import EXACT, LOOSE
from tests.review.cases import decide_some, make_pets, other_than, outcomes, review_of

CHANGES = {
    "shuffled": lambda pets: pets.sample(frac=1, random_state=1),
    "filtered": lambda pets: pets[pets.index < 45],
    "with a new column": lambda pets: pets.assign(score=np.arange(len(pets))),
    "with columns reordered": lambda pets: pets[pets.columns[::-1]],
    "in nullable dtypes": lambda pets: pets.convert_dtypes(),
    "as objects": lambda pets: pets.astype(object),
    "as categories and floats": lambda pets: pets.astype({"remark": "category", "age": float}),
    "through a CSV file": lambda pets: pd.read_csv(io.StringIO(pets.to_csv(index=False))),
}


@pytest.mark.parametrize("id", [None, "tag"])
@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_decisions_follow_their_rows(pets, p, change, id):
    review = review_of(pets, p, id=id)
    decide_some(review)
    later = review_of(change(pets), p, id=id)
    assert (later.path, outcomes(later)) == (review.path, outcomes(review))
    assert later.unmatched.empty


def test_decisions_survive_new_rows_a_fresh_index_and_polars(review, pets, p):
    decide_some(review)
    more, more_p = make_pets(40, seed=1)
    grown = pl.from_pandas(pd.concat([more, pets]))
    later = clw.Review(clw.find_issues(grown, "pet", y_proba=np.vstack([more_p, p])))
    assert outcomes(later) == {row + 40: outcome for row, outcome in outcomes(review).items()}


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_decisions_survive_new_rows_that_repeat_the_index(review, pets, p, order):
    decide_some(review)
    later = review_of(pd.concat([pets, make_pets(40, seed=1)[0]])[order], p)
    assert outcomes(later) == outcomes(review)


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
def test_a_new_copy_of_an_excluded_row_waits(review, pets, p):
    review.exclude(5)
    p.loc[100] = p.loc[5]
    later = review_of(pd.concat([review.corrected(), pets.loc[[5]].set_axis([100])]), p)
    assert (len(later.decisions), later.unmatched["candidate"].tolist()) == (0, [100])


def test_an_accepted_label_stays_when_a_new_model_suggests_another(review, pets, p):
    review.accept(0)
    third = next(name for name in p if name not in (pets["pet"][0], review.labels[0]))
    p.loc[0] = (p.columns == third).astype(float)
    later = review_of(pets, p)
    assert later.report.rows["suggested_label"][0] == third
    assert outcomes(later) == outcomes(review)


@pytest.mark.parametrize("id", [None, "tag"])
def test_decisions_are_recognised_once_applied(pets, p, id):
    review = review_of(pets, p, id=id)
    decide_some(review)
    review.exclude(5)
    later = review_of(review.corrected(), p, id=id)
    assert outcomes(later) == {row: o for row, o in outcomes(review).items() if row != 5}
    assert later.unmatched.empty
    assert later.decisions["original_label"].equals(pets["pet"][later.decisions.index])
    pd.testing.assert_frame_equal(later.corrected(), review.corrected())


def test_unmatched_decisions_are_kept_and_return_with_their_rows(review, pets, p):
    decide_some(review)
    part = review_of(pets.drop([0, 10]), p)
    assert part.unmatched.index.tolist() == ["0", "10"]
    assert part.unmatched["note"].iloc[1] == "checked the photo"
    part.reject(50)
    assert list(outcomes(review_of(pets, p))) == [0, 10, 21, 30, 50]


def test_a_label_changed_elsewhere_is_not_overwritten(review, pets, p):
    review.reject(1)
    pets.loc[1, "pet"] = other_than(pets["pet"][1])
    later = review_of(pets, p)
    assert later.labels[1] == pets["pet"][1]
    assert "another label" in later.unmatched["reason"].iloc[0]
    later.adopt(1)
    assert outcomes(later) == outcomes(review)


EDITS = {
    "'weight' has changed": lambda pets: pets.assign(weight=pets["weight"] * 1000),
    "'remark' is gone": lambda pets: pets.drop(columns="remark"),
    "'remark' has changed": lambda pets: pets.assign(remark=pets["remark"].str.upper())[::-1],
}


@pytest.mark.parametrize("path", [None, "named.db"])
@pytest.mark.parametrize("cause", EDITS)
def test_after_an_edit_to_every_row_decisions_wait_to_be_adopted(pets, p, cause, path):
    review = review_of(pets, p, path)
    decide_some(review)
    before = review.path.read_bytes()
    with pytest.warns(clw.LabelWarning, match=f"4 decisions in {review.path.name}.*{cause}.*id="):
        later = review_of(EDITS[cause](pets), p, path)
    assert later.decisions.empty
    assert later.unmatched["candidate"].tolist() == [0, 10, 21, 30]
    assert review.path.read_bytes() == before

    later.adopt(10)
    assert (later.path, list(outcomes(later)), len(later.unmatched)) == (review.path, [10], 3)
    later.adopt()
    assert outcomes(review_of(EDITS[cause](pets), p, path)) == outcomes(review)
    later.undo()
    assert list(outcomes(later)) == [10]
    later.redo()
    assert outcomes(later) == outcomes(review)


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
def test_a_file_in_doubt_is_still_offered_once_the_review_has_its_own(review, pets, p):
    decide_some(review)
    before, edited = review.path.read_bytes(), pets.drop(columns="remark")
    review_of(edited, p).reject(50)
    later = review_of(edited, p)
    assert (later.path.name, set(later.unmatched["file"])) == ("pet-2.review.db", {"pet.review.db"})
    with pytest.raises(clw.InputError, match="No saved decision waits for row 50"):
        later.adopt(50)
    later.adopt()
    assert review.path.read_bytes() == before
    assert list(outcomes(later)) == [0, 10, 21, 30, 50]
    assert review_of(edited, p).unmatched.empty


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
def test_an_adoption_can_be_undone_a_round_later(review, pets, p):
    review.accept(0)
    edited = pets.drop(columns="remark")
    review_of(edited, p).adopt()
    later = review_of(edited[::-1], p)
    later.reject(5)
    later.undo()
    later.undo()
    assert later.decisions.empty
    assert later.unmatched["candidate"].tolist() == [0]


def test_one_edited_cell_costs_only_its_own_decision(review, pets, p):
    decide_some(review)
    pets.loc[10, "remark"] = "edited"
    with pytest.warns(clw.LabelWarning, match="1 decision .*'remark' has changed"):
        assert list(outcomes(review_of(pets, p))) == [0, 21, 30]


@pytest.mark.parametrize("edit", [*EDITS.values(), lambda pets: pets.assign(remark="")[:60]])
@pytest.mark.parametrize("first_id", ["tag", None])
def test_an_id_carries_decisions_through_edits_even_if_adopted_late(pets, p, edit, first_id):
    review = review_of(pets, p, id=first_id)
    decide_some(review)
    review_of(pets, p, id="tag")
    assert outcomes(review_of(edit(pets), p, id="tag")) == outcomes(review)


@pytest.mark.parametrize(
    ("id", "cause"),
    [
        ("age", "unique"),
        ("tags", "Did you mean 'tag'"),
        ([None, *range(89)], "missing"),
        ([1], "differ"),
    ],
)
def test_a_bad_id_is_refused(pets, p, id, cause):
    with pytest.raises(clw.InputError, match=cause):
        review_of(pets, p, id=id)


@pytest.mark.parametrize("id", [None, "tag"])
def test_unrelated_data_gets_its_own_file_even_with_the_same_ids(pets, p, id):
    first, second = review_of(pets, p, id=id), review_of(*make_pets(seed=1), id=id)
    first.reject(0, note="private")
    second.reject(1)
    assert (first.path.name, second.path.name) == ("pet.review.db", "pet-2.review.db")
    assert b"private" not in second.path.read_bytes()
    assert list(outcomes(review_of(*make_pets(seed=1), id=id))) == [1]


def test_decisions_on_another_label_column_of_the_table_do_not_apply(pets, p):
    pets["wanted"] = pets["pet"].where(pets.index < 80, "cat")
    options = {"path": "one.db", "id": "tag"}
    review_of(pets, p, **options).accept(0)
    other = clw.Review(clw.find_issues(pets, "wanted", y_proba=p), **options)
    assert (len(other.decisions), len(other.unmatched)) == (0, 1)


def test_with_no_x_decisions_hold_only_for_the_same_labels(pets, p):
    def open_review(y, path=None):
        return clw.Review(clw.find_issues(y=y, y_proba=p.loc[y.index].to_numpy()), path)

    y = pets["pet"].rename(None)
    first = open_review(y)
    first.accept(0)
    assert first.path.name == "labels.review.db"
    assert list(outcomes(open_review(y))) == [0]
    assert open_review(y[::-1]).path.name == "labels-2.review.db"
    with pytest.warns(clw.LabelWarning, match="no X"):
        assert open_review(y[::-1], first.path).decisions.empty


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, lambda X: X.reshape(-1, 2, 2)])
def test_rows_of_arrays_are_recognised(pets, p, form):
    X, y, p = np.random.default_rng(0).random((90, 4)), pets["pet"].to_numpy(), p.to_numpy()
    clw.Review(clw.find_issues(form(X), y, y_proba=p)).accept(10)
    later = clw.Review(clw.find_issues(form(X[::-1]), y[::-1], y_proba=p[::-1]))
    assert later.decisions.index.tolist() == [79]


class TestIdenticalRows:
    @pytest.fixture
    def pets(self):
        pets = make_pets()[0]
        pets.loc[[2, 3, 4]] = pets.loc[[1, 1, 1]].to_numpy()
        return pets

    def test_are_told_apart_by_their_index(self, review, pets, p):
        review.exclude(3)
        assert list(outcomes(review_of(pets[::-1].drop(2), p))) == [3]

    @pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
    def test_with_no_index_are_interchangeable_until_one_is_missing(self, review, pets, p):
        def renumbered(data):
            return review_of(data[::-1].reset_index(drop=True), p)

        review.exclude(3)
        assert renumbered(pets).corrected()["tag"].tolist().count("p001") == 3
        later = renumbered(pets.drop(4))
        assert len(later.corrected()) == 89
        assert "which of several" in later.unmatched["reason"].iloc[0]

    @pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
    def test_are_told_apart_by_a_column_that_the_model_did_not_see(self, pets):
        def open_review(data):
            return clw.Review(clw.find_issues(data, "pet", features=["weight"], cv=3))

        pets["remark"] = np.arange(90)
        open_review(pets).exclude(3)
        assert open_review(pets[::-1].reset_index(drop=True)).decisions.index.tolist() == [86]

    def test_do_not_inherit_an_applied_exclusion(self, review, p):
        review.exclude(1)
        later = review_of(review.corrected(), p)
        assert len(later.corrected()) == 89

    @pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
    def test_do_not_inherit_an_applied_correction(self, review, pets, p, order):
        review.relabel(1, other_than(pets["pet"][1]))
        review.reject(3)
        applied = review.corrected()[order]
        later = review_of(applied, p)
        pd.testing.assert_frame_equal(later.corrected(), applied)
        assert sorted(outcomes(later).values()) == sorted(outcomes(review).values())

    def test_keep_a_decision_made_after_the_others_were_applied(self, review, pets, p):
        review.exclude(1)
        applied = review.corrected()
        review.relabel(3, other_than(pets["pet"][3]))
        pd.testing.assert_frame_equal(review_of(applied, p).corrected(), review.corrected())


@pytest.mark.parametrize(
    "spellings",
    [
        [[1, 0, None], pd.array([1, 0, None]), [True, False, None], [Decimal(1), 0.0, pd.NA]],
        [["a", None], pd.Categorical(["a", None]), ["a", ""], pd.array(["a", None], "string")],
        [
            *(np.array(["2020-01-02", "NaT"], f"M8[{unit}]") for unit in ("s", "us", "ns")),
            [datetime.date(2020, 1, 2), None],
            pd.to_datetime(["2020-01-02T01:00+01:00", None]),
        ],
        [[datetime.date(1500, 1, 2), None], np.array(["1500-01-02", "NaT"], "M8[s]")],
        [[[1, 2], ["a"], {"k": 1}], [np.array([1.0, 2.0]), ("a",), {"k": 1.0}]],
    ],
)
@pytest.mark.parametrize("hasher", [EXACT, LOOSE, VALUES])
def test_a_value_hashes_alike_in_every_dtype(spellings, hasher):
    first, *others = (hasher.of(pd.Series(values)).tolist() for values in spellings)
    assert len(set(first)) == len(first)
    assert others == [first] * len(others)


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]"])
def test_a_text_hashes_alike_in_any_company_and_apart_from_its_neighbours(dtype):
    texts = ["a" * n for n in range(1, 70)] + ["a\0", "abcdefgh12345678", "12345678abcdefgh", "猫"]
    together = EXACT.of(pd.Series(texts, dtype=dtype)).tolist()
    assert together == [EXACT.of(pd.Series([text]))[0] for text in texts]
    assert len(set(together)) == len(texts)


def test_close_values_hash_apart():
    assert len(set(EXACT.of(pd.Series([2**60, 2**60 + 1])))) == 2
    assert len(set(EXACT.of(pd.Series([0.1, 0.1 + 1e-11, "0.1", -0.1, np.inf])))) == 5
    assert len(set(EXACT.of(np.array([[1, 2], [2, 1], [0, 3], [3, 0]])))) == 4


@pytest.mark.parametrize(
    "values",
    [
        np.float32([0.1, 1234567936, 1e-30]),
        [0.1 + 0.2, -0.0, np.inf, np.nan],
        ["007", "1.50", "12"],
        ["N/A", " padded ", "two\r\nlines"],
        [True, False, None],
        [Decimal("1.10"), Decimal("2")],
        pd.to_datetime(["2020-01-02", None]),
        pd.to_datetime(["2020-01-02 03:04:05.678", "2020-07-02 00:00:00.000"]).tz_localize("CET"),
        pd.to_timedelta(["1 days 02:00:00", "-5s"]),
        pd.period_range("2020-01", periods=2, freq="M"),
        [[1, 2.5], ["a", "b"], {"k": 1}],
    ],
)
@pytest.mark.parametrize("hasher", [LOOSE, VALUES])
def test_content_hashes_alike_after_a_csv_file(values, hasher):
    saved = pd.DataFrame({"value": values})
    loaded = pd.read_csv(io.StringIO(saved.to_csv()))
    assert hasher.of(loaded["value"]).tolist() == hasher.of(saved["value"]).tolist()
    assert len(set(hasher.of(saved["value"]))) == len(saved)


def test_text_that_looks_like_code_raises_no_warning():
    with warnings.catch_warnings(record=True, action="always") as caught:
        VALUES.of(pd.Series([r"['\d']", "[1if x else 2]"]))
    assert caught == []
