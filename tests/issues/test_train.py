"""`find_issues(..., train=)`. The data is simulated, or scikit-learn's digits."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import clwidgets as clw
from tests.cases import find, warning_with
from tests.photographs import MEAN_COLOUR, draw, make_photos

COLUMNS = list("abcde")
OTHER = {"cat": "dog", "dog": "fox", "fox": "cat"}


def make_sets(n_test=90):
    """Both are indexed from 0. Row 1 of the test set is mislabelled, and row 2 is a leak."""
    X, y = make_blobs(300 + n_test, 5, centers=3, random_state=1)
    table = pd.DataFrame(X, columns=COLUMNS).assign(kind=np.array(list(OTHER))[y])
    test, train = table[300:].reset_index(drop=True), table[:300].copy()
    test.loc[1, COLUMNS] = 1.2 * train[train.kind == test.kind[1]][COLUMNS].mean()
    test.loc[1, "kind"] = OTHER[test.kind[1]]
    test.loc[2] = train.loc[70]
    return test, train


def run(test, train, y="kind", **options):
    return find(test, y, train=train, **({"estimator": LogisticRegression()} | options))


def assert_found(report):
    assert report.issues.index.tolist() == [1]
    assert report.leaks.train_row.to_dict() == {2: 70}


def test_the_result_is_that_of_fitting_there_oneself():
    test, train = make_sets()
    model = LogisticRegression().fit(train[COLUMNS], train.kind)
    by_hand = find(test, "kind", y_proba=model.predict_proba(test[COLUMNS]))
    report = run(test, train)
    pd.testing.assert_frame_equal(report.rows, by_hand.rows)
    assert_found(report)
    assert report.warnings == []
    assert report.encoded.matrix.shape == (90, 5)
    assert report.train.data.frame.equals(train)


@pytest.mark.parametrize("options", [{}, {"encoder": PCA(3)}, {"method": "posterior"}])
def test_the_default_model_and_an_encoder_are_fitted_there(options):
    test, train = make_sets()
    assert_found(run(test, train, estimator=None, **options))


def test_no_test_row_shapes_the_scales():
    test, train = make_sets()
    first = run(test, train, estimator=None)
    test.loc[50:, "a"] *= 1000
    second = run(test, train, estimator=None)
    assert np.array_equal(first.encoded.matrix[:50], second.encoded.matrix[:50])


@pytest.mark.parametrize(
    "form",
    [
        lambda t: t[t.columns[::-1]],
        lambda t: t.assign(source="crawl", weight=np.arange(len(t)) % 7),
        lambda t: (t[COLUMNS], t.kind.to_numpy()),
        lambda t: (t, "kind"),
        lambda t: t.assign(kind=t.kind.astype("category")),
        lambda t: t.assign(a=t.a.map(repr)),
        pl.from_pandas,
    ],
)
def test_forms_of_a_training_table(form):
    test, train = make_sets()
    assert_found(run(test, form(train)))


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_matrix])
def test_arrays(kind):
    test, train = ((kind(t[COLUMNS].to_numpy()), t.kind.tolist()) for t in make_sets())
    assert_found(run(test[0], train, test[1]))


def test_a_leak_is_named_by_the_index_of_each_set():
    test, train = make_sets()
    train.index = pd.MultiIndex.from_product([["old", "new"], range(150)])
    leaks = run(test.rename(index="row {}".format), train).leaks
    assert leaks.train_row.to_dict() == {"row 2": ("old", 70)}


def test_ids_that_start_again_are_not_compared_or_read():
    test, train = (table.assign(id=range(len(table))) for table in make_sets())
    report = run(test, train, estimator=None)
    assert_found(report)
    assert not report.features.used["id"]
    assert_found(run(test, train.drop(columns="id")))


def test_a_column_that_train_lacks_is_named_and_can_be_left_out():
    test, train = make_sets()
    with pytest.raises(clw.InputError, match=r"train lacks the column 'b'.*features="):
        run(test, train.drop(columns="b"))
    assert_found(run(test, train.drop(columns="b"), features=list("acde")))


def test_a_recoding_of_the_label_is_hidden_even_beside_a_few_test_rows():
    test, train = (t.assign(code=t.kind.map({"cat": 1, "dog": 2, "fox": 3})) for t in make_sets(6))
    report = run(test, train)
    assert not report.features.used["code"]
    assert_found(report)


@pytest.mark.parametrize("n_rows", [3, 8, 20])
def test_a_small_test_set_borrows_its_thresholds(n_rows):
    report = run(*make_sets(n_rows))
    assert_found(report)
    assert report.thresholds.min() > 0.9
    assert report.warnings == []
    assert report.outliers.empty
    assert report.confident_joint.to_numpy().sum() <= n_rows


def test_a_class_that_the_test_set_lacks_is_still_suggested():
    test, train = make_sets()
    foxes = test.index[test.kind == "fox"].difference([1])
    report = run(test.loc[foxes].assign(kind="cat"), train)
    assert report.classes == list(OTHER)
    assert (report.issues.suggested_label == "fox").mean() == 1 and len(report.issues) > 15


def test_a_class_that_train_lacks_is_left_unscored():
    test, train = make_sets()
    report = run(test, train[train.kind != "fox"])
    foxes = report.rows[test.kind == "fox"]
    assert foxes.label_quality.isna().all() and not foxes.is_issue.any()
    assert warning_with(report, "train has too few rows", "fox") and len(report.warnings) == 1


def test_spellings_and_marks_are_read_across_both_sets():
    test, train = make_sets()
    test.loc[5, "kind"] = test.kind[5].upper()
    train.loc[:2, "kind"] = "?"
    report = run(test, train)
    assert report.classes == list(OTHER)
    assert_found(report)
    review = clw.Review(report)
    review.accept([1])
    assert (review.corrected().kind != test.kind).tolist() == [row == 1 for row in test.index]


def test_given_probabilities_are_kept_and_train_shows_the_leaks():
    test, train = make_sets()
    model = LogisticRegression().fit(train[COLUMNS], train.kind)
    assert_found(find(test, "kind", y_proba=model.predict_proba(test[COLUMNS]), train=train))
    assert_found(run(test, train, estimator=FrozenEstimator(model)))


def test_a_test_set_that_is_part_of_train_is_warned_of():
    _, train = make_sets()
    report = run(train[:60], train)
    assert warning_with(report, "Most rows of X have a copy in train")
    assert report.leaks.train_row.tolist() == list(range(60))


@pytest.mark.parametrize("form", [list, "|".join])
@pytest.mark.parametrize("n_rows", [12, 150])
def test_tags(form, n_rows):
    test, train = make_sets(n_rows)
    tags = {"cat": ["pet", "quiet"], "dog": ["pet"], "fox": ["wild", "quiet"]}
    test, train = (t.assign(kind=[form(tags[kind]) for kind in t.kind]) for t in (test, train))
    report = run(test, train, classes=["pet", "quiet", "wild"])
    assert report.is_multilabel
    assert_found(report)
    assert report.class_summary.rows.max() < n_rows


def test_one_hot_columns_are_matched_by_name():
    test, train = (t.drop(columns="kind").join(pd.get_dummies(t.kind)) for t in make_sets())
    assert_found(run(test, train[train.columns[::-1]], list(OTHER)))


@pytest.mark.parametrize("model", [None, make_pipeline(TfidfVectorizer(), LogisticRegression())])
def test_texts(model):
    tickets, truth = clw.datasets.make_support_tickets()
    texts, teams = tickets.text.tolist(), list(truth)
    new = ["My parcel was left with the wrong neighbour by the courier", texts[7].upper()]
    report = run(new, (texts, teams), ["billing", teams[7]], estimator=model)
    assert report.rows.suggested_label.tolist() == ["delivery", teams[7]]
    assert texts[report.leaks.train_row[1]] == texts[7] and 0 not in report.leaks.index


def test_both_sets_read_no_label_and_placeholders_alike():
    test, train = (each.replace({"fox": "unknown"}) for each in make_sets())
    test.loc[5, "kind"], train.loc[:20, "kind"] = "?", "?"
    report = run(test, train)
    assert report.classes == ["cat", "dog", "unknown"]
    assert pd.isna(report.rows.given_label[5])
    assert "unknown" not in set(report.rows.query("given_label != 'unknown'").suggested_label)


def test_images_as_arrays():
    X, y = load_digits(return_X_y=True)
    images = X.reshape(-1, 8, 8)
    report = run(images[595:700], (images[:600], y[:600]), y[595:700], estimator=None, cv=2)
    assert report.leaks.train_row.to_dict() == {n: 595 + n for n in range(5)}
    assert report.agreement > 0.85


def test_photographs_with_a_broken_file_in_each_set():
    train = make_photos().set_axis(range(100, 124))
    train.loc[105, "path"] = "lost.png"
    draw("disc", 3).save("copy.png")
    draw("stripes", 99).save("new.png")
    test = pd.DataFrame({"path": ["copy.png", "new.png", "lost.png"], "label": "disc"})
    report = find(test, "label", train=train, encoder=MEAN_COLOUR)
    assert report.leaks.train_row.to_dict() == {0: 103}
    assert report.rows.suggested_label[1] == "stripes"
    assert warning_with(report, "row 105", "left out of train")
    assert warning_with(report, "row 2", "unscored")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="kind"), "train has no label column 'kind'"),
        (lambda t: t.to_numpy(), "train must be a DataFrame"),
        (lambda t: (t[COLUMNS].to_numpy(), t.kind), "train X is an array"),
        (lambda t: (t[COLUMNS], t.kind[:5]), "train y"),
        (lambda t: t[:0], "no rows"),
        (lambda t: t.assign(kind=None), "No row of train has a label"),
        (lambda t: t.assign(kind="cat"), "needs two classes"),
        (lambda t: t.assign(kind=pd.factorize(t.kind)[0]), "in the same values"),
        (lambda t: (t[COLUMNS], pd.get_dummies(t.kind)), "same form"),
    ],
)
def test_a_training_set_that_cannot_serve_is_refused(change, message):
    test, train = make_sets()
    with pytest.raises(clw.InputError, match=message):
        run(test, change(train))


def test_what_train_needs_and_what_needs_train():
    test, train = make_sets()
    with pytest.raises(clw.InputError, match="there is no X"):
        find(y=[0, 1], y_proba=[0.1, 0.9], train=train)
    with pytest.raises(clw.InputError, match="Leave cv out"):
        run(test, train, cv=[([0], [1])])
    with pytest.raises(clw.InputError, match="Pass train="):
        _ = run(test, None).leaks


@pytest.mark.parametrize("form", [str, lambda kind: [kind]])
def test_a_merge_keeps_the_borrowed_thresholds(form):
    test, train = make_sets(3)
    train.loc[train.index[train.kind == test.kind[0]][::2], "kind"] = "other"
    name = test.kind[0]
    test, train = (t.assign(kind=list(map(form, t.kind))) for t in (test, train))
    review = clw.Review(run(test, train, estimator=LogisticRegression(max_iter=1000)))
    review.rename_class("other", name)
    assert_found(review.report)
    assert review.report.thresholds.to_numpy().min() > 0.8


def test_the_training_labels_of_leaks_follow_a_rename():
    test, train = make_sets(30)
    review = clw.Review(run(pd.concat([test, train[:1]], ignore_index=True), train))
    review.rename_class(train.kind.iloc[0], "renamed")
    leak = review.report.leaks.loc[len(test)]
    assert leak["given_label"] == leak["train_label"] == "renamed"


def unlabelled_sets():
    test, train = make_sets()
    bare, tags = test[COLUMNS], train.kind.map({"cat": ["a"], "dog": ["a", "b"], "fox": ["b"]}.get)
    yield "gaps", (bare.assign(kind=None), "kind", train)
    yield "marks", (bare.assign(kind="?"), "kind", train)
    yield "no column", (bare, "kind", train)
    yield "no y", (bare.to_numpy(), None, (train[COLUMNS].to_numpy(), train.kind.tolist()))
    yield "one-hot", (bare, list(OTHER), train[COLUMNS].join(pd.get_dummies(train.kind)))
    yield "tags", (bare, "kind", train.assign(kind=tags))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("form", "given"), dict(unlabelled_sets()).items())
def test_rows_with_no_labels_at_all_get_suggestions(form, given):
    (X, y, train), truth = given, make_sets()[0].kind[3:].tolist()
    report = run(X, train, y)
    if form == "tags":
        truth = [{"cat": ["a"], "dog": ["a", "b"], "fox": ["b"]}[kind] for kind in truth]
    assert report.rows.suggested_label[3:].tolist() == truth
    assert report.headline.endswith("0 suspected · 90 with no label")
    assert report.error_probability.isna().all()
    review = clw.Review(report)
    review.accept(report.rows.index)
    assert review.labels[3:].tolist() == truth
    with pytest.raises(clw.InputError, match="No row of X was given a label"):
        review.compare(LogisticRegression())
