"""The user's own model, from scikit-learn or a library that follows it."""

import joblib
import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as resampling
from imblearn.under_sampling import RandomUnderSampler
from lightgbm import LGBMClassifier
from scipy import sparse
from sklearn import clone, config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, StackingClassifier, VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, recall_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC
from xgboost import XGBClassifier

import clwidgets as clw
from tests.cases import NAMES, base_case, find, flags, tagged_case, warning_with

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

CASE, TAGS = base_case(), tagged_case()
X, Y, TRUE = pd.DataFrame(CASE.X, columns=["a", "b", "c"]), NAMES[CASE.y], NAMES[CASE.truth]
XGBOOST = XGBClassifier(n_estimators=5, max_depth=2, n_jobs=1)
LIGHTGBM = LGBMClassifier(n_estimators=15, num_leaves=3, n_jobs=1, verbose=-1)
MEMBERS = [("bayes", GaussianNB()), ("nearest", KNeighborsClassifier(9))]
MODELS = {
    "xgboost": XGBOOST,
    "lightgbm": LIGHTGBM,
    "search over xgboost": GridSearchCV(XGBOOST, {"max_depth": [2]}, cv=2),
    "resampling": resampling(StandardScaler(), SMOTE(), XGBOOST),
    "stacking": StackingClassifier(MEMBERS, cv=2),
    "voting": VotingClassifier(MEMBERS, voting="soft"),
}
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def given_review():
    return clw.Review(find(X, Y, y_proba=CASE.proba))


def check_every_use(model):
    report = find(X, Y, estimator=model, cv=2)
    assert report.evaluate(TRUE).f1 > 0.9 and not report.warnings
    for reweight in (False, True):
        clean = clw.CleanClassifier(model, reweight=reweight, cv=2).fit(X, Y)
        assert clean.score(X, TRUE) > 0.97
        scores = getattr(clean, "predict_proba", None) or clean.decision_function
        assert (clean.classes_[scores(X).argmax(axis=1)] == clean.predict(X)).all()


@each_model
def test_other_libraries_and_ensembles_serve_everywhere(model):
    check_every_use(model)
    assert given_review().compare(model).before > 0.85


@each_model
def test_they_serve_for_tags(model):
    report = find(TAGS.X, TAGS.y, estimator=model, cv=2)
    assert np.mean(flags(report) == TAGS.wrong) > 0.95


def test_a_forest_with_class_weights_serves_for_tags():
    forest = RandomForestClassifier(10, min_samples_leaf=5, class_weight={1: 1.2})
    assert np.mean(flags(find(TAGS.X, TAGS.y, estimator=forest, cv=3)) == TAGS.wrong) > 0.95


@pytest.mark.parametrize("model", [XGBOOST, LIGHTGBM, MODELS["stacking"]])
@pytest.mark.parametrize("dtype", [object, "category"])
def test_they_get_a_raw_table_encoded(model, dtype):
    table = X.assign(c=pd.Series(np.where(X.c > 4, "high", "low"), dtype=dtype))
    assert find(table, Y, estimator=model, cv=2).evaluate(TRUE).f1 > 0.9


@pytest.mark.parametrize("labels", [CASE.y + 1, CASE.y * 2.0, CASE.y == 1])
def test_xgboost_predicts_the_users_values(labels):
    predicted = clw.CleanClassifier(XGBOOST, cv=2).fit(X, labels).predict(X)
    assert predicted.dtype == labels.dtype
    assert np.mean(predicted == labels) > 0.85


def test_a_vote_passes_weights_on_if_every_member_takes_them():
    vote = VotingClassifier([("bayes", GaussianNB()), ("none", "drop")], voting="soft")
    weights = np.where(Y == "cat", 9.0, 1)
    clean = clw.CleanClassifier(vote).fit(X, Y, weights)
    assert clean.estimator_.estimators_[0].class_prior_[1] > 0.7


@pytest.mark.parametrize("output", ["pandas", "polars"])
def test_the_setting_for_the_output_of_transformers_is_obeyed(output):
    by_name = FunctionTransformer(lambda table: table[["a", "b", "c"]])
    with config_context(transform_output=output):
        check_every_use(make_pipeline(StandardScaler(), by_name, LogisticRegression()))
        assert find(X, Y, cv=2).evaluate(TRUE).f1 > 0.9


def test_that_setting_reaches_the_workers():
    by_name = make_column_transformer((StandardScaler(), ["a", "b", "c"]))
    model = make_pipeline(StandardScaler(), by_name, LogisticRegression())
    with config_context(transform_output="pandas"), joblib.parallel_config("threading"):
        assert find(X, Y, estimator=model, n_jobs=2).evaluate(TRUE).f1 > 0.9


def search(model, grid, **options):
    scoring = make_scorer(recall_score, labels=["dog"], average="macro", pos_label=None)
    return GridSearchCV(model, grid, **({"scoring": scoring, "cv": 2} | options))


NO_DOGS = {"class_weight": [{"dog": 1e-9}, {"dog": 1}]}


@pytest.mark.parametrize(
    "model",
    [
        search(LogisticRegression(), NO_DOGS),
        search(LinearSVC(), [NO_DOGS]),
        clone(LIGHTGBM).set_params(class_weight={"dog": 1.1}),
        resampling(RandomUnderSampler(sampling_strategy={"dog": 40}), LogisticRegression()),
        VotingClassifier([("only", LogisticRegression(class_weight={"dog": 1.1}))], voting="soft"),
    ],
)
def test_settings_may_name_a_class(model):
    check_every_use(model)


def test_they_may_in_a_comparison():
    assert given_review().compare(search(LogisticRegression(), NO_DOGS)).before > 0.85


@pytest.mark.parametrize("names", [["a", "b"], [1, 2]])
@pytest.mark.parametrize("named", [0, 1])
def test_a_scorer_names_the_same_class_where_the_model_needs_numbers(names, named):
    scoring = make_scorer(recall_score, pos_label=names[named])
    grid = {"scale_pos_weight": [1e-3, 1e3]}
    model = GridSearchCV(XGBOOST, grid, scoring=scoring, cv=2)
    labels = np.array(names)[(Y == "dog").astype(int)]
    # With nothing to learn from, the best recall comes of always predicting the named class.
    blank = np.zeros((len(X), 1))
    clean = clw.CleanClassifier(model, cv=2).fit(blank, labels)
    assert set(clean.predict(blank)) == {names[named]}


def test_they_may_in_a_simulation():
    result = clw.simulate(
        X, TRUE, 0.1, estimator=search(LogisticRegression(), NO_DOGS), repeats=1, cv=2
    )
    assert result.runs.error_cleaned.item() < 0.02


def test_a_weight_may_name_a_class_that_is_too_small_to_train_on():
    model = search(LogisticRegression(), {"class_weight": [{"dog": 1e-9}, {"fish": 3}]})
    assert find(X, ["fish", *Y[1:]], estimator=model, cv=2).agreement > 0.85


@pytest.mark.filterwarnings("ignore:Scoring failed", "ignore:One or more of the test scores")
@pytest.mark.parametrize("scoring", ["f1", make_scorer(recall_score)])
def test_a_scorer_that_needs_numbers_gets_them(scoring):
    model = GridSearchCV(LogisticRegression(), {"C": [1e-9, 1]}, scoring=scoring, cv=2)
    assert find(X, np.where(Y == "dog", "yes", "no"), estimator=model, cv=2).agreement > 0.85


class Centroids(ClassifierMixin, BaseEstimator):
    """It takes its labels for the numbers of its columns."""

    def fit(self, X, y):
        self.centres_ = np.array([np.mean(X[y == code], axis=0) for code in range(y.max() + 1)])
        return self

    def predict_proba(self, X):
        odds = np.exp(np.asarray(X) @ self.centres_.T / 10)
        return odds / odds.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("labels", [Y, CASE.y + 1])
def test_so_does_a_home_made_classifier(labels):
    assert find(X, labels, estimator=Centroids()).agreement == 0.9


class Broken(GaussianNB):
    def fit(self, X, y):
        raise RuntimeError("the licence has run out")


class Uncopyable(GaussianNB):
    def __init__(self, sizes=(1,)):
        self.sizes = list(sizes)


@pytest.mark.filterwarnings("ignore:Scoring failed", "ignore:One or more of the test scores")
@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Broken(), "Broken could not be fitted: .*the licence has run out"),
        (Uncopyable(), "sklearn.clone can copy.*sizes"),
        (clone(XGBOOST).set_params(max_depth=-3), "(?s)could not be fitted.*max_depth"),
        (LogisticRegression(class_weight={0: 2}), "class_weight names 0, but the classes are"),
        (GridSearchCV(GaussianNB(), {}, scoring="f1", cv=2), "Every score of its search is NaN"),
    ],
)
def test_any_failure_names_its_cause(model, message):
    review = given_review()
    for use in (
        lambda: find(X, Y, estimator=model),
        lambda: clw.CleanClassifier(model).fit(X, Y),
        lambda: review.compare(model),
    ):
        with pytest.raises(clw.InputError, match=message):
            use()


def test_a_hard_vote_is_told_how_to_give_probabilities():
    with pytest.raises(clw.InputError, match='voting="soft"'):
        find(X, Y, estimator=VotingClassifier(MEMBERS))


TRAINED = make_pipeline(StandardScaler(), LogisticRegression()).fit(X[:100], TRUE[:100])


@pytest.mark.parametrize("rows", [slice(100, None), slice(100, 108), Y != "cat"])
def test_a_frozen_model_gives_its_own_probabilities(rows):
    table = X.assign(pet=Y, note="")[["note", "c", "pet", "b", "a"]][rows]
    report = find(table, "pet", estimator=FrozenEstimator(TRAINED))
    expected = TRAINED.predict_proba(X[rows])
    assert report.probabilities.take(range(len(table))) == pytest.approx(expected)
    assert not any("already fitted" in warning for warning in report.warnings)


def test_a_frozen_model_of_tags():
    trained = KNeighborsClassifier().fit(TAGS.X, TAGS.truth)
    report = find(TAGS.X, TAGS.y, estimator=FrozenEstimator(trained))
    assert (flags(report) == TAGS.wrong).all()


@pytest.mark.parametrize(
    "model",
    [
        FrozenEstimator(LinearSVC().fit(X[:100], TRUE[:100])),
        make_pipeline(FrozenEstimator(TRAINED[0]), LogisticRegression()),
        make_pipeline(FrozenEstimator(TRAINED[0]), FrozenEstimator(TRAINED[1])),
    ],
)
def test_frozen_parts(model):
    report = find(X, Y, estimator=model)
    assert report.evaluate(TRUE).f1 > 0.9
    assert not report.warnings


def test_retraining_a_frozen_model_changes_nothing_and_says_so():
    review = given_review()
    review.exclude(list(range(50)))
    result = review.compare(FrozenEstimator(TRAINED))
    assert (result.difference, "is frozen" in repr(result)) == (0, True)
    with pytest.warns(clw.LabelWarning, match="is frozen"):
        clean = clw.CleanClassifier(FrozenEstimator(TRAINED)).fit(X, Y)
    assert (clean.predict_proba(X) == TRAINED.predict_proba(X)).all()


@pytest.mark.parametrize(
    "model",
    [TRAINED, clone(XGBOOST).fit(X, CASE.y), StackingClassifier([("old", TRAINED)], cv=2)],
)
def test_a_fitted_model_is_not_refitted_without_a_word(model):
    assert warning_with(find(X, Y, estimator=model, cv=2), "already fitted", "FrozenEstimator")
    with pytest.warns(clw.LabelWarning, match="already fitted"):
        clw.CleanClassifier(model, cv=2).fit(X, Y)


def test_nor_is_it_in_a_comparison():
    assert "already fitted" in repr(given_review().compare(GaussianNB().fit(X, Y)))


def with_first_cell(gap, dtype=float):
    column = pd.Series(X.a, dtype=dtype, copy=True)
    column.iloc[0] = gap
    return X.assign(a=column, loud=np.random.default_rng(0).normal(0, 1000, len(X)))


@pytest.mark.parametrize(
    "features",
    [
        with_first_cell(np.nan),
        with_first_cell(np.inf).to_numpy(),
        with_first_cell(pd.NA, "Float64"),
        with_first_cell("n/a", object),
        sparse.csr_matrix(with_first_cell(np.nan).to_numpy()),
    ],
    ids=["nan", "infinity", "nullable", "text", "sparse"],
)
@pytest.mark.parametrize("model", [MEMBERS[1][1], VotingClassifier(MEMBERS[1:], voting="soft")])
def test_one_gap_leaves_the_other_columns_on_their_scales(model, features):
    whole = find(with_first_cell(0), Y, estimator=model, cv=2).agreement
    assert find(features, Y, estimator=model, cv=2).agreement == pytest.approx(whole, abs=0.02)
    assert whole < 0.6
