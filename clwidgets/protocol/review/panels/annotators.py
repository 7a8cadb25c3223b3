"""Who voted for what, and how well, as the page receives it."""

import numpy as np

from clwidgets.core.arrays import Ints
from clwidgets.core.joint import count_pairs
from clwidgets.issues.report import Report
from clwidgets.protocol.encoding import NAME_LENGTH, to_text
from clwidgets.protocol.messages import Joint
from clwidgets.protocol.review.messages import Annotator, AnnotatorSort, Votes
from clwidgets.protocol.review.panels.joint import WHOLE_UP_TO
from clwidgets.review.annotators import learnt_annotators, votes_of
from clwidgets.review.columns import contains, sort_order
from clwidgets.review.confusions import most_confused_first, ranked_confusions
from clwidgets.review.session import ReviewSession

ENOUGH_VOTES = 20
_LINES, _CLASSES = 200, 12


def totals(report: Report) -> Votes:
    votes, alpha = report.cast_votes(), report.krippendorff_alpha
    return {
        "total": len(votes.ballots.rows),
        "annotators": len(votes.names),
        "alpha": None if np.isnan(alpha) else alpha,
    }


def table(
    session: ReviewSession, sort: AnnotatorSort, descending: bool, term: str
) -> list[Annotator]:
    """The first lines. Those with too few votes have no accuracy, and are never ranked by it."""
    lines = learnt_annotators(session.report, session.store.state, session.queue.latest)
    lines = lines.reset_index(names="name")
    lines["accuracy"] = lines["accuracy"].where(lines["votes"] >= ENOUGH_VOTES)
    lines = lines.iloc[sort_order(lines[sort], descending)]
    lines = lines[contains(lines["name"].astype(str), term)] if term else lines
    return [
        {
            "number": number,
            "name": to_text(name, NAME_LENGTH),
            "votes": votes,
            "accuracy": None if np.isnan(accuracy) else accuracy,
            "low": low,
            "high": high,
        }
        for number, name, votes, accuracy, low, high in lines.iloc[:_LINES].itertuples()
    ]


def confusion(session: ReviewSession, annotator: int) -> Joint:
    """Of every class, or else of those that this annotator confuses most."""
    _, votes, truth = votes_of(session.report, session.store.state, annotator)
    counts = count_pairs(votes, truth, n_classes := len(session.report.classes))
    classes: Ints = np.arange(n_classes)
    if n_classes > WHOLE_UP_TO:
        classes = most_confused_first(ranked_confusions(counts), n_classes)[:_CLASSES]
    cells, shown = counts[np.ix_(classes, classes)].tolist(), classes.tolist()
    sizes = counts.sum(axis=1)[classes].tolist()
    return {"given": shown, "likely": shown, "counts": cells, "estimates": cells, "sizes": sizes}


def votes_on(report: Report, position: int) -> list[tuple[int, int, str]]:
    if not report.votes:
        return []
    ballots = report.votes.ballots
    own = ballots.on_row(position)
    codes, names = ballots.codes[own], report.votes.names[ballots.annotators[own]]
    sides = [(code, names[codes == code]) for code in np.unique(codes).tolist()]
    return [
        (code, len(who), ", ".join(to_text(name, NAME_LENGTH) for name in who[:_LINES]))
        for code, who in sorted(sides, key=lambda side: -len(side[1]))
    ]
