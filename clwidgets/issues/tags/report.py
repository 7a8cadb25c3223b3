"""The result of `find_issues` for rows with several tags."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.core.findings import TagFindings
from clwidgets.core.tags.joints import count_flags, given_probabilities
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.issues.tags.diagnostics import warn_of_unchecked_tags
from clwidgets.issues.tags.flagging import score_rows
from clwidgets.issues.tags.scoring import MultilabelScorer, read_scorer
from clwidgets.labels.target import Target


@dataclass(frozen=True, eq=False, repr=False)
class MultilabelReport(Report):
    """A `Report` in which labels are lists of tags, and each tag has a 2 × 2 joint of its own.

    The values of a tag are 0 (absent) and 1 (present). Matrices are stacked, so one tag's is
    `report.confident_joint.loc[tag]`; thresholds, priors and weights have a line for each tag.

    >>> import clwidgets as clw
    >>> y = [["a"], ["b"], ["a", "b"], [], ["a"], ["b"]] * 3 + [["a"]]
    >>> p = [[0.9, 0.1], [0.1, 0.9], [0.9, 0.9], [0.1, 0.1], [0.9, 0.1], [0.1, 0.9]] * 3
    >>> clw.find_issues(y=y, y_proba=p + [[0.9, 0.99]]).issues["suggested_label"].tolist()
    [['a', 'b']]
    """

    is_multilabel: ClassVar[bool] = True
    _agreed_on: ClassVar[str] = "rows"

    findings: TagFindings
    scorer: MultilabelScorer = field(default_factory=MultilabelScorer)

    @property
    def aggregator(self) -> str:
        return self.scorer.aggregator.name

    @property
    def scoring(self) -> MultilabelScorer:
        return self.scorer

    @property
    def pairs(self) -> pd.DataFrame:
        """The flagged (row, tag) pairs, most suspect first, on the user's index.

        `suspected` says whether the `tag` is "missing" or "extra", and `probability` is the
        model's that the row has it.
        """
        flagged_rows = np.flatnonzero(self.findings.is_issue)
        rows, codes = np.nonzero(self.findings.flagged[flagged_rows])
        probability = self.probabilities.take(flagged_rows)[rows, codes]
        is_extra = self.labels.codes[flagged_rows[rows], codes]
        columns = {
            "tag": self._axis("tag")[codes],
            "suspected": np.where(is_extra, "extra", "missing"),
            "probability": probability,
        }
        order = np.argsort(given_probabilities(probability, is_extra), kind="stable")
        return pd.DataFrame(columns, self.data.index[flagged_rows[rows]]).iloc[order]

    @property
    def class_summary(self) -> pd.DataFrame:
        """For each tag: its `rows`, and how many have it flagged as `missing` and as `extra`."""
        missing, extra = count_flags(self.findings.flagged, self.labels.codes).T
        columns = {"rows": self.findings.sizes[:, 1], "missing": missing, "extra": extra}
        return pd.DataFrame(columns, self._axis("tag"))

    def cell(self, given: Any, likely: Any, tag: Any = None) -> pd.DataFrame:
        """The rows that one cell of a tag's joint counts. `given` and `likely` are 0 or 1."""
        if tag is None or given not in (0, 1) or likely not in (0, 1):
            raise InputError(
                "Each tag has a joint of its own, over 0 (absent) and 1 (present). Name a cell "
                f"like cell(0, 1, tag={self.classes[0]!r})."
            )
        code = self.labels.code_of(tag)
        is_given = self.labels.codes[:, code] == given
        return self._ranked(is_given & (self.findings.likely[:, code] == likely))

    def classes_at_issue(self, position: int, suggested: Any) -> list[int]:
        learnt = np.flatnonzero(suggested != self.findings.suggested[position])
        return [int(tag) for tag in [*learnt, self.findings.driver[position]][:1] if tag >= 0]

    def rescored(self, score: Any = None, aggregator: Any = None) -> Self:
        """The same flags, ranked by another score or aggregator. Nothing is fitted again."""
        if aggregator is None and not isinstance(score, MultilabelScorer):
            aggregator = self.scorer.aggregator
        scorer = read_scorer(self.score if score is None else score, aggregator)
        is_scored, is_checked = self.findings.driver >= 0, self.findings.is_checked
        quality, driver = score_rows(self.probabilities, self.labels, scorer, is_scored, is_checked)
        findings = replace(self.findings, quality=quality, top=driver)
        return replace(self, findings=findings, score=scorer.base_scorer.value, scorer=scorer)

    def warn_of_classes(self, labels: Target) -> list[str]:
        return warn_of_unchecked_tags(self.findings, labels)

    def _estimate(self, function: Callable[[Ints], Any]) -> Any:
        return np.array([function(calibrated) for calibrated in self.findings.calibrated])

    def _by_class(self, values: Any, name: str) -> pd.DataFrame:
        return pd.DataFrame(values, self._axis("tag"), pd.Index([0, 1], name=name), copy=True)

    def _matrix(self, values: Any, columns: str) -> pd.DataFrame:
        rows = pd.MultiIndex.from_product([self._axis("tag"), [0, 1]], names=["tag", "given"])
        return pd.DataFrame(values.reshape(-1, 2), rows, pd.Index([0, 1], name=columns), copy=True)
