"""The noise-matrix editor with a live simulation."""

import time
from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
import traitlets
from threadpoolctl import threadpool_limits

from clwidgets.core.arrays import Floats
from clwidgets.inputs.tables.containers import is_sparse
from clwidgets.inputs.task import read_task
from clwidgets.inputs.wording import check_choice
from clwidgets.models.estimators import last_step
from clwidgets.simulation.experiment import set_up
from clwidgets.simulation.projection import Coordinates
from clwidgets.simulation.sweep import read_seeds
from clwidgets.simulation.trial import Trial
from clwidgets.widgets.base import Message
from clwidgets.widgets.noise_editor import NoiseMatrixEditor
from clwidgets.widgets.noise_outcome import outcome, row_names

STEPS = ("probabilities", "thresholds", "counting", "calibration", "ranking")
_MAX_POINTS = 1_000
_MAX_AXES = 500


class NoiseLab(NoiseMatrixEditor):
    """Edit a noise matrix, and watch the method look for that noise in your data.

    Each edit is one run of `simulate`, always on the same split.

    Parameters
    ----------
    X, y
        As for `find_issues`. The labels, shape (N,), are taken to be true.
    estimator : scikit-learn classifier or Pipeline, optional
        By default a logistic regression, which is quick enough to follow each edit; for texts and
        other sparse features, the model of `find_issues`.
    noise_matrix : array or DataFrame of shape (K, K), float or Report, optional
        By default, 10% uniform noise.
    test_size, cv, method, classes, groups, features, n_jobs, random_state
        As for `simulate`.

    Attributes
    ----------
    show_truth : bool
        When false, the screen shows only what the method itself can know.
    axes : pair of str
        The features that the scatter draws.
    step : str
        The step of the method that is on show.
    live : bool or None
        Whether each edit runs, or waits for the Run button. With None, a slow model waits.

    Those four are traits, as `value` is, and can also be given as keywords.

    Examples
    --------
    >>> import clwidgets as clw
    >>> lab = NoiseLab(*clw.datasets.make_pump_faults(), show_truth=False)
    >>> lab.apply_preset("swap", 0.45, pair=(0, 2))
    >>> lab.trial.figures["flips_made"]
    90
    """

    _KIND = "noise-lab"

    show_truth = traitlets.Bool(True).tag(sync=True)
    axes: Any = traitlets.TraitType().tag(sync=True)
    step = traitlets.Unicode(STEPS[0]).tag(sync=True)
    live = traitlets.Bool(None, allow_none=True).tag(sync=True)
    _cell = traitlets.Any().tag(sync=True)

    def __init__(
        self,
        X: Any,
        y: Any,
        estimator: Any = None,
        noise_matrix: Any = None,
        *,
        show_truth: bool = True,
        axes: Sequence[Any] | None = None,
        step: str = STEPS[0],
        live: bool | None = None,
        test_size: float = 0.3,
        cv: Any = 5,
        method: str = "confident_joint",
        classes: Any = None,
        groups: Any = None,
        features: Any = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        task = read_task(X, y, classes=classes, groups=groups, features=features)
        (seed,) = read_seeds(1, random_state)
        self._experiment = set_up(
            task, estimator, test_size=test_size, cv=cv, method=method, n_jobs=n_jobs, seed=seed
        )
        self._is_quick = estimator is None and not is_sparse(self._experiment.features)
        if self._is_quick:
            self._experiment = replace(self._experiment, model=_quick_model())
        self._coordinates = Coordinates(self._experiment.training_data)
        order = np.random.default_rng(seed).permutation(len(self._experiment.split[0]))
        self._drawn = np.sort(order[:_MAX_POINTS])
        self._latest: tuple[Trial, float] | None = None
        self._running = Lock()
        super().__init__(
            task.labels.classes,
            0.1 if noise_matrix is None else noise_matrix,
            show_truth=show_truth,
            axes=self._coordinates.pair(axes, self._experiment.true_labels.codes),
            step=step,
            live=live,
        )

    @property
    def trial(self) -> Trial:
        """The results for the present matrix, computed if the screen has not asked for them yet."""
        return self._run(np.array(self.value))[0]

    @property
    def selection(self) -> pd.DataFrame:
        """The training rows in the selected cell of the joint; all of them if there is none."""
        report, cell = self.trial.report, self._cell
        if cell is None:
            return report.rows
        chosen = report.findings.likely >= 0
        for side, codes in (("given", report.labels.codes), ("likely", report.findings.likely)):
            if cell[side] is not None:
                chosen &= codes == cell[side]
        return report.rows[chosen]

    def select(self, given: Any = None, likely: Any = None) -> None:
        """Highlight the points of a cell, row or column of the joint; with no argument, of none."""
        code_of = self._experiment.true_labels.code_of
        sides = {"given": given, "likely": likely}
        cell = {side: None if label is None else code_of(label) for side, label in sides.items()}
        self._cell = None if given is None and likely is None else cell

    def _serve_setting(self) -> Message:
        experiment = self._experiment
        return {
            "model": type(last_step(experiment.model)).__name__,
            "trainingRows": len(experiment.split[0]),
            "testRows": len(experiment.split[1]),
            "features": self._coordinates.names[:_MAX_AXES],
            "rows": row_names(experiment.training_data, self._drawn),
        }

    def _serve_coordinates(self, axes: list[str]) -> list[Floats]:
        return [self._coordinates.values(name)[self._drawn] for name in axes]

    def _serve_run(self, matrix: list[list[float]]) -> Message:
        """Runs in the handler, not on a thread: Colab shows nothing that another thread sends."""
        trial, seconds = self._run(self._read(matrix))
        return {**outcome(trial, self._drawn), "seconds": seconds}

    def _run(self, matrix: Floats) -> tuple[Trial, float]:
        with self._running:
            if self._latest is None or not np.array_equal(self._latest[0].matrix, matrix):
                self._latest = self._timed_trial(matrix)
            return self._latest

    def _timed_trial(self, matrix: Floats) -> tuple[Trial, float]:
        # On a busy machine, threads that wait for each other make small fits ten times slower,
        # and time spent waiting for a core would pass the quick model off as a slow one.
        threads, clock = (1, time.thread_time) if self._is_quick else (None, time.perf_counter)
        start = clock()
        with threadpool_limits(threads):
            trial = self._experiment.run(matrix, lambda *fits: self._emit("progress", fits))
        return trial, clock() - start

    @traitlets.validate("axes")
    def _check_axes(self, proposal: Any) -> tuple[str, str]:
        return self._coordinates.pair(proposal["value"], self._experiment.true_labels.codes)

    @traitlets.validate("step")
    def _check_step(self, proposal: Any) -> str:
        check_choice("step", proposal["value"], STEPS)
        return str(proposal["value"])


def _quick_model() -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(max_iter=500, tol=1e-3)
