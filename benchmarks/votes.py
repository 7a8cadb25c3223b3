"""The consensus of several annotators, beside CROWDLAB and Dawid-Skene.

python -m benchmarks.votes DATA_FOLDER

It needs crowd-kit, which no extra brings: pip install crowd-kit
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator, get_majority_vote_label
from crowdkit.aggregation import DawidSkene
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler

import clwidgets as clw
from benchmarks.accuracy import new_review
from benchmarks.measure import peak_memory, print_table, timed

NAMES = ("music", "sentiment", "ag_news_three", "medical_treat", "medical_cause")
NAMES_OF_RULES = ("youtube_rules", "trec_rules")
N_DECISIONS, BATCH, ENOUGH_VOTES = 100, 10, 20


def majority_error(votes: pd.DataFrame, truth: pd.Series) -> float:
    """A tie counts as a fair draw."""
    tally = pd.crosstab(votes.item, votes.label)
    leads = tally.eq(tally.max(axis=1), axis=0)
    is_true = tally.columns.to_numpy() == truth[tally.index].to_numpy()[:, None]
    return 1 - ((leads & is_true).sum(axis=1) / leads.sum(axis=1)).mean()


def dawid_skene(votes: pd.DataFrame) -> pd.Series:
    return DawidSkene().fit_predict(votes.rename(columns={"item": "task", "annotator": "worker"}))


def crowdlab(X: pd.DataFrame, votes: pd.DataFrame) -> pd.Series:
    codes, classes = pd.factorize(votes.label, sort=True)
    wide = votes.assign(label=codes).pivot_table("label", "item", "annotator", "last").loc[X.index]
    words = TfidfVectorizer(ngram_range=(1, 2))
    matrix = words.fit_transform(X.text) if "text" in X else StandardScaler().fit_transform(X)
    model = LogisticRegression(C=3 if "text" in X else 0.1, max_iter=300)
    chances = cross_val_predict(
        model, matrix, get_majority_vote_label(wide), method="predict_proba"
    )
    found = get_label_quality_multiannotator(wide, chances, verbose=False)["label_quality"]
    return pd.Series(classes[found.consensus_label.to_numpy()], X.index)


def compare(X: pd.DataFrame, votes: pd.DataFrame, truth: pd.Series) -> Iterator[str]:
    yield f"{majority_error(votes, truth):.1%}"
    for method in (
        lambda: dawid_skene(votes),
        lambda: clw.find_issues(votes=votes).consensus.label,
        lambda: crowdlab(X, votes),
        lambda: clw.find_issues(X, votes=votes).consensus.label,
    ):
        labels, seconds = timed(method)
        yield f"{(labels != truth[labels.index]).mean():.1%} ({seconds:.1f} s)"


def review_some(X: pd.DataFrame, votes: pd.DataFrame, truth: pd.Series) -> list[Any]:
    with new_review(clw.find_issues(X, votes=votes)) as review:
        before = (review.labels != truth).sum()
        for _ in range(N_DECISIONS // BATCH):
            review.record(truth[review.queue(BATCH).index])
        left, table = (review.labels != truth).sum(), review.annotators
        estimate = review.remaining().estimate
    actual = (votes.label == truth[votes.item].to_numpy()).groupby(votes.annotator).mean()
    table = table[table.votes >= ENOUGH_VOTES]
    n_held = actual[table.index].between(table.low, table.high).sum()
    return [before - left, f"{left:,}", f"{estimate:,.0f}", f"{n_held} of {len(table)}"]


def at_scale(n_rows: int) -> list[str]:
    """Five votes a row among five classes, from an annotator for each hundred rows."""
    random = np.random.default_rng(0)
    truth, accuracy = random.integers(5, size=n_rows), random.uniform(0.4, 0.9, n_rows // 100)
    items, voters = np.arange(n_rows).repeat(5), random.integers(len(accuracy), size=5 * n_rows)
    slips = (random.random(len(items)) > accuracy[voters]) * random.integers(1, 5, len(items))
    votes = pd.DataFrame({"item": items, "annotator": voters, "label": (truth[items] + slips) % 5})

    def ours() -> pd.Series:
        return clw.find_issues(votes=votes).consensus.label

    cells = []
    for labels, seconds in (timed(lambda: dawid_skene(votes)), timed(ours)):
        cells.append(f"{(labels != truth[labels.index]).mean():.1%} ({seconds:.1f} s)")
    return [f"{len(votes):,}; {len(accuracy):,}", *cells, f"{peak_memory(ours) / 1e6:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, sets = parser.parse_args().folder / "votes", {}
    warnings.simplefilter("ignore")
    for name in (*NAMES, *NAMES_OF_RULES):
        X = pd.read_csv(folder / f"{name}_items.csv", index_col="item")
        sets[name] = X, pd.read_csv(folder / f"{name}_votes.csv"), X.pop("true_label")
    headers = ["majority", "Dawid–Skene", "ours, votes alone", "CROWDLAB", "ours, with features"]
    print_table(["wrong labels", *headers], ([n, *compare(*job)] for n, job in sets.items()))
    headers = [
        "errors found",
        "errors left",
        "`remaining().estimate`",
        "annotators' ranges that hold",
    ]
    lines = ([name, *review_some(*job)] for name, job in sets.items())
    print_table([f"after {N_DECISIONS} decisions", *headers], lines)
    headers = ["simulated votes; annotators", "Dawid–Skene", "ours", "our memory"]
    print_table(headers, map(at_scale, (20_000, 200_000)))


if __name__ == "__main__":
    main()
