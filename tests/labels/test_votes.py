"""Votes and counts, which have the form of tags and of classes."""

import json

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit, tagged_case, warning_with

CASE = base_case()
VOTES = np.transpose([clw.add_noise(CASE.truth, 0.3, random_state=seed) for seed in range(3)])
FORMS = [list, tuple, np.array, "|".join, ", ".join, json.dumps, lambda row: ";".join(sorted(row))]


@pytest.mark.parametrize("n_annotators", [2, 3])
@pytest.mark.parametrize("form", FORMS)
def test_votes_are_refused(form, n_annotators):
    with pytest.raises(clw.InputError, match=r"annotators' votes.*commonest vote"):
        fit(CASE.X, [form(row) for row in NAMES[VOTES[:, :n_annotators]].tolist()])


def test_so_are_numbered_ones_and_a_matrix_of_them():
    ragged = [row[: 1 + number % 3] for number, row in enumerate(VOTES.tolist())]
    for y in (VOTES, VOTES.tolist(), ragged):
        with pytest.raises(clw.InputError, match="annotators' votes"):
            fit(CASE.X, y)


def test_votes_for_0_or_1_are_asked_about():
    votes = (VOTES == 0).astype(int)
    assert warning_with(fit(CASE.X, votes.tolist()), "annotators' votes", "classes=")
    assert "votes" not in str(fit(CASE.X, votes, classes=list("abc")).warnings)
    assert fit(tagged_case().X, tagged_case().y).warnings == []


@pytest.mark.parametrize("form", [list, "|".join])
def test_an_accidental_repeat_among_tags_changes_nothing(form):
    case = tagged_case()
    tags = [np.array(list("abcd"))[row].tolist() for row in case.y]
    repeated = [row + row[:1] * (number % 15 == 0) for number, row in enumerate(tags)]
    first, second = (fit(case.X, list(map(form, y))) for y in (tags, repeated))
    assert first.rows.equals(second.rows)


def is_taken_for_a_count(X, y, **options):
    report = find(X, y, estimator=KNeighborsClassifier(), **options)
    return any("a count or a measurement" in warning for warning in report.warnings)


@pytest.mark.parametrize("form", [int, float, str])
@pytest.mark.parametrize("spread", [0.3, 5, 50])
def test_a_count_is_asked_about_until_classes_settle_it(form, spread):
    random = np.random.default_rng(0)
    days = random.integers(1, 91, 900)
    X, y = days[:, None] + random.normal(0, spread, (900, 1)), days.astype(form)
    assert is_taken_for_a_count(X, y)
    assert not is_taken_for_a_count(X, y, classes=np.unique(y))


@pytest.mark.parametrize("n_classes", [77, 150])
def test_numbered_classes_are_not_even_if_noise_moves_each_to_the_next(n_classes):
    random, truth = np.random.default_rng(0), np.arange(10 * n_classes) % n_classes
    X = random.normal(size=(n_classes, 8))[truth] + random.normal(0, 0.4, (len(truth), 8))
    assert not is_taken_for_a_count(X, clw.add_noise(truth, 0.2))
    assert not is_taken_for_a_count(X, (truth + (random.random(len(truth)) < 0.3)) % n_classes)


def test_nor_is_a_rating():
    random = np.random.default_rng(0)
    stars = random.integers(1, 6, 300)
    assert not is_taken_for_a_count(stars[:, None] + random.normal(size=(300, 1)), stars)
