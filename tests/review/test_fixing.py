"""Proposing changes to unseen rows, checking a sample, and applying the rest."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import clwidgets as clw
from tests.cases import find, tagged_case
from tests.review.cases import CLASSES, make_pattern, other_than, review_of

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")


@pytest.fixture(scope="module")
def pattern():
    """3,000 rows, of which about 250 are wrong in a way that the model has learnt."""
    pets, p, truth = make_pattern(3000)
    return pets, p, pd.Series(truth)


@pytest.fixture
def truth(pattern):
    return pattern[2]


@pytest.fixture
def review(pattern):
    return review_of(*pattern[:2])


def look(review, truth, n_rows, order="informative"):
    for _ in range(n_rows // 10):
        review.record(truth[review.queue(10, order=order).index])


def checked(review, truth, labels=None, **options):
    proposal = review.propose(labels, **options)
    review.record(truth[proposal.sample.index])
    return proposal


def n_wrong(review, truth):
    return int((review.labels != truth).sum())


def mixed_labels(given, truth, n_fixing, n_spoiling):
    """Somebody's labels, which fix some rows and spoil others."""
    is_wrong = given != truth
    return pd.concat([truth[is_wrong][:n_fixing], truth[~is_wrong][:n_spoiling].map(other_than)])


def test_a_hundred_looks_fix_a_pattern_of_errors_that_no_queue_could_finish(review, truth):
    before = n_wrong(review, truth)
    look(review, truth, 60)
    proposal = review.propose(n=40)
    assert proposal.gain is None and "Check a random 40" in repr(proposal)
    assert list(proposal.changes) == list(proposal.sample) == ["label", "proposed_label"]
    review.record(truth[proposal.sample.index])
    gain, unapplied = proposal.gain, n_wrong(review, truth)

    changed = review.apply(proposal)

    assert before > 240 and n_wrong(review, truth) < 25
    assert gain.low <= unapplied - n_wrong(review, truth) <= gain.high
    assert changed.index.equals(proposal.changes.index.difference(proposal.sample.index))
    assert review.labels[changed.index].tolist() == changed["proposed_label"].tolist()
    assert repr(proposal).startswith(f"Changed {len(changed)} labels. That removes about ")


def test_it_works_with_probabilities_alone(truth, pattern):
    doubt = np.random.default_rng(0).uniform(0.5, 0.6, (3000, 1))
    given = np.eye(3)[pattern[0]["pet"].map(list(CLASSES).index)]
    p = 0.01 + 0.97 * (doubt * given + (1 - doubt) * np.eye(3)[truth.map(list(CLASSES).index)])
    review = clw.Review(find(y=pattern[0]["pet"], y_proba=pd.DataFrame(p, columns=CLASSES)))
    look(review, truth, 40)
    review.apply(checked(review, truth))
    assert n_wrong(review, truth) < 25


def test_it_works_for_tags():
    case = tagged_case(2000, n_wrong=400)
    truth = pd.Series([np.flatnonzero(row).tolist() for row in case.truth])
    given = [np.flatnonzero(row).tolist() for row in case.y]
    review = clw.Review(find(y=given, y_proba=case.proba))
    look(review, truth, 30)
    assert len(review.apply(checked(review, truth))) > 250
    assert (review.labels.map(sorted) != truth).sum() < 20


def test_applying_is_one_action_that_is_not_a_persons(review, truth, pattern):
    proposal = checked(review, truth, truth)
    before, left = review.labels, review.remaining().high
    changed = review.apply(proposal)

    reopened = review_of(*pattern[:2])
    assert n_wrong(reopened, truth) == 0
    decisions = reopened.decisions
    assert set(decisions.loc[changed.index, "reviewer"]) == {"proposed labels"}
    assert decisions["bulk"].sum() == len(changed)
    assert reopened.remaining().high == left
    assert len(reopened.progress) == 50
    record = pd.read_excel(reopened.export("record.xlsx"), sheet_name=None)
    assert record["decisions"]["reviewer"].value_counts()["proposed labels"] == len(changed)

    reopened.undo()
    assert reopened.labels.equals(before)
    reopened.redo()
    assert n_wrong(reopened, truth) == 0


def test_applied_rows_are_still_unchecked_in_the_next_round(review, truth, pattern):
    changed = review.apply(checked(review, truth, truth))
    again = review_of(review.corrected(), pattern[1])
    assert again.remaining().high == 3000 - 50
    assert changed.index.isin(again.spot_check(2950).index).all()


def test_a_persons_decision_stands_whenever_and_wherever_it_was_made(review, truth, pattern):
    proposal = checked(review, truth, truth)
    kept, unsure, elsewhere = proposal.changes.index.difference(proposal.sample.index)[:3]
    review.reject(kept)
    review.unsure(unsure)
    colleague = review_of(*pattern[:2], "colleague.db", reviewer="colleague")
    colleague.reject(elsewhere)

    assert not review.apply(proposal).index.isin([kept, unsure]).any()
    assert review.merge("colleague.db").empty
    assert set(review.labels[[kept, unsure, elsewhere]]) == {"cat"}


def test_a_failed_sample_changes_nothing_and_says_what_would_help(review, truth):
    labels = mixed_labels(review.labels, truth, 100, 300)
    proposal = checked(review, truth, labels)
    before = review.labels
    with pytest.warns(clw.LabelWarning, match="are not made. Leave these labels out"):
        assert review.apply(proposal).empty
    assert review.labels.equals(before) and proposal.gain.high < 0


def test_a_second_look_can_settle_a_sample_that_leant_the_right_way(review, truth):
    proposal = checked(review, truth, mixed_labels(review.labels, truth, 240, 40), n=4)
    assert review.apply(proposal).empty
    more = proposal.extend(70)
    assert len(more) == 70 and len(proposal.sample) == 74 and proposal.gain is None
    review.record(truth[more.index])
    assert len(review.apply(proposal)) == 280 - 74


def test_a_sample_must_be_decided_one_row_at_a_time(review, truth):
    proposal = review.propose(truth)
    review.relabel(proposal.sample.index, "dog")
    assert proposal.gain is None
    with pytest.raises(clw.InputError, match="50 of the 50 sampled changes are not decided"):
        review.apply(proposal)


def test_a_proposal_survives_a_restart(review, truth, pattern):
    look(review, truth, 40)
    proposal = review.propose()
    review.record(truth[proposal.sample.index[:20]])

    reopened = review_of(*pattern[:2])
    for found in reopened.proposal, reopened.propose():
        pd.testing.assert_frame_equal(found.sample, proposal.sample)
        pd.testing.assert_frame_equal(found.changes, proposal.changes)
    reopened.record(truth[proposal.sample.index])
    assert len(reopened.apply(proposal)) == len(proposal.changes) - 50


@pytest.mark.parametrize(
    "edit",
    [
        lambda pets: pets[10:],
        lambda pets: pets.assign(weight=pets["weight"].mask(pets.index == 7, 9.0)),
        lambda pets: pets.assign(pet=pets["pet"].mask(pets.index == 7, other_than(pets["pet"][7]))),
    ],
)
def test_a_proposal_is_refused_once_the_data_has_changed(review, truth, pattern, edit):
    proposal = checked(review, truth, truth)
    changed = review_of(edit(pattern[0]), pattern[1], review.path)
    assert changed.proposal is None
    with pytest.raises(clw.InputError, match="The data has changed"):
        changed.apply(proposal)


def test_a_proposal_follows_a_class_that_is_renamed(review, truth):
    proposal = checked(review, truth, truth)
    review.rename_class("dog", "hound")
    assert set(review.apply(proposal)["proposed_label"]) == {"hound"}


def test_bad_labels_are_refused_by_name(review, truth):
    with pytest.raises(clw.InputError, match="fish"):
        review.propose(truth.replace("dog", "fish"))
    with pytest.raises(clw.InputError, match="5000"):
        review.propose(pd.Series({5000: "dog"}))
    assert "change no undecided row" in repr(review.propose(review.labels))


def test_a_class_such_as_pending_is_never_proposed(pattern, truth):
    pets, p, truth = (each.replace("dog", "pending") for each in pattern)
    review = review_of(pets.assign(pet=pets["pet"][:2500]), p.rename(columns={"dog": "pending"}))
    look(review, truth, 60)
    assert "pending" not in set(review.propose().changes["proposed_label"])
    queued = review.queue(200, order="informative")
    assert "pending" not in set(queued.query("given_label != 'pending'")["suggested_label"])


def test_sound_labels_are_left_alone(pattern, truth):
    review = review_of(pattern[0].assign(pet=truth), pattern[1])
    look(review, truth, 50)
    review.apply(checked(review, truth))
    assert n_wrong(review, truth) == 0


def test_somebody_who_tries_until_it_passes_rarely_passes_harm(pattern, truth):
    """By simulation, on changes that spoil one label more than they fix."""
    pets, p = pattern[0][:1200], pattern[1][:1200]
    truth, report = truth[:1200], find(pets, "pet", y_proba=p)
    labels, n_passed, n_covered = mixed_labels(pets["pet"], truth, 90, 91), 0, 0
    for seed in range(60):
        review = clw.Review(report, f"{seed}.db")
        proposal = checked(review, truth, labels, n=15, random_state=seed)
        rest = proposal.changes.drop(proposal.sample.index)["proposed_label"]
        net = 2 * (rest == truth[rest.index]).sum() - len(rest)
        n_covered += proposal.gain.low <= net <= proposal.gain.high
        for attempt in range(3):
            if proposal.gain.low > 0:
                break
            if attempt % 2:
                proposal = checked(review, truth, labels, n=15, random_state=seed + 100)
            else:
                review.record(truth[proposal.extend(15).index])
        n_passed += len(review.apply(proposal)) > 0
    assert n_passed <= binom.ppf(0.95, 60, 0.05) and n_covered >= binom.ppf(0.05, 60, 0.95)


class TestRowsWithNoLabel:
    @pytest.fixture
    def blobs(self):
        generator = np.random.default_rng(0)
        true = np.tile([0, 1, 2], 300)
        points = generator.normal(size=(900, 6)) + 3.5 * np.eye(3, 6)[true]
        return pd.DataFrame(points).add_prefix("x"), pd.Series(CLASSES[true])

    def test_three_labels_a_class_grow_into_a_labelled_table_of_known_accuracy(self, blobs):
        X, truth = blobs
        review = clw.Review(find(X.assign(pet=truth[:9]), "pet"))
        assert review.queue(10, order="informative")["given_label"].isna().sum() >= 8
        look(review, truth, 40)
        proposal = checked(review, truth)
        changed = review.apply(proposal)
        assert review.labels.notna().all() and n_wrong(review, truth) < 30
        assert f"Labelled {len(changed)} rows, about " in repr(proposal)

    def test_with_a_training_set_x_needs_no_labels_at_all(self, blobs):
        X, truth = blobs
        review = clw.Review(find(X[30:], "pet", train=X[:30].assign(pet=truth)))
        look(review, truth, 20)
        review.apply(checked(review, truth))
        assert (review.corrected()["pet"] != truth[30:]).sum() < 30

    def test_first_labels_do_not_carry_harmful_changes_through(self, pattern, truth):
        pets = pattern[0].assign(pet=truth[:2000])
        review = review_of(pets, pattern[1])
        labels = pd.concat([truth[:200].map(other_than), truth[2000:]])
        assert review.apply(checked(review, truth, labels)).index.min() >= 2000


class TestComparingPredictions:
    def test_the_better_model_wins_though_the_given_labels_favour_the_other(self, review, truth):
        a, b = review.labels, truth.mask(truth.index < 40, truth.map(other_than))
        comparison = review.compare_predictions(a, b, n=60)
        rows = comparison.sample.index
        assert len(rows) == 60 and (a[rows] != b[rows]).all() and comparison.verdict is None
        review.record(truth[rows])
        real = (b == truth).mean() - (a == truth).mean()
        assert 0 < comparison.low <= real <= comparison.high
        assert comparison.low <= comparison.difference <= comparison.high
        assert comparison.verdict == "better" and "b is better" in repr(comparison)
        assert review.compare_predictions(b, a, n=60).verdict == "worse"

    def test_equal_predictions_need_no_looks(self, review, truth):
        comparison = review.compare_predictions(truth, truth)
        assert comparison.sample.empty
        assert (comparison.difference, comparison.verdict) == (0, "no clear difference")

    def test_both_must_cover_the_same_rows(self, review, truth):
        with pytest.raises(clw.InputError, match=r"Only one of a and b .* row 2999"):
            review.compare_predictions(truth, truth[:-1])
