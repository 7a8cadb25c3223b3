"""How many wrong labels are found, beside cleanlab on the same data.

python -m benchmarks.accuracy DATA_FOLDER
"""

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from cleanlab.classification import CleanLearning
from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores
from sklearn import datasets
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import scale

import clwidgets as clw
from benchmarks.measure import best_time, print_table, time_in_a_new_process

NOISY = [f"noise{rate}_sparsity{sparsity}" for rate in (20, 40) for sparsity in ("00", "60")]
SCORES = "self_confidence", "normalized_margin"
Row = tuple[str, str, str, str]


class Run(NamedTuple):
    """Given labels with a model's probabilities, and the truth."""

    labels: Any
    probabilities: Any
    truth: Any

    @property
    def is_wrong(self) -> Any:
        return self.labels != self.truth

    def report(self) -> clw.Report:
        return clw.find_issues(y=self.labels, y_proba=self.probabilities, method="posterior")

    def peer_flags(self) -> Any:
        return find_label_issues(self.labels, self.probabilities, n_jobs=1)

    def peer_doubt(self, score: str = "self_confidence") -> Any:
        return -get_label_quality_scores(self.labels, self.probabilities, method=score)

    def peer_precision(self) -> float:
        """The average precision of whichever of cleanlab's rankings does better here."""
        return max(average_precision_score(self.is_wrong, self.peer_doubt(s)) for s in SCORES)


def cifar(folder: Path, name: str) -> Run:
    arrays = np.load(folder / "cifar10_noisy" / f"{name}.npz")
    labels, truth = arrays["labels"].astype(int), arrays["true_labels"].astype(int)
    return Run(labels, arrays["pred_probs"].astype(float), truth)


def compared(data: str, measure: str, peer: float, ours: float) -> Row:
    return data, measure, f"{peer:.3f}", f"{ours:.3f}"


def added_noise(folder: Path) -> Iterator[Row]:
    groups = [("20 and 40% noise, mean of four", NOISY)]
    groups += [("70% noise", ["noise70_sparsity00"])]
    for title, names in groups:
        figures = np.mean([_figures(cifar(folder, name)) for name in names], axis=0)
        for measure, (peer, ours) in zip(("AP", "F1"), figures, strict=True):
            yield compared(f"CIFAR-10, {title}", measure, peer, ours)
    run = cifar(folder, "noise00_sparsity00")
    flagged = f"{run.peer_flags().sum():,}", f"{len(run.report().issues):,}"
    yield "CIFAR-10, no added noise", "rows flagged", *flagged


def _figures(run: Run) -> list[list[float]]:
    """AP and F1, each for cleanlab and for clwidgets."""
    report = run.report()
    return [
        [run.peer_precision(), average_precision_score(run.is_wrong, report.error_probability)],
        [f1_score(run.is_wrong, flags) for flags in (run.peer_flags(), report.rows.is_issue)],
    ]


def human_noise(folder: Path) -> Iterator[Row]:
    title, run = "CIFAR-10N, crowd majority", cifar(folder, "human_majority")
    precisions, f1s = _figures(run)
    yield compared(title, "AP", *precisions)
    yield compared(title, "F1", *f1s)
    with new_review(run.report()) as review:
        for _ in range(10):
            decide(review, run, review.queue(50).index)
        order = review.queue(len(run.labels)).index
    peer = average_precision_score(run.is_wrong[order], run.peer_doubt()[order])
    ours = average_precision_score(run.is_wrong[order], -np.arange(len(order)))
    yield compared(title, "AP on the rest after 500 decisions", peer, ours)


@contextmanager
def new_review(report: clw.Report) -> Iterator[clw.Review]:
    """With the default path, it would resume the one before."""
    with TemporaryDirectory() as folder:
        yield clw.Review(report, Path(folder, "benchmark.db"))


def decide(review: clw.Review, run: Run, rows: Any) -> None:
    """Simulate an analyst who knows the truth."""
    review.record(pd.Series(run.truth[rows], rows))


def spot_checks(folder: Path) -> Iterator[Row]:
    title, run = "CIFAR-10N, 100 simulated spot checks of 300", cifar(folder, "human_majority")
    report, n_held, widths = run.report(), 0, []
    for seed in range(100):
        with new_review(report) as review:
            rows = review.spot_check(300, random_state=seed).index
            decide(review, run, rows)
            left = review.remaining()
        n_held += left.low <= run.is_wrong.sum() - run.is_wrong[rows].sum() <= left.high
        widths.append((left.high - left.low) / len(run.labels))
    yield title, "intervals that hold the truth", "none", str(n_held)
    yield title, "widest, as a share of the rows", "none", f"{max(widths):.1%}"


def validated(folder: Path) -> Iterator[Row]:
    for name, title in ("cifar10_test", "CIFAR-10 test set"), ("20news_test", "20 Newsgroups"):
        arrays = np.load(folder / "validated" / f"{name}.npz")
        run = Run(arrays["labels"].astype(int), arrays["pred_probs"].astype(float), None)
        doubts = [*map(run.peer_doubt, SCORES), run.report().error_probability.to_numpy()]
        is_wrong, rows = arrays["checked_is_wrong"], arrays["checked_rows"]
        *peer, ours = (average_precision_score(is_wrong, doubt[rows]) for doubt in doubts)
        yield compared(title, "AP among crowd-checked rows", max(peer), ours)


def small_tables(folder: Path) -> Iterator[Row]:
    f1s = []
    for load in datasets.load_digits, datasets.load_wine, datasets.load_breast_cancer:
        X, truth = load(return_X_y=True)
        for seed in range(3):
            y = clw.add_noise(truth, 0.1, random_state=seed)
            # Standardised, since cleanlab's default model is a plain logistic regression.
            learner = CleanLearning(seed=seed, find_label_issues_kwargs={"n_jobs": 1})
            peer = learner.find_label_issues(scale(X), y).is_label_issue
            ours = clw.find_issues(X, y, method="posterior").rows.is_issue
            f1s.append([f1_score(y != truth, flags) for flags in (peer, ours)])
    title = "digits, wine, breast cancer; 10% noise, 3 seeds; default models"
    yield compared(title, "F1", *np.mean(f1s, axis=0))


def banking(folder: Path) -> Iterator[Row]:
    table = pd.read_csv(folder / "banking77_train.csv")
    truth = pd.factorize(table.category)[0]
    y = clw.add_noise(truth, 0.1)
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    probabilities = cross_val_predict(
        LogisticRegression(C=10),
        words.fit_transform(table.text),
        y,
        cv=folds,
        method="predict_proba",
    )
    run = Run(y, probabilities, truth)
    report = clw.find_issues(table.assign(category=y), "category", method="posterior")
    title = "banking77; 10% noise; default model, cleanlab on TF-IDF"
    ours = average_precision_score(run.is_wrong, report.error_probability)
    yield compared(title, "AP", run.peer_precision(), ours)
    flags = run.peer_flags(), report.rows.is_issue
    yield compared(title, "F1", *(f1_score(run.is_wrong, each) for each in flags))


def waits(folder: Path) -> Iterator[tuple[str, str]]:
    run = cifar(folder, NOISY[0])
    seconds = best_time(lambda: run.report().error_probability)
    yield "`error_probability`, 50,000 rows of 10 classes", f"{seconds:.1f}"
    path = str(folder / "banking77_train.csv")
    scripts = [
        ("digits", "from sklearn.datasets import load_digits; X = load_digits(return_X_y=True)"),
        ("banking77", f"import pandas; X = pandas.read_csv({path!r}), 'category'"),
    ]
    for name, setup in scripts:
        seconds = time_in_a_new_process("import clwidgets; clwidgets.find_issues(*X)", setup)
        yield f"the first `find_issues` on {name}", f"{seconds:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore")
    parts = added_noise, human_noise, validated, small_tables, banking, spot_checks
    rows = (row for part in parts for row in part(folder))
    print_table(["data", "measure", "cleanlab", "clwidgets"], rows)
    print("AP is average precision: of `error_probability`, and of the better of cleanlab's two")
    print('rankings on each file. Flags come from `method="posterior"` and cleanlab\'s default.\n')
    print_table(["wait", "seconds"], waits(folder))


if __name__ == "__main__":
    main()
