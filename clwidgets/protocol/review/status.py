"""What the review's header shows."""

from collections.abc import Callable
from typing import cast

import numpy as np

from clwidgets.issues.labels.diagnostics import HARD_TO_PREDICT
from clwidgets.protocol.encoding import NAME_LENGTH, to_text, values_in_words
from clwidgets.protocol.review import unmatched
from clwidgets.protocol.review.fixing import fixing
from clwidgets.protocol.review.last_action import last_action
from clwidgets.protocol.review.messages import ErrorsLeft, Listing, Query, Status, Totals
from clwidgets.review.lists.screened import unreadable_positions
from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.location import caveat

_RECENT = 20
_CURVE_POINTS = 60


def totals(session: ReviewSession) -> Totals:
    report = session.report
    labelled = report.labels.labelled
    n_labelled = int(np.count_nonzero(labelled))
    return {
        "rows": len(labelled),
        "suspected": int(np.count_nonzero(report.findings.is_issue)),
        "unlabelled": len(labelled) - n_labelled,
        "uncounted": int(np.count_nonzero(report.is_uncounted)),
        "unreadable": len(unreadable_positions(report)),
        "agreement": report.agreement,
    }


def status(session: ReviewSession, word: Callable[[str], str]) -> Status:
    """Sent with every decision, so nothing here may read all the rows' probabilities."""
    store = session.store
    was_error = store.state.was_error[session.queue.reviewed_singly()]
    found = np.append(0, np.cumsum(was_error))
    reviewed = np.unique(np.linspace(0, len(was_error), _CURVE_POINTS).astype(int))
    return {
        "revision": store.revision,
        "file": to_text(store.path.name),
        "folder": to_text(str(store.path.parent)),
        "decided": int(np.count_nonzero(store.state.is_decided & ~store.state.is_applied)),
        "unmatched": unmatched.summary(store, word),
        "reviewer": to_text(store.author.name),
        "caveat": caveat(store.path),
        "conflicts": len(store.state.conflicts),
        "next": {"undo": store.author.next_to("undo"), "redo": store.author.next_to("redo")},
        "lastAction": last_action(session),
        "warnings": [word(text) for text in _warnings(session)],
        "falseAlarms": session.queue.false_alarms,
        "recent": was_error[-_RECENT:].tolist(),
        "curve": np.column_stack([reviewed, found[reviewed]]).tolist(),
    }


def _warnings(session: ReviewSession) -> list[str]:
    """The advice to look at some suspects goes once that is done."""
    is_tested = session.queue.is_tested(session.queue.reviewed_singly())
    standing = [
        text for text in session.report.warnings if not is_tested or text != HARD_TO_PREDICT
    ]
    return standing + session.store.class_warnings


def listing(session: ReviewSession) -> Listing:
    positions, query = session.listing.positions, dict(vars(session.listing.query))
    where, like = query.pop("where"), query.pop("like")
    voter = query["annotator"]
    return {
        "version": session.listing.version,
        "query": cast(Query, query),
        "where": [(column, values_in_words(values)) for column, values in where],
        "like": None if like is None else to_text(session.report.data.row_names[like], NAME_LENGTH),
        "annotator": None
        if voter is None
        else to_text(session.report.cast_votes().names[voter], NAME_LENGTH),
        "total": len(positions),
        "waiting": int(np.count_nonzero(session.listing.is_waiting(positions))),
        "isBehind": session.listing.is_behind,
        "score": session.report.score,
        "aggregator": getattr(session.report, "aggregator", None),
    }


def errors_left(session: ReviewSession) -> ErrorsLeft:
    """The slower figures, which the page asks for when the reviewer pauses."""
    queue, sample = session.queue, session.errors_left.latest_sample()
    if queue.failure:
        raise queue.failure
    is_learning, remaining = (
        queue.learn_in_background(),
        session.errors_left.remaining(queue.latest),
    )
    return {
        "fixing": fixing(session),
        "low": remaining.low,
        "high": remaining.high,
        "sampleSize": remaining.sample_size,
        "awaitingCheck": int(np.count_nonzero(session.store.state.awaits_check(sample))),
        "isDry": queue.is_dry(),
        "isLearning": is_learning,
        "isBehind": session.listing.is_behind,
    }
