import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import check_grad
from scipy.special import expit
from sklearn.datasets import make_multilabel_classification

import clwidgets as clw
from clwidgets.core.tags import noise as tag_noise
from clwidgets.labels.formats import read_target
from tests.cases import find, fit, flags, tagged_case, warning_with

CASE = tagged_case()
TAGS = np.array(["a", "b", "c", "d"])


def lists(mask):
    return [TAGS[row].tolist() for row in mask]


def polars():
    return pytest.importorskip("polars")


FORMS = {
    "booleans": lambda mask: mask,
    "floats": lambda mask: mask.astype(float),
    "rows of 0 and 1": lambda mask: mask.astype(int).tolist(),
    "column of 0/1 arrays": lambda mask: pd.Series(list(mask.astype(int))),
    "sparse": lambda mask: sparse.csr_matrix(mask.astype(int)),
    "indicator columns": lambda mask: pd.DataFrame(mask, columns=TAGS).astype({"a": "Int8"}),
    "polars columns": lambda mask: polars().DataFrame(mask.astype(np.int8), schema=TAGS.tolist()),
    "lists": lists,
    "lists of numbers": lambda mask: [np.flatnonzero(row).tolist() for row in mask],
    "sets": lambda mask: pd.Series(map(set, lists(mask)), name="tags"),
    "one-column frame": lambda mask: pd.DataFrame({"tags": lists(mask)}),
    "polars lists": lambda mask: polars().Series("tags", lists(mask)),
}


@pytest.fixture
def report():
    return find(y=lists(CASE.y), y_proba=CASE.proba)


@pytest.mark.parametrize("form", FORMS)
def test_any_form_gives_the_same_pairs_and_comes_back_as_it_was(form):
    y = FORMS[form](CASE.y)
    report = find(y=y, y_proba=CASE.proba)
    assert (report.findings.flagged == (CASE.y != CASE.truth)).all()
    assert report.warnings == []
    wrong = np.flatnonzero(CASE.wrong)
    rewritten = report.labels.rewritten(wrong, CASE.truth[wrong])
    assert type(rewritten) is type(y)
    assert str(getattr(rewritten, "dtypes", None)) == str(getattr(y, "dtypes", None))
    assert (read_target(rewritten).codes == CASE.truth).all()
    assert (read_target(y).codes == CASE.y).all()


@pytest.mark.parametrize("model", [find, fit], ids=["default model", "one model a tag"])
def test_tags_in_columns_of_a_table(model):
    features = pd.DataFrame(CASE.X)
    as_lists = model(features.assign(tags=lists(CASE.y)), "tags")
    as_columns = model(features.join(pd.DataFrame(CASE.y, columns=TAGS)), TAGS.tolist())
    assert as_columns.data.feature_columns == as_lists.data.feature_columns == [0, 1, 2, 3]
    assert as_columns.rows.equals(as_lists.rows)
    assert as_lists.evaluate(CASE.truth).f1 > 0.9


def test_indicator_columns_that_y_was_taken_from_are_not_features():
    frame = pd.DataFrame(CASE.X).join(pd.DataFrame(CASE.y, columns=TAGS))
    for y in (frame[TAGS], frame[TAGS].to_numpy()):
        assert fit(frame, y).data.feature_columns == [0, 1, 2, 3]


def test_lists_as_arrays_beside_a_table():
    y = [TAGS[row] for row in CASE.y]
    assert (flags(find(pd.DataFrame(CASE.X), y, y_proba=CASE.proba)) == CASE.wrong).all()


def test_data_in_which_no_tag_can_be_checked_is_not_called_clean():
    with pytest.raises(clw.InputError, match="No tag can be checked"):
        fit(CASE.X[:20], [[f"id{n}"] for n in range(20)])


def test_the_report(report):
    assert isinstance(report, clw.Report)
    assert report.rows["suggested_label"].tolist() == lists(CASE.truth)
    scores = clw.multilabel.get_label_quality_scores(CASE.y, CASE.proba)
    assert report.rows["label_quality"].to_numpy() == pytest.approx(scores)
    assert (report.findings.driver == abs(CASE.y - CASE.proba).argmax(axis=1)).all()
    assert report.class_summary["extra"].tolist() == (CASE.y & ~CASE.truth).sum(axis=0).tolist()
    missing = report.pairs.query("tag == 'b' and suspected == 'missing'").index
    assert sorted(missing) == np.flatnonzero(CASE.truth[:, 1] & ~CASE.y[:, 1]).tolist()


def test_each_tags_joint_is_that_of_a_two_class_problem(report):
    for code, tag in enumerate(TAGS):
        alone = find(y=CASE.y[:, code].astype(int), y_proba=CASE.proba[:, code])
        for table in ("confident_joint", "calibrated_joint", "noise_matrix", "thresholds", "prior"):
            ours = getattr(report, table).loc[tag].to_numpy()
            assert ours == pytest.approx(getattr(alone, table).to_numpy())
        assert set(report.cell(0, 1, tag=tag).index) == set(alone.cell(0, 1).index)


def test_another_scorer_changes_the_order_but_not_the_flags(report):
    options = {"score": "confidence_weighted_entropy", "aggregator": "mean"}
    rescored = report.rescored(**options)
    scorer = clw.multilabel.MultilabelScorer("confidence_weighted_entropy", np.mean)
    assert rescored.rows.equals(find(y=lists(CASE.y), y_proba=CASE.proba, **options).rows)
    assert rescored.rows.equals(find(y=lists(CASE.y), y_proba=CASE.proba, score=scorer).rows)
    assert (rescored.score, rescored.aggregator) == tuple(options.values())
    assert (flags(rescored) == flags(report)).all()
    assert not rescored.issues.index.equals(report.issues.index)


def test_posterior_suggests_a_change_in_every_flagged_row():
    issues = find(y=lists(CASE.y), y_proba=CASE.proba, method="posterior").issues
    assert len(issues) > 20
    assert (issues["given_label"] != issues["suggested_label"]).all()


def test_probabilities_by_name_and_from_a_multi_output_model(report):
    named = pd.DataFrame(CASE.proba, columns=TAGS).iloc[:, ::-1]
    for proba in (named, [np.column_stack([1 - p, p]) for p in CASE.proba.T]):
        assert find(y=lists(CASE.y), y_proba=proba).rows.equals(report.rows)


def test_columns_of_probabilities_in_another_order_are_refused():
    with pytest.raises(clw.InputError, match=r"classes=\['c', 'a', 'b', 'd'\]"):
        clw.find_issues(y=lists(CASE.y), y_proba=CASE.proba[:, [2, 0, 1, 3]])


def test_missing_tags_are_not_the_same_as_none():
    report = find(y=[None, [], *lists(CASE.y)[2:]], y_proba=CASE.proba)
    assert report.rows["given_label"][:2].tolist() == [None, []]
    assert report.rows["label_quality"][:2].isna().tolist() == [True, False]


def test_a_tag_on_every_row_on_none_or_on_too_few():
    y = np.column_stack([CASE.y, np.ones(300), np.zeros(300), np.arange(300) < 2])
    report = fit(CASE.X, y)
    assert not report.findings.flagged[:, 4:].any()
    assert report.evaluate(np.column_stack([CASE.truth, y[:, 4:]])).f1 > 0.9
    assert warning_with(report, "The tag 6 has too few rows")


def test_a_rare_spelling_joins_its_tag_and_survives_an_edit_of_the_row():
    tags = read_target([["b", "a "], *lists(CASE.y)])
    assert tags.classes == TAGS.tolist()
    assert tags.rewritten([0], [[True, True, True, False]])[0] == ["b", "a ", "c"]


def test_later_edits_to_the_lists_change_nothing():
    y = lists(CASE.y)
    tags = read_target(y)
    y[0].append("new")
    assert tags.rewritten([], []) == lists(CASE.y)


def test_probabilities_that_sum_to_one_are_warned_of():
    softmax = CASE.proba / CASE.proba.sum(axis=1, keepdims=True)
    assert warning_with(find(y=CASE.y, y_proba=softmax), "sums to 1")


@pytest.mark.parametrize("n_tags", [2, 5, 10, 50, 200])
def test_under_six_sound_rows_in_a_hundred_are_flagged_however_many_tags(n_tags):
    """Where a tenth of the rows are wrong, more would make over a third of the suspects sound."""
    shares = []
    for rng in map(np.random.default_rng, range(max(1, 50 // n_tags))):
        proba = expit(rng.normal(-2, 3, (400, n_tags)))
        shares.append(flags(find(y=rng.random(proba.shape) < proba, y_proba=proba)).mean())
    assert max(shares[0], np.mean(shares)) < 0.06


def test_a_weak_model_flags_little_and_says_so():
    X, y = make_multilabel_classification(400, n_classes=50, n_labels=4, random_state=0)
    report = fit(X / 5, y, cv=2)
    assert flags(report).mean() < 0.06
    assert warning_with(report, "ROC AUC")


@pytest.mark.parametrize("share", [0.002, 0.01, 0.1])
def test_real_noise_is_flagged_however_much_there_is(share):
    rng = np.random.default_rng(0)
    truth = rng.random((400, 50)) < 0.1
    y = truth ^ (rng.random(truth.shape) < share)
    report = find(y=y, y_proba=0.05 + 0.8 * truth + 0.1 * rng.random(truth.shape))
    assert (report.findings.flagged != (y != truth)).sum() <= (y != truth).sum() / 100


def test_a_middling_model_flags_about_as_many_rows_whatever_the_seed():
    rng = np.random.default_rng(1)
    logits = 3.5 * rng.normal(size=(600, 6)) * np.linspace(0.3, 0.9, 6) - 1
    truth = rng.random(logits.shape) < expit(logits)
    counts = []
    for _ in range(6):
        y = truth ^ (rng.random(truth.shape) < 0.04)
        proba = expit(0.7 * logits + rng.normal(0, 0.5, logits.shape))
        counts.append(flags(find(y=y, y_proba=proba)).sum())
    assert 30 < min(counts) <= max(counts) < 2 * min(counts)


def test_the_gradient_of_the_noise_curve():
    curve = tag_noise._NoiseCurve(tag_noise.histogram(CASE.proba, CASE.y))
    point = curve.mean + np.random.default_rng(0).normal(0, 0.5, len(curve.mean))
    assert check_grad(lambda x: curve._loss(x)[0], lambda x: curve._loss(x)[1], point) < 1e-3


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (CASE.y * 2, {}, "hold 2 where only 0 and 1"),
        (np.where(CASE.y, 1, np.nan), {}, r"fillna\(0\)"),
        (["a", *lists(CASE.y)[1:]], {}, "single value"),
        ([*lists(CASE.y)[1:], "a"], {}, "mix lists of tags with single values"),
        ([[]] * 300, {}, "one tag is needed"),
        (lists(CASE.y), {"classes": ["a", "b", "c", "e"]}, "'d' is not among"),
        (CASE.y, {"classes": ["a", "b"]}, "must name the 4 columns"),
        (CASE.y[:, :3], {}, "4 columns for 3 tags"),
        (CASE.y, {"method": "both"}, "Unknown method for tags"),
        (CASE.y, {"aggregator": "worst"}, "Unknown aggregator"),
        (CASE.y, {"y_proba": CASE.proba * 8 - 4}, "logits"),
    ],
)
def test_bad_tags_are_refused(y, options, message):
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(y=y, **({"y_proba": CASE.proba} | options))


def test_public_texts_with_lists_of_tags(shared_data):
    rows = pd.DataFrame(json.loads((shared_data / "nlupp_banking.json").read_text()))
    report = find(rows, "intents")
    assert len(report.classes) == 48
    assert 0 < len(report.issues) < 0.15 * len(rows)


def test_a_warning_names_a_tag_as_it_is_called_today(tmp_path):
    truth = np.random.default_rng(0).random((200, 3)) < [0.4, 0.4, 0]
    report = find(y=pd.DataFrame(truth, columns=list("abc")), y_proba=truth * 0.9 + 0.05)
    review = clw.Review(report, path=tmp_path / "review.db")
    review.rename_class("c", "rare")
    assert any("tag 'c'" in warning for warning in report.warnings)
    assert review.report.warnings == [each.replace("'c'", "'rare'") for each in report.warnings]
