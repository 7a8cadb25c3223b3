"""The noise-matrix editor with a live simulation."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from clwidgets.data.images.argument import images_to_show
from clwidgets.errors import InputError
from clwidgets.inputs.task import read_task
from clwidgets.issues.report import Report
from clwidgets.protocol.noise.lab import LabService
from clwidgets.protocol.noise.rows import listed
from clwidgets.simulation.experiment import Experiment
from clwidgets.simulation.sweep import read_seeds
from clwidgets.simulation.trial import Trial
from clwidgets.widgets import static_view
from clwidgets.widgets.noise_editor import NoiseMatrixEditor
from clwidgets.wording import check_choice

STEPS = ("probabilities", "thresholds", "counting", "calibration", "ranking")


class NoiseLab(NoiseMatrixEditor):
    """Edit a noise matrix, and watch the method look for that noise in your data.

    The lab is a `NoiseMatrixEditor` that makes one run of `simulate` after each edit. The split
    and the seed stay fixed, so whatever changes on screen is due to the edit.

    Parameters
    ----------
    X, y : as for find_issues
        The data, whose labels are taken to be true.
    estimator : scikit-learn classifier or Pipeline, optional
        By default a logistic regression, which is quick enough to follow each edit, and often
        weaker than the model of `find_issues`. Texts and other sparse features get that model.
    noise_matrix : array or DataFrame of shape (K, K), float or Report, optional
        By default, 10% uniform noise.
    show_truth : bool
        When false, the screen and a printed `trial` show only what the method itself can know.
    show_editor : bool
        When false, the editor is folded away. Either way a saved notebook holds no matrix.
    axes : pair of str, optional
        The two features or principal components that the scatter draws.
    step : str
        The step on show: "probabilities", "thresholds", "counting", "calibration" or "ranking".
    live : bool, optional
        Whether each edit runs at once, or waits for the Run button. By default edits wait once a
        run has taken over 1.5 s.
    images : array, list or column name, optional
        A picture for each row, as for `Review`. An X of images needs none.
    test_size, cv, method, classes, groups, features, n_jobs, random_state : as for simulate
        A setting of each run.

    Notes
    -----
    `show_truth`, `show_editor`, `axes`, `step` and `live` are also traits, to set or to `observe`.

    Examples
    --------
    >>> import clwidgets as clw
    >>> lab = NoiseLab(*clw.datasets.make_pump_faults(), show_truth=False)
    >>> lab.apply_preset("swap", 0.45, pair=(0, 2))
    >>> lab.trial.figures["flips_made"]
    90
    """

    _service: LabService

    # Unlike the editor's, these are not synced: a notebook may be saved with any trait, at any
    # moment, and even with those of a lab that is no longer on show.
    value: Any = traitlets.TraitType()
    _start: Any = traitlets.Any()
    _estimate: Any = traitlets.Any()
    _revision = traitlets.Unicode().tag(sync=True)

    show_truth = traitlets.Bool(True).tag(sync=True)
    show_editor = traitlets.Bool(True).tag(sync=True)
    axes: Any = traitlets.TraitType().tag(sync=True)
    step = traitlets.Unicode(STEPS[0]).tag(sync=True)
    live = traitlets.Bool(None, allow_none=True).tag(sync=True)
    _cell = traitlets.Any().tag(sync=True)
    _followed = traitlets.Int(None, allow_none=True).tag(sync=True)

    def __init__(
        self,
        X: Any,
        y: Any,
        estimator: Any = None,
        noise_matrix: Any = None,
        *,
        show_truth: bool = True,
        show_editor: bool = True,
        axes: Sequence[Any] | None = None,
        step: str = "probabilities",
        live: bool | None = None,
        images: Any = None,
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
        pictures = images_to_show(task.data, images)
        service = LabService(experiment, report, pictures, self._emit, self)
        self._open(
            service,
            0.1 if noise_matrix is None else noise_matrix,
            "noise-lab",
            show_truth=show_truth,
            show_editor=show_editor,
            axes=service.read_axes(axes),
            step=step,
            live=live,
        )

    @property
    def trial(self) -> Trial:
        """The results for the present matrix, like one of the `trials` that `simulate` returns."""
        return replace(self._service.trial(self.value), show_truth=self.show_truth)

    @property
    def selection(self) -> pd.DataFrame:
        """The training rows in the selected cell of the joint; all of them if there is none."""
        trial = self.trial
        return trial.report.rows.iloc[np.sort(listed(trial, self._cell))]

    def select(self, given: Any = None, likely: Any = None) -> None:
        """List and highlight a cell, row or column of the joint; with no argument, none."""
        code_of = self._service.experiment.true_labels.code_of
        sides = {"given": given, "likely": likely}
        cell = {side: None if label is None else code_of(label) for side, label in sides.items()}
        self._cell = None if given is None and likely is None else cell

    @property
    def row(self) -> Any:
        """The index label of the row that the steps follow. With None, the first that is listed."""
        index = self._service.experiment.training_data.index
        return None if self._followed is None else index[self._followed]

    @row.setter
    def row(self, label: Any) -> None:
        if label is None:
            self._followed = None
            return
        experiment = self._service.experiment
        found = np.flatnonzero(
            np.isin(experiment.split[0], experiment.task.data.positions([label]))
        )
        if not len(found):
            raise InputError(f"Row {label!r} is not a training row. Take one of lab.selection.")
        self._followed = int(found[0])

    @traitlets.observe("value")
    def _announce_value(self, _change: Any) -> None:
        self._revision = uuid.uuid4().hex

    def _static_html(self) -> str:
        """Without the matrix: the truth can be hidden after this has been saved."""
        setup = self._service.setup()
        headline = (
            f"Noise lab · {setup['trainingRows']:,} training rows · {len(self._names)} classes"
        )
        advice = static_view.paragraph("Run the notebook to edit the noise and see what is found.")
        return static_view.page(f"{headline} · {setup['model']}", advice)

    @traitlets.validate("axes")
    def _check_axes(self, proposal: Any) -> tuple[str, str]:
        return self._service.read_axes(proposal["value"])

    @traitlets.validate("step")
    def _check_step(self, proposal: Any) -> str:
        check_choice("step", proposal["value"], STEPS)
        return str(proposal["value"])
