import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.datasets import make_classification, make_multilabel_classification
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import clwidgets as clw
from clwidgets.core.difference import difference_interval
from clwidgets.core.log_loss import MOST_LOSS, log_losses
from clwidgets.retraining.comparison import Change, Comparison
from tests.cases import overlapping_case, tagged_case

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

X, TRUE = make_classification(
    1500, 6, n_informative=4, n_classes=3, n_clusters_per_class=1, class_sep=1.8, random_state=0
)
FRAME = pd.DataFrame(X).add_prefix("x").assign(label=np.array(["a", "b", "c"])[TRUE])
TRAIN = FRAME[:1000].assign(label=clw.add_noise(FRAME.label[:1000], 0.15))
TEST = FRAME[1000:]
MODEL = LogisticRegression()


def review_of(X, y="label", model=MODEL):
    return clw.Review(clw.find_issues(X, y, estimator=model))


@pytest.fixture(scope="module")
def report():
    return clw.find_issues(TRAIN, "label", estimator=MODEL)


@pytest.fixture
def review(report):
    return clw.Review(report)


@pytest.fixture
def accepted(review):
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


def test_typing_in_the_suggested_label_is_no_way_round_that(review):
    for label, rows in review.report.issues.groupby("suggested_label"):
        review.relabel(rows.index, label)
    assert abs(review.compare(MODEL).difference) < 0.02


def test_excluded_rows_are_still_tested(review):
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


def test_tags_with_a_test_set_and_by_the_default_model():
    model = LogisticRegression(C=0.01)
    features, tags = make_multilabel_classification(500, n_classes=3, length=200, random_state=0)
    noisy = tags[:300] ^ (np.random.default_rng(0).random((300, 3)) < 0.07)
    review = review_of(features[:300], noisy, model)
    review.accept(review.report.issues.index)
    with_test, by_folds = review.compare(model, (features[300:], tags[300:])), review.compare(None)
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
def test_a_bad_test_set_is_refused(review, test, message):
    with pytest.raises(clw.InputError, match=message):
        review.compare(MODEL, test)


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


@pytest.mark.parametrize("sizes", [[60] * 3, [40] * 6, [10, 10, 20, 30, 50, 200], [15] * 20])
def test_it_does_so_with_a_few_groups_that_each_have_their_own_gain(sizes):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    chances = rng.normal(0.5, 0.15, (1000, len(sizes)))[:, groups]
    outcomes = rng.random(chances.shape) < chances
    low, high = np.transpose([difference_interval(~row, row, groups) for row in outcomes])
    assert np.mean((low <= 0) & (high >= 0)) > 0.93


def test_the_groups_of_a_test_set_count_as_draws():
    review = clw.Review(
        clw.find_issues(
            TRAIN.assign(site=np.arange(1000) % 20), "label", groups="site", estimator=MODEL
        )
    )
    review.accept(review.report.issues.index)
    nearest = KNeighborsClassifier(1)
    assert review.compare(nearest, TEST).verdict == "better"
    assert review.compare(nearest, TEST.assign(site=99)).verdict == "no clear difference"


@pytest.mark.parametrize("has_test", [True, False])
def test_the_luck_of_an_unstable_model_gets_no_verdict(has_test):
    test, verdicts = overlapping_case(6000, 0.5, 2) if has_test else None, []
    for n_rows in range(250, 262):
        report = clw.find_issues(*overlapping_case(n_rows, 0.5, 2), estimator=MODEL)
        review = clw.Review(report, f"{n_rows}.db")
        review.exclude(list(range(12)))
        verdicts.append(review.compare(DecisionTreeClassifier(), test).verdict)
    assert verdicts.count("no clear difference") >= 11


def test_an_unstable_model_still_shows_a_real_gain(accepted):
    for test in (TEST, None):
        assert accepted.compare(DecisionTreeClassifier(), test).verdict == "better"


@pytest.mark.parametrize(
    ("test", "n_left"), [(None, 20), (TEST.replace({"c": "a"}), 0)], ids=["folds", "merged test"]
)
def test_merging_two_classes_is_no_gain(review, test, n_left):
    review.relabel(TRAIN.index[TRAIN.label == "c"][n_left:], "a")
    result = review.compare(MODEL, test)
    assert result.difference == result.log_loss.difference == 0
    assert "merged 'c' into 'a'" in repr(result)


def test_a_merge_is_a_loss_where_the_test_set_keeps_both_classes(review):
    review.relabel(TRAIN.index[TRAIN.label == "c"], "a")
    assert review.compare(MODEL, TEST).verdict == "worse"


def test_mending_two_swapped_classes_is_no_merge():
    swapped = TRAIN.replace({"a": "b", "b": "a"})
    review = review_of(swapped)
    for label in "ab":
        review.relabel(TRAIN.index[TRAIN.label == label], label)
    assert review.compare(MODEL, TEST).verdict == review.compare(MODEL).verdict == "better"


@pytest.mark.parametrize(
    ("instead", "note"), [({0}, "merged 3 into 0"), (set(), "removed the tag 3")]
)
def test_merging_or_removing_a_tag_is_no_gain(instead, note):
    case = tagged_case()
    review = review_of(case.X, case.y)
    review.toggle(case.y[:, 3], 3)
    for tag in instead:
        review.toggle(case.y[:, 3] & ~case.y[:, tag], tag)
    result = review.compare(MODEL)
    assert result.difference == result.log_loss.difference == 0
    assert note in repr(result)


def test_ids_that_start_again_in_the_test_set_are_still_not_features():
    tickets, _ = clw.datasets.make_support_tickets(200)
    test, _ = clw.datasets.make_support_tickets(200, noise=0, random_state=1)

    def compare(columns):
        review = clw.Review(clw.find_issues(tickets[columns], "team"), f"{len(columns)}.db")
        return review.compare(KNeighborsClassifier(1), test=test[columns])

    assert compare(["ticket", "text", "team"]) == compare(["text", "team"])


def churn(n_rows, seed, n_tags=None):
    """Outcomes that are drawn from their probabilities, so that no label is wrong."""
    rng = np.random.default_rng(seed)
    features = rng.normal(size=(n_rows, 3))
    outcomes = rng.random(features.shape) < expit(1.5 * features - 1.5)
    return features, outcomes[:, :n_tags] if n_tags else outcomes[:, 0].astype(int)


def test_accepting_suggestions_on_an_uncertain_outcome_is_worse_by_its_log_loss():
    train, test = churn(2000, 0), churn(1000, 1)
    review = review_of(*train)
    review.accept(review.report.issues.index)
    result = review.compare(MODEL, test)
    models = [LogisticRegression().fit(*data) for data in (train, review.corrected())]
    by_hand = [log_loss(test[1], model.predict_proba(test[0])) for model in models]
    assert [result.log_loss.before, result.log_loss.after] == pytest.approx(by_hand, abs=0.002)
    assert "Verdict: worse (no clear difference in accuracy, worse in log loss)" in repr(result)
    assert result.verdict == review.compare(MODEL).verdict == "worse"


def test_so_it_is_with_tags():
    train, test = churn(2000, 0, n_tags=3), churn(2000, 1, n_tags=3)
    review = clw.Review(clw.find_issues(*train, estimator=MODEL, method="posterior"))
    review.accept(review.report.issues.index)
    result = review.compare(MODEL, test)
    models = [LogisticRegression().fit(train[0], tag) for tag in train[1].T]
    losses = map(log_loss, test[1].T, [model.predict_proba(test[0]) for model in models])
    assert result.log_loss.before == pytest.approx(sum(losses), abs=0.002)
    assert result.log_loss.low > 0 and result.verdict == "worse"


def test_so_it_is_on_telco(shared_data):
    review = review_of(pd.read_csv(shared_data / "real" / "telco_churn.csv"))
    review.accept(review.report.issues.index)
    assert review.compare(MODEL).verdict == "worse"


@pytest.mark.parametrize(
    ("decide", "noise"), [("exclude", 0.15), ("accept", [[0.7, 0, 0], [0.3, 1, 0], [0, 0, 1]])]
)
def test_a_model_is_not_blamed_for_being_sure_where_the_given_label_is_wrong(decide, noise):
    review = review_of(TRAIN.assign(label=clw.add_noise(FRAME.label[:1000], noise)))
    getattr(review, decide)(review.report.issues.index)
    assert review.compare(MODEL, TEST).log_loss.high < 0
    assert review.compare(MODEL).log_loss.difference < 0


@pytest.mark.parametrize(
    ("accuracy", "loss", "verdict"),
    [
        (0, 0, "no clear difference"),
        (1, 0, "better"),
        (0, -1, "better"),
        (1, -1, "better"),
        (-1, 0, "worse"),
        (0, 1, "worse"),
        (1, 1, "mixed"),
        (-1, -1, "mixed"),
    ],
)
def test_the_verdict_is_true_of_both_measures(accuracy, loss, verdict):
    def change(sign):
        return 0.5, 0.5 + sign / 10, sign / 10 - 0.05, sign / 10 + 0.05

    assert Comparison(*change(accuracy), 100, log_loss=Change(*change(loss))).verdict == verdict


def test_with_no_probabilities_accuracy_decides_and_with_hard_ones_the_two_agree(accepted):
    result = accepted.compare(RidgeClassifier(), TEST)
    assert result.log_loss is None and "no predict_proba" in repr(result)
    hard = accepted.compare(KNeighborsClassifier(1), TEST)
    ends = [hard.log_loss.before, hard.log_loss.low, hard.log_loss.high]
    assert ends == pytest.approx(MOST_LOSS * np.array([1 - hard.before, -hard.high, -hard.low]))


def test_a_class_that_no_model_saw_costs_both_the_same(accepted):
    known = accepted.compare(MODEL, TEST[50:]).log_loss
    result = accepted.compare(MODEL, TEST.assign(label=["new"] * 50 + [*TEST.label[50:]])).log_loss
    assert result.before == pytest.approx(0.9 * known.before + 0.1 * MOST_LOSS)
    assert result.difference == pytest.approx(0.9 * known.difference)


@pytest.mark.parametrize(("n_rows", "copies"), [(100, 1), (500, 1), (100, 5)])
def test_the_interval_holds_the_true_change_in_log_loss(n_rows, copies):
    rng = np.random.default_rng(0)
    logits = rng.normal(-1, 1.5, 1000 * n_rows)
    answers = (rng.random(len(logits)) < expit(logits)).astype(int)
    losses = [log_losses(expit(sure * np.c_[-logits, logits]), answers) for sure in (1, 3)]
    true, groups = np.mean(losses[1] - losses[0]), np.repeat(np.arange(n_rows), copies)
    draws = zip(*(each.reshape(1000, n_rows)[:, groups] for each in losses), strict=True)
    low, high = np.transpose([difference_interval(*draw, groups, MOST_LOSS) for draw in draws])
    assert 0.93 < np.mean((low <= true) & (high >= true)) < 0.98
