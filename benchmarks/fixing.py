"""Errors left once a person's looks have taught the review, and its checked changes are applied.

python -m benchmarks.fixing DATA_FOLDER [--chart FILE]

The photographs and the runs with an encoder need the extra `encoders`.
"""

import argparse
import shutil
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np
import pandas as pd
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import clwidgets as clw
from benchmarks.accuracy import new_review
from benchmarks.measure import print_table, timed
from benchmarks.real_errors import TITLES, peer_probabilities
from benchmarks.simulated import simulate
from clwidgets.review.queue import Order

BATCH, SAMPLE, N_DRAWS = 25, 50, 21
LOOKS, USUAL_LOOKS = (100, 300, 1000), 300
WAYS = {
    "ranking": "cleanlab's ranking",
    "flags": "the same, and its other flags applied",
    "queue": "our queue alone",
    "checked": "our informative queue, a sample, and `apply`",
}


class Draw(NamedTuple):
    """What one sample of the proposed changes led to."""

    errors_left: int
    is_applied: bool
    is_covered: bool


def n_wrong(review: clw.Review, truth: pd.Series) -> int:
    return int((review.labels != truth).sum())


def look(review: clw.Review, answers: pd.Series, until: int, order: Order) -> None:
    for _ in range((until - len(review.decisions)) // BATCH):
        review.record(answers[review.queue(BATCH, order=order).index])


def draws(review: clw.Review, answers: pd.Series, truth: pd.Series) -> list[Draw]:
    """Each on its own copy of the review, so that none counts as a second attempt."""
    found = []
    for seed in range(N_DRAWS):
        copy = clw.Review(review.report, shutil.copy(review.path, review.path.with_stem("copy")))
        proposal = copy.propose(n=SAMPLE, random_state=seed)
        copy.record(answers[proposal.sample.index])
        rest, gain = proposal.changes.drop(proposal.sample.index), proposal.gain
        n_right = rest.eq(truth[rest.index], axis=0).sum()
        net, is_applied = n_right.proposed_label - n_right.label, len(copy.apply(proposal)) > 0
        assert gain
        found.append(Draw(n_wrong(copy, truth), is_applied, gain.low <= net <= gain.high))
    return found


def median_left(found: list[Draw]) -> int:
    return int(np.median([each.errors_left for each in found]))


def careless(truth: pd.Series) -> pd.Series:
    """A reviewer's answers, of which one in ten is another class at random."""
    random, (codes, classes) = np.random.default_rng(0), pd.factorize(truth)
    slips = (random.random(len(truth)) < 0.1) * random.integers(1, len(classes), len(truth))
    return pd.Series(classes[(codes + slips) % len(classes)])


def peer_errors(table: pd.DataFrame, report: clw.Report, truth: pd.Series) -> dict[Any, int]:
    codes, classes = pd.factorize(table.label, sort=True)
    probabilities = peer_probabilities(table, report, codes)
    order = np.argsort(get_label_quality_scores(codes, probabilities), kind="stable")
    is_flagged = find_label_issues(codes, probabilities, n_jobs=1)
    applied = table.label.mask(is_flagged, classes[probabilities.argmax(axis=1)])
    return {
        (way, looks): int((labels != truth).iloc[order[looks:]].sum())
        for way, labels in (("ranking", table.label), ("flags", applied))
        for looks in LOOKS
    }


def fix(table: pd.DataFrame, columns: list[str], encoder: str | None) -> dict[Any, Any]:
    """The errors left by each way of working and number of looks, and figures by their names."""
    truth = table.get("true_label", table.label)
    slips = careless(truth)
    report = clw.find_issues(table[[*columns, "label"]], "label", encoder=encoder)
    figures: dict[Any, Any] = peer_errors(table, report, truth)
    figures["errors"], every = int((table.label != truth).sum()), []
    with new_review(report) as queued, new_review(report) as taught:
        for looks in LOOKS:
            look(queued, truth, looks, "error")
            look(taught, truth, looks - SAMPLE, "informative")
            every += (found := draws(taught, truth, truth))
            figures["queue", looks] = n_wrong(queued, truth)
            figures["checked", looks] = median_left(found)
            if looks == USUAL_LOOKS:
                figures["samples that led to changes"] = sum(each.is_applied for each in found)
                figures["the most errors left by a sample"] = max(found).errors_left
    figures["intervals that held, at all three lengths"] = sum(each.is_covered for each in every)
    with new_review(report) as queued, new_review(report) as taught:
        look(queued, slips, USUAL_LOOKS, "error")
        look(taught, slips, USUAL_LOOKS - SAMPLE, "informative")
        found = draws(taught, slips, truth)
        figures["one answer in ten wrong: left by the queue alone"] = n_wrong(queued, truth)
        figures["the same: left after `apply`"] = median_left(found)
        figures["the same: intervals that held"] = sum(each.is_covered for each in found)
    return figures


def real_sets(folder: Path, scratch: str) -> Iterator[tuple[str, pd.DataFrame, list[str], Any]]:
    names = "ag_news", "hausa_news", "photos", "stance_gpt4o", "telco_churn"
    news, hausa, photos, stance, telco = (pd.read_csv(folder / f"{name}.csv") for name in names)
    with ZipFile(folder / "photos.zip") as archive:
        archive.extractall(scratch)
    yield "ag_news", news, ["text"], None
    yield "with an encoder", news, ["text"], "pretrained"
    yield "hausa_news", hausa, ["text"], None
    yield "photos", photos.assign(path=f"{scratch}/" + photos.path), ["path"], None
    yield "stance_gpt4o", stance, ["text"], None
    yield "with an encoder and `confidence`", stance, ["text", "confidence"], "pretrained"
    yield "telco_churn", telco, list(telco.columns.drop("label")), None


def margin_sampling(X: pd.DataFrame, truth: pd.Series, rows: Any) -> float:
    """A logistic regression that asks for the rows whose two likeliest classes are closest."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    matrix = words.fit_transform(X.text) if "text" in X else StandardScaler().fit_transform(X)
    model = LogisticRegression(C=10 if "text" in X else 1, max_iter=200)
    for _ in range(USUAL_LOOKS // BATCH):
        chances = np.sort(model.fit(matrix[rows], truth[rows]).predict_proba(matrix))
        margins = pd.Series(chances[:, -1] - chances[:, -2]).drop(rows)
        rows = np.append(rows, margins.nsmallest(BATCH).index)
    return (model.fit(matrix[rows], truth[rows]).predict(matrix) == truth).drop(rows).mean()


def label_from_few(X: pd.DataFrame, truth: pd.Series, seed: int) -> list[float]:
    """The accuracy on the unseen rows, by margin sampling and by the review, and the claim."""
    first = truth.groupby(truth).sample(3, random_state=seed)
    with new_review(clw.find_issues(X.assign(label=first.astype(object)), "label")) as review:
        look(review, truth, USUAL_LOOKS - SAMPLE, "informative")
        proposal = review.propose(n=SAMPLE)
        review.record(truth[proposal.sample.index])
        gain, rows = proposal.gain, review.apply(proposal).index
        assert gain
        seen = review.decisions.index.difference(rows).union(first.index)
        ours = (review.labels == truth).drop(seen).mean()
    return [margin_sampling(X, truth, first.index), ours, gain.estimate / len(rows)]


def mostly_unlabelled(folder: Path) -> Iterator[list[str]]:
    digits, banking = load_digits(as_frame=True), pd.read_csv(folder / "banking77_train.csv")
    sets = {
        "digits": (digits.data, digits.target),
        "banking77": (banking[["text"]], banking.category),
    }
    for name in ("ag_news", "hausa_news"):
        table = pd.read_csv(folder / "real" / f"{name}.csv")
        sets[name] = table[["text"]], table.true_label
    for name, (X, truth) in sets.items():
        means = np.mean([label_from_few(X, truth, seed) for seed in range(3)], axis=0)
        yield [name, *(f"{mean:.1%}" for mean in means)]


def proposing_times() -> Iterator[list[str]]:
    for n_rows in (10_000, 1_000_000):
        labels, probabilities = simulate(n_rows, 10)
        answers = pd.Series(probabilities.argmax(axis=1))
        with new_review(clw.find_issues(y=labels, y_proba=probabilities)) as review:
            review.record(answers[review.queue(250, order="informative").index])
            proposal, proposing = timed(review.propose)
            review.record(answers[proposal.sample.index])
            changed, applying = timed(lambda: review.apply(proposal))  # noqa: B023
        yield [f"{n_rows:,}", f"{len(changed):,}", f"{proposing:.2f}", f"{applying:.2f}"]


def draw_chart(results: dict[str, dict[Any, Any]], path: Path) -> None:
    figure = Figure(figsize=(10, 2.6), dpi=160, layout="constrained")
    for axes, name in zip(figure.subplots(1, len(TITLES), sharey=True), TITLES, strict=True):
        figures = results[name]
        peer = min(figures[way, USUAL_LOOKS] for way in ("ranking", "flags"))
        left = [peer, figures["queue", USUAL_LOOKS], figures["checked", USUAL_LOOKS]]
        bars = axes.barh(
            ["cleanlab, at best", "clwidgets: the queue alone", "clwidgets: checked changes"],
            [figures["errors"] - count for count in left],
            color=["#d9730d", "#9db9e3", "#1f5fbf"],
        )
        axes.bar_label(bars, fmt="{:,.0f}", padding=4)
        axes.set(xlim=(0, figures["errors"]), ylim=(2.6, -0.6))
        axes.set_xlabel(f"Errors removed, of {figures['errors']:,}")
        axes.set_title(TITLES[name].replace(", ", ",\n"), fontsize=10)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.tick_params(left=False)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chart", type=Path, help="where to save the errors removed")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as scratch:
        sets = real_sets(arguments.folder / "real", scratch)
        results = {name: fix(*job) for name, *job in sets}

    def line(title: str, key: Any) -> list[str]:
        return [title, *(f"{figures[key]:,}" for figures in results.values())]

    lines = [line("before any look", "errors")]
    lines += [line(f"{n:,} looks: {WAYS[way]}", (way, n)) for n in LOOKS for way in WAYS]
    print_table(["errors left", *results], lines)
    others = [key for key in results["ag_news"] if isinstance(key, str) and key != "errors"]
    print_table([f"{USUAL_LOOKS} looks, {N_DRAWS} samples", *results], map(line, others, others))
    headers = ["3 labels a class, then 300 looks", "margin sampling", "clwidgets", "its estimate"]
    print_table(headers, mostly_unlabelled(arguments.folder))
    print_table(["simulated rows", "changes", "`propose`, s", "`apply`, s"], proposing_times())
    if arguments.chart:
        draw_chart(results, arguments.chart)


if __name__ == "__main__":
    main()
