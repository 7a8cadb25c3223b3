"""A report's copies, leaks and outliers, as arrays over its rows."""

from clwidgets.checks.content import Content
from clwidgets.core.arrays import Ints
from clwidgets.core.findings import Findings
from clwidgets.core.outliers import Outliers
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.labels.target import Target
from clwidgets.lazy import Lazy


class Screening:
    """Each is computed on first use, on any thread, and holds up no reader of another.

    Each raises `InputError` if the report has no X, and `train_copies` if it has no `train`.
    """

    def __init__(
        self, content: Content, labels: Target, probabilities: Probabilities, findings: Findings
    ) -> None:
        self._content, self._labels = content, labels
        self._probabilities, self._findings = probabilities, findings
        self._outliers: Lazy[Outliers] = Lazy()

    @property
    def copy_groups(self) -> Ints:
        """(N,) Each row's group of copies and near copies, from 0, or -1 if it has none."""
        return self._content.copy_groups

    @property
    def train_copies(self) -> Ints:
        """(N,) The position in `train` of each row's closest copy, or -1 if it has none."""
        return self._content.train_copies

    @property
    def outliers(self) -> Outliers:
        from clwidgets.checks.outliers import find_outliers

        parts = self._content, self._labels, self._probabilities, self._findings
        return self._outliers.get(lambda: find_outliers(*parts))
