import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit, StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.svm import LinearSVC

from clwidgets import InputError
from clwidgets import multilabel as ml
from tests.cases import tagged_case

LABELS = np.array([[0, 1, 0], [1, 0, 1]])
PROBA = np.array([[0.1, 0.9, 0.1], [0.4, 0.1, 0.9]])
SCORES = np.array([[0.9, 0.9, 0.3], [0.4, 0.9, 0.6]])
CASE = tagged_case()
MATRICES = arrays(float, st.tuples(st.integers(1, 4), st.integers(1, 6)), elements=st.floats(0, 1))


def test_worked_values():
    scorer = ml.MultilabelScorer()
    margin = ml.MultilabelScorer(ml.ClassLabelScorer.NORMALIZED_MARGIN, np.min)
    pairs = scorer.get_class_label_quality_scores(LABELS, [[0.1, 0.9, 0.7], [0.4, 0.1, 0.6]])
    shares = ml.multilabel_py([[0, 0], [0, 1], [1, 0], [1, 0], [1, 0]])
    assert scorer(LABELS, PROBA) == pytest.approx([0.9, 0.5])
    assert ml.get_label_quality_scores(LABELS, PROBA) == pytest.approx([0.9, 0.5])
    assert margin(LABELS, PROBA) == pytest.approx([0.9, 0.4])
    assert pairs == pytest.approx(SCORES)
    assert scorer.aggregate(SCORES) == pytest.approx([0.42, 0.452])
    assert scorer.aggregate(SCORES, alpha=0.5) == pytest.approx([0.6, 0.575])
    assert shares == pytest.approx(np.array([[0.4, 0.6], [0.8, 0.2]]))
    assert ml.exponential_moving_average([[0.1, 0.2, 0.3]], alpha=0.5) == pytest.approx([0.175])


@given(MATRICES, st.none() | st.floats(0, 1))
def test_the_moving_average_is_its_recurrence(scores, alpha):
    weight = 2 / (scores.shape[1] + 1) if alpha is None else alpha
    expected, *rest = np.sort(scores).T[::-1]
    for column in rest:
        expected = weight * column + (1 - weight) * expected
    assert ml.exponential_moving_average(scores, alpha=alpha) == pytest.approx(expected)
    assert ml.exponential_moving_average(scores.T, alpha=alpha, axis=0) == pytest.approx(expected)


@given(MATRICES)
def test_softmin_runs_from_the_minimum_to_the_mean(scores):
    assert ml.softmin(scores, temperature=1e-310) == pytest.approx(scores.min(axis=1))
    assert ml.softmin(scores.T, temperature=1e13, axis=0) == pytest.approx(scores.mean(axis=1))


@pytest.mark.parametrize(
    "method", ["min", np.min, min, lambda row: sorted(row)[0], lambda s: s.min(axis=1)]
)
def test_an_aggregator_may_be_a_name_or_any_kind_of_function(method):
    assert ml.Aggregator(method)(SCORES).tolist() == [0.3, 0.4]


@pytest.mark.parametrize("dtype", [bool, float, np.uint8, object])
def test_labels_of_any_type(dtype):
    assert ml.get_label_quality_scores(LABELS.astype(dtype), PROBA) == pytest.approx([0.9, 0.5])


@pytest.mark.parametrize("options", [None, {"adjust_pred_probs": True}])
def test_all_zero_and_one_column_labels(options):
    scorer = ml.MultilabelScorer()
    assert scorer(0 * LABELS, PROBA, options) == pytest.approx([0.26, 0.212])
    assert scorer([[0], [1]], [[0.2], [0.8]], options) == pytest.approx([0.8, 0.8])
    assert ml.multilabel_py([[0], [0]]).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ml.get_label_quality_scores(LABELS, 8 * PROBA - 4), "logits"),
        (lambda: ml.get_label_quality_scores(LABELS, PROBA * [1, np.nan, 1]), "NaN in row 0, 1"),
        (lambda: ml.get_label_quality_scores(2 * LABELS, PROBA), "only 0 and 1"),
        (lambda: ml.get_label_quality_scores([[0], [1, 2]], PROBA), "clw.find_issues"),
        (lambda: ml.get_label_quality_scores(LABELS, PROBA, alhpa=0.5), "Did you mean 'alpha'"),
        (lambda: ml.get_label_quality_scores(LABELS, PROBA, alpha=2), "from 0 to 1"),
        (lambda: ml.MultilabelScorer()(LABELS, PROBA, {"adjust": True}), "Unknown keyword"),
        (lambda: ml.MultilabelScorer(strict=False)(LABELS, PROBA[:, :1]), "same shape"),
        (lambda: ml.Aggregator("softmin", temp=1), "Unknown keyword"),
        (lambda: ml.Aggregator("median"), "Unknown aggregator"),
        (lambda: ml.Aggregator(lambda s, axis: s.min(axis=0))(SCORES), "one score for each row"),
        (lambda: ml.Aggregator(np.sort)(SCORES), "one score for each row"),
        (lambda: ml.softmin(SCORES, temperature=0), "above 0"),
        (lambda: ml.ClassLabelScorer.from_str("margin"), "Unknown score"),
        (
            lambda: ml.MultilabelScorer("confidence_weighted_entropy")(
                LABELS, PROBA, {"adjust_pred_probs": True}
            ),
            "does not apply",
        ),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_lenient_scorer_skips_the_checks_on_values():
    scores = ml.MultilabelScorer(strict=False)(LABELS, PROBA * [[1], [np.nan]])
    assert scores == pytest.approx([0.9, np.nan], nan_ok=True)


@pytest.mark.parametrize("aggregator", ["exponential_moving_average", "softmin"])
@pytest.mark.parametrize(
    ("score", "is_adjusted"),
    [
        *((member.name, False) for member in ml.ClassLabelScorer),
        ("SELF_CONFIDENCE", True),
        ("NORMALIZED_MARGIN", True),
    ],
)
def test_agreement_with_cleanlab(score, is_adjusted, aggregator):
    peer = pytest.importorskip("cleanlab.internal.multilabel_scorer")
    labels, options = CASE.y.astype(int), {"adjust_pred_probs": is_adjusted}
    pairs = np.column_stack([1 - CASE.proba[:, 0], CASE.proba[:, 0]])

    def results(library):
        base = library.ClassLabelScorer.from_str(score)
        scorer = library.MultilabelScorer(base, library.Aggregator(aggregator))
        return np.column_stack(
            [scorer(labels, CASE.proba, options), base(labels[:, 0], pairs, **options)]
        )

    assert results(ml) == pytest.approx(results(peer))


@pytest.mark.parametrize(
    "clf",
    [
        LogisticRegression(),
        LinearSVC(),
        OneVsRestClassifier(LogisticRegression()),
        MultiOutputClassifier(LogisticRegression()),
        RandomForestClassifier(10),
    ],
)
def test_cross_validation_survives_constant_tags_and_lone_combinations(clf):
    lone = np.arange(300) == 0
    labels = np.column_stack([CASE.truth, lone, np.zeros(300), np.ones(300)])
    proba = ml.get_cross_validated_multilabel_pred_probs(
        CASE.X, labels, clf=clf, cv=StratifiedKFold(3)
    )
    assert proba.shape == (300, 7)
    assert ((proba > 0.5) == labels).mean() > 0.99


def test_cross_validation_when_every_combination_occurs_once():
    labels = np.arange(16)[:, None] >> np.arange(4) & 1
    proba = ml.get_cross_validated_multilabel_pred_probs(
        labels * 9.0, labels, clf=LogisticRegression(), cv=StratifiedKFold(10)
    )
    assert ((proba > 0.5) == labels).all()


def test_cross_validation_must_reach_every_row():
    with pytest.raises(InputError, match="never predicts"):
        ml.get_cross_validated_multilabel_pred_probs(
            CASE.X, CASE.y, clf=LogisticRegression(), cv=ShuffleSplit(2, random_state=0)
        )
