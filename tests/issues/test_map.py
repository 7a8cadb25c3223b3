import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

import clwidgets as clw
from clwidgets.features import projection
from tests.review.cases import make_pattern, make_tagged


def share_beside_their_like(places, kinds):
    nearest = NearestNeighbors(n_neighbors=5).fit(places).kneighbors()[1]
    return (np.asarray(kinds)[nearest] == np.asarray(kinds)[:, None]).mean()


def test_rows_that_are_alike_lie_close_and_in_the_same_places_each_time():
    pets, p, truth = make_pattern(300)
    pets.index = p.index = [f"row {number}" for number in range(300)]
    first, second = (clw.find_issues(pets, "pet", y_proba=p).map for _ in range(2))
    pd.testing.assert_frame_equal(first, second)
    assert (list(first.columns), list(first.index)) == (["x", "y"], list(pets.index))
    assert first.stack().between(0, 1).all()
    assert share_beside_their_like(first, truth + pets["shelter"]) > 0.9


def test_with_no_features_it_comes_from_the_probabilities():
    pets, p, _ = make_pattern(300)
    places = clw.find_issues(y=pets["pet"], y_proba=p).map
    assert share_beside_their_like(places, pets["pet"]) > 0.95


def test_tags_have_one():
    photos, p = make_tagged()
    places = clw.find_issues(y=photos["tags"], y_proba=p).map
    assert share_beside_their_like(places, (p > 0.5) @ [1, 2, 4]) > 0.8


def test_rows_past_the_landmarks_go_beside_their_like(monkeypatch):
    monkeypatch.setattr(projection, "LANDMARKS", 100)
    kinds, steps = np.arange(1000) % 5, []
    vectors = np.random.default_rng(0).normal(10 * np.eye(5)[kinds])
    places = projection.project(vectors, lambda *step: steps.append(step))
    assert share_beside_their_like(places, kinds) > 0.99
    assert [done for done, _ in steps] == list(range(steps[0][1] + 1))


@pytest.mark.parametrize("values", [[1], [1] * 50, [0, 1] * 20, [0, 1, 2, 3], range(30)])
def test_few_or_equal_rows_each_get_a_place(values):
    places = projection.project(np.array(values, "f")[:, None], lambda *_: None)
    assert ((places >= 0) & (places <= 1)).all()
    assert len(np.unique(places, axis=0)) == len(values)
