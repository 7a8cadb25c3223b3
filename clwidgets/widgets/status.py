"""What the review's header shows."""

from dataclasses import asdict

import numpy as np

from clwidgets.review.desk import Desk
from clwidgets.widgets.base import Message
from clwidgets.widgets.encoding import to_text

_RECENT = 20
_CURVE_POINTS = 60


def totals(desk: Desk) -> Message:
    report = desk.report
    labelled = report.labels.labelled
    n_labelled = np.count_nonzero(labelled)
    return {
        "rows": len(labelled),
        "suspected": np.count_nonzero(report.findings.is_issue),
        "unlabelled": len(labelled) - n_labelled,
        "uncounted": 0 if report.is_multilabel else n_labelled - report.findings.counts.sum(),
        "agreement": report.agreement,
    }


def status(desk: Desk) -> Message:
    """Sent with every decision, so nothing here may read all the rows' probabilities."""
    ledger = desk.ledger
    decided = ledger.state.decided
    was_error = ledger.state.was_error[desk.outlook.reviewed_singly()]
    found = np.append(0, np.cumsum(was_error))
    reviewed = np.unique(np.linspace(0, len(was_error), _CURVE_POINTS).astype(int))
    return {
        "revision": ledger.revision,
        "file": to_text(ledger.path.name),
        "folder": to_text(str(ledger.path.parent)),
        "decided": len(decided),
        "decidedSuspects": np.count_nonzero(desk.report.findings.is_issue[decided]),
        "unmatched": len(ledger.unmatched.entries),
        "conflicts": len(ledger.state.conflicts),
        "canUndo": ledger.undo_stack.next_to("undo") is not None,
        "canRedo": ledger.undo_stack.next_to("redo") is not None,
        "warnings": [to_text(text) for text in (*desk.report.warnings, *ledger.warnings)],
        "recent": was_error[-_RECENT:],
        "curve": np.column_stack([reviewed, found[reviewed]]),
    }


def listing(desk: Desk) -> Message:
    positions = desk.listing.positions
    return {
        "version": desk.listing.version,
        "query": asdict(desk.listing.query),
        "total": len(positions),
        "waiting": np.count_nonzero(desk.listing.is_waiting(positions)),
        "score": desk.report.score,
        "aggregator": getattr(desk.report, "aggregator", None),
    }


def outlook(desk: Desk) -> Message:
    """The slower figures, which the page asks for when the reviewer pauses."""
    remaining, sample = desk.outlook.remaining(), desk.outlook.latest_sample()
    return {
        "estimate": round(remaining.estimate),
        "low": remaining.low,
        "high": remaining.high,
        "sampleSize": remaining.sample_size,
        "awaitingCheck": np.count_nonzero(desk.ledger.state.awaits_check(sample)),
        "hasBetterOrder": desk.listing.has_better_order(),
    }
