import json

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw
from tests.protocol.asking import NOTHING_SEEN, ask
from tests.review.cases import make_pets, make_tagged, review_of


@pytest.fixture
def review():
    return review_of(*make_pets(300))


def test_a_loop_in_python_sends_one_event(review):
    widget, sent = clw.ReviewWidget(review), []
    widget.send = sent.append
    ask(widget._service, "open", seen=NOTHING_SEEN)
    for row in range(20):
        review.reject(row)
    assert sent == [{"events": {"changed": True}}]


@pytest.mark.parametrize("kind", [clw.ReviewWidget, clw.IssueTable, clw.ConfidentJointMatrix])
def test_what_a_notebook_saves_has_a_summary_and_no_row_data(review, kind):
    review.reject(0, note="private remark")
    widget = kind(review)
    data, _ = widget._repr_mimebundle_()
    saved = json.dumps([data, widget.get_state(), review.report._repr_html_()])
    assert "300 rows" in data["text/html"]
    assert "Likely true label" in data["text/html"]
    assert not any(text in saved for text in ("seen on day", "p010", "private remark"))


def test_the_summary_quotes_no_warning_and_follows_a_new_report(review):
    widget, report = clw.ReviewWidget(review), review.report
    with review.session.working() as session:
        session.replace_report(report.revised(report.findings, ["Row 'p010' is unreadable."]))
    assert "has 1 warning." in widget.get_state()["_summary"]
    assert "p010" not in widget.get_state()["_summary"]


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
@pytest.mark.parametrize(("n_tags", "n_listed"), [(48, 48), (130, 100)])
def test_the_summary_lists_every_tag_or_says_that_it_does_not(n_tags, n_listed):
    p = np.random.default_rng(0).random((200, n_tags))
    y = pd.DataFrame(p > 0.5).rename(columns="tag-{}".format)
    data, _ = clw.ReviewWidget(clw.Review(clw.find_issues(y=y, y_proba=p)))._repr_mimebundle_()
    assert data["text/html"].count("tag-") == n_listed
    assert (f"has all {n_tags} tags" in data["text/html"]) == (n_listed < n_tags)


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
