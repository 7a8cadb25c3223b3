"""What `CleanClassifier` gains or loses against the plain model, in points of test accuracy.

python -m benchmarks.retraining DATA_FOLDER
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import clone, datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import clwidgets as clw
from benchmarks.measure import print_table

MODELS = {
    "logistic": LogisticRegression(max_iter=300),
    "neighbours": KNeighborsClassifier(),
    "forest": RandomForestClassifier(30, random_state=0),
    "tree": DecisionTreeClassifier(random_state=0),
}
RECIPES = {}, {"method": "confident_joint", "reweight": True}
SEEDS = range(3)

# X and labels to train on, then X and true labels to test on.
Split = tuple[Any, Any, Any, Any]


def overlapping(share: float, seed: int) -> Split:
    rng = np.random.default_rng(seed)
    y = (rng.random(12_000) < share).astype(int)
    X = rng.normal(size=(len(y), 4)) + y[:, None] / 2
    return X[:2000], y[:2000], X[2000:], y[2000:]


def split(X: Any, labels: Any, truth: Any, seed: int) -> Split:
    train, test = train_test_split(np.arange(len(truth)), test_size=1 / 3, random_state=seed)
    return X[train], labels[train], X[test], truth[test]


def cases(folder: Path) -> Iterator[tuple[str, list[Split]]]:
    yield "simulated: overlapping, even, no noise", [overlapping(0.5, seed) for seed in SEEDS]
    yield "simulated: overlapping, 10% rare, no noise", [overlapping(0.1, seed) for seed in SEEDS]
    X, truth = datasets.load_digits(return_X_y=True)
    to_next = 0.7 * np.eye(10) + 0.3 * np.roll(np.eye(10), 1, axis=0)
    noises = {"no noise": 0.0, "simulated 20% uniform": 0.2, "simulated 30% to the next": to_next}
    for name, noise in noises.items():
        versions = [clw.add_noise(truth, noise, random_state=seed) for seed in SEEDS]
        yield f"digits, {name}", [split(X / 16, y, truth, seed) for seed, y in enumerate(versions)]
    for name in "ag_news", "hausa_news":
        table = pd.read_csv(folder / "real" / f"{name}.csv", nrows=3000)
        X = TfidfVectorizer(min_df=3, sublinear_tf=True).fit_transform(table.text)
        labels, truth = table.label.to_numpy(), table.true_label.to_numpy()
        yield f"{name}, real errors", [split(X, labels, truth, seed) for seed in SEEDS]


def gains(model: Any, splits: list[Split]) -> str:
    """The mean gains of the default and of the published recipe."""
    fits = [clone(model), *(clw.CleanClassifier(model, **recipe) for recipe in RECIPES)]
    scores = [[each.fit(X, y).score(*test) for each in fits] for X, y, *test in splits]
    plain, *cleaned = 100 * np.mean(scores, axis=0)
    return " / ".join(f"{score - plain:+z.1f}" for score in cleaned)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the data sets that docs/benchmarks.md lists")
    warnings.simplefilter("ignore", clw.LabelWarning)
    rows = (
        [name, *(gains(model, splits) for model in MODELS.values())]
        for name, splits in cases(parser.parse_args().folder)
    )
    print_table(["data", *MODELS], rows)


if __name__ == "__main__":
    main()
