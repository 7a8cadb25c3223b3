"""A noise matrix to edit by hand or from presets."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import traitlets

from clwidgets.core import noise
from clwidgets.core.arrays import Floats
from clwidgets.errors import InputError
from clwidgets.inputs.noise_matrix import named_matrix, read_noise_matrix, read_share
from clwidgets.inputs.targets.classes import code_of, read_classes
from clwidgets.inputs.wording import check_choice
from clwidgets.issues.report import Report
from clwidgets.widgets import static_view
from clwidgets.widgets.base import Widget
from clwidgets.widgets.encoding import class_names

Rows: TypeAlias = tuple[tuple[float, ...], ...]

PRESETS = ("none", "uniform", "next_class", "swap", "random", "estimated", "custom")
# The page draws a field for every cell, and each edit sends them all.
MAX_CLASSES = 100
_MOST_CLASSES_IN_STATIC_VIEW = 30
_USUAL_LEVEL = 0.2


class NoiseMatrixEditor(Widget):
    """Edit a noise matrix. The diagonal takes up each change, so every column sums to 1.

    Parameters
    ----------
    classes : list of length K, or Report
        A report also gives the editor a preset: the matrix that it estimates.
    value : array or DataFrame of shape (K, K), float or Report, optional
        The matrix to start from and to reset to, as for `add_noise`. By default, no noise.

    Attributes
    ----------
    value : K tuples of K shares
        `value[a][b]` is the share of true class b to label a. Set it, or `observe` it.

    Examples
    --------
    >>> editor = NoiseMatrixEditor(["cat", "dog"])
    >>> editor.apply_preset("uniform", 0.25)
    >>> editor.value
    ((0.75, 0.25), (0.25, 0.75))
    """

    _KIND = "noise-editor"

    # Not traitlets.Any, which lets None past the validator.
    value: Any = traitlets.TraitType().tag(sync=True)
    _names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _start = traitlets.Any().tag(sync=True)
    _estimated_level = traitlets.Float(None, allow_none=True).tag(sync=True)

    def __init__(self, classes: Any, value: Any = None, **traits: Any) -> None:
        report = next((item for item in (value, classes) if isinstance(item, Report)), None)
        self._classes = _read_classes(classes.classes if isinstance(classes, Report) else classes)
        self._estimate = None if report is None else self._read(report)
        start = _as_rows(self._read(0 if value is None else value))
        super().__init__(
            kind=self._KIND,
            value=start,
            _names=class_names(self._classes),
            _start=start,
            _estimated_level=None if self._estimate is None else noise.noise_level(self._estimate),
            **traits,
        )

    @property
    def classes(self) -> list[Any]:
        return list(self._classes)

    @property
    def noise_matrix(self) -> pd.DataFrame:
        """`value` with named axes."""
        return named_matrix(self.value, self._classes)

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
        """Set `value` to a pattern of noise in which a mean share `level` of a class is flipped.

        `"none"`, `"uniform"` and `"next_class"` need no more. `"swap"` exchanges that share of the
        two classes in `pair`. `"random"` leaves a share `sparsity` of the other cells empty.
        `"estimated"` scales the report's matrix, and `"custom"` the present one. The level is 0.2
        by default, or the report's own.
        """
        if level is None:
            level = (self._estimated_level or 0) if preset == "estimated" else _USUAL_LEVEL
        codes = {label: code for code, label in enumerate(self._classes)}
        chosen = [0, 1] if pair is None else [code_of(label, codes) for label in pair]
        self.value = self._serve_preset(preset, level, chosen, sparsity, random_state, self.value)

    def reset(self) -> None:
        """Go back to the matrix that the editor started with."""
        self.value = self._start

    def _serve_preset(
        self,
        preset: str,
        level: float,
        pair: list[int],
        sparsity: float,
        seed: int | None,
        custom: Any = None,
    ) -> Floats:
        """The page sets `value` itself, since marimo reacts only to what the page sets."""
        check_choice("preset", preset, PRESETS)
        size, level = len(self._classes), read_share(level, "A noise level")
        match preset:
            case "none":
                return np.eye(size)
            case "uniform":
                return noise.uniform(size, level)
            case "next_class":
                return noise.next_class(size, level)
            case "swap":
                if len(pair) != 2 or pair[0] == pair[1]:
                    raise InputError("A swap needs a pair of two different classes.")
                return noise.swap(size, level, (pair[0], pair[1]))
            case "random":
                rng = np.random.default_rng(seed)
                return noise.random_pattern(size, level, read_share(sparsity, "Sparsity"), rng)
            case "custom":
                return noise.at_level(self._read(custom), level)
        if self._estimate is None:
            raise InputError("There is no estimate. Give the editor a Report as its value.")
        return noise.at_level(self._estimate, level)

    @traitlets.validate("value")
    def _check_value(self, proposal: Any) -> Rows:
        return _as_rows(self._read(proposal["value"]))

    def _read(self, value: Any) -> Floats:
        if isinstance(value, Report):
            if value.is_multilabel:
                raise InputError("A noise matrix needs one label for each row, not tags.")
            value = value.noise_matrix
        return read_noise_matrix(value, self._classes)

    def _static_html(self) -> str:
        matrix = np.array(self.value)
        headline = f"Noise matrix · {noise.noise_level(matrix):.1%} noise"
        if len(matrix) > _MOST_CLASSES_IN_STATIC_VIEW:
            return static_view.page(headline)
        table = static_view.matrix(matrix, self._names, across="True label", text="{:.0%}".format)
        return static_view.page(headline, table)


def _read_classes(classes: Any) -> list[Any]:
    values = read_classes(classes)
    if not 2 <= len(values) <= MAX_CLASSES:
        raise InputError(
            f"The editor takes 2 to {MAX_CLASSES} classes, but got {len(values):,}. "
            "For more, pass a matrix to add_noise or simulate."
        )
    return values


def _as_rows(matrix: Floats) -> Rows:
    """Tuples, so that no edit in place can get round the checks."""
    return tuple(map(tuple, matrix.tolist()))
