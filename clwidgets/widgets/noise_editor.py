"""A noise matrix to edit by hand or from presets."""

from collections.abc import Sequence
from typing import Any, TypeAlias, cast, get_args

import numpy as np
import pandas as pd
import traitlets

from clwidgets.core import noise
from clwidgets.core.arrays import Floats
from clwidgets.inputs.noise_matrix import named_matrix
from clwidgets.issues.report import Report
from clwidgets.labels.classes import code_of
from clwidgets.protocol.encoding import class_names
from clwidgets.protocol.noise.editor import EditorService
from clwidgets.protocol.noise.messages import Preset
from clwidgets.widgets import static_view
from clwidgets.widgets.base import Widget, read_bundle
from clwidgets.wording import check_choice

Rows: TypeAlias = tuple[tuple[float, ...], ...]

_MOST_CLASSES_IN_STATIC_VIEW = 30
_USUAL_LEVEL = 0.2


class NoiseMatrixEditor(Widget):
    """Edit a noise matrix. The diagonal takes up each change, so every column sums to 1.

    Parameters
    ----------
    classes : list of length K, or Report
        Up to 100 classes. A report also gives the editor a preset: the matrix that it estimates.
    value : array or DataFrame of shape (K, K), float or Report, optional
        The matrix to start from and to reset to, as for `add_noise`. By default, no noise.

    Attributes
    ----------
    value : K tuples of K shares
        `value[a][b]` is the share of true class b that is labelled a. It is a trait: `observe`
        it, or set it to any form that `add_noise` takes. A bad matrix raises `InputError`.

    Examples
    --------
    >>> editor = NoiseMatrixEditor(["cat", "dog"])
    >>> editor.apply_preset("uniform", 0.25)
    >>> editor.value
    ((0.75, 0.25), (0.25, 0.75))
    """

    _esm = read_bundle("noise")

    # Not traitlets.Any, which lets None past the validator.
    value: Any = traitlets.TraitType().tag(sync=True)
    _names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _start = traitlets.Any().tag(sync=True)
    _estimate = traitlets.Any().tag(sync=True)

    def __init__(self, classes: Any, value: Any = None, **traits: Any) -> None:
        report = next((item for item in (value, classes) if isinstance(item, Report)), None)
        classes = classes.classes if isinstance(classes, Report) else classes
        service = EditorService(classes, report)
        self._open(service, 0 if value is None else value, "noise-editor", **traits)

    def _open(self, service: EditorService, value: Any, kind: str, **traits: Any) -> None:
        self._service = service
        start = _as_rows(service.read(value))
        super().__init__(
            service,
            kind=kind,
            value=start,
            _names=class_names(service.classes),
            _start=start,
            _estimate=None if service.estimate is None else _as_rows(service.estimate),
            **traits,
        )
        self.observe(lambda _change: self._summarise(), "value")

    @property
    def classes(self) -> list[Any]:
        """The classes, in the order of the matrix."""
        return list(self._service.classes)

    @property
    def noise_matrix(self) -> pd.DataFrame:
        """`value` with named axes."""
        return named_matrix(self.value, self.classes)

    @noise_matrix.setter
    def noise_matrix(self, value: Any) -> None:
        self.value = value

    def apply_preset(
        self,
        preset: str,
        level: float | None = None,
        *,
        pair: Sequence[Any] | None = None,
        sparsity: float = 0.5,
        random_state: int | None = 0,
    ) -> None:
        """Set `value` to a pattern of noise.

        Parameters
        ----------
        preset : str
            What each class is mistaken for. "none": nothing. "uniform": every other class
            equally. "next_class": the next, and the last for the first. "swap": its partner in
            `pair`. "random": random others. "estimated": what the report estimates, scaled.
            "custom": what the present matrix says, scaled.
        level : float, optional
            The share of a class that is flipped, averaged over the classes; for "swap", over the
            pair. By default 0.2, or for "estimated" the report's own.
        pair : two classes, optional
            For "swap". By default the first two.
        sparsity : float
            For "random", the share of the cells off the diagonal that stay empty. Each class
            keeps at least one.
        random_state : int or None
            Seeds "random".
        """
        if level is None:
            estimate = self._service.estimate if preset == "estimated" else None
            level = _USUAL_LEVEL if estimate is None else noise.noise_level(estimate)
        codes = {label: code for code, label in enumerate(self.classes)}
        chosen = [0, 1] if pair is None else [code_of(label, codes) for label in pair]
        first, second = chosen if len(chosen) == 2 else (0, 0)  # which a swap refuses
        check_choice("preset", preset, get_args(Preset))
        self.value = self._service.preset(
            cast(Preset, preset), level, (first, second), sparsity, random_state, self.value
        )

    def reset(self) -> None:
        """Go back to the matrix that the editor started with."""
        self.value = self._start

    @traitlets.validate("value")
    def _check_value(self, proposal: Any) -> Rows:
        return _as_rows(self._service.read(proposal["value"]))

    def _static_html(self) -> str:
        matrix = np.array(self.value)
        headline = f"Noise matrix · {noise.noise_level(matrix):.1%} noise"
        advice = static_view.paragraph("Run the notebook to edit it.")
        if len(matrix) > _MOST_CLASSES_IN_STATIC_VIEW:
            return static_view.page(headline, advice)
        percent = noise.whole_percent(matrix)
        table = static_view.matrix(percent, self._names, across="True label", text="{}%".format)
        return static_view.page(headline, advice, table)


def _as_rows(matrix: Floats) -> Rows:
    """Tuples, so that no edit in place can get round the checks."""
    return tuple(map(tuple, matrix.tolist()))
