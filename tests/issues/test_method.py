"""The method end to end: against a plain reading of the rule, the paper, and cleanlab."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clwidgets.core import blocks
from clwidgets.issues.find import METHODS
from clwidgets.issues.labels import flagging
from tests.cases import base_case, find, flags, random_case

PRUNING = ["prune_by_class", "prune_by_noise_rate", "both"]


def likely_by_the_rule(y, proba):
    classes = range(proba.shape[1])
    thresholds = [proba[y == k, k].mean() if (y == k).any() else np.inf for k in classes]
    usual = proba[np.arange(len(y)), y].mean()
    strays = [k for k in classes if (y == k).sum() <= 100 and thresholds[k] < usual / 4]
    for label, row in zip(y, proba, strict=True):
        top = label if row[label] == row.max() else row.argmax()
        passing = [k for k in classes if row[k] > 0 and row[k] >= thresholds[k] - 1e-6]
        passing = [k for k in passing if k not in strays or k in (label, top)]
        yield top if len(passing) > 1 else passing[0] if passing else -1


@st.composite
def coarse_cases(draw):
    """Probabilities in a few steps, so that ties and zeros are common."""
    n_classes = draw(st.sampled_from([2, 3, 5, 40]))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    y = np.append([0, 1], rng.integers(n_classes, size=draw(st.integers(0, 40))))
    return y, rng.multinomial(6, np.ones(n_classes) / n_classes, len(y)) / 6


@given(coarse_cases())
def test_every_row_lands_where_the_rule_puts_it(case):
    y, proba = case
    report = find(y=y, y_proba=proba, classes=range(proba.shape[1]))
    likely = np.array(list(likely_by_the_rule(y, proba)))
    is_off_diagonal = (likely >= 0) & (likely != y)
    top = np.where(proba[np.arange(len(y)), y] == proba.max(axis=1), y, proba.argmax(axis=1))
    assert (report.findings.likely == likely).all()
    assert (flags(report) == is_off_diagonal).all()
    assert (report.rows["suggested_label"] == np.where(is_off_diagonal, likely, top)).all()
    assert report.confident_joint.sum().sum() + len(report.uncounted) == len(y)


@given(coarse_cases(), st.sampled_from([*PRUNING, "predicted_neq_given"]))
def test_what_the_papers_other_methods_promise(case, method):
    y, proba = case
    report = find(y=y, y_proba=proba, classes=range(proba.shape[1]), method=method)
    disagrees = proba[np.arange(len(y)), y] < proba.max(axis=1)
    assert not (flags(report) & ~disagrees).any()
    if method in PRUNING:
        assert set(y[~flags(report)]) == set(y)
    else:
        assert (flags(report) == disagrees).all()


def test_the_lessons_joint_from_rows():
    counts = np.array([[54, 6, 2, 0], [0, 41, 0, 7], [19, 0, 59, 7], [6, 0, 1, 56]])
    sure, unsure = np.eye(4) * 0.96 + 0.01, np.full((1, 4), 0.25)
    parts = zip(counts, [92, 63, 111, 87], strict=True)
    proba = [np.vstack([sure, unsure]).repeat([*row, n - row.sum()], axis=0) for row, n in parts]
    report = find(y=np.repeat([0, 1, 2, 4], [92, 63, 111, 87]), y_proba=np.vstack(proba))
    assert (report.confident_joint.to_numpy() == counts).all()
    assert len(report.issues) == 48
    assert report.calibrated_joint.loc[2].tolist() == [25, 0, 77, 9]
    assert report.class_weights[4] == pytest.approx(1.2338, abs=5e-5)


@pytest.mark.parametrize("method", METHODS)
def test_a_flagged_row_is_never_suggested_its_given_label(method):
    y, proba = random_case(2000, 5)
    issues = find(y=y, y_proba=proba, method=method).issues
    assert len(issues) > 100
    assert (issues["given_label"] != issues["suggested_label"]).all()
    assert issues["label_quality"].is_monotonic_increasing


def test_posterior_flags_what_the_error_model_does():
    case = base_case()
    report = find(y=case.y, y_proba=case.proba, method="posterior")
    assert (flags(report) == report.error_model.flags()).all()
    assert report.evaluate(case.truth).f1 > 0.9


@pytest.mark.parametrize("method", flagging.PAPER_METHODS)
def test_the_size_of_blocks_changes_nothing(method, monkeypatch):
    y, proba = random_case(1000, 6)
    expected = find(y=y, y_proba=proba, method=method).rows
    monkeypatch.setattr(blocks, "VALUES_PER_BLOCK", 100)
    monkeypatch.setattr(flagging, "VALUES_PER_BATCH", 1500)
    pd.testing.assert_frame_equal(find(y=y, y_proba=proba, method=method).rows, expected)


def test_a_large_class_claims_rows_however_low_its_threshold():
    y, proba = random_case(2000, 5)
    proba[:, 4] /= 100
    proba /= proba.sum(axis=1, keepdims=True)
    report = find(y=y, y_proba=proba)
    assert report.thresholds[4] < report.thresholds.median() / 5
    passes = proba >= report.thresholds.to_numpy()
    claimed = passes[:, 4] & (passes.sum(axis=1) == 1) & (y != 4)
    assert claimed.sum() > 10 and (report.rows["suggested_label"][claimed] == 4).all()


@pytest.mark.parametrize(("pattern", "most"), [("noise*.npz", 10), ("low_threshold.npz", 20)])
def test_flags_match_the_papers_own(shared_data, pattern, most):
    files = sorted(shared_data.glob(f"cifar10_noisy/{pattern}"))
    assert files
    for run in map(np.load, files):
        report = find(y=run["labels"], y_proba=run["pred_probs"])
        assert (flags(report) != run["paper_is_issue"]).sum() <= most


@pytest.mark.parametrize("n_classes", [2, 5, 40])
class TestAgainstCleanlab:
    @pytest.fixture
    def cleanlab(self):
        return pytest.importorskip("cleanlab")

    def test_joint_and_flags(self, cleanlab, n_classes):
        y, proba = random_case(4000, n_classes)
        report = find(y=y, y_proba=proba)
        counts = cleanlab.count.compute_confident_joint(y, proba, calibrate=False)
        calibrated = cleanlab.count.compute_confident_joint(y, proba)
        theirs = cleanlab.filter.find_label_issues(y, proba, filter_by="confident_learning")
        assert (report.confident_joint.to_numpy() == counts).all()
        # cleanlab rounds tied remainders differently, and spares a label that is the most probable.
        assert abs(report.calibrated_joint.to_numpy() - calibrated).max() <= 1
        assert (theirs == flags(report) & (proba.argmax(axis=1) != y)).all()

    @pytest.mark.parametrize("method", [*PRUNING, "predicted_neq_given"])
    def test_other_methods(self, cleanlab, n_classes, method):
        y, proba = random_case(4000, n_classes)
        report = find(y=y, y_proba=proba, method=method)
        theirs = cleanlab.filter.find_label_issues(y, proba, filter_by=method, n_jobs=1)
        calibrated = cleanlab.count.compute_confident_joint(y, proba)
        rounded_apart = abs(report.calibrated_joint.to_numpy() - calibrated).sum()
        assert (theirs != flags(report)).sum() <= rounded_apart

    @pytest.mark.parametrize(
        "score", ["self_confidence", "normalized_margin", "confidence_weighted_entropy"]
    )
    def test_scores(self, cleanlab, n_classes, score):
        y, proba = random_case(500, n_classes)
        theirs = cleanlab.rank.get_label_quality_scores(y, proba, method=score)
        ours = find(y=y, y_proba=proba, score=score).rows["label_quality"]
        assert ours.to_numpy() == pytest.approx(theirs, abs=1e-5)
