import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import clone, config_context
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import clwidgets as clw
from tests.cases import overlapping_case

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

X, TRUE = make_blobs(300, centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
NOISY = clw.add_noise(TRUE, 0.1)
PUBLISHED = {"method": "confident_joint", "reweight": True}

EXPECTED_FAILURES = {
    f"check_sample_weight_equivalence_on_{kind}_data": (
        "Thresholds and the joint count rows, so a row of weight 2 is not the same as two rows."
    )
    for kind in ("dense", "sparse")
}


class Recorder(GaussianNB):
    def fit(self, X, y, sample_weight=None):
        self.weights_ = sample_weight
        return super().fit(X, y, sample_weight)


@parametrize_with_checks(
    [clw.CleanClassifier(LogisticRegression(), cv=2, **options) for options in ({}, PUBLISHED)],
    expected_failed_checks=lambda _: EXPECTED_FAILURES,
)
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("share", [0.04, 0.12, 0.3, 0.5])
@pytest.mark.parametrize("distance", [0.8, 1.8])
@pytest.mark.parametrize("model", [LogisticRegression(), GaussianNB()], ids=["logistic", "bayes"])
def test_by_default_sound_labels_cost_neither_accuracy_nor_calibration(model, distance, share):
    train, (features, truth) = (overlapping_case(n, share, distance) for n in (1500, 8000))
    plain, clean = clone(model).fit(*train), clw.CleanClassifier(model).fit(*train)
    assert clean.score(features, truth) > plain.score(features, truth) - 0.01
    rare = [each.predict_proba(features)[:, 1].mean() for each in (plain, clean)]
    assert rare[1] == pytest.approx(rare[0], rel=0.25)


@pytest.mark.parametrize("noise", [0.25, [[0.65, 0, 0], [0.35, 1, 0.2], [0, 0, 0.8]]])
@pytest.mark.parametrize("model", [DecisionTreeClassifier(random_state=0), KNeighborsClassifier(1)])
def test_by_default_it_gains_about_as_much_under_noise_as_the_published_recipe(model, noise):
    features, truth = make_blobs(3000, centers=[[0, 0], [5, 0], [0, 5]], random_state=1)
    noisy = clw.add_noise(truth[:900], noise)
    plain, default, published = (
        each.fit(features[:900], noisy).score(features[900:], truth[900:])
        for each in (clone(model), *(clw.CleanClassifier(model, **o) for o in ({}, PUBLISHED)))
    )
    assert default - plain > 0.75 * (published - plain) > 0.03


def test_by_default_it_drops_what_its_report_flags_and_weights_nothing():
    model = clw.CleanClassifier(Recorder()).fit(X, NOISY)
    report = clw.find_issues(X, NOISY, estimator=GaussianNB(), method="noise")
    assert model.report_.rows.equals(report.rows)
    assert model.sample_weight_.tolist() == (~report.rows.is_issue).tolist()
    assert model.estimator_.weights_ is None
    assert report.evaluate(TRUE).f1 > 0.9


def test_the_users_weights_are_kept_without_reweighting():
    own = np.linspace(1, 2, len(X))
    model = clw.CleanClassifier(Recorder()).fit(X, NOISY, own)
    assert model.estimator_.weights_.tolist() == own[~model.report_.rows.is_issue].tolist()


def test_reweight_is_true_or_false():
    with pytest.raises(clw.InputError, match="True or False"):
        clw.CleanClassifier(GaussianNB(), reweight="no").fit(X, NOISY)


def test_the_published_recipe_prunes_what_find_issues_flags_and_reweights_the_rest():
    model = clw.CleanClassifier(Recorder(), **PUBLISHED).fit(X, NOISY)
    report = clw.find_issues(X, NOISY, estimator=GaussianNB())
    kept = ~report.rows.is_issue.to_numpy()
    assert (model.sample_weight_ > 0).tolist() == kept.tolist()
    assert model.estimator_.weights_.tolist() == report.class_weights[NOISY[kept]].tolist()
    assert model.report_.evaluate(TRUE).f1 > 0.9


@pytest.mark.parametrize("has_routing", [False, True])
def test_weights_are_multiplied_and_reach_the_last_step_of_a_pipeline(has_routing):
    own = np.linspace(1, 2, len(X))
    pipeline = make_pipeline(StandardScaler(), make_pipeline(StandardScaler(), Recorder()))
    with config_context(enable_metadata_routing=has_routing):
        model = clw.CleanClassifier(pipeline, **PUBLISHED).fit(X, NOISY, sample_weight=own)
    expected = own * model.report_.class_weights[NOISY].to_numpy()
    assert np.allclose(model.estimator_[-1][-1].weights_, expected[~model.report_.rows.is_issue])


def test_weights_reach_the_classifier_inside_a_search():
    search = GridSearchCV(make_pipeline(Recorder()), {"recorder__var_smoothing": [1e-9]}, cv=2)
    model = clw.CleanClassifier(search, cv=2, **PUBLISHED).fit(X, NOISY)
    assert model.estimator_.best_estimator_[-1].weights_.max() > 1


@pytest.mark.filterwarnings("error")
def test_a_classifier_that_takes_no_weights_is_named_only_if_there_are_some():
    model = clw.CleanClassifier(make_pipeline(KNeighborsClassifier())).fit(X, NOISY)
    with pytest.warns(clw.LabelWarning, match="KNeighborsClassifier takes no sample_weight"):
        model.set_params(reweight=True).fit(X, NOISY)
    assert model.score(X, TRUE) > 0.98


def test_it_works_in_a_pipeline_in_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), clw.CleanClassifier(LogisticRegression()))
    grid = {"cleanclassifier__estimator__C": [0.1, 1], "cleanclassifier__method": ["both"]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, NOISY)
    assert search.score(X, TRUE) > 0.98


def test_a_second_fit_keeps_nothing_of_the_first():
    other = clw.add_noise(TRUE[:200] % 2, 0.3, random_state=1)
    again = clw.CleanClassifier(GaussianNB()).fit(X, NOISY).fit(X[:200], other)
    fresh = clw.CleanClassifier(GaussianNB()).fit(X[:200], other)
    assert again.report_.confident_joint.equals(fresh.report_.confident_joint)
    assert (again.predict_proba(X) == fresh.predict_proba(X)).all()


@pytest.mark.parametrize("n_rows", [1, 3, 6, 12])
@pytest.mark.parametrize("method", ["confident_joint", "predicted_neq_given", "posterior", "noise"])
def test_retraining_never_loses_a_class(n_rows, method):
    y = np.where(np.arange(len(X)) < n_rows, 3, NOISY)
    model = clw.CleanClassifier(KNeighborsClassifier(), method=method).fit(X, y)
    assert model.classes_.tolist() == [0, 1, 2, 3]


def test_a_class_whose_every_row_is_flagged_keeps_one():
    x = np.r_[np.linspace(0, 1, 20), np.linspace(5, 6, 20), [0.1, 0.3, 0.5, 0.7, 0.9]][:, None]
    y = np.repeat([0, 1, 2], [20, 20, 5])
    model = clw.CleanClassifier(LogisticRegression(), method="predicted_neq_given").fit(x, y)
    assert model.report_.rows.is_issue[y == 2].all()
    assert np.count_nonzero(model.sample_weight_[y == 2]) == 1


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_names_and_missing_labels(frame):
    table, names = frame({"a": X[:, 0], "b": X[:, 1]}), np.array(["x", "y", "z"])
    y = [None, *names[NOISY[1:]].tolist()]
    model = clw.CleanClassifier(LinearSVC(class_weight={"x": 2})).fit(table, y)
    assert (model.predict(table) == names[TRUE]).mean() > 0.98
    if hasattr(LinearSVC().fit(table, TRUE), "feature_names_in_"):  # 1.6 has none for polars
        assert model.feature_names_in_.tolist() == ["a", "b"]
    assert not hasattr(model, "predict_proba")


def test_a_saved_model_holds_none_of_the_texts():
    texts = [f"{'abc'[label] * 3} secret note {row}" for row, label in enumerate(TRUE)]
    model = clw.CleanClassifier(make_pipeline(CountVectorizer(), LogisticRegression()))
    saved = pickle.dumps(model.fit(texts, NOISY))
    assert b"secret note" not in saved
    assert pickle.loads(saved).predict(["bbb"]).tolist() == [1]


def test_weights_in_another_order_are_refused():
    weights = pd.Series(1.0, index=range(len(X)))[::-1]
    with pytest.raises(clw.InputError, match="another order"):
        clw.CleanClassifier(GaussianNB()).fit(pd.DataFrame(X), NOISY, weights)


def test_lists_of_tags_are_refused_by_name():
    with pytest.raises(clw.InputError, match="one label a row"):
        clw.CleanClassifier(LogisticRegression()).fit(np.eye(6), [["a"], ["a", "b"], []] * 2)


def test_its_advice_on_file_names_needs_no_option_that_it_lacks():
    paths = pd.DataFrame({"path": [f"photos/{number}.jpg" for number in range(40)]})
    with pytest.raises(clw.InputError, match="pass their embeddings as X") as raised:
        clw.CleanClassifier(LogisticRegression()).fit(paths, [0, 1] * 20)
    assert "encoder=" not in str(raised.value)
