import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

import clwidgets as clw
from tests.cases import NAMES, base_case, find, fit, flags, tagged_case, warning_with

CASE = base_case()
WORDS = NAMES[CASE.y]
RNG = np.random.default_rng(0)


def test_each_warning_is_also_raised_at_the_callers_line():
    with pytest.warns(clw.LabelWarning) as caught:
        report = clw.find_issues(y=CASE.truth, y_proba=CASE.proba)
    assert [str(warning.message) for warning in caught] == report.warnings
    assert caught[0].filename == __file__


def test_in_sample_probabilities_are_not_an_all_clear():
    proba = RandomForestClassifier(random_state=0).fit(CASE.X, WORDS).predict_proba(CASE.X)
    assert warning_with(find(y=WORDS, y_proba=proba), "agrees with every label", "in-sample")


@pytest.mark.parametrize(
    "column",
    [
        CASE.y * 10,
        CASE.y + RNG.random(300) / 2,
        np.array(["B", "C", "D"])[CASE.y],
        [f"photos/{word}_{n}.jpg" for n, word in enumerate(WORDS)],
        WORDS,
    ],
    ids=["code", "number", "category", "file name", "copy"],
)
def test_a_column_that_gives_the_label_away_is_named(column):
    frame = pd.DataFrame(CASE.X, columns=["a", "b", "c"]).assign(pet=WORDS, leak=column)
    assert warning_with(fit(frame, "pet"), "column 'leak' ", "the label away")


def test_columns_that_only_look_orderly_are_not_named():
    order = np.argsort(CASE.y, kind="stable")
    frame = pd.DataFrame(CASE.X[order]).assign(constant=1, pet=WORDS[order])
    assert fit(frame, "pet").warnings == []


def test_a_model_near_chance():
    report = fit(RNG.normal(size=(300, 5)), CASE.truth)
    assert warning_with(report, "near chance", f"{report.agreement:.0%}")
    assert len(report.warnings) == 1


def test_uniform_probabilities_flag_nothing_and_say_why():
    report = find(y=WORDS, y_proba=np.full((300, 3), 1 / 3))
    assert report.issues.empty
    assert report.agreement == 0
    assert warning_with(report, "uniform", "chance")


def test_a_minority_class_that_would_lose_much_of_itself():
    rng = np.random.default_rng(1)
    y = np.repeat(["common", "rare"], [1960, 40])
    report = fit(rng.normal(size=(2000, 2)) + 1.2 * (y == "rare")[:, None], y)
    lost = report.class_summary.loc["rare"]
    assert lost["flagged_share"] == lost["flagged"] / 40 >= 0.2
    assert warning_with(report, "Much of a class", "'rare'")


def test_classes_with_fewer_rows_than_folds_are_left_alone():
    y = WORDS.astype(object)
    y[:3], y[3] = "emu", "yak"
    report = fit(CASE.X, y)
    assert len(report.warnings) == 1
    assert warning_with(report, "'emu', 'yak'", "Too few rows")
    assert report.rows["label_quality"].isna().tolist() == [True] * 4 + [False] * 296
    assert (flags(report) == np.append([False] * 4, CASE.wrong[4:])).all()
    assert report.rows["suggested_label"][:4].tolist() == y[:4].tolist()
    assert report.class_weights["emu"] == 1


@pytest.mark.parametrize("method", ["confident_joint", "predicted_neq_given", "posterior"])
def test_a_class_that_the_model_never_predicts_is_not_condemned(method):
    y = WORDS.astype(object)
    y[:10] = "emu"
    report = find(y=y, y_proba=np.insert(CASE.proba, 3, 0, axis=1), method=method)
    assert warning_with(report, "never predicts", "'emu'")
    assert not flags(report)[:10].any()
    assert report.rows["label_quality"][:10].isna().all()


def test_an_estimator_beside_probabilities_is_said_to_be_unused():
    assert warning_with(fit(CASE.X, WORDS, y_proba=CASE.proba), "estimator= was not used")


@pytest.mark.parametrize("n_rows", [1, 2, 4])
def test_a_stray_class_is_named_and_never_suggested(n_rows):
    case = base_case()
    y = np.where(np.arange(300) < n_rows, 3, case.y)
    proba = np.column_stack([case.proba, np.random.default_rng(0).uniform(0, 0.02, 300)])
    report = find(y=y, y_proba=proba / proba.sum(axis=1, keepdims=True))
    assert 3 not in report.issues["suggested_label"].tolist()
    assert not (flags(report) & ~case.wrong).any()
    assert warning_with(report, "class 3", "unscored")


@pytest.mark.parametrize("n_rows", [10, 25])
def test_a_larger_one_attracts_no_flags_either(n_rows):
    report = fit(CASE.X, np.where(np.arange(300) < n_rows, 3, CASE.y))
    assert 3 not in report.issues["suggested_label"].tolist()
    assert not (flags(report) & ~CASE.wrong)[n_rows:].any()


def test_a_class_that_no_row_has_is_named():
    case = base_case()
    y, proba = NAMES[case.y[case.y > 0]], case.proba[case.y > 0]
    assert warning_with(find(y=y, y_proba=proba, classes=NAMES), "'bird'", "cannot be checked")


@pytest.mark.parametrize("value", [False, True])
def test_a_tag_on_no_row_or_on_every_row_is_named(value):
    case = tagged_case()
    y = np.column_stack([case.y, np.full(300, value)])
    proba = np.column_stack([case.proba, np.full(300, 0.01 + 0.98 * value)])
    for report in (find(y=y, y_proba=proba), fit(case.X, y)):
        assert warning_with(report, "tag 4")


def is_taken_for_a_count(X, y, **options):
    report = find(X, y, estimator=KNeighborsClassifier(), **options)
    return any("a count or a measurement" in warning for warning in report.warnings)


@pytest.mark.parametrize(("form", "spread"), [(int, 0.3), (float, 5), (str, 50)])
def test_a_count_is_asked_about_until_classes_settle_it(form, spread):
    random = np.random.default_rng(0)
    days = random.integers(1, 91, 900)
    X, y = days[:, None] + random.normal(0, spread, (900, 1)), days.astype(form)
    assert is_taken_for_a_count(X, y)
    assert not is_taken_for_a_count(X, y, classes=np.unique(y))


@pytest.mark.parametrize("n_classes", [77, 150])
def test_numbered_classes_are_not_even_if_noise_moves_each_to_the_next(n_classes):
    random, truth = np.random.default_rng(0), np.arange(10 * n_classes) % n_classes
    X = random.normal(size=(n_classes, 8))[truth] + random.normal(0, 0.4, (len(truth), 8))
    assert not is_taken_for_a_count(X, clw.add_noise(truth, 0.2))
    assert not is_taken_for_a_count(X, (truth + (random.random(len(truth)) < 0.3)) % n_classes)


def test_nor_is_a_rating():
    random = np.random.default_rng(0)
    stars = random.integers(1, 6, 300)
    assert not is_taken_for_a_count(stars[:, None] + random.normal(size=(300, 1)), stars)
