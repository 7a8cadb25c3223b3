import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import clwidgets as clw
from clwidgets.core.noise import swap
from tests.lesson import NOISE, TRUE_SIZES

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

X, Y = clw.datasets.make_pump_faults()


def simulate(matrix=NOISE, X=X, y=Y, **options):
    return clw.simulate(X, y, matrix, **{"estimator": GaussianNB(), "repeats": 1} | options)


def test_the_split_and_the_flips_are_those_of_the_lesson():
    (trial,) = simulate().trials
    assert trial.true_labels.value_counts().sort_index().tolist() == TRUE_SIZES
    assert trial.true_labels.equals(Y[trial.report.rows.index])
    assert trial.true_joint.sum(axis=1).tolist() == [92, 63, 111, 87]
    assert trial.comparison.n_rows == 151
    assert trial.figures["flips_asked"] == pytest.approx(46.4)
    assert trial.figures["flips_made"] == 46


@pytest.mark.parametrize(("method", "reweight"), [("confident_joint", True), ("noise", False)])
def test_the_figures_are_those_of_the_steps_done_by_hand(method, reweight):
    (trial,) = simulate(method=method, reweight=reweight).trials
    cleaner = clw.CleanClassifier(GaussianNB(), method=method, reweight=reweight)
    rows = trial.report.rows
    train, test = X.loc[rows.index], X.drop(rows.index)
    report = clw.find_issues(train, rows.given_label, estimator=GaussianNB(), method=method)
    pd.testing.assert_frame_equal(report.rows, rows)
    models = {
        "noisy": GaussianNB().fit(train, rows.given_label),
        "cleaned": cleaner.fit(train, rows.given_label),
        "true": GaussianNB().fit(train, Y[rows.index]),
    }
    errors = {name: 1 - model.score(test, Y[test.index]) for name, model in models.items()}
    assert trial.test_error.to_dict() == pytest.approx(errors)
    assert trial.figures["found"] == (rows.is_issue & (rows.given_label != Y[rows.index])).sum()


def test_cleaning_helps_a_model_that_memorises_noise():
    from sklearn.ensemble import ExtraTreesClassifier

    summary = simulate(0.3, estimator=ExtraTreesClassifier(10), repeats=4).summary
    assert summary["gain", "mean"].item() > 0.02
    assert summary["gain", "std"].item() > 0


def test_a_sweep_has_a_line_for_each_level_and_seed():
    runs = simulate(levels=[0.3, 0, 0.1], repeats=2, random_state=7).runs
    assert runs[["level", "seed"]].to_numpy().tolist() == [
        [level, seed] for level in (0, 0.1, 0.3) for seed in (7, 8)
    ]
    assert runs.flips_made.is_monotonic_increasing
    assert runs.groupby("seed").error_true.nunique().tolist() == [1, 1]
    assert (runs.error_noisy == runs.error_true)[runs.level == 0].all()


def test_a_repeat_is_the_run_that_its_seed_gives_alone():
    options = {"estimator": DecisionTreeClassifier(max_features=2)}
    second = simulate(repeats=2, **options).trials[1]
    assert second.figures == simulate(random_state=1, **options).trials[0].figures


def test_the_spread_is_always_given():
    assert "±" in repr(simulate(repeats=2))
    assert "95% interval" in repr(simulate(repeats=1))


def test_the_method_breaks_when_most_of_a_class_is_swapped():
    less, more = (simulate(swap(4, share, (0, 2)), repeats=3).runs for share in (0.3, 0.7))
    assert less.precision.mean() > 0.5 > more.precision.mean()


def test_the_default_model_takes_a_raw_table_and_never_sees_the_label():
    table = X.iloc[:200, :3].assign(
        site=["north", None] * 100, fault=Y.astype(str).mask(Y.index < 9)
    )
    (trial,) = simulate(0.1, table, "fault", estimator=None, cv=2).trials
    assert "fault" not in trial.report.data.frame
    assert len(trial.report.rows) + trial.comparison.n_rows == 191


def test_copies_of_a_row_stay_on_one_side():
    twice = pd.concat([X, X], ignore_index=True)
    (trial,) = simulate(X=twice, y=np.tile(Y, 2)).trials
    assert set(np.bincount(trial.report.rows.index % len(X))) == {0, 2}


def test_a_model_that_takes_no_weights_is_named():
    with pytest.warns(clw.LabelWarning, match="KNeighborsClassifier takes no sample_weight"):
        simulate(estimator=KNeighborsClassifier())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"matrix": NOISE.T}, "transposed"),
        ({"repeats": 0}, "repeats"),
        ({"levels": [10]}, "share from 0 to 1"),
        ({"levels": [0.9]}, "0.75 at most"),
        ({"test_size": 0}, "no row to test on"),
        ({"method": "magic"}, "Unknown method"),
        ({"y": np.tri(4, dtype=int)[Y % 4]}, "tags"),
        ({"estimator": LogisticRegression(C=-1)}, "LogisticRegression could not be fitted"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(clw.InputError, match=message):
        simulate(**options)
