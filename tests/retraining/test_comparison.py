import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.datasets import make_classification, make_multilabel_classification
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import clwidgets as clw
from clwidgets.core.difference import difference_interval

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

X, TRUE = make_classification(
    1500, 6, n_informative=4, n_classes=3, n_clusters_per_class=1, class_sep=1.8, random_state=0
)
FRAME = pd.DataFrame(X).add_prefix("x").assign(label=np.array(["a", "b", "c"])[TRUE])
TRAIN = FRAME[:1000].assign(label=clw.add_noise(FRAME.label[:1000], 0.15))
TEST = FRAME[1000:]
MODEL = LogisticRegression()


def review_of(X=TRAIN, y="label", model=MODEL):
    return clw.Review(clw.find_issues(X, y, estimator=model))


@pytest.fixture
def accepted():
    review = review_of()
    review.accept(review.report.issues.index)
    return review


def test_accepting_every_suggestion_is_not_mistaken_for_a_gain(accepted):
    features = TRAIN.drop(columns="label")
    naive = [cross_val_score(MODEL, features, y).mean() for y in (TRAIN.label, accepted.labels)]
    assert naive[1] - naive[0] > 0.1
    for test in (None, TEST):
        result = accepted.compare(MODEL, test)
        assert abs(result.difference) < 0.02
        assert result.low < 0 < result.high


def test_typing_in_the_suggested_label_is_no_way_round_that():
    review = review_of()
    for label, rows in review.report.issues.groupby("suggested_label"):
        review.relabel(rows.index, label)
    assert abs(review.compare(MODEL).difference) < 0.02


def test_excluded_rows_are_still_tested():
    review = review_of()
    untouched = review.compare(MODEL)
    review.exclude(review.report.issues.index)
    result = review.compare(MODEL)
    assert (result.n_rows, result.before) == (1000, untouched.before)
    assert untouched.difference == 0
    assert abs(result.difference) < 0.02


def test_the_corrected_data_is_refused_as_a_test_set(accepted):
    with pytest.raises(clw.InputError, match="not held out"):
        accepted.compare(MODEL, accepted.corrected().sample(200, random_state=0).reset_index())


def test_it_is_refused_too_where_rows_are_not_told_apart_by_content():
    table = pd.DataFrame({"size": TRUE, "label": clw.add_noise(TRUE, 0.1)})
    review = review_of(table[:1000])
    assert review.compare(MODEL, table[1000:]).n_rows == 500
    with pytest.raises(clw.InputError, match="not held out"):
        review.compare(MODEL, review.corrected())


def test_a_few_reviewed_or_unlabelled_rows_are_left_out_of_the_test_set(accepted):
    result = accepted.compare(MODEL, pd.concat([TRAIN[:7], TEST[:2].assign(label=None), TEST[2:]]))
    assert result.n_rows == 498
    assert "7 test rows: a copy" in repr(result)
    assert "2 test rows: no label" in repr(result)


def test_a_real_gain_is_shown_and_is_what_fitting_by_hand_gives(accepted):
    nearest = KNeighborsClassifier(1)
    result = accepted.compare(nearest, TEST)
    scores = [
        nearest.fit(X[:1000], y).score(X[1000:], TEST.label) for y in (TRAIN.label, accepted.labels)
    ]
    assert [result.before, result.after] == pytest.approx(scores)
    assert result.verdict == accepted.compare(nearest).verdict == "better"


def test_every_form_of_test_set_gives_the_same_answer(accepted):
    expected = accepted.compare(RidgeClassifier(), TEST)
    for test in (
        TEST.iloc[:, ::-1].assign(extra=1),
        (TEST.drop(columns="label"), TEST.label.tolist()),
        pl.DataFrame(TEST.to_dict("list")),
    ):
        assert accepted.compare(RidgeClassifier(), test) == expected


TEXTS = [f"{'abc'[label] * 3} note number {row}" for row, label in enumerate(TRUE)]


@pytest.mark.parametrize(
    ("features", "model"),
    [(X, MODEL), (sparse.csr_matrix(X), MODEL), (TEXTS, make_pipeline(CountVectorizer(), MODEL))],
    ids=["array", "sparse", "texts"],
)
def test_other_kinds_of_features(features, model):
    review = review_of(features[:1000], TRAIN.label.tolist(), model)
    assert review.compare(model, (features[1000:], TEST.label)).before > 0.85


@pytest.mark.parametrize("model", [LogisticRegression(C=0.01), None])
def test_tags(model):
    features, tags = make_multilabel_classification(500, n_classes=3, length=200, random_state=0)
    noisy = tags[:300] ^ (np.random.default_rng(0).random((300, 3)) < 0.07)
    review = review_of(features[:300], noisy, LogisticRegression(C=0.01))
    review.accept(review.report.issues.index)
    with_test, by_folds = review.compare(model, (features[300:], tags[300:])), review.compare(model)
    assert (with_test.n_rows, by_folds.n_rows) == (200, 300)
    assert with_test.after > by_folds.after > 0.4


@pytest.mark.parametrize(
    ("test", "message"),
    [
        (TEST.drop(columns="label"), "no label column 'label'"),
        (TEST.drop(columns="x2"), "lacks the column 'x2'"),
        ((TEST, TEST.label[:5]), "numbers of rows differ"),
        ((TEST, TRUE[1000:]), "None of the true labels"),
        (X, "a pair"),
    ],
)
def test_a_bad_test_set_is_refused(test, message):
    with pytest.raises(clw.InputError, match=message):
        review_of().compare(MODEL, test)


def test_with_no_features_there_is_nothing_to_train_on():
    review = clw.Review(clw.find_issues(y=[0, 0, 1, 1], y_proba=[0.1, 0.9, 0.8, 0.9]))
    with pytest.raises(clw.InputError, match="no X"):
        review.compare(MODEL)


@pytest.mark.parametrize("copies", [1, 5])
def test_the_interval_holds_the_true_gain_about_95_times_in_100(copies):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(150), copies)
    outcomes = rng.choice([-1, 0, 1], (1000, 150), p=[0.03, 0.91, 0.06])[:, groups]
    low, high = np.transpose([difference_interval(row < 0, row > 0, groups) for row in outcomes])
    assert 0.93 < np.mean((low <= 0.03) & (high >= 0.03)) < 0.98


def test_ids_that_start_again_in_the_test_set_are_still_not_features():
    tickets, _ = clw.datasets.make_support_tickets(200)
    test, _ = clw.datasets.make_support_tickets(200, noise=0, random_state=1)

    def compare(columns):
        review = clw.Review(clw.find_issues(tickets[columns], "team"), f"{len(columns)}.db")
        return review.compare(KNeighborsClassifier(1), test=test[columns])

    assert compare(["ticket", "text", "team"]) == compare(["text", "team"])
