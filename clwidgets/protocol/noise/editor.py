"""The service that makes the editor's matrices."""

from typing import Any

import numpy as np

from clwidgets.core import noise
from clwidgets.core.arrays import Floats
from clwidgets.errors import InputError
from clwidgets.inputs.noise_matrix import read_noise_matrix, read_share
from clwidgets.issues.report import Report
from clwidgets.labels.classes import read_classes
from clwidgets.protocol.noise.messages import Matrix, Preset
from clwidgets.protocol.service import Service, request

# The page draws a field for every cell, and each edit sends them all.
MAX_CLASSES = 100


class EditorService(Service):
    def __init__(self, classes: Any, report: Report | None) -> None:
        super().__init__()
        self.classes = read_classes(classes)
        if not 2 <= len(self.classes) <= MAX_CLASSES:
            raise InputError(
                f"The editor takes 2 to {MAX_CLASSES} classes, but got {len(self.classes):,}. "
                "For more, pass a matrix to add_noise or simulate."
            )
        self.estimate = None if report is None else self.read(report)

    @request
    def preset(
        self,
        preset: Preset,
        level: float,
        pair: tuple[int, int],
        sparsity: float,
        seed: int | None,
        custom: Matrix | None = None,
    ) -> Matrix:
        """The page sets `value` itself, since marimo reacts only to what the page sets.

        `custom` is the pattern that the level scales, for a matrix that came from no preset.
        """
        size, level = len(self.classes), read_share(level, "A noise level")
        match preset:
            case "none":
                return np.eye(size).tolist()
            case "uniform":
                return noise.uniform(size, level).tolist()
            case "next_class":
                return noise.next_class(size, level).tolist()
            case "swap":
                if pair[0] == pair[1]:
                    raise InputError("A swap needs a pair of two different classes.")
                return noise.swap(size, level, pair).tolist()
            case "random":
                rng, sparsity = np.random.default_rng(seed), read_share(sparsity, "Sparsity")
                return noise.random_pattern(size, level, sparsity, rng).tolist()
            case "custom":
                return noise.at_level(self.read(custom), level).tolist()
        if self.estimate is None:
            raise InputError("There is no estimate. Give the editor a Report as its value.")
        return noise.at_level(self.estimate, level).tolist()

    def read(self, value: Any) -> Floats:
        if isinstance(value, Report):
            if value.is_multilabel:
                raise InputError("A noise matrix needs one label for each row, not tags.")
            value = value.noise_matrix
        return read_noise_matrix(value, self.classes)
