"""The queue learns from the features and from the labels that the reviewer chose."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import clwidgets as clw
from clwidgets.review.queue import ENOUGH_SUSPECTS
from tests.review.cases import make_pattern, make_pets, make_tagged, review_of
from tests.review.uncertain import make_uncertain

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")


@pytest.fixture
def truth():
    return pd.Series(make_pattern()[2])


@pytest.fixture
def review():
    return review_of(*make_pattern()[:2])


@pytest.fixture
def wrong(review, truth):
    return truth.index[review.labels != truth]


def work(review, truth, n_rows, batch=10):
    """The errors found in that many rows of the queue."""
    for _ in range(n_rows // batch):
        review.record(truth[review.queue(batch).index])
    return review.progress["errors_found"].iloc[-1]


def test_it_starts_in_the_order_of_the_error_probability(review):
    expected = review.report.error_probability.sort_values(ascending=False, kind="stable")
    assert review.queue(600)["error_probability"].equals(expected)


def test_it_finds_a_pattern_that_the_model_has_learnt(review, truth, wrong):
    assert review.queue(100).index.isin(wrong).sum() < 0.3 * len(wrong)
    assert work(review, truth, 100) > 0.9 * len(wrong)


def test_with_no_x_it_learns_which_labels_go_wrong(truth):
    pets, p, _ = make_pattern()
    review = clw.Review(clw.find_issues(y=pets["pet"], y_proba=p))
    review.record(truth[:150])
    assert (review.queue(50)["given_label"] == "cat").all()


def test_it_learns_what_gets_excluded(review, wrong, truth):
    review.record(truth.drop(wrong)[:40])
    for row in wrong[:8]:
        review.exclude(row)
    queued = review.queue(20)
    assert queued.index.isin(wrong).all()
    assert (queued["suggested_label"] == queued["given_label"]).all()


def test_it_learns_a_class_that_the_model_ruled_out_among_a_thousand():
    generator = np.random.default_rng(0)
    true = np.append(np.arange(3000) % 1000, [700] * 40)
    given = np.append(true[:3000], [30] * 40)
    p = generator.dirichlet([0.05] * 1000, len(true)) * 0.3
    p[np.arange(len(true)), given] += 0.7
    X = generator.normal(size=(1000, 16))[true] + generator.normal(0, 0.1, (len(true), 16))
    review = clw.Review(clw.find_issues(X, given, y_proba=p))
    review.record(pd.Series(true)[[*range(30), *range(3000, 3010)]])
    queued = review.queue(30)
    assert set(queued.index) == set(range(3010, 3040))
    assert (queued["suggested_label"] == 700).all()


def test_it_learns_a_tag_that_some_rows_always_lack():
    generator = np.random.default_rng(0)
    true, source = generator.random((800, 20)) < 0.2, generator.integers(8, size=800)
    true[source == 0, 7] = True
    given = true & ~np.outer(source == 0, np.arange(20) == 7)
    p = np.abs(given - generator.uniform(0, 0.2, given.shape))
    review = clw.Review(clw.find_issues(np.eye(8)[source], given, y_proba=p))
    truth = pd.Series([np.flatnonzero(row).tolist() for row in true])
    review.record(truth[:120])
    queued = review.queue(50)
    assert (source[queued.index] == 0).all()
    assert queued["suggested_label"].tolist() == truth[queued.index].tolist()


def test_single_decisions_teach_and_bulk_ones_do_not(review):
    before = review.queue(600)["error_probability"]
    review.reject(before.index[:20])
    assert review.queue(600)["error_probability"].equals(before[20:])
    for row in before.index[20:40]:
        review.reject(row)
    assert review.queue(600)["error_probability"].sum() < before[40:].sum() / 2


def test_it_depends_on_the_decisions_alone(review, truth):
    first = review.queue(600)
    work(review, truth, 40)
    assert review.queue(600).equals(clw.Review(review.report).queue(600))
    for _ in range(4):
        review.undo()
    assert review.queue(600).equals(first)


class TestSuggestions:
    def test_accept_takes_what_the_queue_last_returned_or_else_the_reports(
        self, review, truth, wrong
    ):
        review.record(truth[:200])
        first, second = review.queue(2).index
        never_returned = wrong.difference([first, second])[-1]
        review.undo()
        review.accept([first, never_returned])
        assert review.labels[[first, never_returned]].tolist() == ["dog", "cat"]
        review.queue(600)
        review.accept(second)
        assert review.history["suggested_label"].tolist()[-3:] == ["dog", "cat", "cat"]

    def test_a_flagged_row_keeps_the_reports(self):
        pets, p = make_pets(600)
        review = review_of(pets, p)
        flagged = review.report.issues.query("given_label == 'cat'").index
        for row in flagged[:-3]:
            review.relabel(row, "dog")
        assert set(review.queue(600)["suggested_label"][flagged[-3:]]) == {"bird"}

    def test_compare_never_scores_against_a_learnt_one(self, review, truth):
        review.record(truth[:200])
        taken = review.queue(5).index
        for row in taken:
            review.relabel(row, "dog")
        assert set(np.flatnonzero(review.session.store.state.follows_model)) == set(taken)

        by_a_person = review_of(*make_pattern()[:2], "other.db")
        by_a_person.record(truth[[*range(200), *taken]])
        ours, theirs = (each.compare(LogisticRegression()) for each in (review, by_a_person))
        assert ours.before != theirs.before

    def test_another_scorer_for_tags_keeps_them(self):
        photos, p = make_tagged()
        review = clw.Review(clw.find_issues(photos, "tags", y_proba=p))
        offered = review.session.queue.offered
        review.rescore(aggregator="mean")
        assert review.session.queue.offered is offered


class TestSelection:
    def test_is_the_suspected_rows_until_a_list_is_chosen(self):
        review = review_of(*make_pets())
        suspected = review.report.issues.index
        assert set(review.selection.index) == set(suspected)
        review.filter(label="cat")
        assert set(review.selection.index) == set(suspected[review.labels[suspected] == "cat"])
        review.filter("all")
        assert len(review.selection) == 90
        review.select()
        assert set(review.selection.index) == set(suspected)

    def test_keeps_its_order_until_it_is_sorted(self, review, truth):
        review.filter("all")
        before = review.selection.index
        review.record(truth[:100])
        queued = review.queue(5).index
        assert review.selection.index.equals(before)
        review.sort()
        assert review.selection.query("decision.isna()").index[:5].equals(queued)


class TestRecord:
    def test_keeps_or_relabels_each_row_in_one_action(self, review, truth, wrong):
        sound = truth.index.difference(wrong)[:2]
        checked = pd.concat([truth[[wrong[0], sound[0]]], pd.Series([None], sound[1:])])
        for _ in range(2):
            review.record(checked)
        assert review.history[["row", "decision", "to_label", "bulk"]].to_numpy().tolist() == [
            [wrong[0], "relabel", "dog", False],
            [sound[0], "reject", truth[sound[0]], False],
        ]
        review.undo()
        assert review.decisions.empty

    def test_completes_a_spot_check(self, review, truth):
        review.record(truth[review.spot_check(50).index])
        assert review.remaining().sample_size == 50

    def test_takes_a_whole_column_whose_index_repeats(self):
        pets, p = make_pets()
        pets.index = pets.index // 2
        review = clw.Review(clw.find_issues(pets, "pet", y_proba=p.to_numpy()))
        review.record(pets["pet"].where(np.arange(90) < 3))
        assert len(review.decisions) == 3

    def test_takes_whole_numbers_that_gaps_have_made_floats(self):
        review = clw.Review(clw.find_issues(y=[0, 0, 1, 1], y_proba=[0.1, 0.2, 0.8, 0.3]))
        review.record(pd.Series([0, None, None, 0]))
        assert review.labels.tolist() == [0, 0, 1, 0]

    @pytest.mark.parametrize(
        ("labels", "message"),
        [
            (["cat", "dog"], "takes a Series"),
            (pd.Series({0: "cat", 1: "dgo"}), "'dgo' is not a class"),
            (pd.Series({0: "cat", 9999: "dog"}), "No row has the index label 9999"),
            (pd.Series(["cat", "dog"], [4, 4]), "Row 4 is given more than one label"),
        ],
    )
    def test_refuses_bad_labels_and_saves_nothing(self, review, labels, message):
        with pytest.raises(clw.InputError, match=message):
            review.record(labels)
        assert review.history.empty


def test_a_later_round_remembers_the_pattern(review, truth, wrong):
    review.record(truth[:200])
    _, p, _ = make_pattern()
    again = review_of(review.corrected(), p)
    assert again.queue(20).index.isin(wrong).all()


@pytest.mark.parametrize(
    "X",
    [
        np.zeros((90, 3)),
        np.full((90, 2), np.nan),
        [""] * 90,
        [{"a": n} for n in range(90)],
        pd.DataFrame({"thing": [object() for _ in range(90)]}),
        pd.DataFrame({"bytes": [bytes([n, 255]) for n in range(90)]}),
        pd.DataFrame({"vector": list(np.eye(90))}),
        pd.DataFrame(index=range(90)),
        np.arange(90 * 16, dtype=np.uint8).reshape(90, 4, 4),
    ],
)
def test_any_x_that_can_be_shown_can_be_queued(X):
    pets, p = make_pets()
    review = clw.Review(clw.find_issues(X, pets["pet"], y_proba=p))
    review.accept(0)
    assert set(review.queue(8).index) == set(range(10, 90, 10))


@pytest.mark.parametrize(("name", "most"), [("hausa_news", 1100), ("ag_news", 2800)])
def test_real_errors_are_found_sooner_and_counted_honestly(shared_data, name, most):
    table = pd.read_csv(shared_data / "real" / f"{name}.csv")
    report = clw.find_issues(table[["text", "label"]], "label")
    is_wrong, review = table["label"] != table["true_label"], clw.Review(report)
    flagged = report.issues.index
    assert abs(report.error_probability[flagged].mean() - is_wrong[flagged].mean()) < 0.25
    left = is_wrong.sum() - work(review, table["true_label"], 300, batch=100)
    assert 0 < review.remaining().low < left
    assert 1 / 2.5 < review.remaining().estimate / left < 2.5
    assert work(review, table["true_label"], most - 300, batch=100) > 0.8 * is_wrong.sum()


class TestLabelsThatAreOnlyHardToPredict:
    @pytest.fixture
    def review(self):
        return review_of(*make_uncertain())

    def test_enough_right_suspects_say_that_there_may_be_nothing_to_find(self, review):
        queue = review.session.queue
        review.record(review.labels[review.queue(19).index])
        assert (queue.false_alarms, queue.is_tested(queue.ranking().taught_by)) == (0, False)
        assert not queue.is_dry()
        review.reject(review.report.issues.index.difference(review.decisions.index)[0])
        assert (queue.false_alarms, queue.is_tested(queue.ranking().taught_by)) == (20, True)
        review.exclude(review.queue(1).index)
        assert (queue.false_alarms, queue.is_tested(queue.ranking().taught_by)) == (0, True)

    @pytest.mark.parametrize("n_kept", [20, 30])
    def test_kept_suspects_of_one_class_accuse_no_row_of_the_other(self, review, n_kept):
        review.record(review.labels[review.report.cell("cat", "dog").index[:n_kept]])
        assert review.queue(1)["error_probability"].item() < 0.25

    def test_other_rows_and_bulk_decisions_show_nothing_about_the_suspects(self, review):
        queue = review.session.queue
        review.record(review.labels[review.spot_check(40).index])
        review.reject(review.queue(40).index)
        assert (queue.false_alarms, queue.is_tested(queue.ranking().taught_by)) == (0, False)


def test_the_chances_come_down_on_a_real_outcome_before_they_are_shown(shared_data):
    table = pd.read_csv(shared_data / "real" / "telco_churn.csv")
    review = clw.Review(clw.find_issues(table, "label"))
    review.record(table["label"][review.queue(ENOUGH_SUSPECTS).index])
    assert review.session.queue.false_alarms == ENOUGH_SUSPECTS
    assert review.queue(1)["error_probability"].item() < 0.25


def test_the_features_are_prepared_once_for_a_report(review, monkeypatch):
    first = review.queue(1).index
    monkeypatch.setattr("clwidgets.features.compact.compact_features", None)
    other = clw.Review(review.report)
    other.add_class("fish")
    assert other.queue(1).index.equals(first)


@pytest.mark.parametrize("batch", [3, 10])
def test_kept_suspects_do_not_send_the_surest_rows_to_the_head(batch):
    review = review_of(*make_uncertain())
    rank = review.report.error_probability.rank(ascending=False, pct=True)
    for _ in range(30 // batch):
        rows = review.queue(batch)
        assert rank[rows.index].max() < 0.2
        review.record(rows["given_label"])
