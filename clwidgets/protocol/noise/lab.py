"""The service that runs the lab's simulation."""

import time
from collections import deque
from threading import Lock
from typing import Any, Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from clwidgets.core.arrays import Floats
from clwidgets.data.containers import is_sparse
from clwidgets.data.images.decoding import Images
from clwidgets.issues.report import Report
from clwidgets.models.estimators import last_step
from clwidgets.protocol.noise import messages
from clwidgets.protocol.noise.editor import EditorService
from clwidgets.protocol.noise.rows import LabRows, listed
from clwidgets.protocol.noise.trial_result import trial_result
from clwidgets.protocol.service import Emit, request
from clwidgets.simulation.experiment import Experiment
from clwidgets.simulation.projection import Coordinates
from clwidgets.simulation.trial import Trial

_MAX_POINTS = 1_000
_MAX_AXES = 500


class MatrixOwner(Protocol):
    value: Any
    _start: Any


class LabService(EditorService):
    def __init__(
        self,
        experiment: Experiment,
        report: Report | None,
        images: Images | None,
        emit: Emit,
        owner: MatrixOwner,
    ) -> None:
        super().__init__(experiment.true_labels.classes, report)
        self.experiment, self._emit, self._owner = experiment, emit, owner
        self._is_quick = experiment.estimator is None and not is_sparse(experiment.features)
        if self._is_quick:
            from sklearn.linear_model import LogisticRegression

            experiment.model = LogisticRegression(max_iter=500, tol=1e-3)
        self._coordinates = Coordinates(experiment.training_data)
        order = np.random.default_rng(experiment.seed).permutation(len(experiment.split[0]))
        self._sample = order[:_MAX_POINTS]
        self._rows = LabRows(experiment, images)
        # The page asks for the rows of the trial that it shows while the next is being run.
        self._recent: deque[tuple[Trial, float]] = deque(maxlen=2)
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
            "fields": self._rows.field_names(),
        }

    @request
    def matrices(self) -> messages.Matrices:
        """They are the answer of a guessing game, so no trait has them for a notebook to save."""
        estimate = None if self.estimate is None else self.estimate.tolist()
        return {"value": self._owner.value, "start": self._owner._start, "estimate": estimate}

    @request
    def value(self, edited: messages.Matrix | None) -> messages.Matrix:
        """The present matrix, after any edit."""
        if edited is not None:
            self._owner.value = edited
        return self._owner.value

    @request
    def run(self, matrix: messages.Matrix) -> messages.TrialResult:
        """Runs in the handler, not on a thread: Colab shows nothing that another thread sends."""
        timed = self._timed_trial(matrix)
        if self._recent[-1] is not timed:
            self._recent.append(timed)
        return trial_result(*timed)

    @request
    def points(
        self,
        matrix: messages.Matrix,
        axes: tuple[str, str],
        cell: messages.JointCell | None,
        followed: int | None,
    ) -> messages.Points:
        """A fixed sample of the rows, with the cell's and the followed one, which it may miss."""
        trial = self.trial(matrix)
        chosen = [] if cell is None else listed(trial, cell)[:_MAX_POINTS].tolist()
        followed = self._followed(trial, cell, followed)
        drawn = np.unique([*self._sample, *chosen, followed])
        across, up = (self._coordinates.values(name)[drawn].tolist() for name in axes)
        return {
            "positions": drawn.tolist(),
            "names": self._rows.names(drawn),
            "across": across,
            "up": up,
            "given": trial.report.labels.codes[drawn].tolist(),
            "truth": trial.truth.codes[drawn].tolist(),
            "likely": trial.report.findings.likely[drawn].tolist(),
            "flagged": trial.report.findings.is_issue[drawn].tolist(),
            "followed": followed,
        }

    @request
    def cell_rows(
        self, matrix: messages.Matrix, cell: messages.JointCell | None, offset: int
    ) -> messages.LabPage:
        return self._rows.page(self.trial(matrix), cell, offset)

    @request
    def explain(
        self, matrix: messages.Matrix, cell: messages.JointCell | None, followed: int | None
    ) -> messages.Explanation:
        trial = self.trial(matrix)
        return self._rows.explain(trial, self._followed(trial, cell, followed))

    def trial(self, matrix: messages.Matrix) -> Trial:
        return self._timed_trial(matrix)[0]

    def _followed(self, trial: Trial, cell: messages.JointCell | None, chosen: int | None) -> int:
        """Until a row is chosen, the first in the list."""
        if chosen is not None:
            return chosen
        positions = listed(trial, cell)
        return int((positions if len(positions) else listed(trial, None))[0])

    def _timed_trial(self, matrix: messages.Matrix) -> tuple[Trial, float]:
        shares = self.read(matrix)
        with self._running:
            for timed in self._recent:
                if np.array_equal(timed[0].matrix, shares):
                    return timed
            self._recent.append(self._fit(shares))
            return self._recent[-1]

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
