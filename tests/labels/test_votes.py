"""Annotators' votes, which have the form of tags."""

import json

import numpy as np
import pytest

import clwidgets as clw
from tests.cases import NAMES, base_case, fit, tagged_case, warning_with

CASE = base_case()
VOTES = np.transpose([clw.add_noise(CASE.truth, 0.3, random_state=seed) for seed in range(3)])
FORMS = [list, tuple, np.array, "|".join, ", ".join, json.dumps, lambda row: ";".join(sorted(row))]


@pytest.mark.parametrize(("form", "n_annotators"), [(list, 2), *((form, 3) for form in FORMS)])
def test_votes_are_refused(form, n_annotators):
    with pytest.raises(clw.InputError, match=r"annotators' votes.*in votes="):
        fit(CASE.X, [form(row) for row in NAMES[VOTES[:, :n_annotators]].tolist()])


def test_so_are_numbered_ones_and_a_matrix_of_them():
    ragged = [row[: 1 + number % 3] for number, row in enumerate(VOTES.tolist())]
    for y in (VOTES, VOTES.tolist(), ragged):
        with pytest.raises(clw.InputError, match="annotators' votes"):
            fit(CASE.X, y)


def test_votes_for_0_or_1_are_asked_about():
    votes = (VOTES == 0).astype(int)
    assert warning_with(fit(CASE.X, votes.tolist()), "annotators' votes", "votes=")
    assert "votes" not in str(fit(CASE.X, votes, classes=list("abc")).warnings)
    assert fit(tagged_case().X, tagged_case().y).warnings == []


@pytest.mark.parametrize("form", [list, "|".join])
def test_an_accidental_repeat_among_tags_changes_nothing(form):
    case = tagged_case()
    tags = [np.array(list("abcd"))[row].tolist() for row in case.y]
    repeated = [row + row[:1] * (number % 15 == 0) for number, row in enumerate(tags)]
    first, second = (fit(case.X, list(map(form, y))) for y in (tags, repeated))
    assert first.rows.equals(second.rows)
