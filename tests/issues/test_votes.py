import numpy as np
import pandas as pd
import polars as pl
import pytest

import clwidgets as clw

TICKETS, LONG, TRUTH = clw.datasets.make_voted_tickets(300)
WIDE = LONG.pivot(index="item", columns="annotator", values="label")
NAMES = list(WIDE.columns)


@pytest.fixture(scope="module")
def report():
    return clw.find_issues(TICKETS, votes=LONG)


def n_wrong(labels):
    return int((labels != TRUTH[labels.index]).sum())


def test_the_consensus_is_the_given_label_and_the_features_improve_it(report):
    assert report.consensus.columns.tolist() == ["label", "probability", "votes"]
    assert report.consensus.label.tolist() == report.rows.given_label.tolist()
    assert set(report.consensus.votes) == {3} and report.warnings == []
    alone = clw.find_issues(votes=LONG).consensus.label
    assert n_wrong(report.consensus.label) < min(n_wrong(alone), n_wrong(WIDE.mode(axis=1)[0]))
    assert report.error_probability.tolist() == pytest.approx(
        1 - report.consensus.probability, abs=0.01
    )


def test_the_close_calls_are_suspected_and_counted_under_their_runner_up():
    # With a few dozen errors in all, chance would decide the last comparison.
    tickets, votes, truth = clw.datasets.make_voted_tickets(2000)
    report = clw.find_issues(tickets, votes=votes)
    issues, joint = report.issues, report.confident_joint.to_numpy()
    assert (issues.given_label != issues.suggested_label).all()
    assert len(issues) == joint.sum() - joint.trace() > 0
    is_wrong = report.consensus.label != truth
    assert is_wrong[issues.index].mean() > 3 * is_wrong.mean()


def test_nothing_is_suspected_where_all_agree():
    assert clw.find_issues(votes=pd.DataFrame(dict.fromkeys("abc", TRUTH))).issues.empty


@pytest.mark.parametrize(
    ("X", "votes"),
    [
        (TICKETS.join(WIDE), NAMES),
        (TICKETS.join(WIDE), WIDE),
        (TICKETS, WIDE.sample(frac=1, random_state=0)),
        (TICKETS, WIDE.reset_index()[::-1]),
        (TICKETS, WIDE.to_numpy()),
        (TICKETS, LONG.sample(frac=1, random_state=0)),
        (pl.from_pandas(TICKETS), pl.from_pandas(LONG)),
        (pl.from_pandas(TICKETS.join(WIDE)), NAMES),
        (TICKETS.set_axis(range(5000, 5300)), LONG.assign(item=LONG.item + 5000)),
        (TICKETS.assign(item=range(5000, 5300)), LONG.assign(item=LONG.item + 5000)),
    ],
)
def test_every_form_gives_one_result(report, X, votes):
    other = clw.find_issues(X, votes=votes)
    assert other.consensus.label.tolist() == report.consensus.label.tolist()
    assert other.features.query("used").index.tolist() == ["text"]


def test_a_column_of_items_outranks_an_index_that_was_made_afresh():
    X = pd.DataFrame({"item": range(299, -1, -1)})
    found = clw.find_issues(X, votes=LONG).consensus.label
    assert found[::-1].tolist() == clw.find_issues(votes=LONG).consensus.label.tolist()


def test_whole_numbers_stay_whole_beside_gaps():
    numbers = WIDE.apply(
        lambda votes: votes.map(dict(zip(sorted(set(TRUTH)), range(5), strict=True)))
    )
    assert list(map(repr, clw.find_issues(votes=numbers).classes)) == list("01234")


def test_minus_one_is_an_abstention_where_it_is_most_votes():
    votes = (WIDE == "billing").astype(int).mask(WIDE.isna(), -1)
    with pytest.warns(clw.LabelWarning, match="abstention"):
        assert set(clw.find_issues(votes=votes).consensus.votes) == {3}


def test_of_repeated_votes_the_last_counts():
    again = pd.concat([LONG[:3].assign(label="account"), LONG[:3].assign(label="repairs")])
    with pytest.warns(clw.LabelWarning, match="6 votes went uncounted"):
        first = clw.find_issues(votes=pd.concat([LONG, again])).consensus.iloc[0]
    assert (first.label, first.votes) == ("repairs", 3)


def test_a_row_with_no_vote_has_no_label_but_a_suggestion():
    report = clw.find_issues(TICKETS, votes=LONG[LONG.item >= 30])
    assert report.consensus[:30].isna().sum().tolist() == [30, 30, 0]
    assert n_wrong(report.rows.suggested_label[:30]) < 8


def test_five_wrong_votes_condemn_nobody():
    wrong = np.where(TRUTH[:5] == "billing", "account", "billing")
    few = pd.DataFrame({"item": range(5), "annotator": "new", "label": wrong})
    new = clw.find_issues(votes=pd.concat([LONG, few])).annotators.loc["new"]
    assert new.votes == 5 and new.high > 0.5 and new.high - new.low > 0.4


def test_the_annotators_intervals_hold_their_accuracies():
    held = []
    for seed in range(15):
        _, votes, truth = clw.datasets.make_voted_tickets(300, random_state=seed)
        table = clw.find_issues(votes=votes).annotators
        actual = (votes.label == truth[votes.item].to_numpy()).groupby(votes.annotator).mean()
        held += actual[table.index].between(table.low, table.high).tolist()
    assert np.mean(held) >= 0.95


def test_with_a_y_the_votes_are_evidence_about_it():
    y = TRUTH.mask(TRUTH.index % 10 == 0, np.roll(TRUTH, 1))
    report = clw.find_issues(TICKETS.join(WIDE).assign(team=y), "team", votes=NAMES)
    assert report.rows.given_label.tolist() == y.tolist()
    worst = report.error_probability.nlargest(n_wrong(y)).index
    assert n_wrong(y[worst]) > 0.7 * n_wrong(y)
    assert report.evaluate(TRUTH).f1 > 0.6


def test_a_class_that_only_the_votes_have_can_be_suggested():
    report = clw.find_issues(TICKETS, TRUTH.replace("returns", "delivery"), votes=LONG)
    assert (report.consensus.label[TRUTH == "returns"] == "returns").mean() > 0.7
    assert (report.issues.suggested_label == "returns").sum() > 0.6 * (TRUTH == "returns").sum()


def test_your_own_probabilities_stand_for_the_model():
    y_proba = pd.get_dummies(TRUTH) * 0.95 + 0.01
    assert n_wrong(clw.find_issues(votes=WIDE, y_proba=y_proba).consensus.label) < 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": TICKETS[:-2], "votes": LONG}, "2 items that the data lacks: 298, 299"),
        ({"X": TICKETS, "votes": LONG.astype(str)}, "lacks: '0'.* Its items are 0"),
        ({"X": pd.concat([TICKETS] * 2), "votes": LONG}, "repeats the item 0"),
        ({"X": TICKETS, "votes": LONG.rename(columns={"item": "task"})}, "name its columns"),
        ({"X": TICKETS, "votes": LONG.rename(columns={"annotator": "by"})}, "name its columns"),
        ({"votes": LONG.rename(columns={"annotator": "by"})}, "name its columns"),
        ({"X": TICKETS, "votes": LONG.assign(annotator=None)}, "annotator is missing in 900"),
        ({"X": TICKETS, "votes": ["text", "absent"]}, "no column 'absent'"),
        ({"X": TICKETS, "votes": ["absent", "gone"]}, "Votes are the names"),
        ({"votes": WIDE.where(WIDE == "")}, "no votes"),
        ({"X": TICKETS, "votes": LONG[:0]}, "no votes"),
        ({"votes": LONG.assign(label=[["a", "b"], ["a"]] * 450)}, "read as tags"),
        ({"X": TICKETS, "votes": LONG, "train": TICKETS}, "training set"),
    ],
)
def test_bad_votes_are_refused(arguments, message):
    with pytest.raises(clw.InputError, match=message):
        clw.find_issues(**arguments)


def test_a_report_with_no_votes_says_so():
    with pytest.raises(clw.InputError, match="votes="):
        _ = clw.find_issues(TICKETS, TRUTH).consensus


@pytest.mark.parametrize(
    ("name", "best_peer"),
    [("sentiment", 8.5), ("medical_cause", 6.9), ("youtube_rules", 8.7), ("trec_rules", 43.6)],
)
def test_real_votes_reach_the_best_peer(shared_data, name, best_peer):
    X = pd.read_csv(shared_data / "votes" / f"{name}_items.csv", index_col="item")
    votes, truth = pd.read_csv(shared_data / "votes" / f"{name}_votes.csv"), X.pop("true_label")
    assert 100 * (clw.find_issues(X, votes=votes).consensus.label != truth).mean() < best_peer + 0.5
