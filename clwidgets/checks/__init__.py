"""What is amiss besides the labels: copies, leaks from a training set, and outliers."""

from clwidgets.checks.results import Screening
from clwidgets.core.outliers import Outliers

__all__ = ["Outliers", "Screening"]
