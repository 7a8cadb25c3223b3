"""Random rounds of reviewing and reshaping, against an oracle that knows every row's identity.

Each decision's note holds the true number of its row, which the data itself never shows.
"""

import io
import os
import warnings

import numpy as np
import pandas as pd
import pytest

import clwidgets as clw

CLASSES = ["a", "b", "c"]
N_SEEDS = int(os.environ.get("CLWIDGETS_SEEDS", "2"))


def distinctive(generator, n):
    days = pd.Timestamp("2020") + pd.to_timedelta(generator.integers(900, size=n), "D")
    size = generator.normal(size=n).astype(np.float32)
    return pd.DataFrame({"size": size, "depth": generator.normal(size=n), "day": days})


def with_copies(generator, n):
    """A quarter of the rows repeat one of a few items, as a blank or "thanks" does."""
    items = np.where(np.arange(n) < n // 4, generator.integers(8, size=n), np.arange(n) + 8)
    return distinctive(generator, n + 8).iloc[generator.permutation(items)]


def coarse(generator, n):
    plans = generator.choice(list("ABCD"), n)
    return pd.DataFrame({"age": generator.integers(18, 48, n), "plan": plans})


class World:
    def __init__(self, make, has_ids, path, seed):
        self.random, self.make, self.path = np.random.default_rng(seed), make, path
        self.id = "id" if has_ids else None
        self.n_made, self.outcomes, self.earlier = 0, {}, []
        self.is_index_true = True
        whole = self.new_rows(260)
        self.table, self.held_out = whole[:160], whole[160:]
        self.review = self.open(self.table)
        self.decide()

    def new_rows(self, n):
        numbers = np.arange(self.n_made, self.n_made + n)
        self.n_made += n
        rows = self.make(self.random, n).set_axis(numbers)
        rows = rows.assign(y=self.random.choice(CLASSES, n, p=[0.6, 0.3, 0.1]), true=numbers)
        return rows.assign(id=numbers + 1) if self.id else rows

    def open(self, table):
        p = self.random.dirichlet([1, 1, 1], len(table))
        report = clw.find_issues(table.drop(columns="true"), "y", y_proba=p, classes=CLASSES)
        return clw.Review(report, self.path, id=self.id)

    def decide(self):
        waiting = self.outcomes.keys() - set(self.review.decisions["note"].astype(int))
        free = self.table[~self.table["true"].isin(waiting)]
        for row, true in free["true"].sample(min(8, len(free)), random_state=self.random).items():
            outcome = self.random.choice([*CLASSES, "exclude"], p=[0.2, 0.2, 0.2, 0.4])
            if outcome == "exclude":
                self.review.exclude(row, note=str(true))
            else:
                self.review.relabel(row, outcome, note=str(true))
            if self.random.random() < 0.1:
                self.review.undo()
            else:
                self.outcomes[true] = outcome

    def apply(self):
        corrected = self.review.corrected()
        self.table = corrected.assign(true=self.table["true"][corrected.index])

    def shuffle(self):
        self.table = self.table.sample(frac=1, random_state=self.random)

    def filter(self):
        self.table = self.table[self.random.random(len(self.table)) < 0.85]

    def grow(self):
        more = self.new_rows(30).astype(self.table.dtypes.to_dict())
        self.table = pd.concat([self.table, more.set_axis(more.index + 1000)])

    def reset_index(self):
        self.table, self.is_index_true = self.table.reset_index(drop=True), False

    def save_and_load(self):
        self.table = pd.read_csv(io.StringIO(self.table.to_csv()), index_col=0)

    def go_back(self):
        self.table = self.earlier[self.random.integers(len(self.earlier))]

    def visit_other_data(self):
        """The other split, as it is; and a fresh table that reuses the index and the ids."""
        fresh = self.new_rows(len(self.table)).set_axis(self.table.index)
        fresh = fresh.assign(id=self.table["id"]) if self.id else fresh
        for other in (self.held_out, self.held_out.reset_index(drop=True), fresh):
            assert self.open(other).decisions.empty

    def play(self):
        steps = [self.apply, self.apply, self.shuffle, self.filter, self.grow, self.reset_index]
        steps += [self.save_and_load, self.go_back, self.visit_other_data]
        for _ in range(7):
            self.earlier.append(self.table)
            chosen = sorted(self.random.choice(len(steps), 2), key=lambda number: number > 1)
            for number in dict.fromkeys(number or 1 for number in chosen):
                steps[number]()
            self.review = self.open(self.table)
            self.check()
            self.decide()

    def check(self):
        table, decisions = self.table.copy(), self.review.decisions
        content = table.drop(columns=["true", "y"]).astype(str).agg(" ".join, axis=1)
        for row, true in decisions["note"].astype(int).items():
            if table["true"][row] != true:  # Only a row that nothing tells from it may stand in.
                meant = table.index[table["true"] == true]
                assert not self.is_index_true and content[meant].tolist() == [content[row]]
                table.loc[[row, *meant], "true"] = [true, table["true"][row]]
                if self.outcomes[true] != table["y"][row]:
                    assert table["y"][row] == table["y"][meant[0]]
        self.table = table

        in_force = decisions["label"].where(decisions["decision"] != "exclude", "exclude")
        in_force = dict(zip(decisions["note"].astype(int), in_force, strict=True))
        assert in_force.items() <= self.outcomes.items()
        assert self.review.conflicts.empty

        lost = table[table["true"].isin(self.outcomes.keys() - in_force.keys())]
        assert set(lost["true"]) <= set(self.review.unmatched["note"].astype(int))
        if self.id or self.make is distinctive:
            assert lost.empty
        elif self.make is with_copies:
            assert lost.empty or not self.is_index_true


@pytest.mark.parametrize("seed", range(N_SEEDS))
@pytest.mark.parametrize("has_ids", [False, True], ids=["no ids", "ids"])
@pytest.mark.parametrize("make", [distinctive, with_copies, coarse])
def test_no_decision_is_misplaced_and_none_is_lost_in_silence(make, has_ids, seed):
    warnings.simplefilter("ignore", clw.LabelWarning)
    World(make, has_ids, "named.db" if seed % 2 else None, seed).play()
