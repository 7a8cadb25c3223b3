"""The rows that are listed: one selection, filter and order, shared by every view."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.core.findings import TagFindings
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.labels.target import Codes
from clwidgets.review.annotators import find_annotator, votes_of
from clwidgets.review.columns import own_columns, sort_order
from clwidgets.review.decisions.store import DecisionStore
from clwidgets.review.errors_left import ErrorsLeft
from clwidgets.review.learner import Ranking
from clwidgets.review.lists.filters import EFFECTS, LABEL_COLUMN, Condition, Filters, effects
from clwidgets.review.lists.screened import (
    ScreenedList,
    lies_between,
    screened_positions,
    unreadable_positions,
)
from clwidgets.review.lists.tags import decided_tags
from clwidgets.review.proposals import Proposals
from clwidgets.review.queue import ReviewQueue

Sample = Literal["spot_check", "changes"]
NamedScope = Literal[
    "queue",
    "suspected",
    "unflagged",
    "all",
    "uncounted",
    "unlabelled",
    "unreadable",
    Sample,
    ScreenedList,
]
LearntSort = Literal["error_probability", "informative"]
NamedSort = Literal[
    "row", "given_label", "suggested_label", "label_quality", LearntSort, "decision"
]
SAMPLES = get_args(Sample)
SCOPES, SORTS = get_args(NamedScope), get_args(NamedSort)
_IN_OWN_ORDER = ("similar", *get_args(ScreenedList))


@dataclass(frozen=True)
class Query:
    scope: str = "queue"
    """One of `SCOPES`; "cell", with `given` or `likely`; "pair", for that cell and its mirror;
    "tag", with `tag` and maybe `given`; "votes", for a cell of one `annotator`'s confusion matrix;
    "chosen"; "lasso"; or "similar", with the row that the others are `like`."""
    given: int | None = None
    likely: int | None = None
    tag: int | None = None
    annotator: int | None = None
    like: int | None = None
    label: int | None = None
    decision: str | None = None
    where: tuple[Condition, ...] = ()
    search: str = ""
    sort: str | int | None = "error_probability"
    """One of `SORTS`, the number of one of the user's columns, or None for the list's own order."""
    descending: bool = True


class Opinions(NamedTuple):
    """The ranking for each of the N rows, as the list shows it."""

    probability: Floats
    suggested: Codes
    rank: Ints
    is_tested: Mask
    """Whether the probability rests on decisions."""


class Listing:
    """Rows are listed when the query changes, and then stay put whatever is decided about them.

    Only `take_up_ranking` moves any, and never one that has been on screen.
    """

    def __init__(
        self,
        report: Report,
        store: DecisionStore,
        queue: ReviewQueue,
        errors_left: ErrorsLeft,
        proposals: Proposals,
    ) -> None:
        self.report, self._store = report, store
        self._queue, self._errors_left, self._proposals = queue, errors_left, proposals
        self.columns = own_columns(report.data)
        # Where most rows have no label, there are few errors to lead with.
        self.queue_sort = "informative" if report.labels.labelled.mean() < 0.5 else Query.sort
        """The learnt order that was chosen last, to which the queue goes back."""
        self.query = Query(sort=self.queue_sort)
        self.version = 0
        self.filters = Filters(report, store, self.columns)
        self._chosen: Ints = np.empty(0, np.intp)
        self.shown: set[int] = set()
        self.second_looks: Mask | None = None
        """The rows that a colleague has decided, which this queue offers as if nobody had."""

    @cached_property
    def positions(self) -> Ints:
        if self.is_sample:
            return self.sample(self.query.scope)
        query = self.query
        positions = self._members if query.sort is None else self._order.compress(self._in_scope())
        for mask in self.filters.masks(query.label, query.where, query.search):
            positions = positions[mask[positions]]
        if query.decision is not None:
            is_decided = ~self.is_undecided(positions)
            positions = positions[self.filters.have_decision(query.decision, positions, is_decided)]
        if query.scope == "queue" and self._is_in_learnt_order:
            # The work done so far comes first, in its order, so that the rest is all still to do.
            state = self._store.state
            is_done = ~self.is_undecided(positions)
            done = positions[is_done][np.argsort(state.holder[positions[is_done]], kind="stable")]
            positions = np.append(done, positions[~is_done])
        return positions

    @property
    def selection(self) -> Ints:
        """The queue is an order of work, so it selects no more than the suspected rows in it."""
        if self.query.scope != "queue":
            return self.positions
        is_selected = np.zeros(len(self._order), bool)
        is_selected[self.positions] = self.report.findings.is_issue[self.positions]
        return self._order[is_selected[self._order]]

    @cached_property
    def opinions(self) -> Opinions:
        ranking = self._ranking
        is_tested = np.broadcast_to(self._queue.is_tested(ranking.taught_by), len(ranking.order))
        is_informative = (self.query.scope, self.query.sort) == ("queue", "informative")
        suggested = ranking.suggestions("informative" if is_informative else "error")
        return Opinions(ranking.probability, suggested, ranking.rank, is_tested)

    @property
    def is_sample(self) -> bool:
        """Whether the rows were drawn at random, to be judged without the model's opinion."""
        return self.query.scope in SAMPLES

    def sample(self, scope: str) -> Ints:
        if scope == "spot_check":
            return self._errors_left.latest_sample()
        draw = self._proposals.latest()
        return draw.sample if draw else np.empty(0, np.intp)

    @property
    def is_behind(self) -> bool:
        """Whether the queue has learnt something that the list has not taken up."""
        return "_ranking" in vars(self) and self._ranking is not self._queue.latest

    def select(self, scope: str, **cell: int | None) -> None:
        """List exactly these rows, with no filter."""
        unfiltered = Query(self.query.scope, sort=self.query.sort, descending=self.query.descending)
        self._set(unfiltered, scope=scope, **cell)

    def choose(self, positions: Ints, like: int | None = None) -> None:
        """List these rows. Those that are `like` a row keep this order."""
        self._chosen = positions
        self.select("chosen" if like is None else "similar", like=like)

    def lasso(self, positions: Ints) -> None:
        self._chosen = positions
        self.select("lasso")

    def select_classes(self, given: Any, likely: Any, tag: Any, annotator: Any) -> None:
        """As `Review.select`, in the user's own values."""
        labels = self.report.labels
        if given is None and likely is None and tag is None and annotator is None:
            self.select("queue")
        elif self.report.is_multilabel != (tag is not None):
            raise InputError("Select multi-label rows by tag=, and others by given= and likely=.")
        elif tag is not None:
            has_tag = given if given is not None or likely is None else not likely
            side = None if has_tag is None else int(has_tag)
            self.select("tag", tag=labels.code_of(tag), given=side)
        else:
            given, likely = (None if v is None else labels.code_of(v) for v in (given, likely))
            number = None if annotator is None else find_annotator(self.report, annotator)
            scope = "cell" if number is None else "votes"
            self.select(scope, given=given, likely=likely, annotator=number)

    def change(self, **changes: Any) -> None:
        if "sort" in changes or "descending" in changes:
            self._forget("_order", "_cells_in_order")
        self._set(self.query, **changes)

    def take_over(self, old: "Listing") -> None:
        """Keep to its query, unless that names a class that now stands for other rows."""
        query, before, now = old.query, old.report.labels, self.report.labels
        sides = (query.given, query.likely) if query.tag is None else (query.tag,)
        codes = [code for code in (*sides, query.label) if code is not None]
        names = [v for c in query.where if c.column == LABEL_COLUMN for v in c.values]
        holds = all(name is None or name in now.classes for name in names) and all(
            code < len(now.classes) and np.array_equal(now.has_any([code]), before.has_any([code]))
            for code in codes
        )
        self.version, self._chosen, self.queue_sort = old.version, old._chosen, old.queue_sort
        self._set(query if holds else self.query)
        # After a merge, the rows on screen may be the very ones that it has settled.
        if holds and old.shown and len(now.classes) >= len(before.classes):
            last = np.flatnonzero(np.isin(old.positions, list(old.shown))).max(initial=-1)
            self.keep_on_screen(0, old.positions[: last + 1])

    def keep_on_screen(self, start: int, rows: Ints) -> None:
        """A view shows these rows at this offset, perhaps from an order that has since changed."""
        if not np.array_equal(self.positions[start : start + len(rows)], rows):
            others = self.positions[~np.isin(self.positions, rows)]
            if len(others) + len(rows) == len(self.positions):
                self.positions = np.insert(others, min(start, len(others)), rows)
        self.shown.update(rows.tolist())

    def take_up_ranking(self) -> None:
        """Give the rows that have not been on screen their latest suggestions, and their order."""
        if not self.is_behind:
            return
        positions, old, shown = self.positions.copy(), self.opinions, list(self.shown)
        self._forget("opinions", "_ranking", "_order", "_cells_in_order")
        self.opinions = Opinions._make(values.copy() for values in self.opinions)
        for values, old_values in zip(self.opinions, old, strict=True):
            values[shown] = old_values[shown]
        # The others share out the ranks that are left, so that no two rows have one.
        others = np.delete(self._ranking.order, self._ranking.rank[shown] - 1)
        self.opinions.rank[others] = np.delete(np.arange(len(old.rank)), old.rank[shown] - 1) + 1
        if self._is_in_learnt_order and not self.is_sample:
            may_move = np.zeros(len(old.probability), bool)
            may_move[positions] = self.is_waiting(positions)
            may_move[shown] = False
            positions[may_move[positions]] = self._order[may_move[self._order]]
            self.positions = positions

    def make_way(self, held: Ints) -> None:
        """In the part of the queue that is still to come, put last the rows that others have."""
        positions, is_waiting = self.positions.copy(), self.is_waiting(self.positions)
        if self.query.scope != "queue" or not is_waiting.any():
            return
        may_move = np.zeros(len(self._order), bool)
        may_move[positions[is_waiting.argmax() :]] = True
        may_move[list(self.shown)] = False
        rows = self._order[may_move[self._order]]
        turns = np.select(
            [~self.is_waiting(rows), np.isin(rows, held), self.are_second_looks(rows)], [3, 2, 0], 1
        )
        positions[may_move[positions]] = rows[np.argsort(turns.astype(np.int8), kind="stable")]
        self.positions = positions

    def classes_at_issue(self, position: int) -> list[int]:
        """What a reviewer of this row has to choose between. In one tag's list, that tag."""
        if self.query.tag is not None:
            return [self.query.tag]
        return self.report.classes_at_issue(position, self.opinions.suggested[position])

    def is_waiting(self, positions: Any) -> Mask:
        """Whether each row still needs a decision in this list."""
        if self.query.decision == "conflict" and not self.is_sample:
            return np.isin(positions, list(self._store.state.conflicts))
        return self.is_undecided(positions)

    def is_undecided(self, positions: Ints) -> Mask:
        """As this list counts it: a spot check wants a fresh look, and a tag's list that tag."""
        if self.query.scope == "spot_check":
            return self._store.state.awaits_check(positions)
        if self.query.scope == "changes":
            return ~self._store.state.answered()[positions]
        if self.query.tag is not None:
            return ~decided_tags(self.report, self._store, positions)[:, self.query.tag]
        return ~self._store.state.is_decided[positions] | self.are_second_looks(positions)

    def are_second_looks(self, positions: Ints) -> Mask:
        if self.second_looks is None or self.query.scope != "queue":
            return np.zeros(len(positions), bool)
        return self.second_looks[positions]

    def labels_to_judge(self, positions: Ints) -> Codes:
        """The given labels, but on a row that is undecided here, what bulk decisions have left."""
        labels, is_undecided = self.report.labels.codes[positions], self.is_undecided(positions)
        is_undecided &= ~self.are_second_looks(positions)
        labels[is_undecided] = self._store.state.codes[positions[is_undecided]]
        return labels

    @cached_property
    def _ranking(self) -> Ranking:
        return self._queue.latest

    @property
    def _is_in_learnt_order(self) -> bool:
        return self.query.descending and self.query.sort in get_args(LearntSort)

    def _set(self, query: Query, **changes: Any) -> None:
        """A new scope that has an order of its own starts in that order."""
        if changes.get("scope") in _IN_OWN_ORDER:
            query = replace(query, sort=None)
        elif "scope" in changes and query.sort is None:
            query = replace(query, sort=Query.sort, descending=Query.descending)
        query = replace(query, **changes)
        if query.scope in get_args(ScreenedList):
            screened_positions(self.report, query.scope)  # If it fails, the list stays as it was.
        is_resorted = query.sort != self.query.sort
        self.query = query
        if self._is_in_learnt_order:
            self.queue_sort = query.sort
        self.version += 1
        self.shown = set()
        self._forget("positions", "opinions")
        if self.is_behind:
            self._forget("_ranking", "_order", "_cells_in_order")
        elif is_resorted or query.sort == "decision":
            self._forget("_order", "_cells_in_order")

    def _forget(self, *names: str) -> None:
        for name in names:
            vars(self).pop(name, None)

    @property
    def _members(self) -> Ints:
        """The rows of a scope that has an order of its own."""
        scope = self.query.scope
        is_screened = scope in get_args(ScreenedList)
        return screened_positions(self.report, scope) if is_screened else self._chosen

    def _in_scope(self) -> Mask:
        """For each row of `_order`."""
        query = self.query
        if query.scope != "cell":
            return self._in_named_scope().take(self._order)
        given, likely = self._cells_in_order
        in_column = likely >= 0 if query.likely is None else likely == query.likely
        return in_column if query.given is None else in_column & (given == query.given)

    @cached_property
    def _cells_in_order(self) -> tuple[Ints, Ints]:
        """Kept, since gathering by the order would otherwise be most of a click's cost."""
        codes = self.report.labels.codes, self.report.findings.likely
        given, likely = (values.astype(np.int16).take(self._order) for values in codes)
        return given, likely

    def _in_named_scope(self) -> Mask:
        query, findings, labels = self.query, self.report.findings, self.report.labels
        match query.scope:
            case "queue" if query.sort != "informative":
                return labels.labelled
            case scope if scope in ("chosen", "lasso", *_IN_OWN_ORDER):
                return np.isin(np.arange(len(labels.codes)), self._members)
            case "pair" if query.given is not None and query.likely is not None:
                return lies_between(self.report, query.given, query.likely)
            case "votes" if query.annotator is not None:
                rows, *sides = votes_of(self.report, self._store.state, query.annotator)
                cell = zip(sides, (query.given, query.likely), strict=True)
                fits = np.all([(codes == code) | (code is None) for codes, code in cell], axis=0)
                return np.isin(np.arange(len(labels.codes)), rows[fits])
            case "suspected":
                return findings.is_issue
            case "unflagged":
                return ~findings.is_issue
            case "uncounted":
                return self.report.is_uncounted
            case "unreadable":
                return np.isin(np.arange(len(labels.codes)), unreadable_positions(self.report))
            case "unlabelled":
                return ~labels.labelled
            case "tag" if isinstance(findings, TagFindings):
                flagged, given = findings.flagged[:, query.tag], labels.codes[:, query.tag]
                return flagged if query.given is None else flagged & (given == query.given)
        return np.ones(len(labels.codes), bool)

    @cached_property
    def _order(self) -> Ints:
        if self._is_in_learnt_order:
            is_informative = self.query.sort == "informative"
            return self._ranking.informative_order if is_informative else self._ranking.order
        return sort_order(self._sort_values(self.query.sort), self.query.descending)

    def _sort_values(self, sort: str | int | None) -> Any:
        report = self.report
        match sort:
            case int():
                return self.columns.iloc[:, sort]
            case "row":
                return report.data.index.to_flat_index()
            case "label_quality":
                return report.findings.quality
            case "error_probability" | None:
                return self._ranking.probability
            case "informative":
                return self._ranking.alternatives.doubt
            case "decision":
                return pd.Categorical.from_codes(effects(report, self._store.state), EFFECTS)
        codes = report.labels.codes if sort == "given_label" else self._ranking.suggested
        if report.is_multilabel:
            return self._store.codec.write(codes)
        return pd.Categorical.from_codes(codes, pd.Index(report.classes, tupleize_cols=False))
