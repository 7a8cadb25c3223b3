"""What the review's header shows."""

from dataclasses import asdict

import numpy as np

from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.location import caveat
from clwidgets.review.storage.records import Kind
from clwidgets.widgets import unmatched
from clwidgets.widgets.base import Message
from clwidgets.widgets.encoding import to_text

_STEPS: tuple[Kind, ...] = ("undo", "redo")
_RECENT = 20
_CURVE_POINTS = 60


def totals(session: ReviewSession) -> Message:
    report = session.report
    labelled = report.labels.labelled
    n_labelled = np.count_nonzero(labelled)
    return {
        "rows": len(labelled),
        "suspected": np.count_nonzero(report.findings.is_issue),
        "unlabelled": len(labelled) - n_labelled,
        "uncounted": 0 if report.is_multilabel else n_labelled - report.findings.counts.sum(),
        "agreement": report.agreement,
    }


def status(session: ReviewSession) -> Message:
    """Sent with every decision, so nothing here may read all the rows' probabilities."""
    store = session.store
    decided = store.state.decided
    was_error = store.state.was_error[session.queue.reviewed_singly()]
    found = np.append(0, np.cumsum(was_error))
    reviewed = np.unique(np.linspace(0, len(was_error), _CURVE_POINTS).astype(int))
    return {
        "revision": store.revision,
        "file": to_text(store.path.name),
        "folder": to_text(str(store.path.parent)),
        "decided": len(decided),
        "decidedSuspects": np.count_nonzero(session.report.findings.is_issue[decided]),
        "unmatched": unmatched.summary(store),
        "reviewer": to_text(store.author.name),
        "caveat": caveat(store.path),
        "conflicts": len(store.state.conflicts),
        "next": {kind: store.undo_stack.next_to(kind) for kind in _STEPS},
        "warnings": [to_text(text) for text in session.report.warnings],
        "recent": was_error[-_RECENT:],
        "curve": np.column_stack([reviewed, found[reviewed]]),
    }


def listing(session: ReviewSession) -> Message:
    positions = session.listing.positions
    return {
        "version": session.listing.version,
        "query": asdict(session.listing.query),
        "total": len(positions),
        "waiting": np.count_nonzero(session.listing.is_waiting(positions)),
        "score": session.report.score,
        "aggregator": getattr(session.report, "aggregator", None),
    }


def outlook(session: ReviewSession) -> Message:
    """The slower figures, which the page asks for when the reviewer pauses."""
    remaining, sample = session.errors_left.remaining(), session.errors_left.latest_sample()
    return {
        "estimate": round(remaining.estimate),
        "low": remaining.low,
        "high": remaining.high,
        "sampleSize": remaining.sample_size,
        "awaitingCheck": np.count_nonzero(session.store.state.awaits_check(sample)),
        "hasBetterOrder": session.listing.has_better_order(),
    }
