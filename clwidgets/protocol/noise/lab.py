"""The service that runs the lab's simulation."""

import time
from threading import Lock
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from clwidgets.core.arrays import Floats
from clwidgets.inputs.tables.containers import is_sparse
from clwidgets.issues.report import Report
from clwidgets.models.estimators import last_step
from clwidgets.protocol.noise import messages
from clwidgets.protocol.noise.editor import EditorService
from clwidgets.protocol.noise.trial_result import row_names, trial_result
from clwidgets.protocol.service import Emit, request
from clwidgets.simulation.experiment import Experiment
from clwidgets.simulation.projection import Coordinates
from clwidgets.simulation.trial import Trial

_MAX_POINTS = 1_000
_MAX_AXES = 500


class LabService(EditorService):
    def __init__(self, experiment: Experiment, report: Report | None, emit: Emit) -> None:
        super().__init__(experiment.true_labels.classes, report)
        self.experiment, self._emit = experiment, emit
        self._is_quick = experiment.estimator is None and not is_sparse(experiment.features)
        if self._is_quick:
            from sklearn.linear_model import LogisticRegression

            experiment.model = LogisticRegression(max_iter=500, tol=1e-3)
        self._coordinates = Coordinates(experiment.training_data)
        order = np.random.default_rng(experiment.seed).permutation(len(experiment.split[0]))
        self._drawn = np.sort(order[:_MAX_POINTS])
        self._latest: tuple[Trial, float] | None = None
        self._running = Lock()

    def read_axes(self, axes: Any) -> tuple[str, str]:
        return self._coordinates.pair(axes, self.experiment.true_labels.codes)

    @request
    def setup(self) -> messages.LabSetup:
        experiment = self.experiment
        return {
            "model": type(last_step(experiment.model)).__name__,
            "trainingRows": len(experiment.split[0]),
            "testRows": len(experiment.split[1]),
            "features": self._coordinates.names[:_MAX_AXES],
            "rows": row_names(experiment.training_data, self._drawn),
        }

    @request
    def coordinates(self, axes: tuple[str, str]) -> messages.Coordinates:
        across, up = (self._coordinates.values(name)[self._drawn].tolist() for name in axes)
        return across, up

    @request
    def run(self, matrix: messages.Matrix) -> messages.TrialResult:
        """Runs in the handler, not on a thread: Colab shows nothing that another thread sends."""
        trial, seconds = self.timed_trial(self.read(matrix))
        return trial_result(trial, self._drawn, seconds)

    def timed_trial(self, matrix: Floats) -> tuple[Trial, float]:
        with self._running:
            if self._latest is None or not np.array_equal(self._latest[0].matrix, matrix):
                self._latest = self._fit(matrix)
            return self._latest

    def _fit(self, matrix: Floats) -> tuple[Trial, float]:
        # On a busy machine, threads that wait for each other make small fits ten times slower,
        # and time spent waiting for a core would pass the quick model off as a slow one.
        threads, clock = (1, time.thread_time) if self._is_quick else (None, time.perf_counter)
        start = clock()
        with threadpool_limits(threads):
            trial = self.experiment.run(
                matrix, lambda done, total: self._emit({"progress": (done, total)})
            )
        return trial, clock() - start
