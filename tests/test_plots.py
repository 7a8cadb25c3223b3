import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.naive_bayes import GaussianNB

import clwidgets as clw
from tests.lesson import CLASSES, NOISE
from tests.manual import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

X, TRUE = clw.datasets.make_pump_faults()
NOISY = clw.add_noise(TRUE, NOISE)
FEATURES = ["flow_mean", "flow_std"]


@pytest.fixture(scope="module")
def report():
    return clw.find_issues(X, NOISY, estimator=GaussianNB())


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.draw_without_rendering()


def numbers(ax):
    return [int(text.get_text()) for text in ax.texts]


def marked(ax, name):
    (points,) = (marks for marks in ax.collections if marks.get_label().startswith(name))
    return points.get_offsets().tolist()


@pytest.mark.parametrize("name", ["confident_joint", "calibrated_joint"])
def test_the_joint_has_named_axes_and_the_given_label_down_the_side(report, ax, name):
    assert clw.plots.joint(report, calibrated=name == "calibrated_joint", ax=ax) is ax
    assert numbers(ax) == getattr(report, name).to_numpy().ravel().tolist()
    assert ax.get_ylabel() == "given label"
    assert [label.get_text() for label in ax.get_xticklabels()] == ["0", "1", "2", "4"]


def test_a_noise_matrix_is_drawn_in_percent(ax):
    clw.plots.noise_matrix(NOISE, CLASSES, ax=ax)
    assert numbers(ax)[:4] == [80, 10, 0, 0]


def test_the_columns_of_a_drawn_noise_matrix_sum_to_100(ax):
    clw.plots.noise_matrix(0.2, CLASSES, ax=ax)
    assert np.reshape(numbers(ax), (4, 4)).sum(axis=0).tolist() == [100] * 4


def test_matrices_that_are_drawn_side_by_side_share_a_colour_scale(report):
    true, estimated, counted, calibrated = Figure().subplots(4)
    clw.plots.noise_matrix(NOISE, CLASSES, ax=true)
    clw.plots.noise_matrix(report, ax=estimated)
    clw.plots.joint(report, ax=counted)
    clw.plots.joint(report, calibrated=True, ax=calibrated)
    for pair in ((true, estimated), (counted, calibrated)):
        first, second = ([image.get_clim() for image in ax.images] for ax in pair)
        assert first == second


def test_a_class_name_is_not_read_as_a_formula(ax):
    clw.plots.noise_matrix(0.1, [r"$\oops$", "b"], ax=ax)
    assert ax.get_yticklabels()[0].get_text() == r"\$\oops\$"


def test_the_noisy_labels_are_circled(ax):
    clw.plots.noisy_labels(X, NOISY, TRUE, features=FEATURES, ax=ax)
    assert marked(ax, "noisy label") == X.loc[NOISY != TRUE, FEATURES].to_numpy().tolist()


def test_each_verdict_marks_its_own_rows(report, ax):
    clw.plots.found_errors(report, TRUE, features=FEATURES, ax=ax)
    error, flag = NOISY != TRUE, report.rows.is_issue
    for name, rows in {
        "found": error & flag,
        "missed": error & ~flag,
        "false": flag & ~error,
    }.items():
        assert marked(ax, name) == X.loc[rows, FEATURES].to_numpy().tolist()


@pytest.mark.parametrize(
    "features",
    [X[["flow_std"]], np.tile(X, 6), [f"pump {fault} row {row}" for row, fault in TRUE.items()]],
    ids=["one column", "many columns", "texts"],
)
def test_data_with_no_two_telling_columns_is_projected(features, ax):
    clw.plots.noisy_labels(features, NOISY, TRUE, ax=ax)
    assert ax.get_xlabel() == "principal component 1"
    assert len(marked(ax, "noisy label")) == (NOISY != TRUE).sum()


def test_true_issue_against_flagged(report, ax):
    clw.plots.issue_confusion(report, TRUE, ax=ax)
    assert numbers(ax) == report.evaluate(TRUE).confusion.to_numpy().ravel().tolist()


def test_the_score_distribution_counts_every_row(report, ax):
    clw.plots.score_distribution(report, ax=ax)
    totals = [sum(bar.get_height() for bar in bars) for bars in ax.containers]
    assert totals == [len(report.issues), len(X) - len(report.issues)]


def test_a_sweep_draws_the_mean_and_the_spread(ax):
    result = clw.simulate(X, TRUE, 0.1, estimator=GaussianNB(), levels=[0.1, 0.3], repeats=2)
    clw.plots.noise_sweep(result, ax=ax)
    assert ax.lines[0].get_ydata().tolist() == result.summary["error_noisy", "mean"].tolist()
    assert len(ax.lines) == len(ax.collections) == 3


def test_an_unknown_feature_is_refused(report, ax):
    with pytest.raises(clw.InputError, match="Did you mean 'flow_mean'"):
        clw.plots.found_errors(report, TRUE, features=["flowmean", "flow_std"], ax=ax)


def test_the_classes_have_the_colours_that_they_have_in_the_lab():
    palette = (ROOT / "js" / "src" / "palette.ts").read_text(encoding="utf-8")
    assert tuple(re.findall(r"#\w{6}", palette)) == clw.plots._COLOURS
