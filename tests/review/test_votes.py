import numpy as np
import pandas as pd
import pytest

import clwidgets as clw

TICKETS, LONG, TRUTH = clw.datasets.make_voted_tickets(300)
WIDE = LONG.pivot(index="item", columns="annotator", values="label").rename_axis(None)
FEWER = LONG[LONG.annotator < "annotator 7"]


def review_of(*arguments, **options):
    return clw.Review(clw.find_issues(*arguments, **options))


def look(review, truth, n_rows):
    for _ in range(n_rows // 10):
        review.record(truth[review.queue(10).index])


def with_columns(X, wide):
    return {"X": X.join(wide), "votes": list(wide.columns)}


@pytest.mark.parametrize(
    "arguments",
    [
        lambda n: {"X": TICKETS, "votes": LONG if n == 8 else FEWER},
        lambda n: {"votes": LONG if n == 8 else FEWER},
        lambda n: {"votes": WIDE.iloc[:, :n]},
        lambda n: with_columns(TICKETS, WIDE.iloc[:, :n]),
        lambda n: with_columns(TICKETS[["ticket"]], WIDE.iloc[:, :n]),
        lambda n: with_columns(TICKETS, WIDE.mask(WIDE.notna().cumsum(axis=1) > n // 2 - 1)),
    ],
    ids=["long", "long alone", "wide alone", "columns", "ids and columns", "gaps filled"],
)
def test_decisions_stay_when_more_votes_move_the_consensus(arguments):
    first = review_of(**arguments(6))
    look(first, TRUTH, 60)
    second, rows = review_of(**arguments(8)), first.decisions.index
    assert (first.report.consensus.label[rows] != second.report.consensus.label[rows]).sum() > 2
    assert second.path == first.path and second.unmatched.empty
    assert sorted(second.decisions.index) == sorted(rows)
    assert second.labels[rows].tolist() == TRUTH[rows].tolist()
    assert second.queue(20).index.intersection(rows).empty


@pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")
@pytest.mark.parametrize(
    "arguments",
    [
        lambda long: {"votes": long},
        lambda long: {"X": pd.DataFrame({"item": range(300)}), "votes": long},
        lambda long: {"votes": long.pivot(index="item", columns="annotator").to_numpy()},
    ],
)
def test_they_do_not_reach_other_items_with_the_same_numbers(arguments):
    look(review_of(**arguments(LONG)), TRUTH, 30)
    assert review_of(
        **arguments(clw.datasets.make_voted_tickets(300, random_state=1)[1])
    ).decisions.empty


def test_they_follow_their_rows_into_a_round_on_the_corrected_table():
    first = review_of(**with_columns(TICKETS, WIDE))
    look(first, TRUTH, 30)
    corrected = first.corrected()
    assert corrected.columns.tolist() == [*TICKETS, *WIDE, "label"]
    second = review_of(corrected, "label", votes=list(WIDE))
    assert len(second.decisions) == 30 and second.labels.tolist() == first.labels.tolist()


@pytest.fixture
def misled():
    """Two annotators mostly take returns for delivery, and outvote the one who is right."""
    random = np.random.default_rng(0)
    truth = pd.Series(random.choice(["billing", "delivery", "returns"], 1500))
    fooled = (truth == "returns") & (random.random(1500) < 0.7)
    votes = {"a": truth.mask(fooled, "delivery"), "b": truth.mask(fooled, "delivery"), "c": truth}
    slips = pd.DataFrame(random.choice(truth, (1500, 3)), columns=list("abc"))
    return review_of(votes=pd.DataFrame(votes).mask(random.random((1500, 3)) < 0.05, slips)), truth


def test_decisions_teach_about_the_annotators_and_so_about_the_other_rows(misled):
    review, truth = misled
    before = review.annotators
    pd.testing.assert_frame_equal(before, review.report.annotators)
    assert before.accuracy.idxmin() == "c"
    n_wrong = (review.labels != truth).sum()
    look(review, truth, 100)
    assert review.annotators.accuracy.idxmax() == "c"
    assert 0.5 < review.remaining().estimate / (review.labels != truth).sum() < 2
    proposal = review.propose()
    review.record(truth[proposal.sample.index])
    review.apply(proposal)
    assert (review.labels != truth).sum() < n_wrong / 4


def test_a_cell_of_an_annotators_matrix_lists_the_rows_that_it_counts():
    review = review_of(TICKETS, votes=LONG)
    look(review, TRUTH, 20)
    matrix, theirs = review.annotator_confusion("annotator 8"), WIDE["annotator 8"]
    assert matrix.to_numpy().sum() == theirs.count()
    review.select("delivery", "returns", annotator="annotator 8")
    expected = theirs.index[(theirs == "delivery") & (review.labels == "returns")]
    assert sorted(review.selection.index) == expected.tolist()
    assert len(expected) == matrix.loc["delivery", "returns"] > 5
    with pytest.raises(clw.InputError, match="no annotator 'annotator 9'"):
        review.annotator_confusion("annotator 9")


def test_classes_can_be_merged_and_added():
    review = review_of(TICKETS, votes=LONG)
    before = review.annotators.accuracy["annotator 8"]
    review.rename_class("returns", "delivery")
    review.add_class("junk")
    review.relabel(review.queue(1).index, "junk")
    assert review.annotators.accuracy["annotator 8"] > before + 0.05
    assert set(review.report.consensus.label) == set(TRUTH) - {"returns"}
    assert review.annotator_confusion("annotator 1").shape == (5, 5)


@pytest.mark.parametrize("X", [TICKETS, None])
def test_spot_checks_and_exports_work(X, tmp_path):
    review = review_of(X, votes=LONG)
    review.record(TRUTH[review.spot_check(100).index])
    assert review.remaining().low <= (review.labels != TRUTH).sum() <= review.remaining().high
    for suffix in ("xlsx", "html", "parquet"):
        assert review.export(tmp_path / f"out.{suffix}").stat().st_size
    assert pd.read_csv(review.export(tmp_path / "out.csv")).label.tolist() == review.labels.tolist()
    assert review.merge(review.export_worksheet(tmp_path / "sheet.xlsx")).empty


def test_copies_are_found_by_the_features_whatever_their_votes():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 8))).add_prefix("x")
    X.loc[1] = X.loc[0]
    assert sorted(clw.find_issues(**with_columns(X, WIDE)).duplicates.index) == [0, 1]
