import numpy as np
import pytest

from clwidgets.protocol.encoding import detach_buffers
from clwidgets.protocol.review.panels import map as row_map
from tests.protocol.asking import NOTHING_SEEN, Page, ask
from tests.review.cases import make_pets, review_of

WHOLE = [[-1, -1], [-1, 2], [2, 2], [2, -1]]


def opened(n_rows=90):
    review = review_of(*make_pets(n_rows))
    page = Page(review)
    while "places" not in (reply := ask(page.service, "map_points"))["result"]:
        assert 0 <= reply["result"]["progress"] <= 1
    return review, page, reply


def names_of_points(page, by):
    colours = ask(page.service, "map_colours", by=by)["result"]
    return np.array([*colours["names"], ""])[np.frombuffer(colours["groups"], "<i2")]


def test_a_sample_is_drawn_with_every_suspect_and_a_lasso_takes_all_the_rows(monkeypatch):
    monkeypatch.setattr(row_map, "MOST_POINTS", 50)
    review, page, reply = opened(200)
    message, (places,) = detach_buffers(reply)
    assert (message["result"], message["buffers"]) == ({"progress": 1}, ["places"])
    drawn = [page.ask("map_item", point=point)["position"] for point in range(50)]
    assert np.array_equal(np.frombuffer(places, "<f4"), review.report.map.iloc[drawn].stack())
    assert set(review.report.issues.index) <= set(drawn)
    page.ask("lasso", seen=NOTHING_SEEN, outline=WHOLE)
    assert len(review.selection) == 200


def test_the_colours_follow_the_decisions_and_the_columns():
    review, page, _ = opened()
    drawn = [page.ask("map_item", point=point)["position"] for point in range(90)]
    review.accept(0)
    assert list(names_of_points(page, "label")) == review.labels[drawn].tolist()
    assert list(names_of_points(page, "decision")) == ["" if row else "changed" for row in drawn]
    assert (names_of_points(page, "suspicion") == "suspected").sum() == len(
        review.report.issues
    ) - 1
    ages = review.report.data.original["age"][drawn]
    assert list(names_of_points(page, 2)) == ages.astype(str).tolist()


def test_each_region_is_named_by_its_commonest_group():
    generator = np.random.default_rng(0)
    places = np.vstack(
        [generator.normal(0.2, 0.03, (400, 2)), generator.normal(0.8, 0.03, (200, 2))]
    )
    groups = np.repeat([7, 3, 3, 7], [360, 40, 180, 20])
    found = np.array(row_map.regions(places, groups)[:2])
    assert found == pytest.approx(np.array([[7, 0.2, 0.2], [3, 0.8, 0.8]]), abs=0.02)
    assert row_map.regions(places, np.full(600, -1)) == []
