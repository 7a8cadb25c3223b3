"""The service that answers a review's requests."""

from typing import Any, Unpack

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError
from clwidgets.protocol.review import messages, status, unmatched
from clwidgets.protocol.review.messages import (
    Decision,
    Label,
    PictureSize,
    Query,
    Scope,
    Seen,
    Snapshot,
    Step,
)
from clwidgets.protocol.review.panels.joint import tag_counts
from clwidgets.protocol.review.presentation import Presentation
from clwidgets.protocol.service import Emit, Service, request
from clwidgets.review.decisions import copies
from clwidgets.review.review import Review

_OPEN_OFFERS = 8
_PAGES_AHEAD = 3


class ReviewService(Service):
    """Most requests carry `seen`, what the view now holds, and are answered with a snapshot."""

    def __init__(self, review: Review, emit: Emit) -> None:
        super().__init__()
        self.shows_rows = True
        self._review, self._session, self._emit = review, review.session, emit
        self._presentation = Presentation(review)
        self._steps: dict[str, int | None] = {}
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
            if "seen" in params:
                self._keep_on_screen(params["seen"])
            return super()._call(method, params)

    @property
    def _shown(self) -> Presentation:
        if self._presentation.report_version != self._session.report_version:
            self._presentation = Presentation(self._review)
        return self._presentation

    @request
    def open(self, seen: Seen) -> Snapshot:
        self._session.queue.forecast()
        self._session.listing.take_up_forecast()
        return self._snapshot(seen, self._first_waiting())

    @request
    def sync(self, seen: Seen) -> Snapshot:
        return self._snapshot(seen)

    @request
    def page(self, seen: Seen, offset: int) -> messages.Page:
        return self._shown.rows.page(offset)

    @request
    def ahead(self, seen: Seen, offset: int) -> messages.Page:
        """Put the rows that no view has shown in the best order so far, and send a few pages."""
        if self._has_listing(seen):
            self._session.listing.take_up_forecast()
        return self._shown.rows.page(offset, _PAGES_AHEAD)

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
    def errors_left(self) -> messages.ErrorsLeft:
        return status.errors_left(self._session)

    @request
    def overview(self, top: int, left: int, span: int) -> messages.Overview:
        return self._shown.joint.overview(top, left, span)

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
            self._session.listing.change(sort="error_probability", descending=True)
        return self._snapshot(
            seen, None if scope in ("cell", "pair", "tag") else self._first_waiting()
        )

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
            if listing.query.scope in ("queue", "spot_check"):  # Neither is a selection.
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

    @request
    def spot_check(self, seen: Seen, uid: str, size: int) -> Snapshot:
        self._session.draw_spot_check(size, int(uid, 16), uid)
        return self._snapshot(seen)

    @request
    def offer(self, offer: str, version: int, spare: bool = False) -> int:
        """Set the listed, undecided rows aside, so that a bulk decision gets just those counted.

        Or only the `spare` copies among them, which leaves a row of each group.
        """
        listing, shown = self._session.listing, self._shown
        if version != listing.version:
            raise InputError("The list has changed. Look at it, then try again.")
        if listing.query.scope == "queue":
            raise InputError("The queue is an order of work. Pick rows, or choose a list, first.")
        shown.offers = dict(list(shown.offers.items())[-_OPEN_OFFERS:])
        rows = listing.positions[listing.is_waiting(listing.positions)]
        if spare:
            rows = copies.spare_copies(self._session.report, self._session.store.state, rows)
            if len(rows) == 0:
                raise InputError("No copy is spare. Where labels differ, decide each group.")
        rows, _ = shown.offers.setdefault(offer, (rows, listing.opinions.suggested[rows]))
        if listing.query.decision == "conflict":
            self._session.store.mark_seen(rows)
        return len(rows)

    @request
    def decide(
        self,
        seen: Seen,
        uid: str,
        rows: list[int],
        decision: Decision,
        labels: list[Label],
        classes_key: int,
        as_of: list[int],
        bulk: bool,
        note: str = "",
    ) -> Snapshot:
        """`labels` are what the page showed that each row would become.

        `as_of` is the revision of the earlier decision that the page showed on each, or 0.
        """
        store, positions = self._session.store, self._positions(rows)
        if uid not in store.log.numbers:
            self._check_classes(classes_key)
            store.mark_seen(rows, as_of)
            codes = np.array([self._codes(label) for label in labels])
            listed = self._session.listing.opinions.suggested[positions]
            suggested = codes if decision == "accept" else listed
            self._session.decide(
                positions, decision, codes, suggested, note=note, bulk=bulk, uid=uid
            )
        return self._snapshot(seen)

    @request
    def decide_group(
        self,
        seen: Seen,
        uid: str,
        row: int,
        label: Label,
        keeps_copies: bool,
        classes_key: int,
        rows: list[int],
        as_of: list[int],
    ) -> Snapshot:
        """Give a row this label, and its copies too or else exclude them. The page had `rows`."""
        session = self._session
        if uid not in session.store.log.numbers:
            self._check_classes(classes_key)
            session.store.mark_seen(self._positions(rows), as_of)
            decide = copies.label_group if keeps_copies else copies.keep_only
            decide(
                session.report, session.store, self._positions([row])[0], self._codes(label), uid
            )
        return self._snapshot(seen)

    @request
    def change_class(
        self, seen: Seen, uid: str, old: int | None, new: str | int, classes_key: int
    ) -> Snapshot:
        """Add a class, or rename the `old` one. `new` is typed text, or a class to merge into."""
        session, classes = self._session, self._session.report.classes
        if uid not in session.store.log.numbers:
            self._check_classes(classes_key)
            _check_range("class", [c for c in (old, new) if isinstance(c, int)], len(classes))
            name = classes[new] if isinstance(new, int) else new
            if old is None:
                session.add_class(name, uid)
            else:
                session.rename_class(classes[old], name, uid)
        return self._snapshot(seen)

    @request
    def decide_offer(
        self,
        seen: Seen,
        uid: str,
        offer: str,
        decision: Decision,
        label: Label | None = None,
        tag: int | None = None,
        note: str = "",
    ) -> Snapshot:
        """`label` is the class to relabel to. `tag` narrows an accept to that tag."""
        session = self._session
        if uid not in session.store.log.numbers:
            if offer not in self._shown.offers:
                raise InputError("The list has changed. Discard this, and decide again.")
            positions, suggested = self._shown.offers[offer]
            codes = None if label is None else self._codes(label)
            if decision == "accept" and tag is not None:
                codes = session.store.state.codes[positions]
                codes[:, tag] = suggested[:, tag]
            session.decide(positions, decision, codes, suggested, bulk=True, note=note, uid=uid)
        return self._snapshot(seen)

    @request
    def note(self, seen: Seen, uid: str, row: int, text: str) -> Snapshot:
        self._session.note(self._positions([row]), text, uid)
        return self._snapshot(seen)

    @request
    def candidates(self) -> list[messages.Candidate]:
        return unmatched.candidates(self._session.store, self._shown.rows)

    @request
    def adopt(self, seen: Seen, uid: str, rows: list[int] | None, size: int) -> Snapshot:
        """With no `rows`, all that wait, so long as they are the `size` that the page counted."""
        store = self._session.store
        is_new = uid not in store.log.numbers
        if is_new and rows is None and size != unmatched.summary(store)["waiting"]:
            raise InputError("The waiting decisions have changed. Look at them again.")
        store.adopt(None if rows is None else self._positions(rows), uid)
        return self._snapshot(seen)

    @request
    def rename_reviewer(self, seen: Seen, name: str) -> Snapshot:
        self._session.rename_reviewer(name)
        return self._snapshot(seen)

    @request
    def step(self, seen: Seen, uid: str, kind: Step, wanted: str | None = None) -> Snapshot:
        """A page that names the `wanted` action has shown the step, and moved its own cursor."""
        # One that found nothing to undo is in no log, yet its repeat must do nothing either.
        if uid not in self._steps:
            positions = self._session.step(kind, uid, wanted)
            offsets = np.flatnonzero(np.isin(self._session.listing.positions, positions))
            self._steps[uid] = int(offsets[0]) if len(offsets) and not wanted else None
        return self._snapshot(seen, self._steps[uid])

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
        _check_range("row", rows, len(self._session.report.data.index))
        return np.array(rows, dtype=np.intp)

    def _check_classes(self, key: int) -> None:
        if key != self._shown.classes_key:
            raise InputError("The classes have changed. Discard this, and decide again.")

    def _codes(self, label: Label) -> Any:
        _check_range("class", label, len(self._session.report.classes))
        return self._session.report.labels.from_members(label)

    def _snapshot(self, seen: Seen, cursor: int | None = None) -> Snapshot:
        self._is_watched = True
        session, shown = self._session, self._shown
        is_current = seen["reportVersion"] == session.report_version
        if not is_current and cursor is None and "cursor" in seen:
            offset, position = seen["cursor"]
            is_in_place = position in session.listing.positions[offset : offset + 1]
            cursor = offset if is_in_place else self._first_waiting()
        snapshot: Snapshot = {
            "status": status.status(session),
            "listing": status.listing(session),
            "showsRows": self.shows_rows,
            "verdicts": shown.rows.verdicts(seen["positions"] if is_current else []),
            "cursor": cursor,
        }
        if not is_current:
            snapshot["setup"] = shown.setup()
        if cursor is not None or not self._has_listing(seen):
            snapshot["page"] = shown.rows.page(cursor or 0)
        decided = session.store.state.decided
        if session.report.is_multilabel:
            snapshot["decidedTags"] = tag_counts(session.report, decided)
        else:
            classes = (is_current and seen["window"]) or shown.joint.first_window()
            snapshot["joint"] = shown.joint.window(classes, decided)
        session.queue.learn_in_background()
        return snapshot


def _check_range(what: str, numbers: list[int], size: int) -> None:
    for number in numbers:
        if not 0 <= number < size:
            raise InputError(f"There is no {what} {number}: they run from 0 to {size - 1}.")
