import time

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as splitters
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import clwidgets as clw
from clwidgets import progress
from clwidgets.models.folds import make_folds
from tests.cases import NAMES, base_case, find, fit, flags, warning_with

CASE = base_case()
WORDS = NAMES[CASE.y]
ALL = np.arange(300)


def test_probabilities_are_scikit_learns_out_of_sample_ones():
    folds = splitters.StratifiedKFold(5, shuffle=True, random_state=0)
    expected = splitters.cross_val_predict(
        LogisticRegression(), CASE.X, CASE.y, cv=folds, method="predict_proba"
    )
    assert fit(CASE.X, WORDS).probabilities.take(ALL) == pytest.approx(expected)


@pytest.mark.parametrize(
    "cv",
    [
        10,
        splitters.KFold(3),
        splitters.RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0),
        splitters.PredefinedSplit(ALL % 4),
        [(ALL[:150], ALL[150:]), (ALL >= 150, ALL < 150)],
    ],
)
def test_any_splitter(cv):
    report = fit(CASE.X, WORDS, cv=cv)
    assert report.evaluate(NAMES[CASE.truth]).f1 > 0.95
    assert report.probabilities.take(ALL).sum(axis=1) == pytest.approx(1)


def test_rows_that_no_fold_predicts_are_unscored():
    report = fit(CASE.X, WORDS, cv=splitters.TimeSeriesSplit(2))
    assert (report.rows["label_quality"].isna() == (ALL < 100)).all()
    assert not flags(report)[:100].any()
    assert report.warnings == [warning_with(report, "100 rows", "could not be checked")]
    assert report.agreement == 1 - CASE.wrong[100:].mean()


def test_a_shuffling_splitter_with_no_seed_takes_ours():
    cv = splitters.KFold(shuffle=True)
    assert fit(CASE.X, WORDS, cv=cv).rows.equals(fit(CASE.X, WORDS, cv=cv).rows)
    assert cv.random_state is None


def test_a_class_that_a_fold_lacks_is_not_condemned():
    groups = np.where(CASE.y == 0, -1, ALL % 10)
    report = fit(CASE.X, WORDS, groups=groups)
    assert (report.rows["label_quality"].isna() == (CASE.y == 0)).all()
    assert warning_with(report, "trained on its class")


@pytest.mark.parametrize("cv", [5, splitters.GroupKFold(5), splitters.KFold(5)])
@pytest.mark.parametrize("n_groups", [20, 900])
def test_no_group_is_on_both_sides_of_a_fold(cv, n_groups):
    groups, codes = np.arange(1800) % n_groups, np.arange(1800) % 7
    if isinstance(cv, splitters.KFold):
        groups = np.sort(groups)
    folds = make_folds(cv, codes, codes, groups, 0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(1800))
    assert all(len(train) and not set(groups[train]) & set(groups[test]) for train, test in folds)


def test_a_column_of_groups_is_not_a_feature():
    frame = pd.DataFrame(CASE.X).assign(pet=WORDS, owner=ALL // 3)
    report = fit(frame, "pet", groups="owner")
    assert report.data.feature_columns == [0, 1, 2]
    assert (report.groups == ALL // 3).all()


@pytest.mark.parametrize(
    "estimator",
    [
        LinearSVC(),
        LogisticRegression(class_weight={"cat": 1.2}),
        splitters.GridSearchCV(LogisticRegression(), {"C": [0.1, 1]}, cv=2),
        make_pipeline(
            make_column_transformer((StandardScaler(), ["a", "b"])), LogisticRegression()
        ),
    ],
)
def test_any_classifier(estimator):
    frame = pd.DataFrame(CASE.X, columns=["a", "b", "c"]).assign(pet=WORDS)
    assert find(frame, "pet", estimator=estimator).evaluate(NAMES[CASE.truth]).f1 > 0.9
    assert not hasattr(estimator, "n_features_in_")


def test_a_text_pipeline_reads_a_table_of_one_text_column():
    frame = pd.DataFrame({"text": NAMES[CASE.truth], "pet": WORDS})
    model = make_pipeline(TfidfVectorizer(), LogisticRegression())
    assert find(frame, "pet", estimator=model).evaluate(NAMES[CASE.truth]).f1 > 0.9


def test_a_seed_fixes_the_result_and_leaves_global_state_alone():
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    with joblib.parallel_config(backend="threading"):
        first, second, parallel, other = [
            find(CASE.X, WORDS, estimator=ExtraTreesClassifier(5), **options).rows
            for options in ({}, {}, {"n_jobs": 2}, {"random_state": 1})
        ]
    assert first.equals(second)
    assert first.equals(parallel)
    assert not first.equals(other)
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


@pytest.mark.parametrize("cv", [5, splitters.KFold(shuffle=True)])
def test_with_no_seed_the_folds_differ_and_global_state_is_still_left_alone(cv):
    state = np.random.get_state()  # noqa: NPY002
    first, second = (make_folds(cv, CASE.X, CASE.y, None, None)[0][1] for _ in range(2))
    assert first.tolist() != second.tolist()
    assert np.random.get_state()[2] == state[2]  # noqa: NPY002


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": 1}, "at least 2"),
        ({"cv": 0.2}, "number of folds or a scikit-learn splitter"),
        ({"cv": [(ALL, ALL[:10])]}, "10 rows that it also predicts"),
        ({"cv": ALL % 5}, "PredefinedSplit"),
        ({"cv": splitters.GroupKFold()}, "groups"),
        ({"groups": ALL % 2}, "2 groups cannot be split"),
        ({"estimator": LinearRegression()}, "neither predict_proba"),
        ({"estimator": LogisticRegression}, "must be a scikit-learn classifier"),
        ({"estimator": LogisticRegression(C=-1)}, "LogisticRegression could not be fitted"),
        ({"random_state": "seed"}, "whole number"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(CASE.X, WORDS, **({"estimator": LogisticRegression()} | options))


class Slow(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        time.sleep(0.1)
        return self

    def predict_proba(self, X):
        return np.eye(3)[X.argmax(axis=1)]


@pytest.mark.parametrize(("delay", "is_shown"), [(0.01, True), (60, False)])
def test_only_long_work_shows_progress(delay, is_shown, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", delay)
    find(CASE.X, WORDS, estimator=Slow(), cv=3)
    output = capsys.readouterr()
    assert ("Cross-validating" in output.err) == is_shown
    assert output.out == ""
