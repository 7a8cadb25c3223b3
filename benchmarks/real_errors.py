"""Errors that people and rules really made: how soon they are found, and how well counted.

python -m benchmarks.real_errors DATA_FOLDER [--chart FILE]

The photographs need the extra `encoders`.
"""

import argparse
import os
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np
import pandas as pd
from cleanlab.count import num_label_issues
from cleanlab.rank import get_label_quality_scores
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize

import clwidgets as clw
from benchmarks.accuracy import new_review
from benchmarks.measure import print_table, timed

BATCH, EARLY, WANTED = 50, 300, 0.8
TITLES = {
    "ag_news": "News, labelled by annotators",
    "hausa_news": "Headlines, labelled by keyword rules",
    "photos": "Photographs, labelled by crowd workers",
}


class Job(NamedTuple):
    """Whether each row is wrong, in the order that each way of working looks at them."""

    ours: Any
    peer: Any
    figures: dict[str, str]


def rows_to_find(is_wrong: Any) -> str:
    return f"{np.searchsorted(is_wrong.cumsum(), WANTED * is_wrong.sum()) + 1:,}"


def peer_probabilities(table: pd.DataFrame, report: clw.Report, codes: Any) -> Any:
    """Logistic regression, as in cleanlab's tutorials. For photographs it gets our embeddings."""
    if "text" in table:
        words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
        X = words.fit_transform(table.text)
    else:
        X = normalize(report.encoded.matrix)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    model = LogisticRegression(C=1, max_iter=300)
    return cross_val_predict(model, X, codes, cv=folds, method="predict_proba")


def review_all(table: pd.DataFrame, column: str) -> Job:
    report = clw.find_issues(table[[column, "label"]], "label")
    is_wrong, order, bounds, waits = (table.label != table.true_label).to_numpy(), [], [], []
    with new_review(report) as review:
        while len(order) < len(table):
            queued, seconds = timed(lambda: review.queue(BATCH))
            left, remaining = is_wrong.sum() - is_wrong[order].sum(), review.remaining()
            if len(order) == EARLY:
                early = left, remaining
            bounds.append(remaining.low <= left)
            waits.append(seconds)
            review.record(table.true_label[queued.index])
            order += queued.index.tolist()

    codes = pd.factorize(table.label, sort=True)[0]
    probabilities = peer_probabilities(table, report, codes)
    peer = is_wrong[np.argsort(get_label_quality_scores(codes, probabilities), kind="stable")]
    peer_left = max(0, num_label_issues(codes, probabilities) - peer[:EARLY].sum())
    fixed = is_wrong[np.argsort(-report.error_probability.to_numpy(), kind="stable")]
    flagged, (left, remaining) = report.rows.is_issue.to_numpy(), early
    gap = report.error_probability[flagged].mean() - is_wrong[flagged].mean()
    figures = {
        "rows; wrong labels": f"{len(table):,}; {is_wrong.sum():,}",
        "rows looked at to find 80% of the errors: cleanlab": rows_to_find(peer),
        "the same: our first ranking, with no learning": rows_to_find(fixed),
        "the same: the queue": rows_to_find(is_wrong[order]),
        "the same: the fewest possible": rows_to_find(np.sort(is_wrong)[::-1]),
        "mean `error_probability` of the flagged rows, less the share wrong": f"{gap:+.2f}",
        f"errors left after {EARLY} decisions: the truth": f"{left:,}",
        "the same: `remaining().estimate`": f"{remaining.estimate:,.0f}",
        "the same: `remaining().low`": f"{remaining.low:,}",
        "the same: cleanlab's count, and the truth after its rows": (
            f"{peer_left:,} for {peer[EARLY:].sum():,}"
        ),
        "batches before which `.low` was over the truth": f"{bounds.count(False)} of {len(bounds)}",
        "seconds for `queue()`: the first; the slowest after it": (
            f"{waits[0]:.1f}; {max(waits[1:]):.2f}"
        ),
    }
    return Job(is_wrong[order], peer, figures)


def photo_waits(photos: Path) -> list[tuple[str, str]]:
    """Each in a new process, with its imports. The model is already downloaded."""
    program = (
        "import clwidgets, pandas; "
        f"clwidgets.find_issues(pandas.read_csv({str(photos)!r})[['path', 'label']], 'label')"
    )
    run = partial(subprocess.run, [sys.executable, "-c", program], check=True, capture_output=True)
    return [(call, f"{timed(run)[1]:.0f}") for call in ("the first", "the second, from the cache")]


def draw(jobs: dict[str, Job], path: Path) -> None:
    figure = Figure(figsize=(10, 3.3), dpi=160, layout="constrained")
    panels = figure.subplots(1, len(jobs), sharey=True)
    for axes, (name, job) in zip(panels, jobs.items(), strict=True):
        lines = [
            ("the best possible", np.sort(job.ours)[::-1], "#9aa1ab", ":"),
            ("clwidgets", job.ours, "#1f5fbf", "-"),
            ("cleanlab", job.peer, "#d9730d", "--"),
        ]
        for label, is_wrong, colour, dashes in lines:
            found = np.append(0, is_wrong.cumsum()) / is_wrong.sum()
            axes.plot(found, dashes, color=colour, label=label, linewidth=1.8)
        axes.set(xlabel="Rows looked at", xlim=(0, 2.5 * job.ours.sum()), ylim=(0, 1.02))
        axes.set_xlim(right=min(axes.get_xlim()[1], len(job.ours)))
        axes.set_title(TITLES[name], fontsize=10)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.grid(axis="y", color="#e6e8eb")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Errors found")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].legend(frameon=False, loc="lower right")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--chart", type=Path, help="where to save errors found against rows")
    arguments = parser.parse_args()
    folder = arguments.folder / "real"
    warnings.simplefilter("ignore")
    jobs = {
        name: review_all(pd.read_csv(folder / f"{name}.csv"), "text")
        for name in ("ag_news", "hausa_news")
    }
    with TemporaryDirectory() as scratch, ZipFile(folder / "photos.zip") as archive:
        archive.extractall(scratch)
        os.environ["CLWIDGETS_CACHE"] = scratch
        photos = pd.read_csv(folder / "photos.csv")
        photos["path"] = [str(Path(scratch, path)) for path in photos.path]
        photos.to_csv(Path(scratch, "photos.csv"))
        waits = photo_waits(Path(scratch, "photos.csv"))
        jobs["photos"] = review_all(photos, "path")
    figures = pd.DataFrame({name: job.figures for name, job in jobs.items()})
    print_table(["", *jobs], figures.itertuples())
    print_table(["`find_issues` on the photographs", "seconds"], waits)
    if arguments.chart:
        draw(jobs, arguments.chart)


if __name__ == "__main__":
    main()
