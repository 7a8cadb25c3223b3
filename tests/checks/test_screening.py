"""Outliers, overlapping classes, and how a report computes and keeps what it screens for."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, make_blobs, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import clwidgets as clw
from clwidgets.checks.tables import duplicate_positions
from clwidgets.features.copies import finding
from tests.cases import find
from tests.photographs import make_photos

DIGITS = load_digits(return_X_y=True)


def blobs_report(**options):
    """Rows 0 and 1 are copies with one label, and rows 2 and 3 with two."""
    X, y = make_blobs(200, 4, centers=3, random_state=0)
    X[1], y[1], X[3], y[3] = X[0], y[0], X[2], (y[2] + 1) % 3
    X[9] = 50
    table = pd.DataFrame(X, [f"r{n}" for n in range(200)]).add_prefix("x").assign(y=y)
    return find(table, "y", estimator=LogisticRegression(), **options)


def test_the_tables_are_on_the_users_index():
    report = blobs_report()
    assert report.duplicates.index.tolist() == ["r2", "r3", "r0", "r1"]
    assert report.duplicates.labels_differ.tolist() == [True, True, False, False]
    assert report.duplicates.group.tolist() == [1, 1, 0, 0]
    assert report.outliers.index.tolist() == ["r9"] == [report.outlier_score.idxmax()]


def test_given_probabilities_nothing_is_searched_until_it_is_read_or_twice(monkeypatch):
    fitted = blobs_report()
    with monkeypatch.context() as patch:
        patch.setattr(finding, "find_copies", None)
        report = find(fitted.data.frame, "y", y_proba=fitted.probabilities.take(np.arange(200)))
    copies = report.duplicates
    monkeypatch.setattr(finding, "find_copies", None)
    assert len(copies) == 4 and not report.is_encoded
    assert pickle.loads(pickle.dumps(report)).duplicates.equals(copies)


def test_of_groups_whose_labels_differ_the_most_doubtful_comes_first():
    labels = clw.find_issues(y=list("aaababab"), y_proba=[0.5] * 8).labels
    quality = np.array([0.1, 0.2, 0.8, 0.9, np.nan, np.nan, 0.9, 0.2])
    order = duplicate_positions(np.arange(8) // 2, labels, quality)
    assert order.tolist() == [6, 7, 3, 2, 4, 5, 0, 1]


def test_other_labels_keep_the_copies_and_change_what_differs():
    report = blobs_report()
    groups, codes = report.screening.copy_groups, report.labels.codes.copy()
    codes[3] = codes[2]
    other = replace(report, labels=replace(report.labels, codes=codes))
    assert other.screening.copy_groups is groups and other.encoded is report.encoded
    assert not other.duplicates.labels_differ.any()


def test_a_search_runs_once_and_holds_up_no_other(monkeypatch):
    report = blobs_report(groups=range(200))  # so that the folds need no search
    started, may_end, calls = Event(), Event(), []

    def slow(*arguments, search=finding.find_copies):
        calls.append(started.set())
        assert may_end.wait(60)
        return search(*arguments)

    monkeypatch.setattr(finding, "find_copies", slow)
    with ThreadPoolExecutor() as threads:
        waiting = [threads.submit(lambda: report.screening.copy_groups) for _ in range(3)]
        assert started.wait(60)
        assert len(report.outliers) == 1 and not any(each.done() for each in waiting)
        may_end.set()
    assert len(calls) == len({id(each.result()) for each in waiting}) == 1


@pytest.mark.parametrize("name", ["duplicates", "leaks", "outliers", "outlier_score"])
def test_with_no_x_it_says_what_is_needed(name):
    with pytest.raises(clw.InputError, match="Pass X"):
        getattr(find(y=[0, 0, 1, 1], y_proba=[0.1, 0.2, 0.8, 0.9]), name)


def test_photographs_need_an_encoder_for_more_than_exact_copies():
    photos = make_photos()
    photos.loc[1, "path"] = photos.path[2]
    for row in (5, 6):
        Path(photos.path[row]).write_bytes(b"")
    report = find(photos, "label", y_proba=(photos.label == "stripes") * 0.8 + 0.1)
    with pytest.warns(clw.LabelWarning, match='Only exact copies.*encoder="pretrained"'):
        assert report.duplicates.index.tolist() == [1, 2]
    with pytest.raises(clw.InputError, match='"pretrained" as encoder='):
        _ = report.outliers


@pytest.mark.parametrize(
    "X",
    [
        [[1.0], [2.0], [3.0], [4.0]],
        np.zeros((4, 3)),
        ["", "", "", ""],
        ["a", "?", "!", "b"],
        np.ones((4, 2, 2)),
    ],
)
def test_the_least_data_gives_finite_scores(X):
    report = find(X, [0, 0, 1, 1], y_proba=[0.1, 0.2, 0.8, 0.9])
    assert np.isfinite(report.outlier_score).all()
    assert len(report.duplicates) == (4 if np.ndim(X) == 3 else 0)


@pytest.mark.parametrize(
    "data",
    [DIGITS, load_breast_cancer(return_X_y=True), make_moons(2000, noise=0.25, random_state=0)],
)
def test_wrong_labels_and_borders_are_not_outliers(data):
    X, y = data[0], clw.add_noise(data[1], 0.05)
    report = find(X, y, estimator=KNeighborsClassifier(15))
    flagged = report.screening.outliers.flagged
    assert flagged.mean() < 0.01 and flagged[y != data[1]].mean() < 0.05


@pytest.mark.parametrize("kind", ["noise", "one image", "one image, noisy"])
def test_junk_under_assorted_labels_is_found(kind):
    random = np.random.default_rng(0)
    junk = random.integers(0, 17, (80 if kind == "noise" else 1, 64))
    junk = junk + random.normal(size=(80, 64)) * (kind == "one image, noisy")
    X, y = np.vstack([DIGITS[0], junk]), np.append(DIGITS[1], random.integers(0, 10, 80))
    flagged = find(
        X.reshape(-1, 8, 8), y, estimator=KNeighborsClassifier(15)
    ).screening.outliers.flagged
    assert flagged[-80:].mean() > 0.95 and flagged[:-80].mean() < 0.01


def test_error_pages_and_blanks_among_texts_are_found():
    tickets, _ = clw.datasets.make_support_tickets()
    texts = [*tickets.text, *["404 Not Found"] * 30, "", ""]
    report = find(texts, [*tickets.team, *tickets.team[:31], None])
    assert set(report.outliers.index) >= set(range(600, 631))
    assert 631 not in report.outliers.index and len(report.outliers) < 37


def test_gibberish_among_short_and_varied_texts_is_found(shared_data):
    news, random = pd.read_csv(shared_data / "real" / "hausa_news.csv"), np.random.default_rng(0)
    letters = random.choice(list("abcdefghijklmnopqrstuvwxyz"), (20, 8, 6))
    gibberish = [" ".join(map("".join, words)) for words in letters]
    flagged = find(
        [*news.text, *gibberish], [*news.label, *news.label[:20]]
    ).screening.outliers.flagged
    assert flagged[-20:].mean() >= 0.75 and flagged[:-20].mean() < 0.005


def test_a_test_set_is_measured_against_its_training_set():
    X, y = DIGITS
    junk = np.random.default_rng(0).integers(0, 17, (10, 64))
    test = np.vstack([X[:10], junk]), [*y[:10], *range(10)]
    report = find(*test, train=(X[10:], y[10:]), estimator=KNeighborsClassifier())
    assert sorted(report.outliers.index) == list(range(10, 20))


def test_overlap_has_each_pair_once_and_the_most_confused_first():
    given, likely = list("aaaaaaaabbbbbbbccccccc"), list("aaaaaaabbbbbbbcccccbbb")
    probabilities = pd.get_dummies(likely) * 0.85 + 0.05
    overlap = find(y=given, y_proba=probabilities).class_overlap
    assert overlap.drop(columns="share").to_numpy().tolist() == [
        ["c", "b", 4, 3, 1],
        ["a", "b", 1, 1, 0],
    ]
    assert overlap.share.tolist() == [4 / 14, 1 / 15]


def test_tags_overlap_where_one_stands_in_for_another():
    truth = np.random.default_rng(0).random((600, 4)) < 0.3
    tags, swapped = truth.copy(), np.flatnonzero(truth[:, 1] & ~truth[:, 3])[:12]
    tags[swapped, 1], tags[swapped, 3] = False, True
    overlap = find(y=tags, y_proba=truth * 0.96 + 0.02).class_overlap
    assert overlap[["class_a", "class_b", "rows"]].to_numpy().tolist() == [[3, 1, 12]]
