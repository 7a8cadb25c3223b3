import shutil

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import sparse

import clwidgets as clw
from tests.review.cases import make_pets, outcomes, review_of


def decided(X, y, p):
    review = clw.Review(clw.find_issues(X, y, y_proba=np.asarray(p)))
    review.relabel(review.labels.index[0], review.report.classes[2])
    review.exclude(review.labels.index[1])
    return review


class TestCorrected:
    @pytest.mark.parametrize("dtype", [object, "string", "category"])
    def test_keeps_index_column_order_and_dtypes(self, pets, p, dtype):
        pets = pets.astype({"pet": dtype, "age": "Int8"}).set_index("tag")
        original, expected = pets.copy(), pets.drop("p001")
        expected.loc["p000", "pet"] = "dog"
        pd.testing.assert_frame_equal(decided(pets, "pet", p).corrected(), expected)
        pd.testing.assert_frame_equal(pets, original)

    @pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["bird", "cat", "dog"])])
    def test_returns_polars_for_polars(self, pets, p, dtype):
        expected = pets.drop(1).assign(pet=["dog", *pets["pet"][2:]])
        frame, expected = (pl.from_pandas(t).cast({"pet": dtype}) for t in (pets, expected))
        assert_frame_equal(decided(frame, "pet", p).corrected(), expected, categorical_as_str=True)

    def test_rewrites_the_label_column_when_y_was_passed_beside_it(self, pets, p):
        for y in (pets["pet"], pets["pet"].to_numpy()):
            corrected = decided(pets, y, p).corrected()
            assert (list(corrected), corrected["pet"][0]) == (list(pets), "dog")

    def test_adds_a_separate_y_to_the_frame(self, pets, p):
        corrected = decided(pets[["weight"]], pets["pet"].tolist(), p).corrected()
        assert corrected["label"].tolist() == ["dog", *pets["pet"][2:]]

    @pytest.mark.parametrize("form", [np.asarray, sparse.coo_matrix, lambda X: list(map(str, X))])
    def test_returns_other_kinds_of_x_with_their_y(self, pets, p, form):
        X = form(pets[["weight", "age"]].to_numpy())
        y = pets["pet"].map({"bird": 0, "cat": 1, "dog": 4}).to_numpy(np.int8)
        kept, labels = decided(X, y, p).corrected()
        assert type(kept) is type(X)
        assert np.shape(kept)[0] == 89
        assert (labels.dtype, labels.tolist()) == (np.int8, [4, *y[2:]])

    def test_leaves_a_rare_spelling_alone_in_an_undecided_row(self, pets, p):
        pets.loc[7, "pet"] = spelling = pets["pet"][7].title()
        with pytest.warns(clw.LabelWarning):
            assert decided(pets, "pet", p).corrected()["pet"][7] == spelling


class TestExport:
    def test_has_the_data_the_decisions_and_the_history(self, pets, p):
        review = decided(pets, "pet", p)
        sheets = pd.read_excel(review.export("out.xlsx"), sheet_name=None)
        assert list(sheets) == ["corrected", "decisions", "history"]
        corrected = sheets["corrected"].set_index("row").rename_axis(None)
        pd.testing.assert_frame_equal(corrected, review.corrected(), check_dtype=False)
        assert sheets["decisions"]["decision"].tolist() == ["relabel", "exclude"]
        assert sheets["history"]["row"].tolist() == [0, 1]

    def test_keeps_text_as_text(self, pets, p):
        texts = ["=1+1", "{=1+1}", "@SUM(1)", "+1", "007", "https://example.org", "<r>a & b</r>"]
        pets.loc[: len(texts) - 1, "remark"] = texts
        pets = pets.assign(**{"=name": 2**60 + 1, "when": pd.Timestamp("2020-01-01", tz="UTC")})
        review = review_of(pets, p)
        review.reject(0, note="=2+2")
        book = openpyxl.load_workbook(review.export("out.xlsx"))
        cells = [cell for sheet in book for line in sheet.rows for cell in line]
        found = {cell.value for cell in cells if cell.data_type == "s"}
        assert found >= {*texts, "=name", "=2+2", str(2**60 + 1)}
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)

    def test_refuses_to_cut_a_long_text_and_keeps_the_earlier_workbook(self, review, pets, p):
        path = review.export("out.xlsx")
        before = path.read_bytes()
        pets.loc[3, "remark"] = "long " * 7000
        with pytest.raises(clw.InputError, match="35,000 characters"):
            review_of(pets, p).export(path)
        assert path.read_bytes() == before

    def test_cannot_overwrite_the_review_file(self, review):
        with pytest.raises(clw.InputError, match="xlsx"):
            review.export(review.path)


class TestMerge:
    @pytest.fixture
    def mine(self, pets, p):
        return review_of(pets, p, "mine.db", reviewer="first")

    @pytest.fixture
    def theirs(self, pets, p):
        return review_of(pets[::-1], p, "theirs.db", reviewer="second")

    def test_takes_in_their_decisions_once_and_leaves_their_file_alone(self, mine, theirs):
        mine.accept([0, 20])
        theirs.reject(10, note="fine")
        theirs.relabel(20, mine.labels[20])
        before = theirs.path.read_bytes()
        for _ in range(2):
            assert mine.merge(theirs.path).empty
            assert len(mine.history) == 4
        assert mine.decisions["reviewer"].to_dict() == {0: "first", 10: "second", 20: "first"}
        assert theirs.path.read_bytes() == before

    def test_lists_a_conflict_until_a_person_settles_it(self, mine, theirs, pets, p):
        mine.accept(0)
        theirs.exclude(0)
        conflicts = mine.merge(theirs.path)
        assert conflicts.loc[0, ["decision", "other_decision"]].tolist() == ["accept", "exclude"]
        assert len(review_of(pets, p, "mine.db").conflicts) == 1
        with pytest.warns(clw.LabelWarning, match="disagree on 1 row"):
            assert len(mine.corrected()) == 90

        mine.reject(0)
        assert mine.merge(theirs.path).empty
        assert theirs.merge(mine.path).empty
        assert outcomes(theirs) == outcomes(mine) == {0: ("reject", pets["pet"][0])}

    def test_a_change_made_in_knowledge_of_my_decision_is_no_conflict(self, mine, pets, p):
        mine.accept([0, 10])
        copy = review_of(pets, p, shutil.copy(mine.path, "copy.db"), reviewer="second")
        assert len(copy.decisions) == 2
        copy.reject([0, 10])
        mine.exclude(10)
        assert mine.merge(copy.path).index.tolist() == [10]
        assert mine.decisions["decision"].to_dict() == {0: "reject", 10: "exclude"}

    def test_follows_their_undo_and_lets_a_verdict_replace_unsure(self, mine, theirs):
        mine.unsure(10)
        theirs.accept(10)
        theirs.accept(0)
        mine.merge(theirs.path)
        theirs.undo()
        assert mine.merge(theirs.path).empty
        assert mine.decisions["decision"].to_dict() == {10: "accept"}

    def test_refuses_a_review_of_other_data_and_a_missing_file(self, mine):
        other = review_of(*make_pets(seed=1), "other.db")
        other.accept(0)
        with pytest.raises(clw.InputError, match="other data"):
            mine.merge(other.path)
        with pytest.raises(clw.ReviewFileError, match="no review file"):
            mine.merge("absent.db")
        assert not mine.path.exists()
