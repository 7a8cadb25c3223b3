"""The requests that look at a review, or choose its list. None of them saves anything."""

from typing import Any, Unpack

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError, reword
from clwidgets.protocol.messages import Joint
from clwidgets.protocol.review import messages, status
from clwidgets.protocol.review.messages import (
    PictureSize,
    Query,
    Scope,
    Seen,
    Snapshot,
)
from clwidgets.protocol.review.panels import annotators
from clwidgets.protocol.review.panels.joint import tag_counts
from clwidgets.protocol.review.presentation import Presentation
from clwidgets.protocol.service import Emit, Service, request
from clwidgets.review.lists.tags import decided_tags
from clwidgets.review.review import Review

_PAGES_AHEAD = 3


class BrowsingService(Service):
    """Most requests carry `seen`, what the view now holds, and are answered with a snapshot."""

    def __init__(self, review: Review, emit: Emit) -> None:
        super().__init__()
        self.shows_rows = True
        self._review, self._session, self._emit = review, review.session, emit
        self._presentation = Presentation(review)
        self._is_watched = False

    @property
    def selected_cell(self) -> tuple[Any, Any] | None:
        """In the user's own values."""
        query = self._session.listing.query
        names: dict[int | None, Any] = dict(enumerate(self._session.report.classes))
        if query.tag is not None:
            return names[query.tag], {0: "missing", 1: "extra", None: None}[query.given]
        return (names.get(query.given), names.get(query.likely)) if query.scope == "cell" else None

    def announce_change(self) -> None:
        """For whoever carries the messages to put among the session's listeners."""
        # Once until a view looks again: servers drop messages that come in a flood.
        if self._is_watched:
            self._is_watched = False
            self._emit({"changed": True})

    def _call(self, method: str, params: dict[str, Any]) -> object:
        if method == "ping":
            return None
        with self._session.working():
            self._prepare()
            if "seen" in params:
                self._keep_on_screen(params["seen"])
            return super()._call(method, params)

    def _warning(self, message: str) -> str:
        """The cell's own output has the advice that names an option of Python's."""
        return self._word(reword(message, {}))

    def _prepare(self) -> None:
        """Before the list is read, for a service that has a say in it."""

    def _page(self, offset: int, n_pages: int = 1) -> messages.Page:
        return self._shown.rows.page(offset, n_pages)

    @property
    def _shown(self) -> Presentation:
        if self._presentation.report_version != self._session.report_version:
            self._presentation = Presentation(self._review)
        return self._presentation

    @request
    def open(self, seen: Seen) -> Snapshot:
        self._session.queue.ranking()
        self._session.listing.take_up_ranking()
        return self._snapshot(seen, self._first_waiting())

    @request
    def sync(self, seen: Seen) -> Snapshot:
        return self._snapshot(seen)

    @request
    def page(self, seen: Seen, offset: int) -> messages.Page:
        return self._page(offset)

    @request
    def ahead(self, seen: Seen, offset: int) -> messages.Page:
        """Put the rows that no view has shown in the best order so far, and send a few pages."""
        if self._has_listing(seen):
            self._session.listing.take_up_ranking()
        return self._page(offset, _PAGES_AHEAD)

    @request
    def details(self, positions: list[int]) -> messages.DetailPage:
        return self._shown.details.of(positions)

    @request
    def pictures(self, wanted: list[tuple[int, PictureSize]]) -> list[messages.SizedPicture]:
        """Those that are ready. The others are made in this order."""
        pictures = self._shown.pictures
        return pictures.ready([(position, size) for position, size in wanted]) if pictures else []

    @request
    def original(self, position: int, start: int) -> messages.PicturePart | None:
        pictures = self._shown.pictures
        return pictures.original(position, start) if pictures else None

    @request
    def similar(self, positions: list[int]) -> list[messages.Similar]:
        return self._shown.similar.ready(self._positions(positions).tolist())

    @request
    def breakdown(self, column: int, in_ranges: bool | None, term: str) -> messages.Breakdown:
        return self._shown.slices.breakdown(column, in_ranges, term.strip())

    @request
    def screened(self, names: list[messages.ScreenedList]) -> list[messages.Screened]:
        """Those that are counted. The others are searched for in this order."""
        return self._shown.lists.ready(names)

    @request
    def classes(self) -> messages.Classes:
        figures, key = self._shown.classes, self._shown.classes_key
        return {"classesKey": key, "sizes": figures.sizes(), "overlaps": figures.overlaps}

    @request
    def annotators(
        self, sort: messages.AnnotatorSort, descending: bool, term: str
    ) -> list[messages.Annotator]:
        return annotators.table(self._session, sort, descending, term.strip())

    @request
    def confusion(self, annotator: int) -> Joint:
        check_range("annotator", [annotator], len(self._session.report.cast_votes().names))
        return annotators.confusion(self._session, annotator)

    @request
    def errors_left(self) -> messages.ErrorsLeft:
        return status.errors_left(self._session)

    @request
    def overview(self, top: int, left: int, span: int) -> messages.Overview:
        return self._shown.joint.overview(top, left, span)

    @request
    def map_points(self) -> messages.MapPoints:
        """The first request starts the work, in the background."""
        return self._shown.map.points()

    @request
    def map_colours(self, by: messages.Colouring) -> messages.MapColours:
        if isinstance(by, int):
            check_range("column", [by], self._session.listing.columns.shape[1])
        return self._shown.map.colours(by)

    @request
    def map_item(self, point: int) -> messages.MapItem:
        return self._shown.map.item(point)

    @request
    def lasso(self, seen: Seen, outline: list[tuple[float, float]]) -> Snapshot:
        self._session.listing.lasso(self._shown.map.inside(outline))
        return self._snapshot(seen)

    @request
    def around(self, seen: Seen, given: int, likely: int, select: bool) -> Snapshot:
        """Bring a cell into the window on the joint."""
        if select:
            self._session.listing.select("cell", given=given, likely=likely)
        return self._snapshot(seen | {"window": self._shown.joint.window_around(given, likely)})

    @request
    def select(self, seen: Seen, scope: Scope, **cell: Unpack[messages.Cell]) -> Snapshot:
        self._session.listing.select(scope, **cell)
        if scope == "queue":
            self._session.listing.change(sort=self._session.listing.queue_sort, descending=True)
        starts_at_top = scope in ("cell", "pair", "tag", "votes")
        return self._snapshot(seen, None if starts_at_top else self._first_waiting())

    @request
    def change(self, seen: Seen, **changes: Unpack[Query]) -> Snapshot:
        self._session.listing.change(**changes)
        return self._snapshot(seen)

    @request
    def where(self, seen: Seen, column: int, row: int | None, in_ranges: bool = False) -> Snapshot:
        """Narrow the list to the slice of a column that holds this row, or no longer."""
        listing = self._session.listing
        conditions = [each for each in listing.query.where if each.column != column]
        if row is not None:
            conditions.append(self._shown.slices.condition(column, in_ranges, row))
            if listing.query.scope == "queue" or listing.is_sample:  # Neither is a selection.
                listing.change(scope="all")
        listing.change(where=tuple(conditions))
        return self._snapshot(seen)

    @request
    def list_similar(self, seen: Seen, row: int) -> Snapshot:
        self._session.list_similar(int(self._positions([row])[0]))
        return self._snapshot(seen)

    @request
    def sort_again(self, seen: Seen, row: int) -> Snapshot:
        """For an order that decisions have outdated. The cursor stays on this row."""
        self._session.listing.change()
        offsets = np.flatnonzero(self._session.listing.positions == row)
        return self._snapshot(seen, int(offsets[0]) if len(offsets) else 0)

    @request
    def seek(self, seen: Seen, offset: int) -> Snapshot:
        end = len(self._session.listing.positions)
        return self._snapshot(seen, self._first_waiting(offset, otherwise=end))

    @request
    def rescore(self, seen: Seen, **choices: Unpack[messages.Scoring]) -> Snapshot:
        self._session.rescore(**choices)
        return self._snapshot(seen, 0)

    def _has_listing(self, seen: Seen) -> bool:
        versions = self._session.report_version, self._session.listing.version
        return (seen["reportVersion"], seen["listingVersion"]) == versions

    def _keep_on_screen(self, seen: Seen) -> None:
        for start, rows in seen["shown"] if self._has_listing(seen) else ():
            self._session.listing.keep_on_screen(start, self._positions(rows))

    def _first_waiting(self, start: int = 0, otherwise: int = 0) -> int:
        """The offset of the first undecided row from `start` on."""
        listing = self._session.listing
        is_waiting = listing.is_waiting(listing.positions[start:])
        return start + int(is_waiting.argmax()) if is_waiting.any() else otherwise

    def _positions(self, rows: list[int]) -> Ints:
        check_range("row", rows, len(self._session.report.data.index))
        return np.array(rows, dtype=np.intp)

    def _snapshot(self, seen: Seen, cursor: int | None = None) -> Snapshot:
        self._is_watched = True
        self._prepare()
        session, shown = self._session, self._shown
        is_current = seen["reportVersion"] == session.report_version
        if not is_current and cursor is None and "cursor" in seen:
            offset, position = seen["cursor"]
            is_in_place = position in session.listing.positions[offset : offset + 1]
            cursor = offset if is_in_place else self._first_waiting()
        held = self._positions(seen["positions"] if is_current else [])
        snapshot: Snapshot = {
            "status": status.status(session, self._warning),
            "listing": status.listing(session),
            "showsRows": self.shows_rows,
            "verdicts": shown.rows.verdicts(held),
            "labels": shown.rows.undecided_labels(held),
            "cursor": cursor,
        }
        if not is_current:
            snapshot["setup"] = shown.setup()
        if cursor is not None or not self._has_listing(seen):
            snapshot["page"] = self._page(cursor or 0)
        decided = session.store.state.decided
        if session.report.is_multilabel:
            tags = decided_tags(session.report, session.store, decided)
            snapshot["decidedTags"] = tag_counts(session.report, decided, tags)
        else:
            classes = (is_current and seen["window"]) or shown.joint.first_window()
            snapshot["joint"] = shown.joint.window(classes, decided)
        session.queue.learn_in_background()
        return snapshot


def check_range(what: str, numbers: list[int], size: int) -> None:
    for number in numbers:
        if not 0 <= number < size:
            raise InputError(f"There is no {what} {number}: they run from 0 to {size - 1}.")
