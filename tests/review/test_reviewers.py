"""Notes, and several people on one file."""

import pytest

import clwidgets as clw
from tests.review.cases import make_pets, outcomes, review_of
from tests.review.storage.test_file import start


@pytest.fixture
def first(pets, p):
    return review_of(pets, p, "job.db", reviewer="first")


@pytest.fixture
def second(pets, p):
    return review_of(pets, p, "job.db", reviewer="second")


class TestNotes:
    def test_need_no_decision_and_can_be_found_and_undone(self, review, pets, p):
        review.note(3, "ask the vet")
        later = review_of(pets[::-1], p)
        later.filter("all", search="vet")
        assert (later.selection.index.tolist(), len(later.decisions)) == ([3], 0)
        later.undo()
        assert later.history["action"].tolist() == ["note", "undo"]
        later.filter("all", search="vet")
        assert later.selection.empty

    def test_change_no_label_under_another_model(self, review, pets, p):
        review.accept(0)
        later = review_of(pets, p.set_axis(p.columns[[1, 2, 0]], axis=1))
        later.note(0, "sure")
        assert outcomes(later) == outcomes(review)
        assert later.decisions["note"].tolist() == ["sure"]

    def test_outlast_a_bulk_decision_and_its_note(self, review):
        review.reject(3, note="blurred")
        review.exclude([3, 4], note="bad batch")
        assert review.decisions["note"].tolist() == ["blurred", "bad batch"]

    def test_stay_with_the_row_until_cleared(self, review):
        review.note(0, "ask the vet")
        review.accept(0)
        review.reject(0)
        assert review.decisions["note"].tolist() == ["ask the vet"]
        review.note(0, "")
        assert review.decisions["note"].isna().all()

    def test_settle_no_conflict_and_do_not_pass_to_the_opposite_decision(self, first, second):
        first.accept([0], note="it barks")
        second.reject(0)
        assert len(second.conflicts) == 1
        second.note(10, "other row")
        second.reject(0)
        assert second.conflicts.empty
        assert second.decisions["note"].isna().all()
        second.undo()
        second.note(0, "let us talk")
        assert second.conflicts[["note", "other_note"]].to_numpy().tolist() == [
            ["it barks", "let us talk"]
        ]

    def test_go_when_somebody_else_overturns_their_writers_decision(self, first, second):
        first.note(0, "it barks")
        first.accept(0)
        assert second.decisions["note"].tolist() == ["it barks"]
        second.reject(0)
        assert second.decisions["note"].isna().all()

    @pytest.mark.parametrize("name", ["first", "second"])
    @pytest.mark.parametrize("is_note_first", [False, True])
    def test_of_a_merged_colleague_stay_with_their_decision(self, first, name, is_note_first):
        theirs = clw.Review(first.report, "theirs.db", reviewer=name)
        steps = [lambda: theirs.accept(0), lambda: theirs.note(0, "it barks")]
        for step in steps[:: -1 if is_note_first else 1]:
            step()
        first.reject(0)
        conflicts = first.merge(theirs.path)
        assert conflicts[["note", "other_note"]].isna().to_numpy().tolist() == [[True, False]]
        assert first.decisions["note"].isna().all()
        first.reject(0)
        assert first.decisions["note"].isna().all()
        first.accept(0)
        assert first.decisions["note"].tolist() == ["it barks"]

    def test_of_rows_that_are_gone_are_listed(self, review, pets, p):
        review.note(3, "ask the vet")
        assert review_of(pets.drop(3), p).unmatched["note"].tolist() == ["ask the vet"]

    def test_must_be_text(self, review):
        with pytest.raises(clw.InputError, match="must be text"):
            review.note(3, None)


class TestOneFile:
    def test_an_unseen_decision_is_not_overruled(self, first, second, pets, p):
        first.accept(0)
        second.reject(0)
        second.exclude(0)
        conflicts = review_of(pets, p, "job.db").conflicts
        assert conflicts.loc[0, ["decision", "other_decision"]].tolist() == ["accept", "exclude"]

    @pytest.mark.parametrize("table", ["decisions", "conflicts"])
    def test_one_that_was_seen_is(self, first, second, table):
        first.accept(0)
        second.exclude(0)
        getattr(second, table)
        second.reject(0)
        assert (first.decisions["decision"].tolist(), len(first.conflicts)) == (["reject"], 0)

    def test_a_look_does_not_cover_what_came_after_it(self, first, second):
        first.accept(0)
        assert len(second.decisions) == 1
        first.exclude(0)
        second.reject(0)
        assert len(first.conflicts) == 1

    def test_an_export_is_no_look(self, first, second):
        first.accept(0)
        second.export("out.xlsx")
        second.reject(0)
        assert len(first.conflicts) == 1

    def test_a_later_round_may_change_a_correction_that_the_data_shows(self, first, pets, p):
        first.relabel(1, "cat" if pets["pet"][1] != "cat" else "dog")
        later = review_of(first.corrected(), p, "job.db", reviewer="second")
        later.exclude(1)
        assert later.conflicts.empty
        assert later.decisions["original_label"].tolist() == [pets["pet"][1]]

    def test_ones_own_earlier_decision_is_overruled_after_a_restart(self, first, pets, p):
        first.accept(0)
        later = review_of(pets, p, "job.db", reviewer="first")
        later.reject(0)
        assert later.conflicts.empty


def test_another_kernel_under_the_same_login_is_another_person(tmp_path):
    review = review_of(*make_pets(3000))
    with start("review.accept(0); review.accept(10)", tmp_path):
        pass
    review.undo()
    review.reject(0)
    assert review.decisions["decision"].tolist() == ["accept", "accept"]
    assert review.conflicts.index.tolist() == [0]


def test_the_reviewer_is_the_jupyterhub_user(pets, p, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_USER", "night-shift")
    review = review_of(pets, p)
    review.accept(0)
    assert review.decisions["reviewer"].tolist() == ["night-shift"]
