"""Copies, leaks and outliers, beside cleanlab's Datalab on the same features.

python -m benchmarks.screening DATA_FOLDER

It needs the extra `encoders`.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from cleanlab import Datalab
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score, f1_score

import clwidgets as clw
from benchmarks.measure import peak_memory, print_table

Line = tuple[str, str, str, str]
N_ROWS, N_PLANTED = 100_000, 200


def datalab(features: Any, issue: str) -> pd.DataFrame:
    """Its flags, and a score that is higher where the row is more suspect."""
    lab = Datalab({"row": range(len(features))}, verbosity=0)
    lab.find_issues(features=features, issue_types={issue: {}})
    found = lab.get_issues(issue)
    return found.assign(flag=found[f"is_{issue}_issue"], score=-found[f"{issue}_score"])


def vectors(report: clw.Report) -> Any:
    """The embeddings without the words beside them, or else the matrix."""
    features = report.encoded
    return features.first_columns(features.n_embedded or features.n_dense)


def leaks(table: pd.DataFrame) -> Iterator[Line]:
    is_test, rows = (table.split == "test").to_numpy(), table[["path", "label"]]
    ours = clw.find_issues(rows[is_test], "label", train=rows[~is_test]).screening.train_copies >= 0
    sets = datalab(vectors(clw.find_issues(rows, "label")), "near_duplicate").near_duplicate_sets
    theirs = [not is_test[np.asarray(others, int)].all() for others in sets[is_test]]
    scores = (f"{f1_score(table.has_copy_in_train[is_test], each):.2f}" for each in (theirs, ours))
    yield "photo_leaks", "leaks: F1", next(scores), next(scores)


def outliers(name: str, X: Any, y: Any, truth: Any, **options: Any) -> Iterator[Line]:
    report = clw.find_issues(X, y, **options)
    theirs, (score, flagged) = datalab(vectors(report), "outlier"), report.screening.outliers
    if not truth.any():
        yield name, "outliers: rows flagged", f"{theirs.flag.mean():.1%}", f"{flagged.mean():.1%}"
        return
    for measure, function, both in [
        ("AP", average_precision_score, (theirs.score, score)),
        ("F1", f1_score, (theirs.flag, flagged)),
    ]:
        figures = (f"{function(truth, each):.2f}" for each in both)
        yield name, f"outliers: {measure}", next(figures), next(figures)


def requests(table: pd.DataFrame) -> Iterator[Line]:
    truth, random = table.is_outlier.to_numpy(), np.random.default_rng(0)
    is_flipped = (random.random(len(table)) < 0.05) & ~truth
    flipped = table.label.mask(is_flipped, random.choice(table.label, len(table)))
    for name, rows, y in [
        ("clinc_outliers", slice(None), table.label),
        ("the same, with 5% of labels flipped", slice(None), flipped),
        ("the same, without its outliers", ~truth, table.label),
    ]:
        yield from outliers(name, table.text[rows], y[rows], truth[rows], encoder="pretrained")


def digits() -> Iterator[Line]:
    (X, y), random = load_digits(return_X_y=True), np.random.default_rng(0)
    yield from outliers("digits", X.reshape(-1, 8, 8), y, np.zeros(len(y), dtype=bool))
    X = np.vstack([X, np.tile(16 * np.eye(8).ravel(), (60, 1))]).reshape(-1, 8, 8)
    truth, y = np.arange(len(X)) >= len(y), np.append(y, random.integers(10, size=60))
    yield from outliers("digits, and 60 copies of one simulated junk image", X, y, truth)


def twins(table: pd.DataFrame) -> Iterator[Line]:
    """There is no ground truth, so a near twin is one at a TF-IDF cosine of 0.9."""
    words = TfidfVectorizer(dtype=np.float32).fit_transform(table.text)
    first, second = (words @ words.T >= 0.9).nonzero()
    codes = pd.factorize(table.category)[0]
    wanted = np.unique(first[codes[first] != codes[second]])
    theirs = datalab(words.toarray(), "near_duplicate").flag.to_numpy()
    ours = clw.find_issues(table, "category").screening.copy_groups >= 0
    measure = f"copies: rows listed, of {len(wanted)} with a near twin under another label"
    yield "banking77", measure, str(theirs[wanted].sum()), str(ours[wanted].sum())
    yield "banking77", "copies: all rows listed", f"{theirs.sum():,}", f"{ours.sum():,}"


def customers(table: pd.DataFrame) -> Iterator[Line]:
    """None is a copy of another, though many agree in every column. Then 20 are entered twice."""
    numbers, n_rows = ["tenure", "MonthlyCharges", "TotalCharges"], len(table)
    again = np.random.default_rng(0).choice(n_rows, 20, replace=False)
    for name, X in [
        ("telco_churn, less its id", table.drop(columns="customerID")),
        ("the same, its three numbers", table[[*numbers, "label"]]),
    ]:
        twice = X.iloc[np.r_[:n_rows, again]]
        reports = [clw.find_issues(each, "label", cv=2) for each in (X, twice)]
        theirs = [datalab(vectors(each), "near_duplicate").flag.to_numpy() for each in reports]
        both = theirs, [each.screening.copy_groups >= 0 for each in reports]
        listed = (f"{clean.sum():,}" for clean, _ in both)
        yield name, "copies: rows listed, of none", next(listed), next(listed)
        found = (str(planted[n_rows:].sum()) for _, planted in both)
        yield name, "copies: rows found, of 20 entered twice", next(found), next(found)


def simulated(kind: str, y: Any) -> Any:
    """The last rows are near copies of the first."""
    random = np.random.default_rng(0)
    if kind == "texts of 20 words":
        ranks = (random.zipf(1.2, (N_ROWS, 20)) + 50 * y[:, None] * (np.arange(20) < 5)) % 50_000
        ranks[-N_PLANTED:, 1:] = ranks[:N_PLANTED, 1:]
        return [" ".join(f"w{rank}" for rank in row) for row in ranks]
    width = 384 if kind == "embeddings of 384" else 15
    X = random.standard_normal((N_ROWS, width), np.float32)
    X += random.standard_normal((y.max() + 1, width), np.float32)[y] / 2
    X[-N_PLANTED:] = X[:N_PLANTED] + 0.02 * X[-N_PLANTED:]
    if width == 384:
        return X
    levels = random.integers(6, size=(N_ROWS, 8))
    levels[-N_PLANTED:] = levels[:N_PLANTED]
    categories = pd.DataFrame(levels).astype("category").add_prefix("c")
    return pd.DataFrame(X).add_prefix("x").join(categories).assign(id=range(N_ROWS))


def cpu_time(function: Callable[[], Any]) -> str:
    start = time.process_time()
    function()
    return f"{time.process_time() - start:.0f} s"


def at_scale(kind: str) -> list[str]:
    """From `y_proba`, so that the time to encode X counts."""
    random = np.random.default_rng(0)
    y = random.integers(20, size=N_ROWS)
    X, odds = simulated(kind, y), np.exp(3 * np.eye(20)[y] + random.normal(size=(N_ROWS, 20)))
    first, second = (clw.find_issues(X, y, y_proba=odds / odds.sum(1, keepdims=True)) for _ in "12")
    times = cpu_time(lambda: first.duplicates), cpu_time(lambda: first.outliers)
    memory = peak_memory(lambda: (second.duplicates, second.outliers))
    groups = first.screening.copy_groups
    found = np.count_nonzero(
        (groups[:N_PLANTED] >= 0) & (groups[:N_PLANTED] == groups[-N_PLANTED:])
    )
    others = np.count_nonzero(groups[N_PLANTED:-N_PLANTED] >= 0)
    return [kind, *times, f"{memory / 1e9:.1f} GB", str(found), str(others)]


def on_public_data(folder: Path) -> Iterator[Line]:
    with TemporaryDirectory() as scratch, ZipFile(folder / "real" / "photos.zip") as archive:
        archive.extractall(scratch)
        with chdir(scratch):
            yield from leaks(pd.read_csv(folder / "real" / "photo_leaks.csv"))
    yield from requests(pd.read_csv(folder / "real" / "clinc_outliers.csv"))
    yield from digits()
    yield from twins(pd.read_csv(folder / "banking77_train.csv"))
    yield from customers(pd.read_csv(folder / "real" / "telco_churn.csv"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.absolute()
    warnings.simplefilter("ignore")
    print_table(["data", "measure", "Datalab", "clwidgets"], on_public_data(folder))
    kinds = ["a table of 24 columns", "texts of 20 words", "embeddings of 384"]
    found = f"near copies found, of {N_PLANTED}"
    headers = [f"{N_ROWS:,} simulated rows", "copies", "then outliers", "memory", found]
    print_table([*headers, "other rows listed"], map(at_scale, kinds))


if __name__ == "__main__":
    main()
