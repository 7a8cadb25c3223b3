"""A review follows its report when that is replaced."""

import numpy as np
import pytest

import clwidgets as clw
from tests.review.cases import outcomes


def test_new_suggestions_reach_the_list_the_queue_and_accept(review, pets, p):
    review.accept(0)
    before, session = outcomes(review), review.session
    review.filter("all", label="cat")
    report = clw.find_issues(pets, "pet", y_proba=p[::-1].set_axis(p.index))
    session.replace_report(report)

    assert (review.report, session.report_version, outcomes(review)) == (report, 1, before)
    listed = review.selection
    assert set(listed["given_label"]) == {"cat"}
    assert listed["suggested_label"].equals(report.rows["suggested_label"][listed.index])
    fresh = clw.Review(report)
    assert review.queue(5).index.equals(fresh.queue(5).index)
    assert review.remaining() == fresh.remaining()
    row = report.issues.index[0]
    review.accept(row)
    assert review.labels[row] == report.issues["suggested_label"][row]


def test_new_classes_keep_the_decisions_and_can_be_chosen(review, pets, p):
    review.accept(0)
    review.select("cat", "dog")
    before, classes = outcomes(review), ["ant", *review.report.classes]
    wider = np.column_stack([np.zeros(len(p)), p])
    review.session.replace_report(clw.find_issues(pets, "pet", y_proba=wider, classes=classes))
    assert review.selection["is_issue"].sum() == len(review.report.issues)
    review.relabel(5, "ant")
    assert outcomes(review) == before | {5: ("relabel", "ant")}
    review.undo()
    assert outcomes(review) == before


def test_other_rows_are_refused(review, pets, p):
    with pytest.raises(clw.InputError, match="cannot change its rows"):
        review.session.replace_report(clw.find_issues(pets[1:], "pet", y_proba=p[1:]))
