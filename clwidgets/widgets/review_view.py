"""The kernel's side of the review protocol. js/src/review/protocol.ts has the messages' shapes."""

from functools import cached_property
from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.core.scores import SCORES
from clwidgets.errors import InputError
from clwidgets.issues.tags.aggregator import Aggregator
from clwidgets.review.review import Review
from clwidgets.review.storage.records import Kind
from clwidgets.widgets import status, unmatched
from clwidgets.widgets.base import Message, Widget
from clwidgets.widgets.details import Details
from clwidgets.widgets.encoding import class_names
from clwidgets.widgets.joint import WHOLE_UP_TO, JointPieces, tag_counts
from clwidgets.widgets.rows import PAGE_SIZE, Rows
from clwidgets.widgets.summary import report_html

_OPEN_OFFERS = 8


class ReviewView(Widget):
    """Most requests carry `seen`, what the view now holds, and are answered with a snapshot."""

    def __init__(self, review: Review, *, kind: str, **traits: Any) -> None:
        self.review, self._session = review, review.session
        self._rows = Rows(review)
        self._offers: dict[str, Ints] = {}
        self._steps: dict[str, int | None] = {}
        self._is_watched = False
        super().__init__(kind=kind, **traits)
        self._session.listeners.append(self._on_change)

    def close(self) -> None:
        listeners = self._session.listeners if hasattr(self, "_session") else []
        if self._on_change in listeners:
            listeners.remove(self._on_change)
        super().close()

    def _shows_rows(self) -> bool:
        return True

    def _static_html(self) -> str:
        decided = len(self._session.store.state.decided)
        note = f"{decided:,} reviewed so far. Run the notebook to see the rows and to review them."
        return report_html(self._session.report, note)

    def _on_change(self) -> None:
        # Once until a view looks again: servers drop messages that come in a flood.
        if self._is_watched:
            self._is_watched = False
            self._emit("changed")

    def _call(self, method: str, params: Message) -> object:
        if method == "ping":
            return None
        with self._session.working():
            return super()._call(method, params)

    @cached_property
    def _details(self) -> Details:
        return Details(self.review, self._rows)

    @cached_property
    def _joint(self) -> JointPieces:
        return JointPieces(self._session.report)

    def _serve_open(self, seen: Message) -> Message:
        report = self._session.report
        setup = {
            "classes": class_names(report.classes),
            "totals": status.totals(self._session),
            "pageSize": PAGE_SIZE,
            "columns": self._rows.columns(),
            "fields": self._details.field_names(),
            "login": self._session.login,
            "hasPictures": self._rows.pictures is not None,
        }
        if report.is_multilabel:
            setup["tags"] = {
                "sizes": report.findings.sizes[:, 1],
                "counts": tag_counts(report),
                "scores": list(SCORES),
                "aggregators": list(Aggregator.possible_methods),
            }
        else:
            setup["pairs"] = self._joint.pairs()
            setup["isJointWhole"] = len(report.classes) <= WHOLE_UP_TO
        return self._snapshot(seen, self._first_waiting()) | {"setup": setup}

    def _serve_sync(self, seen: Message) -> Message:
        return self._snapshot(seen)

    def _serve_page(self, offset: int) -> Message:
        return self._rows.page(offset)

    def _serve_details(self, positions: list[int]) -> Message:
        return {"version": self._session.listing.version, "details": self._details.of(positions)}

    def _serve_outlook(self) -> Message:
        return status.outlook(self._session)

    def _serve_overview(self, top: int, left: int, span: int) -> Message:
        return self._joint.overview(top, left, span)

    def _serve_around(self, seen: Message, given: int, likely: int, select: bool) -> Message:
        """Bring a cell into the window on the joint."""
        if select:
            self._session.listing.select("cell", given=given, likely=likely)
        return self._snapshot(seen | {"window": self._joint.window_around(given, likely)})

    def _serve_select(self, seen: Message, scope: str, **where: int | None) -> Message:
        self._session.listing.select(scope, **where)
        return self._snapshot(seen, None if scope in ("cell", "tag") else self._first_waiting())

    def _serve_change(self, seen: Message, **changes: Any) -> Message:
        self._session.listing.change(**changes)
        return self._snapshot(seen)

    def _serve_seek(self, seen: Message, offset: int) -> Message:
        end = len(self._session.listing.positions)
        return self._snapshot(seen, self._first_waiting(offset, otherwise=end))

    def _serve_reorder(self, seen: Message) -> Message:
        self._session.listing.reorder()
        return self._snapshot(seen, self._first_waiting())

    def _serve_rescore(self, seen: Message, **choices: str) -> Message:
        self._session.rescore(**choices)
        return self._snapshot(seen)

    def _serve_spot_check(self, seen: Message, uid: str, size: int) -> Message:
        self._session.draw_spot_check(size, int(uid, 16), uid)
        return self._snapshot(seen)

    def _serve_offer(self, offer: str, version: int) -> int:
        """Set the listed, undecided rows aside, so that a bulk decision gets just those counted."""
        listing = self._session.listing
        if version != listing.version:
            raise InputError("The list has changed. Look at it, then try again.")
        self._offers = dict(list(self._offers.items())[-_OPEN_OFFERS:])
        self._offers.setdefault(offer, listing.positions[listing.is_waiting(listing.positions)])
        if listing.query.decision == "conflict":
            self._session.store.mark_seen(self._offers[offer])
        return len(self._offers[offer])

    def _serve_decide(
        self,
        seen: Message,
        rows: list[int],
        decision: str,
        labels: list[list[int]],
        as_of: list[int],
        **details: Any,
    ) -> Message:
        """`rows` are positions, and `labels` what the page showed that each would become.

        `as_of` is the revision of the earlier decision that the page showed on each, or 0.
        """
        self._session.store.mark_seen(rows, as_of)
        codes = np.array([self._session.store.codec.from_members(label) for label in labels])
        self._session.decide(np.array(rows, dtype=np.intp), decision, codes, **details)
        return self._snapshot(seen)

    def _serve_decide_offer(
        self,
        seen: Message,
        offer: str,
        decision: str,
        label: list[int] | None = None,
        tag: int | None = None,
        **details: Any,
    ) -> Message:
        """`label` is the class to relabel to. `tag` narrows an accept to that tag."""
        session, positions = self._session, self._offers[offer]
        codes = None if label is None else session.store.codec.from_members(label)
        if decision == "accept" and tag is not None:
            codes = session.store.state.codes[positions]
            codes[:, tag] = session.report.findings.suggested[positions, tag]
        session.decide(positions, decision, codes, bulk=True, **details)
        return self._snapshot(seen)

    def _serve_note(self, seen: Message, uid: str, row: int, text: str) -> Message:
        self._session.note(np.array([row]), text, uid)
        return self._snapshot(seen)

    def _serve_pairs(self) -> list[Message]:
        return unmatched.pairs(self._session.store, self._rows)

    def _serve_adopt(self, seen: Message, uid: str, rows: list[int] | None, size: int) -> Message:
        """With no `rows`, all that wait, so long as they are the `size` that the page counted."""
        store = self._session.store
        is_new = uid not in store.log.numbers
        if is_new and rows is None and size != unmatched.summary(store)["waiting"]:
            raise InputError("The waiting decisions have changed. Look at them again.")
        store.adopt(None if rows is None else np.array(rows), uid)
        return self._snapshot(seen)

    def _serve_rename(self, seen: Message, name: str) -> Message:
        self._session.rename_reviewer(name)
        return self._snapshot(seen)

    def _serve_step(
        self, seen: Message, uid: str, kind: Kind, wanted: str | None = None
    ) -> Message:
        """A page that names the `wanted` action has shown the step, and moved its own cursor."""
        # One that found nothing to undo is in no log, yet its repeat must do nothing either.
        if uid not in self._steps:
            positions = self._session.step(kind, uid, wanted)
            offsets = np.flatnonzero(np.isin(self._session.listing.positions, positions))
            self._steps[uid] = int(offsets[0]) if len(offsets) and not wanted else None
        return self._snapshot(seen, self._steps[uid])

    def _first_waiting(self, start: int = 0, otherwise: int = 0) -> int:
        """The offset of the first undecided row from `start` on."""
        listing = self._session.listing
        is_waiting = listing.is_waiting(listing.positions[start:])
        return start + int(is_waiting.argmax()) if is_waiting.any() else otherwise

    def _snapshot(self, seen: Message, cursor: int | None = None) -> Message:
        self._is_watched = True
        session = self._session
        snapshot = {
            "status": status.status(session),
            "listing": status.listing(session),
            "showsRows": self._shows_rows(),
            "verdicts": self._rows.verdicts(seen["positions"]),
            "cursor": cursor,
        }
        if cursor is not None or seen["version"] != session.listing.version:
            snapshot["page"] = self._rows.page(cursor or 0)
        decided = session.store.state.decided
        if session.report.is_multilabel:
            return snapshot | {"decidedTags": tag_counts(session.report, decided)}
        given, likely = seen["window"] or self._joint.first_window()
        return snapshot | {"joint": self._joint.window(given, likely, decided)}
