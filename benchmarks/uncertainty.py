"""Where the report says that the labels may be hard to predict rather than wrong.

python -m benchmarks.uncertainty DATA_FOLDER
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import clwidgets as clw
from benchmarks.measure import print_table

N_SETS = 200


def line(name: str, runs: list[tuple[clw.Report, Any]]) -> list[str]:
    """From reports and their true labels."""
    runs = [(report, truth) for report, truth in runs if len(report.issues) >= 20]
    n_warned = sum("hard to predict" in str(report.warnings) for report, _ in runs)
    wrong = np.mean([report.evaluate(truth).precision for report, truth in runs])
    warned = f"{n_warned} of {len(runs)}" if len(runs) > 1 else "yes" if n_warned else "no"
    return [name, f"{wrong:.0%}", warned]


def simulated(is_drawn: bool, seed: int) -> tuple[clw.Report, Any]:
    random = np.random.default_rng(seed)
    n_rows, n_classes = random.choice([300, 1000, 3000]), random.integers(2, 7)
    X, lean = random.normal(size=(n_rows, n_classes)), np.linspace(0, seed % 3, n_classes)
    chances = softmax(is_drawn * random.uniform(0.7, 3) * X - lean, axis=1)
    y = truth = (chances.cumsum(axis=1) < random.random((n_rows, 1))).sum(axis=1)
    if not is_drawn:
        X += random.uniform(3, 6) * np.eye(n_classes)[truth]
        y = clw.add_noise(truth, random.uniform(0.05, 0.3), random_state=seed)
    return clw.find_issues(X, y, estimator=LogisticRegression()), truth


def lines(folder: Path) -> Iterator[list[str]]:
    for name, is_drawn in [("drawn outcomes", True), ("flips among separated classes", False)]:
        yield line(f"simulated: {name}", [simulated(is_drawn, seed) for seed in range(N_SETS)])
    churn = pd.read_csv(folder / "real" / "telco_churn.csv")
    yield line("telco_churn", [(clw.find_issues(churn, "label"), churn.label)])
    for name in ("ag_news", "hausa_news", "stance_gpt4o"):
        table = pd.read_csv(folder / "real" / f"{name}.csv")
        yield line(name, [(clw.find_issues(table.text, table.label), table.true_label)])
    for path in sorted(folder.glob("cifar10_noisy/*.npz")):
        run = np.load(path)
        report = clw.find_issues(y=run["labels"], y_proba=run["pred_probs"])
        yield line(f"CIFAR-10, {path.stem}", [(report, run["true_labels"])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    warnings.simplefilter("ignore")
    print_table(["data", "suspects that are wrong", "warned"], lines(parser.parse_args().folder))


if __name__ == "__main__":
    main()
