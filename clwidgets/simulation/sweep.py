"""The whole experiment, over several seeds and noise levels."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats
from clwidgets.core.noise import at_level, highest_level, noise_level
from clwidgets.errors import InputError, LabelWarning
from clwidgets.inputs.noise_matrix import read_noise_matrix, read_share
from clwidgets.inputs.task import check_seed, read_task
from clwidgets.progress import progress_bar
from clwidgets.simulation.experiment import Experiment
from clwidgets.simulation.trial import TRAINING_LABELS, Trial
from clwidgets.wording import counted

_SHOWN = ["precision", "recall", *(f"error_{labels}" for labels in TRAINING_LABELS), "gain"]


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """The results of `simulate`."""

    trials: tuple[Trial, ...]
    """One for each line of `runs`, with its `report`, `true_labels` and `evaluation`."""

    @property
    def runs(self) -> pd.DataFrame:
        """A line for each noise level and seed.

        `gain` is `error_noisy` less `error_cleaned`; `gain_low` and `gain_high` are its 95%
        interval on that run's test rows.
        """
        return pd.DataFrame(
            {"level": round(noise_level(trial.matrix), 6), "seed": trial.seed, **trial.figures}
            for trial in self.trials
        )

    @property
    def summary(self) -> pd.DataFrame:
        """For each level, the `mean` and `std` of each figure over the seeds."""
        figures = self.runs.drop(columns=["seed", "gain_low", "gain_high"])
        return figures.groupby("level").agg(["mean", "std"])

    def __repr__(self) -> str:
        runs = self.runs
        n_seeds, n_test = runs["seed"].nunique(), len(self.trials[0].right["true"])
        by_level = runs.groupby("level")
        table = by_level[_SHOWN].agg(_mean_and_spread)
        table.insert(0, "flips", by_level["flips_made"].mean().round().astype(int))
        spread = "mean ± standard deviation"
        if n_seeds == 1:
            spread = "the gain has its 95% interval"
            ends = by_level[["gain_low", "gain_high"]].mean().to_numpy()
            table["gain"] += [f" ({low:.1%} to {high:.1%})" for low, high in ends]
        heading = f"{counted(n_seeds, 'seed')} · {counted(n_test, 'test row')} · {spread}"
        return f"{heading}\n{table.rename(index='{:.1%}'.format).to_string()}"


def simulate(
    X: Any,
    y: Any,
    noise_matrix: Any,
    *,
    estimator: Any = None,
    repeats: int = 5,
    levels: Iterable[float] | None = None,
    test_size: float = 0.3,
    cv: Any = 5,
    method: str = "confident_joint",
    reweight: bool = True,
    classes: Any = None,
    groups: Any = None,
    features: Any = None,
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> Simulation:
    """Add known noise to clean labels; see how much is found, and whether cleaning helps.

    Each run splits the rows by class, adds the noise to the training labels only, and finds the
    suspected rows. It then tests three models on the untouched test rows: one trained on the noisy
    labels, one without the suspected rows, and one on the true labels.

    Parameters
    ----------
    X, y : as for find_issues
        The data, whose labels are taken to be true.
    noise_matrix : array or DataFrame of shape (K, K), or float
        As for `add_noise`.
    repeats : int
        The number of seeds, from `random_state` up. Each draws its own split, noise and folds.
    levels : list of float, optional
        Noise levels to scale the matrix to. A level is the mean share of a class that is flipped.
        By default the matrix is used as it is.
    test_size : float
        The share of each class to test on.
    reweight : bool
        Whether the remaining rows get the class weights, as in the published recipe. To try what
        `CleanClassifier` does by default, pass `method="noise", reweight=False`.
    groups : as for find_issues
        A group is never split between training and test rows.
    estimator, cv, method, classes, features, n_jobs, random_state : as for find_issues
        A setting of each run.

    Returns
    -------
    Simulation
        With a line for each run in `runs`, their `summary` by level, and the `trials` themselves.

    Examples
    --------
    >>> import clwidgets as clw
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y = clw.datasets.make_pump_faults()
    >>> result = clw.simulate(X, y, 0.1, estimator=GaussianNB(), levels=[0.1, 0.3], repeats=2)
    >>> result.runs[["level", "seed"]].to_numpy().tolist()
    [[0.1, 0.0], [0.1, 1.0], [0.3, 0.0], [0.3, 1.0]]
    """
    task = read_task(X, y, classes=classes, groups=groups, features=features)
    matrices = _sweep(read_noise_matrix(noise_matrix, task.labels.classes), levels)
    experiments = [
        Experiment(task, estimator, test_size, cv, method, n_jobs, seed, reweight)
        for seed in read_seeds(repeats, random_state)
    ]
    for message in experiments[0].task.warnings:
        warnings.warn(message, LabelWarning, stacklevel=2)
    return Simulation(tuple(_run_all(list(product(experiments, matrices)))))


def _run_all(plan: list[tuple[Experiment, Floats]]) -> list[Trial]:
    trials: list[Trial] = []
    with progress_bar("Simulating") as progress:

        def after_fit(done: int, n_fits: int) -> None:
            progress(len(trials) * n_fits + done, len(plan) * n_fits)

        for experiment, matrix in plan:
            trials.append(experiment.run(matrix, after_fit))
    return sorted(trials, key=lambda trial: noise_level(trial.matrix))


def read_seeds(repeats: Any, random_state: Any) -> range:
    if not isinstance(repeats, Integral) or int(repeats) < 1:
        raise InputError(f"repeats is the number of seeds to run, 1 or more, not {repeats!r}.")
    check_seed(random_state)
    first = int(np.random.default_rng().integers(2**31) if random_state is None else random_state)
    return range(first, first + int(repeats))


def _sweep(matrix: Floats, levels: Any) -> list[Floats]:
    if levels is None:
        return [matrix]
    shares = sorted({read_share(level, "A noise level") for level in np.ravel(levels).tolist()})
    if not shares:
        raise InputError("levels is empty. List noise levels, such as [0.1, 0.2], or leave it out.")
    if shares[-1] > highest_level(matrix):
        raise InputError(
            f"This matrix can be scaled to a level of {highest_level(matrix):.3g} at most, not "
            f"{shares[-1]:g}: a level is a mean over all classes, and some have no noise to scale."
        )
    return [at_level(matrix, share) for share in shares]


def _mean_and_spread(values: pd.Series) -> str:
    figures = [values.mean(), values.std()]
    return " ± ".join(f"{figure:z.1%}" for figure in figures if not np.isnan(figure)) or "–"
