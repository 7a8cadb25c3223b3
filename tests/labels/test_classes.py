"""What is a class: no label, placeholders and other spellings."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

import clwidgets as clw
from clwidgets.inputs.predictions import reading
from clwidgets.issues.find import METHODS
from clwidgets.labels.formats import read_target
from tests.cases import NAMES, base_case, find, fit, flags, tagged_case, warning_with

CASE = base_case()
SOME = np.arange(300) % 20 == 7
WORDS = NAMES[CASE.y]
PETS, DIGITS = NAMES.tolist(), [0, 1, 2]


def with_value(labels, value, rows=SOME):
    return [value if is_chosen else y for y, is_chosen in zip(labels.tolist(), rows, strict=True)]


def probabilities_for(y):
    return cross_val_predict(LogisticRegression(), CASE.X, y, method="predict_proba")


def kind_of(value, others, **options):
    """What one row with this value is taken for, beside ten rows of each of the others."""
    labels = read_target([value, *others * 10], **options)
    is_named = repr(value) in " ".join(labels.format.reading.warnings)
    if not labels.labelled[0]:
        return "no label" if is_named else "no label, in silence"
    if labels.codes[0] in labels.placeholders:
        return "placeholder" if is_named else "placeholder, in silence"
    return "class" if labels.classes[labels.codes[0]] == value else labels.classes[labels.codes[0]]


@pytest.mark.parametrize(
    ("values", "others", "kind"),
    [
        (["?", "N/A", " - ", "null", "Unlabelled", "(blank)", "-1", -1], PETS, "no label"),
        ([-1, "?", "−1"], DIGITS, "no label"),
        ([-1.0], [0.0, 1.0, 2.0], "no label"),
        ([-1], [0, 1], "class"),
        ([-1], [1], "class"),
        ([-1], [-2, 0, 1, 2], "class"),
        ([-1], [-999, 0, 1, 2], "class"),
        (["-", "--"], ["+", "0"], "class"),
        (["unknown", "None", "pending", "Total"], PETS, "placeholder"),
        ([999, -100, 255], DIGITS, "placeholder"),
        ([99], [98, 100], "class"),
        ([-9], [-10, -8], "class"),
        (["Cat", "CAT", "cat ", " Cat"], PETS, "cat"),
        (["No"], ["no", "yes"], "no"),
        (["Aa "], ["Aa", "AA"], "Aa"),
        (["aa"], ["AA", "Aa"], "class"),
        (["aabb"], ["AABB", "AaBb"], "class"),
        (["A"], ["a", "b"], "class"),
        (["cat."], PETS, "class"),
    ],
)
def test_the_values_decide(values, others, kind):
    assert [kind_of(value, others) for value in values] == [kind] * len(values)


def test_classes_override_them_either_way():
    for value in ("?", "unknown", "Cat"):
        assert kind_of(value, PETS, classes=[value, *PETS]) == "class"
    assert kind_of("unknown", PETS, classes=PETS) == "no label"
    assert kind_of(-1, [0, 1], classes=[0, 1]) == "no label"
    assert kind_of("cat.", PETS, classes=PETS) == "cat"
    with pytest.raises(clw.InputError, match="'Ab' is not among"):
        kind_of("Ab", ["AB", "ab"], classes=["AB", "ab"])


def test_the_columns_of_probabilities_leave_room_for_a_value_or_do_not():
    assert kind_of("Cat", PETS, headers=[None] * 4) == "class"
    assert kind_of("cat.", PETS, headers=[None] * 3) == "cat"
    assert kind_of("unknown", PETS, headers=[None] * 4) == "placeholder"
    assert kind_of("unknown", PETS, headers=[None] * 3) == "no label"
    assert read_target(["?", "bird", "cat"], headers=PETS).classes == PETS
    with pytest.raises(clw.InputError, match="99 columns, but the labels hold 100"):
        read_target(list(range(100)), headers=[None] * 99)


def test_one_class_beside_no_label_is_refused_with_the_reason():
    with pytest.raises(clw.InputError, match=r"two classes.*no label.*'\?' \(1 row\).*classes="):
        read_target(["?", "a"])


class TestNoLabel:
    def test_gives_the_result_of_a_gap(self):
        y = with_value(WORDS, "n/a")
        y[7], y[27] = "N/A", "?"
        report, clean = fit(CASE.X, y), fit(CASE.X, with_value(WORDS, None))
        pd.testing.assert_frame_equal(report.rows, clean.rows)
        assert warning_with(report, "no label", "'n/a' (13 rows)", "classes=")
        assert report.evaluate(
            with_value(WORDS, "null", CASE.y > 0)
        ).confusion.sum().sum() == np.sum((CASE.y == 0) & ~SOME)

    @pytest.mark.parametrize("copy_bytes", [0, reading.COPY_BYTES])
    def test_loses_its_column_of_probabilities(self, copy_bytes, monkeypatch):
        monkeypatch.setattr(reading, "COPY_BYTES", copy_bytes)
        y = with_value(WORDS, "?")
        named = pd.DataFrame(probabilities_for(y), columns=["?", *NAMES])
        for y_proba in (named.to_numpy(), named.iloc[:, ::-1]):
            report = find(y=y, y_proba=y_proba)
            assert report.classes == PETS
            assert report.probabilities.take(range(300)).sum(axis=1) == pytest.approx(1)
            assert report.evaluate(NAMES[CASE.truth]).f1 > 0.95

    def test_does_not_take_the_column_of_a_class(self):
        y = with_value(WORDS, "?")
        with pytest.raises(clw.InputError, match=r"classes=\['bird', 'cat', 'dog', '\?'\]"):
            find(y=y, y_proba=probabilities_for(y)[:, [1, 2, 3, 0]])

    @pytest.mark.parametrize("library", ["pandas", "polars"])
    def test_stays_in_the_corrected_data_unless_decided(self, library):
        y = with_value(CASE.y, -1)
        table = pytest.importorskip(library).DataFrame({"y": y, "x": CASE.X[:, 0]})
        review = clw.Review(find(table, "y", y_proba=CASE.proba))
        review.relabel([7], 2)
        review.reject([27])
        y[7] = 2
        assert review.corrected()["y"].to_list() == y


class TestPlaceholder:
    y = np.array(["closed", "open", "pending"])[CASE.y]
    is_hidden = (CASE.truth == 2) & CASE.wrong

    @pytest.mark.parametrize("method", METHODS)
    def test_is_never_suggested_and_causes_no_flag(self, method):
        y = with_value(self.y, None)
        plain = find(y=y, y_proba=CASE.proba, method=method, classes=sorted(set(self.y)))
        report = find(y=y, y_proba=CASE.proba, method=method)
        is_other = np.array(y) != "pending"
        assert flags(plain)[self.is_hidden].any() and not flags(report)[self.is_hidden].any()
        assert (flags(report) == flags(plain))[~self.is_hidden].all()
        assert "pending" not in set(report.rows["suggested_label"][is_other])
        assert report.rows["suggested_label"].notna().all()
        assert report.confident_joint.equals(plain.confident_joint)
        assert warning_with(report, "Never suggested", "'pending'", "classes=")

    def test_raises_no_doubt_and_is_no_rival(self):
        report = find(y=self.y, y_proba=CASE.proba)
        assert report.error_probability[self.is_hidden].max() < 0.5
        assert report.error_probability[CASE.wrong & ~self.is_hidden].min() > 0.5
        queue = clw.Review(report).queue(300)
        assert "pending" not in set(queue["suggested_label"][queue["given_label"] != "pending"])

    def test_on_most_rows_hides_no_error_among_the_others(self):
        is_unknown = np.arange(300) % 4 > 0
        y_proba = np.column_stack([0.25 * CASE.proba, np.full(300, 0.75)])
        report = find(y=with_value(WORDS, "unknown", is_unknown), y_proba=y_proba)
        passes = y_proba[np.arange(300), CASE.truth] >= report.thresholds.to_numpy()[CASE.truth]
        assert (flags(report) == CASE.wrong & passes)[~is_unknown].all()
        assert flags(report)[~is_unknown].any()

    def test_stays_one_under_a_new_name_but_not_in_a_merge(self):
        review = clw.Review(find(y=self.y, y_proba=CASE.proba))
        review.rename_class("pending", "waiting")
        assert not flags(review.report)[self.is_hidden].any()
        review.rename_class("open", "waiting")
        assert flags(review.report)[self.is_hidden & (CASE.y == 0)].all()

    @pytest.mark.parametrize("method", ["confident_joint", "posterior"])
    @pytest.mark.parametrize("form", ["lists", "columns"])
    def test_as_a_tag_may_be_extra_but_is_never_missing(self, form, method):
        case, names = tagged_case(), np.array(["a", "b", "c", "unknown"])
        y = pd.DataFrame(case.y, columns=names)
        y = y if form == "columns" else [names[row].tolist() for row in case.y]
        report = find(y=y, y_proba=case.proba, method=method)
        assert set(report.pairs.query("tag == 'unknown'")["suspected"]) == {"extra"}
        assert report.error_probability[case.truth[:, 3] & ~case.y[:, 3]].max() < 0.5

    def test_in_a_cell_of_joined_tags_is_a_tag_unless_it_has_no_column(self):
        y = ["none", "?", *["a", "b", "a|b"] * 9]
        assert read_target(y).values([0, 1]).tolist() == [["none"], None]
        assert read_target(y, headers=[None] * 2).values([0, 1]).tolist() == [None, None]

    def test_is_a_class_like_any_other_to_a_classifier(self):
        model = clw.CleanClassifier(LogisticRegression()).fit(CASE.X, self.y)
        assert (model.sample_weight_[self.is_hidden] == 0).all()


class TestSpellings:
    def test_rare_ones_are_named_and_stay_in_the_data(self):
        y, cats = WORDS.astype(object), np.flatnonzero(WORDS == "cat")
        y[cats[:12]], y[cats[12:15]] = "Cat", "cat "
        report = fit(np.column_stack([CASE.X, 3 * (y == "Cat")]), y)
        assert report.classes == PETS
        assert warning_with(report, "'Cat' as 'cat' (12 rows)", "'cat ' as 'cat' (3 rows)")
        assert report.labels.rewritten(cats[:1], [2])[cats[:2]].tolist() == ["dog", "Cat"]

    @pytest.mark.parametrize(("other", "cause"), [("CAT", "case"), ("cat.", "a final full stop")])
    def test_well_used_ones_stay_apart_unless_classes_or_columns_say_so(self, other, cause):
        y = with_value(WORDS, other, (WORDS == "cat") & (np.arange(300) > 180))
        assert warning_with(fit(CASE.X, y), f"only in {cause},", "kept apart", repr(other))
        for report in (fit(CASE.X, y, classes=PETS), find(y=y, y_proba=CASE.proba)):
            assert report.classes == PETS
            assert warning_with(report, cause, f"{other!r} as 'cat'")
