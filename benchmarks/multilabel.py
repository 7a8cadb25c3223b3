"""Multi-label scoring speed, and the flags on NLU++ with noise added, beside cleanlab.

python -m benchmarks.multilabel DATA_FOLDER
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from cleanlab.internal import multilabel_scorer
from cleanlab.multilabel_classification.filter import find_label_issues
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import clwidgets as clw
from benchmarks.measure import best_time, print_table

SEEDS = range(3)


def flip_cells(truth: Any, rng: np.random.Generator) -> Any:
    return truth ^ (rng.random(truth.shape) < 0.01)


def toggle_a_tag(truth: Any, rng: np.random.Generator) -> Any:
    tags, rows = truth.copy(), rng.choice(len(truth), len(truth) // 10, replace=False)
    tags[rows, rng.integers(truth.shape[1], size=len(rows))] ^= True
    return tags


def add_or_remove_a_tag(truth: Any, rng: np.random.Generator) -> Any:
    tags = truth.copy()
    for row in rng.choice(len(truth), len(truth) // 10, replace=False):
        is_removal = truth[row].any() and rng.random() < 0.5
        tags[row, rng.choice(np.flatnonzero(truth[row] == is_removal))] ^= True
    return tags


NOISE = {
    "1% of cells flipped": flip_cells,
    "10% of rows: a random tag toggled": toggle_a_tag,
    "10% of rows: a tag added or removed, half each": add_or_remove_a_tag,
}


def both_flags(report: Any) -> tuple[Any, Any]:
    """Our flags, and cleanlab's on the same labels and probabilities."""
    labels = [np.flatnonzero(row).tolist() for row in report.labels.codes]
    probabilities = report.probabilities.take(np.arange(len(labels)))
    return report.rows["is_issue"].to_numpy(), find_label_issues(labels, probabilities, n_jobs=1)


def f1_rows(folder: Path) -> Iterator[list[str]]:
    records = json.loads((folder / "nlupp_banking.json").read_text(encoding="utf-8"))
    texts = [record["text"] for record in records]
    truth = MultiLabelBinarizer().fit_transform(record["intents"] for record in records) > 0
    tfidf = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(texts)
    linear = LogisticRegression(C=10, solver="liblinear")
    for model, X, estimator in (("default", texts, None), ("TF-IDF, logistic", tfidf, linear)):
        for noise, corrupt in NOISE.items():
            scores = []
            for seed in SEEDS:
                tags = corrupt(truth, np.random.default_rng(seed))
                flags = both_flags(clw.find_issues(X, tags, estimator=estimator))
                scores.append([f1_score((tags != truth).any(axis=1), f) for f in flags])
            yield [noise, model, *(f"{score:.3f}" for score in np.mean(scores, axis=0))]


def sound_rows() -> Iterator[list[str]]:
    """Tags drawn from the probabilities themselves, so that none is wrong."""
    rng = np.random.default_rng(0)
    for n_tags in (5, 50, 200):
        probabilities = expit(rng.normal(-2, 3, (400, n_tags)))
        tags = rng.random(probabilities.shape) < probabilities
        flags = both_flags(clw.find_issues(y=tags, y_proba=probabilities))
        yield [str(n_tags), *(str(f.sum()) for f in flags)]


def speed_row(n_rows: int = 200_000, n_tags: int = 50) -> list[str]:
    rng = np.random.default_rng(0)
    probabilities = expit(rng.normal(-2, 3, (n_rows, n_tags)))
    labels = (rng.random(probabilities.shape) < probabilities).astype(int)
    ours = best_time(lambda: clw.multilabel.get_label_quality_scores(labels, probabilities), 9)
    theirs = best_time(lambda: multilabel_scorer.get_label_quality_scores(labels, probabilities))
    times = (f"{seconds * 1000:,.0f} ms" for seconds in (ours, theirs))
    return [f"{n_rows:,} rows × {n_tags} tags", *times, f"{theirs / ours:.1f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds nlupp_banking.json")
    folder = parser.parse_args().data
    warnings.simplefilter("ignore")
    print_table(["scoring", "clwidgets", "cleanlab", "speed-up"], [speed_row()])
    print_table(
        ["tags (400 simulated rows, no errors)", "clwidgets flags", "cleanlab flags"], sound_rows()
    )
    noise = f"noise on NLU++ (mean of {len(SEEDS)} seeds)"
    print_table([noise, "model", "clwidgets row F1", "cleanlab row F1"], f1_rows(folder))


if __name__ == "__main__":
    main()
