"""Jupyter widgets for confident learning: find mislabelled rows, review them, retrain."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clwidgets.errors import InputError, LabelWarning, ReviewFileError

if TYPE_CHECKING:
    from clwidgets import datasets, multilabel, plots
    from clwidgets.issues.find import find_issues
    from clwidgets.issues.report import Report
    from clwidgets.retraining.clean_classifier import CleanClassifier
    from clwidgets.review.review import Review
    from clwidgets.simulation.noise import add_noise
    from clwidgets.simulation.sweep import simulate
    from clwidgets.widgets.noise_editor import NoiseMatrixEditor
    from clwidgets.widgets.noise_lab import NoiseLab
    from clwidgets.widgets.review import ConfidentJointMatrix, IssueTable, ReviewWidget

__version__ = "0.1.0"

__all__ = [
    "CleanClassifier",
    "ConfidentJointMatrix",
    "InputError",
    "IssueTable",
    "LabelWarning",
    "NoiseLab",
    "NoiseMatrixEditor",
    "Report",
    "Review",
    "ReviewFileError",
    "ReviewWidget",
    "add_noise",
    "datasets",
    "find_issues",
    "multilabel",
    "plots",
    "simulate",
]

# Names load on first use, so that nobody waits for a library that their program never calls.
_SUBMODULES = ("datasets", "multilabel", "plots")
_HOMES = {
    "CleanClassifier": "retraining.clean_classifier",
    "ConfidentJointMatrix": "widgets.review",
    "IssueTable": "widgets.review",
    "NoiseLab": "widgets.noise_lab",
    "NoiseMatrixEditor": "widgets.noise_editor",
    "Report": "issues.report",
    "Review": "review.review",
    "ReviewWidget": "widgets.review",
    "add_noise": "simulation.noise",
    "find_issues": "issues.find",
    "simulate": "simulation.sweep",
}


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"clwidgets.{name}")
    if name in _HOMES:
        return getattr(import_module(f"clwidgets.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'clwidgets' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
