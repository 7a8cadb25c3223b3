"""The review's service, spoken to as the page speaks to it."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import clwidgets as clw
from clwidgets.protocol.encoding import to_text
from tests.protocol.asking import NOTHING_SEEN, Page
from tests.review.cases import make_pattern, make_pets, make_tagged, review_of


@pytest.fixture
def review():
    return review_of(*make_pets(300))


def test_a_message_delivered_twice_counts_once(review):
    page = Page(review)
    for uid, row in [("a", 0), ("b", 1), ("a", 0)]:
        page.decide([row], uid)
    for _ in range(2):
        page.ask("step", seen=NOTHING_SEEN, uid="c", kind="undo")
    assert review.history["action"].tolist() == ["decide", "decide", "undo"]


def test_an_undo_of_nothing_does_nothing_when_it_is_repeated(review):
    page = Page(review)
    for _ in range(2):
        page.ask("step", seen=NOTHING_SEEN, uid="a", kind="undo")
        page.decide([0], "b")
    assert review.history["action"].tolist() == ["decide"]


def test_an_undo_that_names_its_action_spares_a_later_one_and_the_cursor(review):
    page = Page(review)
    assert page.decide([0], "a")["result"]["status"]["next"] == {"undo": "a", "redo": None}
    review.reject(10)
    reply = page.ask("step", seen=NOTHING_SEEN, uid="b", kind="undo", wanted="a")
    assert (review.decisions.index.tolist(), reply["cursor"]) == ([10], None)


def test_requests_that_overtake_each_other_are_served_in_order(review):
    page, replies = Page(review), []

    def arrive(number, after, row):
        params = page.rejection([row], f"action {number}")
        request = {"view": "w", "id": number, "after": after, "method": "decide", "params": params}
        page.service.answer(request, replies.append)

    arrive(2, after=1, row=20)
    assert replies == [{"view": "w", "id": 2, "isEarly": True}]
    arrive(3, after=0, row=10)
    arrive(4, after=3, row=20)
    arrive(1, after=0, row=10)
    assert review.history["row"].tolist() == [10, 20]


def test_a_bulk_decision_takes_the_rows_that_were_counted(review):
    review.filter("suspected")
    page, listed = Page(review), review.selection.index
    assert page.ask("offer", offer="o", version=page.opened["listing"]["version"]) == len(listed)
    review.filter("all")
    page.ask("decide_offer", offer="o", decision="reject", uid="a", seen=NOTHING_SEEN)
    assert set(review.decisions.index) == set(listed)
    assert "list has changed" in page.reply("offer", offer="p", version=0)["error"]


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"rows": [-1]}, "no row -1"),
        ({"rows": ["0"]}, "decide: Expected `int`, got `str` - at `$.rows[0]`"),
        ({"labels": [[9]]}, "no class 9"),
        ({"labels": [[0], [0]]}, "ValueError"),
        ({"decision": "rejekt"}, "Invalid enum value 'rejekt'"),
        ({"notes": ""}, "unknown field `notes`"),
        ({"seen": {}}, "missing required field `reportVersion`"),
        ({"classes_key": 0}, "classes have changed"),
    ],
)
def test_a_bad_request_gets_an_error_and_saves_nothing(review, changes, error):
    page = Page(review)
    assert error in page.reply("decide", **page.rejection([0], "a") | changes)["error"]
    assert review.history.empty


def test_only_a_whole_request_for_a_marked_method_is_served(review):
    page, replies = Page(review), []
    assert "no request 'announce_change'" in page.reply("announce_change")["error"]
    page.service.answer({"view": "w"}, replies.append)
    assert replies == [{"error": "Request: Object missing required field `id`."}]


def test_a_new_report_brings_a_new_setup_and_new_examples():
    photos, p = make_tagged()
    review = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
    review.filter("suspected")
    page, rows = Page(review), range(10)
    seen = NOTHING_SEEN | {"reportVersion": 0}
    assert "setup" not in page.ask("sync", seen=seen)
    before = page.details(*rows)
    page.ask("offer", offer="o", version=page.opened["listing"]["version"])

    assert page.ask("rescore", seen=seen, aggregator="mean")["setup"]["reportVersion"] == 1
    assert before != page.details(*rows) == Page(review).details(*rows)
    late = page.reply("decide_offer", seen=seen, uid="a", offer="o", decision="accept")
    assert "list has changed" in late["error"]
    assert "result" in page.decide([0], "b")


def test_the_whole_queue_cannot_be_decided_at_once(review):
    page = Page(review)
    reply = page.reply("offer", offer="o", version=page.opened["listing"]["version"])
    assert "Pick rows, or choose a list" in reply["error"]


def test_rows_stay_as_a_page_showed_them_and_the_others_follow_the_queue():
    pets, p, truth = make_pattern()
    review = review_of(pets, p)
    page = Page(review)
    seen = NOTHING_SEEN | {"reportVersion": 0, "listingVersion": page.opened["listing"]["version"]}

    def rows(method, offset, *shown):
        shown = [(10 * n, [row["position"] for row in each]) for n, each in enumerate(shown)]
        return page.ask(method, seen=seen | {"shown": shown}, offset=offset)["rows"]

    first = page.opened["page"]["rows"]
    second = rows("ahead", 10, first)[:10]
    review.record(pd.Series(truth)[review.queue(600).index[-300:]])
    queued = review.queue(600).index.difference([row["position"] for row in first], sort=False)
    assert [row["position"] for row in rows("ahead", 10, first)] == queued[:30].tolist()
    assert rows("page", 0, first) == first

    # The page was turned before that reply came, and so shows rows from the order before.
    late = rows("page", 10, first, second)
    assert [row["name"] for row in late] == [row["name"] for row in second]
    assert sorted(review.session.listing.positions) == list(range(600))


def test_a_failed_refit_is_shown_and_stops_no_decision(review, monkeypatch):
    page = Page(review)
    monkeypatch.setattr(review.session.queue._learner, "ranking", lambda checked: 1 / 0)
    page.decide([0], "a")
    review.session.queue._background.join()
    assert "ZeroDivisionError" in page.reply("errors_left")["error"]
    assert "result" in page.decide([1], "b")


def test_a_spot_check_sends_nothing_that_the_model_thinks(review):
    page, sample = Page(review), review.spot_check(5)
    rows = page.ask("page", seen=NOTHING_SEEN, offset=0)["rows"]
    assert not any("opinion" in row for row in rows)
    (detail,) = page.details(int(sample.index[0]))
    assert (detail["evidence"], len(detail["examples"])) == ([], 1)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (2**53 + 1, "9007199254740993"),
        (np.float32("nan"), ""),
        (pd.NaT, ""),
        (np.inf, "inf"),
        (123456789.0, "123456789"),
        (np.float32(0.1), "0.1"),
        (np.True_, "True"),
        ("a\ud800", "a?"),
        (pd.Timestamp("2020-01-02"), "2020-01-02"),
    ],
)
def test_values_travel_as_readable_text(value, text):
    assert to_text(value) == text


def test_a_large_whole_number_stays_exact_beside_a_fraction():
    pets, p = make_pets()
    page = Page(review_of(pets[["pet", "weight"]].assign(serial=2**53 + 1), p))
    assert page.opened["page"]["rows"][0]["cells"][1] == "9007199254740993"


@pytest.mark.slow
def test_huge_rows_come_in_messages_under_a_megabyte():
    pets, p = make_pets()
    wide = pd.DataFrame(np.full((90, 1500), "長" * 100, dtype=object))
    texts = [f"{number} " + "長い 文章 " * 50_000 for number in range(90)]
    page = Page(review_of(pets.assign(remark=texts).join(wide), p))
    assert len(page.ask("ahead", seen=NOTHING_SEEN, offset=10)["rows"]) == 30
    assert 0 < len(page.details(*range(10))) < 10


def test_a_dense_joint_of_a_thousand_classes_comes_in_small_pieces():
    generator = np.random.default_rng(0)
    y, likely = generator.integers(1000, size=(2, 20_000))
    p = np.full((20_000, 1000), 1e-4, dtype=np.float32)
    p[np.arange(20_000), y] += 0.3
    p[np.arange(20_000), likely] += 0.6
    with pytest.warns(clw.LabelWarning):
        report = clw.find_issues(y=y, y_proba=p, classes=range(1000))
    page = Page(clw.Review(report))
    cells = np.array(page.ask("overview", top=0, left=0, span=1000)["cells"])
    assert (report.findings.counts[cells[:, 0], cells[:, 1]] == cells[:, 2]).all()
    assert cells[:, 2].max() == page.opened["setup"]["pairs"][0][2]


def test_each_kind_of_image_is_shown_or_explained(tmp_path):
    (tmp_path / "broken.png").write_text("not a picture")
    Image.new("I;16", (9, 9), 4000).save("deep.png")
    shown = [
        np.ones((9, 9)),
        np.zeros((3, 9, 9)),
        Image.new("P", (900, 90)),
        tmp_path / "deep.png",
        {"bytes": (tmp_path / "deep.png").read_bytes()},
    ]
    explained = {
        "No such file": "absent.png",
        "not an image, or is damaged": "broken.png",
        "never fetched": "https://example.org/a.png",
        "no image": None,
        "shape (4,)": np.arange(4),
    }
    images = [*shown, *explained.values()] * 9
    page = Page(review_of(*make_pets(), images=images))
    wanted = [(position, "item") for position in range(10)]
    pictures = [picture for *_, picture in page.wait_for(10, "pictures", wanted=wanted)]
    assert all(picture["url"].startswith("data:image/") for picture in pictures[:5])
    assert all(cause in p["problem"] for cause, p in zip(explained, pictures[5:], strict=True))


@pytest.mark.parametrize(
    ("images", "cause"),
    [(np.zeros((90, 64)), "Reshape"), (np.zeros((5, 8, 8)), "differ"), ("photo", "no column")],
)
def test_unusable_images_are_refused(images, cause):
    with pytest.raises(clw.InputError, match=cause):
        review_of(*make_pets(), images=images)


@pytest.mark.parametrize(
    ("render", "kind"),
    [
        (lambda row: f"<b>{row['tag']}</b>", "text"),
        (lambda row: row.to_frame(), "html"),
        (lambda row: Figure().subplots(), "image"),
        (lambda row: row["absent"], "problem"),
    ],
)
def test_only_an_object_that_declares_itself_html_is_markup(render, kind):
    (detail,) = Page(review_of(*make_pets(), render=render)).details(0)
    assert list(detail["rendered"]) == [kind]


def test_a_spot_check_shows_and_keeps_a_label_that_came_in_bulk():
    pets, p = make_pets()
    pets.loc[:1, "pet"] = None
    review = review_of(pets, p)
    review.accept([0, 1])
    page, label = Page(review), review.labels[0]
    review.session.store.log_rows("spot_check", np.array([0]), None)
    review.filter("spot_check")
    shown = page.ask("page", seen=NOTHING_SEEN, offset=0)
    (row,) = shown["rows"]
    assert row["given"] == [review.report.classes.index(label)]
    assert shown["verdicts"] == [[0, None, ""]]
    assert [each["code"] for each in page.details(0)[0]["examples"]] == row["given"]
    page.ask("decide", **page.rejection([0], "1") | {"labels": [row["given"]]})
    assert review.decisions.loc[0, ["decision", "label", "bulk"]].tolist() == [
        "accept",
        label,
        False,
    ]


def test_no_chance_is_sent_from_before_enough_suspects_were_decided(review):
    page = Page(review)
    first = page.opened["page"]["rows"]
    shown = [row["position"] for row in first]
    review.record(review.labels[review.queue(30).index[10:]])
    review.queue()
    versions = {"reportVersion": 0, "listingVersion": page.opened["listing"]["version"]}
    seen = NOTHING_SEEN | versions | {"shown": [[0, shown]]}
    opinions = [row["opinion"] for row in page.ask("ahead", seen=seen, offset=0)["rows"]]
    assert opinions[:10] == [row["opinion"] for row in first]
    assert [each["errorProbability"] is None for each in opinions] == [True] * 10 + [False] * 20
    assert sorted(review.session.listing.opinions.rank) == list(range(1, 301))


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
def test_the_advice_to_look_at_some_suspects_goes_once_that_is_done():
    generator = np.random.default_rng(0)
    chances = generator.random(2000)
    y = pd.Series(generator.random(2000) < chances)
    review = clw.Review(clw.find_issues(y=y, y_proba=chances))
    assert "hard to predict" in Page(review).opened["status"]["warnings"][0]
    review.record(y[review.queue(20).index])
    status = Page(review).opened["status"]
    assert (status["warnings"], status["falseAlarms"]) == ([], 20)
