"""What is amiss besides the labels: copies, leaks from a training set, and outliers."""

from clwidgets.core.outliers import Outliers
from clwidgets.issues.screening.results import Screening

__all__ = ["Outliers", "Screening"]
