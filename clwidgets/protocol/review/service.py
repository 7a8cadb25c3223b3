"""The service that answers a review's requests. Those that save something are here."""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError
from clwidgets.protocol.review import messages, unmatched
from clwidgets.protocol.review.browsing import BrowsingService, check_range
from clwidgets.protocol.review.messages import (
    Decision,
    Label,
    Seen,
    Snapshot,
    Step,
)
from clwidgets.protocol.review.presentation import Offer
from clwidgets.protocol.service import Emit, request
from clwidgets.review.decisions import copies
from clwidgets.review.lists.tags import decided_tags
from clwidgets.review.proposals import SAMPLE_SIZE, Source
from clwidgets.review.review import Review
from clwidgets.wording import check_count

_OPEN_OFFERS = 8


class ReviewService(BrowsingService):
    """Each request that saves has a `uid`, which makes a second delivery harmless."""

    def __init__(self, review: Review, emit: Emit) -> None:
        super().__init__(review, emit)
        self._steps: dict[str, int | None] = {}

    @request
    def spot_check(self, seen: Seen, uid: str, size: int) -> Snapshot:
        self._session.draw_spot_check(size, int(uid, 16), uid)
        return self._snapshot(seen)

    @request
    def drop_spot_check(self, seen: Seen, uid: str) -> Snapshot:
        self._session.drop_spot_check(uid)
        return self._snapshot(seen, self._first_waiting())

    @request
    def propose(
        self, seen: Seen, uid: str, offer: str | None = None, label: Label | None = None
    ) -> Snapshot:
        """Draw a sample of the learnt changes, or of those to an `offer`: its suggestions, or one
        `label` for all its rows.
        """
        session = self._session
        if offer is None:
            rows, codes, _ = session.proposals.learnt_changes(session.queue.latest)
        else:
            rows, _, codes, _ = self._offer(offer)
        if label is not None:
            codes = np.broadcast_to(self._codes(label), codes.shape)
        source: Source = "model" if label is None else "proposed labels"
        session.propose(source, rows, codes, SAMPLE_SIZE, int(uid, 16), uid)
        return self._snapshot(seen, self._first_waiting())

    @request
    def extend(self, seen: Seen, uid: str, proposal: str, size: int) -> Snapshot:
        check_count("extend", size, least=1)
        self._session.extend_proposal(proposal, size, uid)
        return self._snapshot(seen, self._first_waiting())

    @request
    def apply(self, seen: Seen, uid: str, proposal: str) -> Snapshot:
        proposals = self._session.proposals
        proposals.apply(proposals.find(proposal), uid)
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
        if offer not in shown.offers:
            shown.offers[offer] = self._set_aside(rows)
            self._session.store.mark_seen(rows)
        return len(shown.offers[offer].positions)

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
        tag: int | None = None,
        note: str = "",
        blind: bool = False,
    ) -> Snapshot:
        """`labels` are what the page showed that each row would become, perhaps for one `tag`.

        `as_of` is the revision up to which the reviewer chose to overrule the decisions on each.
        A `blind` page was not told which label is the given one.
        """
        store, positions = self._session.store, self._positions(rows)
        if uid not in store.log.numbers:
            self._check_classes(classes_key)
            is_hidden = self._session.listing.are_second_looks(positions)
            store.mark_seen(rows, np.where(is_hidden, 0, as_of))
            codes = np.array([self._codes(label) for label in labels])
            listed = self._session.listing.opinions.suggested[positions]
            suggested = codes if decision == "accept" and tag is None else listed
            if blind:
                target = self._session.report.labels
                suggested = target.codes[positions]
                codes = codes if decision == "relabel" else suggested
                is_kept = target.labelled[positions].all() and np.array_equal(codes, suggested)
                decision = "reject" if is_kept and decision == "relabel" else decision
            self._session.decide(
                positions, decision, codes, suggested, tag=tag, note=note, bulk=bulk, uid=uid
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
            (position,) = self._positions([row])
            decide(session.report, session.store, position, self._codes(label), uid)
        return self._snapshot(seen)

    @request
    def change_class(
        self, seen: Seen, uid: str, old: int | None, new: str | int, classes_key: int
    ) -> Snapshot:
        """Add a class, or rename the `old` one. `new` is typed text, or a class to merge into."""
        session, classes = self._session, self._session.report.classes
        if uid not in session.store.log.numbers:
            self._check_classes(classes_key)
            check_range("class", [c for c in (old, new) if isinstance(c, int)], len(classes))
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
        """`label` is the class to relabel to. `tag` narrows accepting or keeping to that tag."""
        if uid not in self._session.store.log.numbers:
            positions, kept, accepted, suggested = self._offer(offer)
            codes = kept.copy()
            if label is not None:
                codes[:] = self._codes(label)
            elif decision == "accept":
                part = np.s_[:] if tag is None else np.s_[:, tag]
                codes[part] = accepted[part]
            self._session.decide(
                positions, decision, codes, suggested, tag=tag, note=note, bulk=True, uid=uid
            )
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
        if is_new and rows is None and size != unmatched.summary(store, self._word)["waiting"]:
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

    def _offer(self, name: str) -> Offer:
        if name not in self._shown.offers:
            raise InputError("The list has changed. Discard this, and decide again.")
        return self._shown.offers[name]

    def _set_aside(self, rows: Ints) -> Offer:
        report, store, listing = self._session.report, self._session.store, self._session.listing
        suggested = listing.opinions.suggested[rows]
        if not report.is_multilabel:
            given = report.labels.codes[rows]
            return Offer(rows, given, np.where(suggested < 0, given, suggested), suggested)
        is_settled = decided_tags(report, store, rows) & listing.is_undecided(rows)[:, None]
        tags = store.state.codes[rows]
        return Offer(rows, tags, np.where(is_settled, tags, suggested), suggested)

    def _check_classes(self, key: int) -> None:
        if key != self._shown.classes_key:
            raise InputError("The classes have changed. Discard this, and decide again.")

    def _codes(self, label: Label) -> Any:
        check_range("class", label, len(self._session.report.classes))
        return self._session.report.labels.from_members(label)
