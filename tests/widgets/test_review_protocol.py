"""The kernel's side of the review widgets, spoken to as the page speaks to it."""

import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import clwidgets as clw
from clwidgets.widgets.encoding import to_text
from tests.review.cases import make_pets, make_tagged, review_of
from tests.widgets.asking import ask

NOTHING_SEEN = {"version": -1, "positions": [], "window": None}
MEGABYTE = 1_000_000


class Page:
    def __init__(self, review):
        self.widget = clw.ReviewWidget(review)
        self.opened = self.ask("open", seen=NOTHING_SEEN)

    def reply(self, method, **params):
        self.messages = ask(self.widget, method, **params)
        text = json.dumps(self.messages[-1], allow_nan=False, ensure_ascii=False).encode()
        assert len(text) < MEGABYTE
        return json.loads(text)

    def ask(self, method, **params):
        reply = self.reply(method, **params)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def decide(self, rows, uid):
        details = {"decision": "reject", "labels": [[0]], "as_of": [0], "seen": NOTHING_SEEN}
        return self.reply("decide", rows=rows, uid=uid, **details)

    def details(self, *positions):
        return self.ask("details", positions=positions)["details"]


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
    widget, replies = clw.ReviewWidget(review), []
    widget.send = replies.append

    def arrive(number, after, row):
        params = {"rows": [row], "decision": "reject", "labels": [[0]], "as_of": [0]}
        params["seen"] = NOTHING_SEEN
        request = {"view": "v", "id": number, "after": after, "method": "decide", "params": params}
        widget._handle_custom_msg(request, [])

    arrive(2, after=1, row=20)
    assert replies == [{"view": "v", "id": 2, "isEarly": True}]
    arrive(3, after=0, row=10)
    arrive(4, after=3, row=20)
    arrive(1, after=0, row=10)
    assert review.history["row"].tolist() == [10, 20]


def test_a_bulk_decision_takes_the_rows_that_were_counted(review):
    page, listed = Page(review), review.selection.index
    assert page.ask("offer", offer="o", version=page.opened["listing"]["version"]) == len(listed)
    review.filter("all")
    page.ask("decide_offer", offer="o", decision="reject", uid="a", seen=NOTHING_SEEN)
    assert set(review.decisions.index) == set(listed)
    assert "list has changed" in page.reply("offer", offer="p", version=0)["error"]


def test_a_failure_comes_back_as_a_reply(review):
    assert "IndexError" in Page(review).decide([10_000], "a")["error"]


def test_a_loop_in_python_sends_one_event(review):
    page = Page(review)
    for row in range(20):
        review.reject(row)
    assert [message.get("event") for message in page.messages] == [None, "changed"]


@pytest.mark.parametrize("kind", [clw.ReviewWidget, clw.IssueTable, clw.ConfidentJointMatrix])
def test_what_a_notebook_saves_has_a_summary_and_no_row_data(review, kind):
    review.reject(0, note="private remark")
    widget = kind(review)
    data, _ = widget._repr_mimebundle_()
    saved = json.dumps([data, widget.get_state(), review.report._repr_html_()])
    assert "300 rows" in data["text/html"]
    assert "Likely true label" in data["text/html"]
    assert not any(text in saved for text in ("seen on day", "p010", "private remark"))


def test_class_names_stay_text_in_the_summary():
    pets, p = make_pets()
    y = pets["pet"].replace("cat", "c<script>")
    assert "<script>" not in clw.find_issues(y=y, y_proba=p.to_numpy())._repr_html_()
    photos, p = make_tagged()
    assert "Probably missing" in clw.find_issues(photos, "tags", y_proba=p)._repr_html_()


def test_selected_cell_refuses_an_unknown_class_and_follows_the_review(review):
    matrix = clw.ConfidentJointMatrix(review, selected_cell=("cat", None))
    assert set(review.selection["given_label"]) == {"cat"}
    with pytest.raises(clw.InputError, match="fish"):
        matrix.selected_cell = ("fish", "cat")
    review.select()
    assert matrix.selected_cell is None


def test_a_spot_check_sends_nothing_that_the_model_thinks(review):
    page, sample = Page(review), review.spot_check(5)
    assert not any("opinion" in row for row in page.ask("page", offset=0)["rows"])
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


def test_huge_rows_come_in_messages_under_a_megabyte():
    pets, p = make_pets()
    wide = pd.DataFrame(np.full((90, 1500), "長" * 100, dtype=object))
    texts = [f"{number} " + "長い 文章 " * 50_000 for number in range(90)]
    page = Page(review_of(pets.assign(remark=texts).join(wide), p))
    assert len(page.opened["page"]["rows"]) == 9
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
    pictures = [detail["image"] for detail in page.details(*range(10))]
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
