"""Checked changes, as the page receives them."""

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.protocol.review.messages import Fixing, Label, Proposal
from clwidgets.review.fixing import describe
from clwidgets.review.proposals import SAMPLE_SIZE, Draw
from clwidgets.review.queue import RECENT
from clwidgets.review.session import ReviewSession


def fixing(session: ReviewSession) -> Fixing:
    """From the last ranking that was finished, so that nothing waits for a fit."""
    ranking, labelled = session.queue.latest, session.report.labels.labelled
    # A decision on a row with no label tests no suspect, but teaches the model.
    n_filled = np.count_nonzero(~labelled[ranking.taught_by])
    is_tested = session.queue.is_tested(ranking.taught_by) or bool(
        n_filled >= RECENT or len(ranking.taught_by) >= SAMPLE_SIZE
    )
    rows, _, expected = session.proposals.learnt_changes(ranking) if is_tested else ((), (), 0)
    draw = session.proposals.latest()
    return {
        "isTested": is_tested,
        "changes": len(rows),
        "expected": round(expected),
        "proposal": _progress(session, draw) if draw else None,
    }


def options(session: ReviewSession, positions: Ints) -> list[list[Label]]:
    """The given and the proposed label of each sampled row, in an order that hides which is which.

    For a row with no label, the model's next choice stands in.
    """
    draw, report = session.proposals.latest(), session.report
    if draw is None or not len(positions):
        return [[[], []] for _ in positions]
    places = {row: place for place, row in enumerate(draw.sample.tolist())}
    found = []
    for row, chances in zip(positions.tolist(), report.probabilities.take(positions), strict=True):
        given = report.labels.members(report.labels.codes[row])
        proposed = report.labels.members(draw.codes[places[row]]) if row in places else given
        if not report.labels.labelled[row]:
            given = _next_choice(proposed, chances, are_tags=report.is_multilabel)
        found.append(sorted([given, proposed]))
    return found


def _next_choice(proposed: Label, chances: Floats, *, are_tags: bool) -> Label:
    if are_tags:
        return sorted({*proposed} ^ {int(np.abs(chances - 0.5).argmin())})
    return [next(code for code in np.argsort(-chances).tolist() if code not in proposed)]


def _progress(session: ReviewSession, draw: Draw) -> Proposal | None:
    state, proposals = session.store.state, session.proposals
    outcome, n_applied = proposals.outcome(draw), int(proposals.applied(draw).sum())
    n_supported = len(outcome.supported) if outcome else 0
    is_later = (state.holder > draw.number) & ~state.is_bulk & (state.drawn < 0)
    is_later[draw.sample] = False
    if outcome and (n_applied or not n_supported) and is_later.sum() >= RECENT:
        return None
    return {
        "uid": draw.uid,
        "sampled": draw.n_sampled,
        "awaiting": int(np.count_nonzero(~state.answered()[draw.sample])),
        "supported": n_supported,
        "applied": n_applied,
        "moreLooks": outcome.more_looks if outcome else 0,
        "summary": describe(proposals, draw),
    }
