"""The outcome of trying one noise matrix on one split."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.joint import count_pairs
from clwidgets.inputs.noise_matrix import named_matrix
from clwidgets.issues.evaluation import Evaluation
from clwidgets.issues.report import Report
from clwidgets.labels.target import Target
from clwidgets.retraining.comparison import Comparison

TRAINING_LABELS = ("noisy", "cleaned", "true")


@dataclass(frozen=True, eq=False, repr=False)
class Trial:
    """What the method found among noisy training labels, and what cleaning them was worth."""

    seed: int
    matrix: Floats
    report: Report
    """On the training rows, with their noisy labels."""
    truth: Target
    right: dict[str, Mask]
    """For each of `TRAINING_LABELS`, the test rows that a model trained on them got right."""
    test_groups: Ints | None
    show_truth: bool = True
    """When false, printing the trial gives no answer away."""

    @property
    def noise_matrix(self) -> pd.DataFrame:
        """The noise that was asked for."""
        return named_matrix(self.matrix, self.truth.classes)

    @property
    def true_labels(self) -> pd.Series:
        """Those of the training rows, on the index of `report.rows`."""
        return self.truth.format.y.copy()

    @property
    def true_joint(self) -> pd.DataFrame:
        """The number of training rows with each given and true label."""
        counts = count_pairs(self.report.labels.codes, self.truth.codes, len(self.matrix))
        return named_matrix(counts, self.truth.classes)

    @cached_property
    def evaluation(self) -> Evaluation:
        """The flags against the truth."""
        return self.report.evaluate(self.truth.format.y)

    @property
    def test_error(self) -> pd.Series:
        """The share of test rows missed after training on noisy, cleaned and true labels."""
        errors = {labels: float((~self.right[labels]).mean()) for labels in TRAINING_LABELS}
        return pd.Series(errors, name="test_error")

    @property
    def comparison(self) -> Comparison:
        """Test accuracy before and after cleaning, with an interval for the gain."""
        return Comparison.of(self.right["noisy"], self.right["cleaned"], self.test_groups)

    @property
    def figures(self) -> dict[str, float]:
        """This trial's line of `Simulation.runs`. A ratio with nothing to divide by is NaN."""
        evaluation, comparison = self.evaluation, self.comparison
        (_, false_alarms), (missed, found) = evaluation.confusion.to_numpy().tolist()
        return {
            "flips_asked": float((1 - self.matrix.diagonal())[self.truth.codes].sum()),
            "flips_made": found + missed,
            "flagged": found + false_alarms,
            "found": found,
            "missed": missed,
            "false_alarms": false_alarms,
            "precision": evaluation.precision if found + false_alarms else math.nan,
            "recall": evaluation.recall if found + missed else math.nan,
            "f1": evaluation.f1,
            **{f"error_{labels}": error for labels, error in self.test_error.items()},
            "gain": comparison.difference,
            "gain_low": comparison.low,
            "gain_high": comparison.high,
        }

    def __repr__(self) -> str:
        if not self.show_truth:
            suspected = f"{len(self.report.issue_positions):,} of {len(self.truth.codes):,}"
            return f"{suspected} training rows are suspected. Show the truth to see the rest."
        errors = ", ".join(f"{error:.1%} {labels}" for labels, error in self.test_error.items())
        return f"{self.evaluation!r}\nTest error by training labels: {errors}\n{self.comparison!r}"
