"""Agreements that unrelated data shows too are no evidence."""

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")


def review_of(table, path=None, **options):
    p = np.random.default_rng(0).dirichlet([1, 1], len(table))
    return clw.Review(clw.find_issues(table, "y", y_proba=p, classes=["a", "b"]), path, **options)


def measured(seed, n=300):
    generator = np.random.default_rng(seed)
    table = pd.DataFrame(generator.normal(size=(n, 2)), columns=["u", "v"])
    return table.assign(id=range(1, n + 1), y=generator.choice(["a", "b"], n))


def sorted_by_label(seed):
    return measured(seed).assign(y=np.repeat(["a", "b"], 150))


def counted_and_coarse(seed):
    table = measured(seed)
    return table.assign(u=table["u"] > 1.5, v=[f"img_{number}.png" for number in table["id"]])


def coarse(seed):
    table = measured(seed, 2000)
    return table.assign(u=(table["u"] * 8).round(), v=table["v"].round()).drop(columns="id")


def sorted_and_coarse(seed):
    table = coarse(seed).drop(columns="u")
    return table.sort_values("v", ignore_index=True).assign(y=lambda t: np.where(t.v > 0, "a", "b"))


@pytest.mark.parametrize("path", [None, "named.db"])
@pytest.mark.parametrize(
    ("make", "id"),
    [
        (measured, "id"),
        (sorted_by_label, "id"),
        (lambda seed: sorted_by_label(seed).sample(frac=1, random_state=0), "id"),
        (lambda seed: measured(seed)[["id", "y"]], "id"),
        (counted_and_coarse, "id"),
        (counted_and_coarse, None),
        (coarse, None),
        (lambda seed: coarse(seed).drop_duplicates(["u", "v"], ignore_index=True), None),
        (sorted_and_coarse, None),
    ],
)
def test_another_draw_takes_no_decision(make, id, path):
    first, other = make(1), make(2)
    review = review_of(first, path, id=id)
    review.reject(first.index)
    review.exclude(first.index[::10])
    later = review_of(other, path, id=id)
    assert later.decisions.empty
    assert (later.path == review.path) == (path is not None)
    assert len(review_of(first, path, id=id).decisions) == len(first)


def test_two_replicates_of_one_design_are_told_apart_by_their_index():
    design = pd.concat([coarse(1)[:200]] * 2, ignore_index=True)
    review_of(design[:200]).exclude([0, 1])
    assert review_of(design[200:]).decisions.empty


def test_a_few_rows_that_leak_into_a_test_split_wait():
    train, test = measured(1), measured(2)
    test.loc[5, ["u", "v", "y"]] = train.loc[7, ["u", "v", "y"]]
    review_of(train.drop(columns="id")).exclude([7, 8])
    later = review_of(test.drop(columns="id"))
    assert (len(later.decisions), later.unmatched["candidate"].tolist()) == (0, [5])


def test_ids_that_were_numbered_afresh_give_way_to_the_content():
    table = measured(1)
    review = review_of(table, id="id")
    review.exclude(3)
    review.relabel(20, "b")
    later = review_of(review.corrected().assign(id=range(1, 300)), id="id")
    assert (later.decisions.index.tolist(), len(later.unmatched)) == ([20], 0)


def test_a_new_row_that_takes_an_excluded_rows_id_stays():
    table = measured(1)
    review_of(table, id="id").exclude(299)
    table.loc[299, ["u", "v"]] = 5.0
    later = review_of(table, id="id")
    assert (len(later.decisions), later.unmatched["candidate"].tolist()) == (0, [299])


@pytest.mark.parametrize(
    ("make", "edit", "is_sure"),
    [
        (measured, lambda table: table.assign(u=table.u + 1, v=table.v + 1)[:200], True),
        (sorted_by_label, lambda table: table.assign(u=table.u + 1), True),
        (sorted_by_label, lambda table: table.assign(u=table.u.mask(table.id < 50, 0))[:199], True),
        (sorted_by_label, lambda table: table.assign(u=table.u + 1, v=table.v + 1), False),
    ],
    ids=["the labels", "a column", "most rows", "nothing"],
)
def test_with_ids_an_edit_needs_no_question_while_something_else_agrees(make, edit, is_sure):
    review_of(make(1), id="id").exclude([10, 20])
    later = review_of(edit(make(1)), id="id")
    assert (len(later.decisions), len(later.unmatched)) == ((2, 0) if is_sure else (0, 2))
    later.adopt()
    assert later.decisions.index.tolist() == [10, 20]


def test_with_no_x_sorted_labels_need_the_same_probabilities():
    def open_review(seed):
        p = np.random.default_rng(seed).random(300)
        return clw.Review(clw.find_issues(y=np.repeat(["a", "b"], 150), y_proba=p))

    open_review(1).exclude(4)
    assert open_review(1).decisions.index.tolist() == [4]
    assert (len(open_review(2).decisions), open_review(2).unmatched["candidate"].item()) == (0, 4)


@pytest.mark.parametrize("as_input", [lambda table: table, lambda t: t.reset_index(drop=True)])
def test_rounds_on_a_coarse_table_change_only_the_rows_decided(as_input):
    table = coarse(1)
    for round in range(4):
        review = review_of(table)
        assert review.unmatched.empty
        assert review.corrected().equals(table)
        review.exclude(table.index[[round, -1]])
        review.relabel(table.index[50 + 5 * round], "b")
        assert len(review.decisions) == round + 3
        table = as_input(review.corrected())


def test_two_splits_joined_open_one_file_and_name_the_other():
    table = measured(1).drop(columns="id")
    review_of(table[:200]).exclude(5)
    review_of(table[200:]).exclude(250)
    whole = review_of(table)
    assert (whole.decisions.index.tolist(), whole.unmatched["file"].tolist()) == (
        [5],
        ["y-2.review.db"],
    )
    whole.merge("y-2.review.db")
    assert (whole.decisions.index.tolist(), len(whole.unmatched)) == ([5, 250], 0)


def test_numbered_files_keep_their_decisions_by_index_when_rows_come_and_go():
    table = counted_and_coarse(1)[["v", "y"]]
    review_of(table[:200]).reject([50, 150])
    assert review_of(table[100:]).decisions.index.tolist() == [150]


def test_a_label_that_most_rows_have_raises_no_doubt():
    first, other = (
        measured(seed).assign(y=lambda t: np.where(t.u > 2, "a", "b")) for seed in (1, 2)
    )
    review_of(first).reject(first.index[first["y"] == "b"][:5])
    assert review_of(other).unmatched.empty


@pytest.mark.parametrize("spell", [int, "ticket {}".format, lambda number: [number / 7, 1.5]])
def test_scattered_numbers_are_distinctive(spell):
    table = measured(1)[["y"]].assign(
        u=list(map(spell, np.random.default_rng(0).integers(1e9, size=300)))
    )
    review_of(table[:200]).reject([50, 150])
    later = review_of(table[100:][::-1].reset_index(drop=True))
    assert later.decisions.index.tolist() == [149]


def test_rows_that_a_reset_renamed_are_found_after_a_shuffle():
    table = coarse(1).set_axis([*range(1900), *range(5000, 5100)])
    review_of(table).exclude(table.index[-20:])
    later = review_of(table.reset_index(drop=True).sample(frac=1, random_state=0))
    assert len(later.decisions) + len(later.unmatched) == 20
