"""A spot check's interval holds after any mix of actions, by simulation against the true labels."""

import itertools
import os

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import clwidgets as clw

pytestmark = pytest.mark.filterwarnings("ignore::clwidgets.LabelWarning")

N_ROWS, CLASSES = 600, ["a", "b", "c", "d"]
N_JOBS = int(os.environ.get("CLWIDGETS_SEEDS", "12"))


class Job:
    """The reviewer is always right about a row that they look at, and careless in bulk."""

    def __init__(self, seed, has_tags):
        self.random, self.has_tags = np.random.default_rng([seed, has_tags]), has_tags
        self.names, self.files = list(CLASSES), (f"{seed}-{n}.db" for n in itertools.count())
        truth, guessed = self.draw(), self.draw()
        is_wrong = self.random.random(N_ROWS) < self.random.choice([0.01, 0.3])
        has_label = self.random.random(N_ROWS) < self.random.choice([0.15, 0.9])
        labels = truth.mask(is_wrong, self.draw()).astype(object).where(has_label, None)
        self.truth, self.guessed = truth, truth.mask(self.random.random(N_ROWS) < 0.4, guessed)
        self.path = next(self.files)
        self.open(pd.DataFrame({"x": self.random.normal(size=N_ROWS), "y": labels}))

    def draw(self):
        if self.has_tags:
            masks = self.random.random((N_ROWS, 4)) < 0.3
            return pd.Series([list(itertools.compress(CLASSES, mask)) for mask in masks])
        return pd.Series(self.random.choice(CLASSES, N_ROWS), dtype=object)

    def members(self, label):
        return frozenset(label if self.has_tags else [label])

    def open(self, table):
        has = [[name in self.members(v) for name in self.names] for v in self.guessed[table.index]]
        p = np.where(has, 0.9, 0.1 if self.has_tags else 0.1 / (len(self.names) - 1))
        self.report = clw.find_issues(table, "y", y_proba=p, classes=self.names)
        self.review = clw.Review(self.report, self.path, reviewer="first")

    def some(self, most):
        rows = self.review.labels.index
        return self.random.choice(rows, self.random.integers(2, most), replace=False)

    def look(self):
        self.review.record(self.truth[self.some(30)])

    def accept_in_bulk(self):
        self.review.accept(self.some(self.random.choice([20, 300])))

    def accept_the_unlabelled(self):
        self.review.accept(self.review.labels.isna())

    def relabel_in_bulk(self):
        self.review.relabel(self.some(30), self.truth.iloc[0])

    def keep_in_bulk(self):
        self.random.choice([self.review.reject, self.review.unsure])(self.some(40))

    def exclude_in_bulk(self):
        self.review.exclude(self.some(30))

    def exclude_one_by_one(self):
        for row in self.some(8):
            self.review.exclude(row)

    def undo(self):
        self.accept_in_bulk()
        self.review.undo()

    def merge_classes(self):
        if "d" in self.names:
            self.review.rename_class("d", "a")
            self.names.remove("d")

            def merged(label):
                return sorted({n.replace("d", "a") for n in label}) if self.has_tags else label

            self.truth, self.guessed = (
                each.map(merged) if self.has_tags else each.replace("d", "a")
                for each in (self.truth, self.guessed)
            )

    def merge_a_file(self):
        colleague = clw.Review(self.report, next(self.files), reviewer="second")
        if self.review.report.classes != self.report.classes:
            colleague.rename_class("d", "a")
        colleague.accept(self.some(100))
        colleague.record(self.truth[self.some(20)])
        self.review.merge(colleague.path)

    def next_round(self):
        self.open(self.review.corrected().sample(frac=1, random_state=self.random))

    def act(self, n_steps, *, may_change_data):
        steps = [self.look, self.accept_in_bulk, self.accept_the_unlabelled, self.relabel_in_bulk]
        steps += [self.keep_in_bulk, self.exclude_in_bulk, self.exclude_one_by_one, self.undo]
        steps += [self.merge_classes, self.merge_a_file, *[self.next_round] * may_change_data]
        for number in self.random.choice(len(steps), n_steps, replace=False):
            steps[number]()

    def check(self):
        """Whether the interval holds, and its width as a share of the labels."""
        labels, left = self.review.corrected()["y"].dropna(), self.review.remaining()
        pairs = zip(labels, self.truth[labels.index], strict=True)
        n_wrong = sum(self.members(label) != self.members(truth) for label, truth in pairs)
        assert not left.is_rough or left.high >= n_wrong
        return left.low <= n_wrong <= left.high, (left.high - left.low) / len(labels)

    def play(self):
        self.act(4, may_change_data=True)
        seed = int(self.random.integers(1000))
        self.review.record(self.truth[self.review.spot_check(60, seed).index])
        at_once = self.check()
        self.act(2, may_change_data=False)
        return at_once, self.check()


@pytest.mark.parametrize("has_tags", [False, True], ids=["classes", "tags"])
def test_the_interval_holds_at_the_check_and_after_more_work(has_tags):
    holds, widths = np.array([Job(seed, has_tags).play() for seed in range(N_JOBS)]).T
    assert (holds.sum(axis=1) >= binom.ppf(0.01, N_JOBS, 0.95)).all()
    assert widths[0].max() < 0.27  # That of 60 draws at even odds. It must not hold by being wide.
