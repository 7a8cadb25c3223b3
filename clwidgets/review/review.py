"""The object that users hold while they review."""

import os
import uuid
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from clwidgets.core.joint import count_pairs
from clwidgets.data.images.argument import images_to_show
from clwidgets.errors import InputError, LabelWarning, ReviewFileError
from clwidgets.exchange.corrected import corrected_data, corrected_labels
from clwidgets.exchange.files import export_record, export_results, export_worksheet, merge_file
from clwidgets.inputs.task import check_seed
from clwidgets.issues.report import Report
from clwidgets.labels.trusted import read_trusted
from clwidgets.progress import sign_of_life
from clwidgets.review import tables
from clwidgets.review.agreement import Agreement, reviewer_agreement
from clwidgets.review.annotators import find_annotator, learnt_annotators, votes_of
from clwidgets.review.errors_left import Remaining
from clwidgets.review.fixing import Proposal, changes_table, describe
from clwidgets.review.lists.breakdown import breakdown_table
from clwidgets.review.lists.filters import DECISION_FILTERS
from clwidgets.review.lists.listing import SCOPES, SORTS
from clwidgets.review.prediction_comparison import PredictionComparison
from clwidgets.review.proposals import Source
from clwidgets.review.queue import ORDERS, Order
from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.records import Decision
from clwidgets.wording import check_choice, check_count, counted, did_you_mean

if TYPE_CHECKING:
    from clwidgets.retraining.comparison import Comparison


class Review:
    """Decisions about a report's rows, each saved as it is made. In a notebook it shows itself.

    Wherever a method takes `rows`, they are index labels as with `.loc`: one, a list, or a mask.
    A call that decides several rows, other than `record`, decides them in bulk. Such rows do not
    teach the queue, and still count as unchecked.

    Parameters
    ----------
    report : Report
        The result of `find_issues`.
    path : str or Path, optional
        The review file. By default `<label name>.review.db` in the working folder.
    id : column name or array of shape (N,), optional
        A unique id for each row, so that decisions can follow rows whose values are edited.
    reviewer : str, optional
        The name that is saved with each decision. By default your JupyterHub or login name.
    images : column name, array of shape (N, H, W[, C]) or list, optional
        A picture to show for each row: an array, a PIL image, a path or a file's bytes. An X that
        holds images needs none. A web address is never fetched.
    render : callable, optional
        Takes a row and returns what to show for it: text, an image, a matplotlib figure, or an
        object with `_repr_html_`. Only the last is shown as markup, and it is yours to escape.

    Examples
    --------
    >>> import clwidgets as clw
    >>> report = clw.find_issues(y=list("aaabbb"), y_proba=[0.1, 0.2, 0.3, 0.8, 0.15, 0.9])
    >>> review = clw.Review(report)
    >>> review.accept(4)
    >>> review.corrected()
    ['a', 'a', 'a', 'b', 'a', 'b']
    """

    def __init__(
        self,
        report: Report,
        path: str | os.PathLike[str] | None = None,
        *,
        id: Any = None,
        reviewer: str | None = None,
        images: Any = None,
        render: Callable[[Any], Any] | None = None,
    ) -> None:
        if not isinstance(report, Report):
            raise InputError(
                f"Review takes the result of find_issues, not a {type(report).__name__}."
            )
        if render is not None and not callable(render):
            raise InputError("render= must be a function that takes a row.")
        self.images = images_to_show(report.data, images)
        self.render = render
        file = None if path is None else _absolute(path)
        with sign_of_life("Opening the review"):
            self.session = ReviewSession(report, file, id, reviewer)
        self._widget: Any = None
        for warning in self.warnings:
            warnings.warn(warning, LabelWarning, stacklevel=2)

    @property
    def report(self) -> Report:
        """The report after any change of classes. The one that you passed in is never changed."""
        with self.session.working() as session:
            return session.report

    @property
    def path(self) -> Path:
        """The review file. It is made at the first decision or worksheet."""
        with self.session.working() as session:
            return session.store.path

    @property
    def warnings(self) -> list[str]:
        """Why saved decisions or changes of classes could not be applied to this data."""
        return self.session.store.warnings

    # Deciding

    def accept(self, rows: Any, *, note: str | None = None) -> None:
        """Take the suggested label.

        That is the one that this review's `queue()` last returned for the row, or else the
        report's.
        """
        self._decide(rows, "accept", note)

    def reject(self, rows: Any, *, note: str | None = None) -> None:
        """Reject the suggestion, and keep the given label."""
        self._decide(rows, "reject", note)

    def relabel(self, rows: Any, label: Any, *, note: str | None = None) -> None:
        """Give another class, or for multi-label data another list of tags."""
        with self.session.working() as session:
            codes = session.report.labels.encode(label)
            session.decide(session.positions(rows), "relabel", codes, note=note)

    def exclude(self, rows: Any, *, note: str | None = None) -> None:
        """Leave the rows out of the corrected data."""
        self._decide(rows, "exclude", note)

    def unsure(self, rows: Any, *, note: str | None = None) -> None:
        """Keep the given label for now, and list the rows as ones to come back to."""
        self._decide(rows, "unsure", note)

    def toggle(self, rows: Any, tag: Any, *, note: str | None = None) -> None:
        """Add a tag to the rows that lack it, and remove it from those that have it."""
        if not self.report.is_multilabel:
            raise InputError("toggle() is for multi-label data. Use relabel(rows, label).")
        with self.session.working() as session:
            positions = session.positions(rows)
            codes = session.store.state.codes[positions] ^ session.report.labels.encode([tag])
            code = session.report.labels.code_of(tag) if len(positions) > 1 else None
            session.decide(positions, "relabel", codes, tag=code, note=note)

    def record(self, labels: pd.Series) -> None:
        """Bring in labels that a person checked one by one, as a Series on the data's index.

        Each row is kept or relabelled as if you had looked at it, in one action. Missing labels
        are skipped, and so are those already recorded. Include the rows that proved right: from
        corrections alone the queue learns that nearly every label is wrong.
        """
        with self.session.working() as session:
            report = session.report
            session.record(*read_trusted(report.data, report.labels, labels, "record()"))

    def note(self, rows: Any, text: str) -> None:
        """Save a note of up to 2,000 characters on the rows. Empty text removes their note.

        A note needs no decision, and changes no label and no conflict. It stays with its row,
        unless it gave the reason for a decision that is later overturned. `history` keeps it.
        """
        with self.session.working() as session:
            session.note(session.positions(rows), text)

    def adopt(self, rows: Any = None) -> None:
        """Apply the decisions that wait in `unmatched`: all, or those for these candidate rows."""
        with self.session.working() as session:
            session.store.adopt(None if rows is None else session.positions(rows))

    def undo(self) -> None:
        """Take back your last action, however many rows it held. Does nothing if there is none.

        It works after a restart too. It never takes back what was done under another name, or by
        another kernel while this review was open.
        """
        with self.session.working() as session:
            session.step("undo")

    def redo(self) -> None:
        """Restore the action that was last undone."""
        with self.session.working() as session:
            session.step("redo")

    # The classes

    def add_class(self, name: Any) -> None:
        """Add a class, or a tag, that rows can then be given."""
        with self.session.working() as session:
            session.add_class(name)

    def rename_class(self, old: Any, new: Any) -> None:
        """Give a class or a tag another name. If `new` is one already, the two are merged."""
        with self.session.working() as session:
            session.rename_class(old, new)

    # The list on screen

    @property
    def selection(self) -> pd.DataFrame:
        """The rows now listed, in their order, with your own columns.

        Until a list is chosen the screen shows the whole queue, and these are the suspected rows.
        """
        with self.session.working() as session:
            return self._rows(session.listing.selection, session.listing.opinions.probability)

    def select(
        self, given: Any = None, likely: Any = None, *, tag: Any = None, annotator: Any = None
    ) -> None:
        """List the rows of one cell of the confident joint. With no argument, go back to the queue.

        Parameters
        ----------
        given, likely : class, optional
            The cell's given and likely label. One alone lists a whole row or column of the joint.
        tag : tag, optional
            For multi-label data, the tag whose suspected rows to list. With `given=False` those
            that probably miss it, and with `given=True` those where it is probably extra.
        annotator : name, optional
            With votes, list the rows on which this annotator voted for `given`, and whose decided
            label, or else consensus, is `likely`.
        """
        with self.session.working() as session:
            session.listing.select_classes(given, likely, tag, annotator)

    def filter(
        self,
        rows: Any = None,
        *,
        label: Any = None,
        decision: str | None = None,
        where: dict[Any, Any] | None = None,
        search: str = "",
    ) -> None:
        """Narrow the list on screen, in place of any earlier filter.

        Parameters
        ----------
        rows : index labels, mask or str, optional
            The rows to list first. The named lists are "queue", "suspected", "unflagged",
            "uncounted", "unlabelled", "unreadable", "spot_check", "duplicates", "leaks",
            "outliers" and "all".
        label : class, optional
            Keep the rows that have this label now, after any decision.
        decision : str, optional
            "accept", "reject", "relabel", "exclude", "unsure", "undecided", "decided" or
            "conflict"; or by what became of the label, "changed" or "kept".
        where : dict, optional
            `{column: value}`. A list means any of its values, None a missing value, and a
            `pd.Interval` or `pd.Period` a range.
        search : str
            Words, numbers or dates to find, in any order, in the rows' values, index labels,
            labels and notes.
        """
        if isinstance(rows, str) and rows not in self.report.data.index:
            check_choice("rows", rows, SCOPES)
        if decision is not None:
            check_choice("decision", decision, DECISION_FILTERS)
        with self.session.working() as session:
            code = None if label is None else session.report.labels.code_of(label)
            conditions = session.listing.filters.read_conditions({} if where is None else where)
            if isinstance(rows, str) and rows in SCOPES:
                session.listing.select(rows)
            elif rows is not None:
                session.listing.choose(session.positions(rows))
            changes = {"decision": decision, "where": conditions, "search": str(search)}
            session.listing.change(label=code, **changes)

    def similar(self, row: Any, n: int = 20) -> pd.DataFrame:
        """List a row and the `n` most like it, and return them with their `distance`.

        The distance is Euclidean, between the report's features.
        """
        check_count("similar", n)
        with self.session.working() as session:
            if len(positions := session.positions(row)) != 1:
                raise InputError(f"similar() takes one row, not {len(positions):,}.")
            distances = session.list_similar(int(positions[0]), n)
            table = self.selection
        table.insert(0, "distance", distances, allow_duplicates=True)
        return table

    def sort(self, by: Any = "error_probability", *, descending: bool | None = None) -> None:
        """Sort by "row" or a column of `selection`. By default, in the queue's present order."""
        names = list(self.session.listing.columns.columns)
        if by not in SORTS and by not in names:
            raise InputError(f"There is no column {by!r}. {did_you_mean(by, [*SORTS, *names])}")
        with self.session.working() as session:
            if is_learnt := by in ("error_probability", "informative"):
                session.queue.ranking()
            session.listing.change(
                sort=by if by in SORTS else names.index(by),
                descending=is_learnt if descending is None else descending,
            )

    def rescore(self, **choices: Any) -> None:
        """For multi-label data, switch the `score=` or `aggregator=` and sort by the result."""
        with self.session.working() as session:
            session.rescore(**choices)

    def breakdown(self, by: Any, *, bins: Any = None) -> pd.DataFrame:
        """Show where the errors come from, with a line for each value of a column.

        Parameters
        ----------
        by : column name or array of shape (N,)
            Any column of X, whether or not the model saw it, or one value for each row.
        bins : False, int or str, optional
            False for a line for each value; the number of ranges, for numbers; or the period for
            dates: "h", "D", "W", "M", "Q" or "Y". By default numbers come in ten ranges of about
            equal size, unless they are at most 50 whole numbers, which may be codes. Dates come
            in the shortest period of which there are at most 24.

        Returns
        -------
        DataFrame
            The most suspect values first. `rows`, `suspected` and `suspected_share` describe the
            report. `checked` counts the rows decided one at a time, and `spot_checked` those of
            them that a spot check drew. `errors` and `error_rate` count the checked rows that
            were changed or excluded, in any round. `low` and `high` are Wilson's 95% interval
            for that rate. Rows from the queue overstate the rate, and a warning says so.
        """
        with self.session.working() as session:
            return breakdown_table(session.report, session.store.state, by, bins)

    @property
    def annotators(self) -> pd.DataFrame:
        """As `Report.annotators`, after all that the decisions have taught."""
        with self.session.working() as session:
            return learnt_annotators(session.report, session.store.state, session.queue.ranking())

    def annotator_confusion(self, annotator: Any) -> pd.DataFrame:
        """One annotator's votes, counted by their class and by the decided label or consensus."""
        with self.session.working() as session:
            report = session.report
            _, votes, truth = votes_of(
                report, session.store.state, find_annotator(report, annotator)
            )
            axes = (pd.Index(report.classes, name=name) for name in ("vote", "likely"))
            return pd.DataFrame(count_pairs(votes, truth, len(report.classes)), *axes)

    # What to look at next, and when to stop

    def queue(self, n: int = 10, order: Order = "error") -> pd.DataFrame:
        """The next `n` undecided rows, suspected or not.

        The order and the suggestions are learnt from every decision that was made one at a time,
        and the same decisions give the same queue. The first call prepares the features, which
        takes a few seconds for 10,000 texts. With no X, the queue has only the labels and the
        probabilities to learn from.

        Parameters
        ----------
        n : int
            How many rows.
        order : "error" or "informative"
            "error" gives the labelled rows that are likeliest wrong. A suspected row keeps the
            report's suggestion, and another gets one where the queue prefers another class.
            "informative" gives the rows, with or without a label, whose decisions remove the most
            errors once `propose` and `apply` have followed. Each is suggested its likeliest other
            label.
        """
        check_count("queue", n)
        check_choice("order", order, ORDERS)
        with sign_of_life("Ranking the rows"), self.session.working() as session:
            positions, ranking = session.queue.take(n, order)
            return self._rows(positions, ranking.probability)

    def propose(self, labels: Any = None, *, n: int = 50, random_state: int | None = 0) -> Proposal:
        """Fix a set of changes to the undecided rows, and draw and list `n` of them to check.

        No label changes until `apply`. The same call gives the same proposal, also after a restart,
        for as long as only its sample has been decided.

        Parameters
        ----------
        labels : Series on the data's index, optional
            Anybody's labels, such as a language model's, for some or all of the rows. By default,
            the changes that the review has learnt, and a label for each row that has none.
        n : int
            The size of the sample. A larger one can show a smaller gain.
        random_state : int or None
            The seed of the draw.
        """
        check_count("propose", n, least=1)
        check_seed(random_state)
        size, seed = int(n), None if random_state is None else int(random_state)
        with sign_of_life("Proposing changes"), self.session.working() as session:
            report, given = session.report, None
            if labels is not None:
                given = read_trusted(report.data, report.labels, labels, "propose()")
            if draw := session.proposals.repeated(size, seed, given):
                return Proposal(session, session.list_sample(draw.uid).uid)
            rows, codes = (
                given or session.proposals.learnt_changes(session.queue.ranking(), size)[:2]
            )
            source: Source = "model" if given is None else "proposed labels"
            draw = session.propose(source, rows, codes, size, seed, uuid.uuid4().hex)
            return Proposal(session, draw.uid)

    @property
    def proposal(self) -> Proposal | None:
        """The last proposal, from Python or the screen. None if the data has changed since."""
        with self.session.working() as session:
            draw = session.proposals.latest()
            return Proposal(session, draw.uid) if draw else None

    def apply(self, proposal: Proposal) -> pd.DataFrame:
        """Make the changes that the decided sample supports, and return those rows, perhaps none.

        It is one action to undo, and leaves alone every row that a person has decided. The rows are
        the model's in `decisions`, and count as unchecked. If the sample does not show a gain, a
        `LabelWarning` says what would help.
        """
        if not isinstance(proposal, Proposal):
            raise InputError(
                f"apply() takes the result of propose(), not {type(proposal).__name__}."
            )
        with sign_of_life("Applying the changes"), self.session.working() as session:
            draw = session.proposals.find(proposal.uid)
            changes = changes_table(session, draw, session.proposals.apply(draw, None))
            outcome = session.proposals.outcome(draw)
            if outcome and outcome.n_open and not len(outcome.supported):
                warnings.warn(describe(session.proposals, draw), LabelWarning, stacklevel=2)
            return changes

    def compare_predictions(
        self, a: Any, b: Any, *, n: int = 100, random_state: int | None = 0
    ) -> PredictionComparison:
        """Which of two models is more accurate, however noisy the labels are?

        `a` and `b` are Series of predictions on the data's index. This draws and lists `n` of the
        rows on which they differ. Once those are decided, the result has the answer.
        """
        check_count("compare_predictions", n, least=1)
        check_seed(random_state)
        with self.session.working() as session:
            comparison = PredictionComparison(session, a, b, n, random_state)
            session.listing.choose(comparison.positions)
            return comparison

    def spot_check(self, n: int, random_state: int | None = 0) -> pd.DataFrame:
        """Draw and list a random sample of `n` unchecked rows, each as likely as any other.

        Once each of them is decided one at a time, on screen or by `record`, `remaining()` gives
        a 95% interval. A second spot check straight after the first extends it, and `undo()`
        cancels a draw.

        Returns
        -------
        DataFrame
            The rows, with their `inclusion_probability` and the `label` to judge. That is the
            one that the row has now, which a bulk decision may have given it.
        """
        with self.session.working() as session:
            inclusion = session.draw_spot_check(n, random_state)
            sample = session.listing.positions
            table = session.report.rows_at(sample)[["given_label"]]
            labels = session.report.labels.decode(session.store.state.codes[sample])
            table = table.assign(label=labels, inclusion_probability=inclusion)
            return tables.beside_columns(table, session.listing.columns, sample)

    def drop_spot_check(self) -> None:
        """Give up the last spot check, which must be your own. The decisions made in it stay."""
        with self.session.working() as session:
            session.drop_spot_check()

    def remaining(self) -> Remaining:
        """How many wrong labels are left among the unchecked rows.

        After a spot check, `low` to `high` is an exact (hypergeometric) 95% interval, however
        poor the model is. Later decisions are allowed for. An unsure row widens the interval, and
        so does an excluded one, which the estimate counts as an error.

        Before one, `is_rough` is true and there is no guarantee. `estimate` is the queue's best
        guess. `low` is a cautious figure, and 0 until 20 suspected rows have been decided one at
        a time. `high` is the number of unchecked rows, as no model can give an upper bound.

        Rows decided in bulk stay unchecked in later rounds too, because a model that was trained
        on its own suggestions will agree with them.

        Returns
        -------
        Remaining
            With `estimate`, `low`, `high` and `is_rough`.
        """
        with self.session.working() as session:
            return session.errors_left.remaining(session.queue.ranking())

    @property
    def progress(self) -> pd.DataFrame:
        """The running count of `errors_found`, against the rows `reviewed` one at a time."""
        with self.session.working() as session:
            return session.queue.progress()

    # Results

    @property
    def decisions(self) -> pd.DataFrame:
        """A line for each decided row.

        The columns are `decision`, the resulting `label`, `given_label`, `original_label`,
        `note`, `reviewer`, `time` and `bulk`. `original_label` is the label before the row's
        first decision, in any round.
        """
        with self.session.working() as session:
            session.store.mark_seen(session.store.state.decided)
            return tables.decisions_table(session.report, session.store)

    @property
    def history(self) -> pd.DataFrame:
        """Every decision, note, adoption and change of classes, with their undos.

        It says who, when, from what, to what, why, and whether in bulk.
        """
        with self.session.working() as session:
            return tables.history_table(session.report, session.store)

    @property
    def unmatched(self) -> pd.DataFrame:
        """Saved decisions not in force, with their `reason`, `candidate` row and `file`."""
        with self.session.working() as session:
            return tables.unmatched_table(session.report, session.store)

    @property
    def conflicts(self) -> pd.DataFrame:
        """The rows on which reviewers disagree. Deciding such a row again resolves it."""
        with self.session.working() as session:
            session.store.mark_seen(list(session.store.state.conflicts))
            return tables.conflicts_table(session.report, session.store)

    @property
    def reviewer_agreement(self) -> Agreement:
        """The `rows` that two reviewers decided independently, and on how many they `agreed`."""
        with self.session.working() as session:
            return reviewer_agreement(session.store)

    @property
    def labels(self) -> pd.Series:
        """Every row's label after the decisions, excluded rows included."""
        with self.session.working() as session:
            return corrected_labels(session.report, session.store.state)

    def corrected(self) -> Any:
        """A copy of your data with the new labels, and without the excluded rows.

        A table comes back as that kind of table, with its index, column order and types. Any
        other X comes back as `(X, y)`, and y alone as y. Labels keep the form that they came in.
        """
        with self.session.working() as session:
            self._warn_of_conflicts()
            return corrected_data(session.report, session.store.state)

    def export(
        self, path: str | os.PathLike[str], *, mark_excluded: bool = False, links: bool = False
    ) -> Path:
        """Write the results in the format that the name ends in, and return the path.

        With the suffix of the file that X was read from, it is that file with the labels corrected
        and the excluded rows gone. Otherwise `.csv` and `.parquet` hold the corrected data, and
        `.xlsx` also the decisions and the history. `.html` is a summary on one page, with no row's
        data. For photographs, a path with no suffix is a new folder with a folder for each class.

        Parameters
        ----------
        path : str or Path
            It may be the file that was read, which is then replaced.
        mark_excluded : bool
            In your own file, keep the excluded rows, and mark them in a new column.
        links : bool
            In a folder, make symbolic links to the photographs in place of copies.
        """
        with sign_of_life(f"Writing {_absolute(path).name}"), self.session.working() as session:
            notes = export_results(
                session, file := _absolute(path), mark_excluded=mark_excluded, links=links
            )
            self._warn_of_conflicts()
        for note in notes:
            warnings.warn(note, LabelWarning, stacklevel=2)
        return file

    def export_record(self, path: str | os.PathLike[str]) -> Path:
        """Write an .xlsx workbook of the corrected data, the decisions and the history."""
        with sign_of_life(f"Writing {_absolute(path).name}"), self.session.working() as session:
            return export_record(session, _absolute(path))

    def export_worksheet(
        self, path: str | os.PathLike[str], n: int = 200, *, columns: Any = None
    ) -> Path:
        """Write the queue's next `n` rows as an .xlsx workbook to fill in, which `merge` takes.

        It carries the columns that the model saw, or else the `columns` that you name.
        """
        check_count("export_worksheet", n, least=1)
        with sign_of_life(f"Writing {_absolute(path).name}"), self.session.working() as session:
            rows = session.queue.waiting(session.queue.ranking())[:n]
            return export_worksheet(session, _absolute(path), rows, self.images, columns)

    def merge(self, path: str | os.PathLike[str], *, reviewer: str | None = None) -> pd.DataFrame:
        """Take in a colleague's review file or worksheet, and return the `conflicts`.

        It is safe to repeat, cannot be undone, and refuses a file about other data. A worksheet's
        answers go under the name `reviewer`, or else the name in the workbook, or else the file's.
        """
        with sign_of_life(f"Merging {_absolute(path).name}"), self.session.working() as session:
            problems = merge_file(session, _absolute(path), reviewer)
            conflicts = self.conflicts
        for problem in problems:
            warnings.warn(problem, LabelWarning, stacklevel=2)
        return conflicts

    def compare(self, estimator: Any, test: Any = None) -> "Comparison":
        """Train with and without the decisions, and score both models on the same held-out rows.

        Parameters
        ----------
        estimator : scikit-learn classifier, Pipeline or None
            The model to train. None stands for the default model.
        test : DataFrame with the label column, or a pair (X, y), optional
            Rows that were set aside. Without them, the reviewed rows are cross-validated, and a
            label that a model suggested is never scored against.

        Returns
        -------
        Comparison
            `before` and `after` are the accuracies; with tags, the share of rows whose every tag
            is right. `difference` is `after - before`, with a 95% interval from `low` to `high`.
            `log_loss` has the same five figures, where lower is better, and is None if the
            estimator gives no probabilities. `verdict` is "better" or "worse" if either interval
            excludes 0, "mixed" if the two contradict each other, and otherwise "no clear
            difference". `n_rows` were scored, and `notes` says what was left out or merged.
        """
        from clwidgets.retraining.comparison import compare_models

        with self.session.working() as session:
            report, state = session.report, session.store.state
            codes, kept, suggested = state.codes.copy(), state.kept, state.follows_model.copy()
        return compare_models(
            report, estimator, codes=codes, kept=kept, suggested_by_model=suggested, test=test
        )

    def __repr__(self) -> str:
        n_rows, store = len(self.session.report.data.index), self.session.store
        decided = len(store.state.decided)
        return f"<Review of {counted(n_rows, 'row')}: {decided:,} decided, in {store.path.name}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self._display_()._repr_mimebundle_(**options)

    def _ipython_display_(self) -> None:
        self._display_()._ipython_display_()

    def _display_(self) -> Any:
        """marimo's display hook."""
        from clwidgets.widgets.review import ReviewWidget

        if self._widget is None or self._widget.comm is None:
            self._widget = ReviewWidget(self)
        return self._widget

    def _decide(self, rows: Any, decision: Decision, note: str | None) -> None:
        with self.session.working() as session:
            session.decide(session.positions(rows), decision, note=note)

    def _rows(self, positions: Any, probability: Any) -> pd.DataFrame:
        decisions = tables.DECISION_NAMES[self.session.store.state.decision[positions]]
        table = self.session.report.rows_at(positions, self.session.queue.offered)
        table = table.assign(error_probability=probability[positions], decision=decisions)
        return tables.beside_columns(table, self.session.listing.columns, positions)

    def _warn_of_conflicts(self) -> None:
        if conflicts := self.session.store.state.conflicts:
            warnings.warn(
                f"Reviewers disagree on {counted(len(conflicts), 'row')}, where the decision that "
                "was here first still stands. See review.conflicts.",
                LabelWarning,
                stacklevel=3,
            )


def _absolute(path: str | os.PathLike[str]) -> Path:
    """Fixed now, so that a later change of working folder cannot move the file."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"The path must be text or a Path, not a {type(path).__name__}.")
    file = Path(path).expanduser().absolute()
    if not file.parent.is_dir():
        raise ReviewFileError(f"The folder {file.parent} does not exist. Make it first.")
    return file
