"""The noise-matrix editor with a live simulation."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from clwidgets.inputs.task import read_task
from clwidgets.inputs.wording import check_choice
from clwidgets.issues.report import Report
from clwidgets.protocol.noise.lab import LabService
from clwidgets.simulation.experiment import Experiment
from clwidgets.simulation.sweep import read_seeds
from clwidgets.simulation.trial import Trial
from clwidgets.widgets.noise_editor import NoiseMatrixEditor

STEPS = ("probabilities", "thresholds", "counting", "calibration", "ranking")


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

    _service: LabService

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
        experiment = Experiment(task, estimator, test_size, cv, method, n_jobs, seed)
        report = noise_matrix if isinstance(noise_matrix, Report) else None
        service = LabService(experiment, report, self._emit)
        self._open(
            service,
            0.1 if noise_matrix is None else noise_matrix,
            "noise-lab",
            show_truth=show_truth,
            axes=service.read_axes(axes),
            step=step,
            live=live,
        )

    @property
    def trial(self) -> Trial:
        """The results for the present matrix, computed if the screen has not asked for them yet."""
        return self._service.timed_trial(np.array(self.value))[0]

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
        code_of = self._service.experiment.true_labels.code_of
        sides = {"given": given, "likely": likely}
        cell = {side: None if label is None else code_of(label) for side, label in sides.items()}
        self._cell = None if given is None and likely is None else cell

    @traitlets.validate("axes")
    def _check_axes(self, proposal: Any) -> tuple[str, str]:
        return self._service.read_axes(proposal["value"])

    @traitlets.validate("step")
    def _check_step(self, proposal: Any) -> str:
        check_choice("step", proposal["value"], STEPS)
        return str(proposal["value"])
