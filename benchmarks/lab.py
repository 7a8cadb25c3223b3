"""The kernel time of one edit in the lab, and the pump lesson over several seeds.

python -m benchmarks.lab

The data is simulated, so this needs no data folder.
"""

import json
import warnings
from collections.abc import Iterator
from statistics import median
from typing import Any

import numpy as np
from cleanlab.classification import CleanLearning
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier

import clwidgets as clw
from benchmarks.measure import print_table, timed
from tests.lesson import NOISE
from tests.protocol.asking import ask

LEVELS = np.linspace(0.05, 0.5, 10)


def edit(lab: clw.NoiseLab, matrix: Any) -> int:
    """All that the kernel does for one edit. Returns the size of its replies."""
    lab.value = matrix
    requests = {
        "run": {},
        "points": {"axes": lab.axes, "cell": None, "followed": None},
        "cell_rows": {"cell": None, "offset": 0},
    }
    replies = [ask(lab._service, name, matrix=matrix, **more) for name, more in requests.items()]
    return len(json.dumps(replies))


def same_fits_in_cleanlab(lab: clw.NoiseLab) -> None:
    """The lab's model on the same rows: five folds, then a noisy and a cleaned fit."""
    experiment, labels = lab._service.experiment, lab.trial.report.labels.codes
    train, test = (experiment.features[rows] for rows in experiment.split)
    cleaner = CleanLearning(clone(experiment.model), find_label_issues_kwargs={"n_jobs": 1})
    for model in (clone(experiment.model), cleaner):
        model.fit(train, labels).predict(test)


def edit_times(lab: clw.NoiseLab, preset: str) -> tuple[str, ...]:
    ours, theirs, sizes = [], [], []
    for level in LEVELS:
        lab.apply_preset(preset, level)
        size, seconds = timed(lambda: edit(lab, lab.value))
        ours.append(seconds)
        sizes.append(size)
        theirs.append(timed(lambda: same_fits_in_cleanlab(lab))[1])
    times = (f"{seconds:.3f} s" for seconds in (median(ours), max(ours), median(theirs)))
    return preset, *times, f"{median(ours) / median(theirs):.2f}", f"{max(sizes) / 1000:.0f} kB"


def lesson(X: Any, y: Any) -> Iterator[tuple[str, str, str]]:
    trees = BaggingClassifier(n_estimators=200)
    runs = clw.simulate(X, y, NOISE, estimator=trees, cv=10, repeats=5).runs
    for name in ("flips_made", "flagged", "found"):
        yield name, f"{runs[name].mean():.1f}", f"{runs[name].std():.1f}"
    for name in ("error_noisy", "error_cleaned", "error_true", "gain"):
        yield name, f"{runs[name].mean():.1%}", f"{runs[name].std():.1%}"


def main() -> None:
    warnings.simplefilter("ignore")
    X, y = clw.datasets.make_pump_faults()
    lab = clw.NoiseLab(X, y)
    edit(lab, NOISE.tolist())  # The first run also imports, and fits the true labels.
    print_table(
        ["10 edits of", "median", "slowest", "cleanlab, fits alone", "ratio", "replies"],
        (edit_times(lab, preset) for preset in ("uniform", "next_class", "swap", "random")),
    )
    print_table(["the lesson, 5 seeds", "mean", "standard deviation"], lesson(X, y))


if __name__ == "__main__":
    main()
