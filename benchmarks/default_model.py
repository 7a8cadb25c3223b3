"""The default model beside single stock models, on the same features and folds.

python -m benchmarks.default_model DATA_FOLDER
"""

import argparse
import json
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch
from zipfile import ZipFile

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse
from sklearn import datasets
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import MultiLabelBinarizer
from threadpoolctl import threadpool_limits

import clwidgets as clw
from benchmarks.measure import print_table
from clwidgets.data.data import read_data
from clwidgets.features.fitting import fit_features
from clwidgets.models.default_model import DefaultModel

# X, one or more versions of its labels, and the true ones.
Case = tuple[Any, list[Any], Any]


def with_noise(X: Any, truth: Any, n_seeds: int = 1) -> Case:
    return X, [clw.add_noise(truth, 0.1, random_state=seed) for seed in range(n_seeds)], truth


def with_real_errors(X: Any, table: pd.DataFrame) -> Case:
    return X, [table.label.to_numpy()], table.true_label.to_numpy()


def cases(folder: Path) -> Iterator[tuple[str, Case]]:
    yield "wine", with_noise(*datasets.load_wine(return_X_y=True), 3)
    yield "breast cancer", with_noise(*datasets.load_breast_cancer(return_X_y=True), 3)
    yield "digits", with_noise(*datasets.load_digits(return_X_y=True))
    X = np.random.default_rng(0).normal(size=(1500, 8))
    yield "simulated: exclusive or", with_noise(X, (X[:, 0] > 0) ^ (X[:, 1] > 0.3))
    blobs = datasets.make_blobs(1500, 64, centers=75, cluster_std=11, random_state=0)
    yield "simulated: 75 clusters", with_noise(*blobs)
    table = pd.read_csv(folder / "banking77_train.csv").sample(3000, random_state=0)
    yield "banking77, 3,000 texts", with_noise(table.text.tolist(), pd.factorize(table.category)[0])
    records = json.loads((folder / "nlupp_banking.json").read_text(encoding="utf-8"))
    truth = MultiLabelBinarizer().fit_transform(record["intents"] for record in records) > 0
    tags = truth ^ (np.random.default_rng(0).random(truth.shape) < 0.01)
    yield "NLU++, tags", ([record["text"] for record in records], [tags], truth)
    for name in "ag_news", "hausa_news":
        table = pd.read_csv(folder / "real" / f"{name}.csv", nrows=3000)
        yield f"{name}, {len(table):,} texts", with_real_errors(table.text.tolist(), table)
    table = pd.read_csv(folder / "real" / "photos.csv", nrows=1500)
    with ZipFile(folder / "real" / "photos.zip") as archive:
        images = np.array([Image.open(archive.open(path)) for path in table.path])
    yield "photos, 1,500 images", with_real_errors(images, table)


def measure(X: Any, versions: list[Any], truth: Any, estimator: Any = None) -> str:
    """The mean average precision, and the CPU seconds of a run."""
    start, precisions = time.process_time(), []
    for y in versions:
        matrix = X if estimator is None else fit_features(read_data(X)).matrix
        doubt = clw.find_issues(matrix, y, estimator=estimator).error_probability.fillna(0)
        is_wrong = (y != truth).reshape(len(y), -1).any(axis=1)
        precisions.append(average_precision_score(is_wrong, doubt))
    return f"{np.mean(precisions):.3f} ({(time.process_time() - start) / len(versions):.1f} s)"


def even_blend(model: DefaultModel, *_: Any) -> Any:
    n_learners = len(model.predictors_)
    return np.append(np.full(n_learners, 1 / n_learners), 0.01)


def compare(case: Case) -> list[str]:
    X, _, truth = case
    default = measure(*case)
    if sparse.issparse(fit_features(read_data(X)).matrix):
        return [default, "", measure(*case, LogisticRegression(C=10, max_iter=30)), "", ""]
    with patch.object(DefaultModel, "_fit_blend", even_blend):
        even = measure(*case)
    linear = measure(*case, LogisticRegression(C=0.1))
    trees = measure(*case, ExtraTreesClassifier(min_samples_leaf=2))
    # It grows a tree for each class in every round, and bins every column.
    is_small = len(np.unique(truth)) <= 10 and X.ndim == 2
    boosting = HistGradientBoostingClassifier(max_iter=30, max_depth=4)
    return [default, even, linear, trees, measure(*case, boosting) if is_small else ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore")
    headers = ["data", "default", "with even weights", "logistic", "extra trees", "boosting"]
    with threadpool_limits(1):
        print_table(headers, ([name, *compare(case)] for name, case in cases(folder)))


if __name__ == "__main__":
    main()
