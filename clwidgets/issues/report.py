"""The result of `find_issues`."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd

from clwidgets.checks import Screening, tables
from clwidgets.core import joint
from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.findings import Findings
from clwidgets.core.outliers import Outliers
from clwidgets.core.scores import worst_first
from clwidgets.data.data import Data
from clwidgets.errors import InputError, LabelWarning
from clwidgets.features.description import describe_columns, summarise_columns
from clwidgets.features.encoding import Features
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.task import Task
from clwidgets.inputs.votes import Votes
from clwidgets.issues import annotators
from clwidgets.issues.analysis import Analysis
from clwidgets.issues.evaluation import Evaluation, against_truth, score_flags
from clwidgets.issues.labels.diagnostics import diagnose
from clwidgets.labels.target import Codes, Target
from clwidgets.lazy import Lazy
from clwidgets.models.predicting import TrainingRows
from clwidgets.progress import Progress, progress_bar, sign_of_life
from clwidgets.wording import counted

if TYPE_CHECKING:
    from clwidgets.core.posterior.error_model import ErrorModel
    from clwidgets.features.distances.neighbours import Neighbours


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Which labels are suspected, and why. It cannot be changed: each table is a fresh copy.

    In every matrix the row is the given label and the column the true one.

    Examples
    --------
    >>> import clwidgets as clw
    >>> report = clw.find_issues(y=list("aaabbb"), y_proba=[0.1, 0.2, 0.3, 0.8, 0.15, 0.9])
    >>> report.issues.index.tolist()
    [4]
    """

    is_multilabel: ClassVar[bool] = False
    _agreed_on: ClassVar[str] = "labels"

    data: Data
    labels: Target
    probabilities: Probabilities
    findings: Findings
    method: str
    score: str
    groups: Ints | None = None
    """The groups that the folds kept together: the user's, or those of copies and near copies."""
    encoder: Any = None
    """What `find_issues` was given as `encoder=`."""
    train: Task | None = None
    """What `find_issues` was given as `train=`."""
    training_rows: TrainingRows | None = None
    """Those of `train` that count toward the thresholds."""
    votes: Votes | None = None
    analysis: Analysis = field(kw_only=True)
    _screening: Lazy[Screening] = field(default_factory=Lazy, init=False)
    _features: Features | None = None
    _has_model: bool = False
    _warnings: tuple[str, ...] = ()

    @property
    def classes(self) -> list[Any]:
        """The classes, or the tags, in the order of every matrix."""
        return list(self.labels.classes)

    @property
    def warnings(self) -> list[str]:
        """What could make this result mislead."""
        return list(self._warnings)

    @cached_property
    def agreement(self) -> float:
        """The share of labelled rows whose given label is more probable than any other.

        Rows that cross-validation could not predict are left out.
        """
        return self.findings.agreement

    @property
    def scoring(self) -> Any:
        """What `score=` would take to rank the rows in this way."""
        return self.score

    @property
    def headline(self) -> str:
        """The counts in one line."""
        n_unlabelled = np.count_nonzero(~self.labels.labelled)
        parts = [
            counted(len(self.data.index), "row"),
            counted(len(self.classes), self.labels.noun),
            f"{np.count_nonzero(self.findings.is_issue):,} suspected",
            *([f"{n_unlabelled:,} with no label"] if n_unlabelled else []),
        ]
        if self.votes:
            n_votes, names = len(self.votes.ballots.rows), self.votes.names
            parts.append(f"{counted(n_votes, 'vote')} from {counted(len(names), 'annotator')}")
        elif not np.isnan(self.agreement):
            parts.append(f"the model agrees with {self.agreement:.1%} of {self._agreed_on}")
        return " · ".join(parts)

    @property
    def rows(self) -> pd.DataFrame:
        """Every row, in input order and on your index.

        The columns are `given_label`, `suggested_label`, `label_quality`, which is low for a
        doubtful label, and `is_issue`, which is true for a suspected row.
        """
        return self.rows_at(slice(None))

    @property
    def issues(self) -> pd.DataFrame:
        """The suspected part of `rows`, lowest `label_quality` first."""
        return self.rows_at(self.issue_positions)

    @property
    def issue_positions(self) -> Ints:
        """The positions of `issues`, in their order."""
        return worst_first(self.findings.quality, np.flatnonzero(self.findings.is_issue))

    @property
    def is_uncounted(self) -> Mask:
        """(N,) Whether each row is one of `uncounted`."""
        in_no_cell = (self.findings.likely < 0).reshape(len(self.data.index), -1)
        return in_no_cell.all(axis=1) & self.labels.labelled

    @property
    def uncounted(self) -> pd.DataFrame:
        """The labelled rows that are in no cell of the joint, or with tags of any tag's joint."""
        return self._ranked(self.is_uncounted)

    def cell(self, given: Any, likely: Any) -> pd.DataFrame:
        """The rows that one cell of the confident joint counts, lowest `label_quality` first."""
        is_given = self.labels.codes == self.labels.code_of(given)
        return self._ranked(is_given & (self.findings.likely == self.labels.code_of(likely)))

    def rows_at(self, positions: Any, suggested: Codes | None = None) -> pd.DataFrame:
        """The lines of `rows` at these positions, perhaps with other suggestions for the N rows."""
        suggested = self.findings.suggested if suggested is None else suggested
        columns = {
            "given_label": self.labels.values(positions),
            "suggested_label": self.labels.decode(suggested[positions]),
            "label_quality": self.findings.quality[positions].copy(),
            "is_issue": self.findings.is_issue[positions].copy(),
        }
        return pd.DataFrame(columns, index=self.data.index[positions], copy=False)

    @property
    def thresholds(self) -> pd.Series:
        """Each class's mean probability over the rows labelled with it."""
        return self._by_class(self.findings.thresholds, "threshold")

    @property
    def prior(self) -> pd.Series:
        """The estimated share of each true class."""
        return self._by_class(self._estimate(joint.prior), "prior")

    @property
    def class_weights(self) -> pd.Series:
        """The weight for each class's rows when retraining without the suspected ones."""
        return self._by_class(self._estimate(joint.class_weights), "class_weight")

    @property
    def class_summary(self) -> pd.DataFrame:
        """For each class: its `rows`, how many are suspected (`flagged`), and that share."""
        flagged = self.labels.sizes(self.labels.codes[self.findings.is_issue])
        table = pd.DataFrame({"rows": self.findings.sizes, "flagged": flagged}, self._axis("class"))
        return table.assign(flagged_share=table["flagged"] / table["rows"].clip(lower=1))

    @property
    def confident_joint(self) -> pd.DataFrame:
        """The number of rows with each given label and likely true class."""
        return self._matrix(self.findings.counts, "likely")

    @property
    def calibrated_joint(self) -> pd.DataFrame:
        """An estimate over all rows: the confident joint, scaled to the size of each class."""
        return self._matrix(self.findings.calibrated, "true")

    @property
    def noise_matrix(self) -> pd.DataFrame:
        """The estimated P(given | true). Each column sums to 1."""
        return self._matrix(self._estimate(joint.noise_matrix), "true")

    @property
    def inverse_noise_matrix(self) -> pd.DataFrame:
        """The estimated P(true | given). Each row sums to 1."""
        return self._matrix(self._estimate(joint.inverse_noise_matrix), "true")

    @property
    def features(self) -> pd.DataFrame:
        """For each column of X: whether the model `used` it, how (`read_as`), and a `note`."""
        return describe_columns(self.data, self._features, self._has_model)

    @property
    def encoded(self) -> Features:
        """X as the default model reads it. With another model, it is encoded on first use.

        A pretrained model is then loaded only if `encoder=` asked for one. Otherwise photographs
        add nothing to the matrix.
        """
        return self.analysis.content.features

    @property
    def can_encode(self) -> bool:
        """Whether there is an X, with more in it than votes and ids."""
        return self.data.has_features if self.votes else self.data.original is not None

    @property
    def is_encoded(self) -> bool:
        """Whether `encoded` is at hand."""
        return self.analysis.content.is_encoded

    @property
    def screening(self) -> Screening:
        """The arrays behind `duplicates`, `leaks` and `outliers`."""
        parts = self.analysis.content, self.labels, self.probabilities, self.findings
        return self._screening.get(lambda: Screening(*parts))

    @property
    def duplicates(self) -> pd.DataFrame:
        """The rows with a copy or near copy, by `group`, and first those whose `labels_differ`."""
        with sign_of_life("Looking for copies"):
            groups, quality = self.screening.copy_groups, self.findings.quality
        self._warn_if_only_exact()
        return tables.duplicates_table(self.data.index, self.labels, groups, quality)

    @property
    def leaks(self) -> pd.DataFrame:
        """The rows with a copy or near copy in `train`. `train_row` is its index label there."""
        with sign_of_life("Looking for leaks"):
            copies = self.screening.train_copies
        assert self.train
        self._warn_if_only_exact()
        return tables.leaks_table(self.data.index, self.labels, copies, self.train)

    @property
    def outlier_score(self) -> pd.Series:
        """For each row, higher where it fits no class."""
        score = self._outliers.score
        return pd.Series(score, self.data.index, name="outlier_score", copy=True)

    @property
    def outliers(self) -> pd.DataFrame:
        """The rows suspected to fit no class, highest `outlier_score` first."""
        return tables.outliers_table(self.data.index, self.labels, self._outliers)

    @property
    def _outliers(self) -> Outliers:
        with sign_of_life("Looking for outliers"):
            return self.screening.outliers

    @property
    def class_overlap(self) -> pd.DataFrame:
        """The pairs of classes that are taken for each other, those with the most `rows` first."""
        from clwidgets.checks.overlap import class_overlap

        return class_overlap(self.labels, self.findings)

    @property
    def neighbours(self) -> "Neighbours":
        from clwidgets.features.distances.neighbours import Neighbours

        return self.analysis.neighbours.get(lambda: Neighbours(self.encoded))

    @property
    def map(self) -> pd.DataFrame:
        """For each row, an `x` and a `y` from 0 to 1, such that rows which are alike lie close.

        It comes from the features, or from the probabilities where there are none. It is computed
        on first use, and is the same each time. Large distances on it mean little.
        """
        with progress_bar("Drawing the map", "step") as progress:
            return pd.DataFrame(self.places(progress), self.data.index, ["x", "y"], copy=True)

    def places(self, progress: Progress = lambda *_: None) -> Floats:
        """The array behind `map`."""

        def compute() -> Floats:
            from clwidgets.features.compact import compact_probabilities, leading_components
            from clwidgets.features.projection import WIDTH, project

            if self.can_encode and self.data.has_features:
                content = self.analysis.content
                if not content.lacks_embeddings and content.features.matrix.shape[1]:
                    return project(leading_components(content.features, WIDTH), progress)
            return project(compact_probabilities(self.probabilities, WIDTH), progress)

        return self.analysis.places.get(compute)

    @property
    def error_model(self) -> "ErrorModel":
        from clwidgets.issues.error_fitting import fit_error_model

        parts = self.probabilities, self.labels.codes, self.findings
        return self.analysis.error_model.get(lambda: fit_error_model(*parts))

    @property
    def error_probability(self) -> pd.Series:
        """For each row, the probability that its label is wrong. Computed on first use."""
        values = self.error_model.probability
        return pd.Series(values, self.data.index, name="error_probability", copy=True)

    @property
    def consensus(self) -> pd.DataFrame:
        """With `votes=`, each row's likeliest `label`, its `probability`, and the row's `votes`.

        The features have a say, and `y` has none. A row with no vote has no label.
        """
        codes, chances = self._consensus
        columns = {"label": self.labels.decode(codes), "probability": chances}
        return pd.DataFrame(
            columns | {"votes": self.cast_votes().ballots.by_row}, self.data.index, copy=True
        )

    @property
    def consensus_codes(self) -> Ints:
        return self._consensus[0]

    @property
    def annotators(self) -> pd.DataFrame:
        """With `votes=`, each annotator's `votes`, estimated `accuracy`, and its `low` and `high`.

        An annotator with few votes is taken to be much like the others, within a wide interval.
        """
        votes, wrong = self.cast_votes(), self.error_model.probability
        return annotators.annotators_table(votes, self.probabilities, self.labels.codes, wrong)

    @cached_property
    def krippendorff_alpha(self) -> float:
        """With `votes=`, how well the annotators agree: 1 is fully, and 0 only as chance would."""
        from clwidgets.core.consensus import krippendorff_alpha

        return krippendorff_alpha(self.cast_votes().ballots)

    def cast_votes(self) -> Votes:
        if self.votes is None:
            raise InputError("This report has no annotators.", "Pass find_issues their", "votes")
        return self.votes

    @cached_property
    def _consensus(self) -> tuple[Ints, Floats]:
        return annotators.consensus(self.cast_votes(), self.probabilities, self.labels)

    def evaluate(self, y_true: Any) -> Evaluation:
        """Compare the suspected rows with true labels that you know.

        Parameters
        ----------
        y_true : column name, or N labels
            The true labels, missing where they are not known.

        Returns
        -------
        Evaluation
            With `precision`, `recall`, `f1`, the counts as `confusion`, and as `table` the
            `issues` beside their true labels.
        """
        if isinstance(y_true, str):
            if self.data.frame is None or y_true not in self.data.frame.columns:
                raise InputError(f"X has no column {y_true!r}. Pass one true label for each row.")
            y_true = self.data.frame[y_true]
        truth, known, is_wrong = against_truth(self.data.index, self.labels, y_true, "report")
        positions = self.issue_positions
        table = self.issues.assign(
            true_label=truth.decode(truth.codes[positions]), true_issue=is_wrong[positions]
        )
        return score_flags(is_wrong[known], self.findings.is_issue[known], table)

    def classes_at_issue(self, position: int, suggested: Any) -> list[int]:
        """The codes that a reviewer of this row has to choose between."""
        codes = self.labels.codes[position], suggested
        return [int(code) for code in dict.fromkeys(codes) if code >= 0]

    def warn_of_classes(self, labels: Target) -> list[str]:
        """The warnings about the findings that name classes, with the names that these have."""
        return [] if self.votes else diagnose(self.findings, labels, self.findings.unchecked)

    def revised(self, findings: Findings, warnings: list[str]) -> Self:
        """This report with other flags and more warnings. The error model depends on neither."""
        return replace(self, findings=findings, _warnings=(*self._warnings, *warnings))

    def __repr__(self) -> str:
        lines = [self.headline, *summarise_columns(self.features)]
        lines += [f"Warning: {warning}" for warning in self._warnings]
        if self.findings.is_issue.any():
            # A score from 0 to 1 would be read as a chance, which only decisions can give.
            order = np.argsort(-self.error_model.probability, kind="stable")
            places = np.flatnonzero(self.findings.is_issue[order])[:5]
            worst = self.rows_at(order[places])[["given_label", "suggested_label"]]
            worst.insert(0, "rank", places + 1)
            lines += ["Most suspect:", worst.to_string(max_colwidth=40)]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        from clwidgets.widgets.summary import report_html

        return report_html(self)

    def _warn_if_only_exact(self) -> None:
        if self.analysis.content.lacks_embeddings:
            warnings.warn(tables.ONLY_EXACT_COPIES, LabelWarning, stacklevel=3)

    def _estimate(self, function: Callable[[Ints], Any]) -> Any:
        return function(self.findings.calibrated)

    def _ranked(self, mask: Mask) -> pd.DataFrame:
        return self.rows_at(worst_first(self.findings.quality, np.flatnonzero(mask)))

    def _axis(self, name: str) -> pd.Index:
        return pd.Index(self.labels.classes, name=name, tupleize_cols=False)

    def _by_class(self, values: Any, name: str) -> pd.Series:
        return pd.Series(values, self._axis("class"), name=name, copy=True)

    def _matrix(self, values: Any, columns: str) -> pd.DataFrame:
        return pd.DataFrame(values, self._axis("given"), self._axis(columns), copy=True)
