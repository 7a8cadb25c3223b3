"""Checked changes, as users hold them."""

import uuid
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.review.proposals import SAMPLE_SIZE, Draw, Gain, Outcome, Proposals
from clwidgets.review.session import ReviewSession
from clwidgets.wording import check_count, counted


class Proposal:
    """Changes to undecided rows, and the random sample of them that a person is to check.

    `Review.propose` makes it. It follows the review, so `gain` appears once the sample is decided.
    """

    def __init__(self, session: ReviewSession, uid: str) -> None:
        self._session, self.uid = session, uid

    @property
    def changes(self) -> pd.DataFrame:
        """Every change, sampled or not, in the data's order: `label` and `proposed_label`."""
        with self._session.working() as session:
            draw = session.proposals.find(self.uid)
            return changes_table(session, draw, np.argsort(draw.positions))

    @property
    def sample(self) -> pd.DataFrame:
        """The changes to check, in random order. Decide each row on its own, or use `record`."""
        with self._session.working() as session:
            draw = session.proposals.find(self.uid)
            return changes_table(session, draw, np.arange(draw.n_sampled))

    @property
    def gain(self) -> Gain | None:
        """The errors that the other changes would remove, net: `estimate`, `low` and `high`.

        It is None until the sample is decided.
        """
        with self._session.working() as session:
            outcome = session.proposals.outcome(session.proposals.find(self.uid))
            return outcome and outcome.gain

    def extend(self, n: int = SAMPLE_SIZE) -> pd.DataFrame:
        """Add `n` more of the changes to the sample, and return those rows.

        It is for a sample that leans the right way but did not pass. Each further look has to show
        a little more, so that luck cannot be tried until it turns.
        """
        check_count("extend", n, least=1)
        with self._session.working() as session:
            n_before = session.proposals.find(self.uid).n_sampled
            session.extend_proposal(self.uid, n, uuid.uuid4().hex)
            return self.sample.iloc[n_before:]

    def __repr__(self) -> str:
        with self._session.working() as session:
            return describe(session.proposals, session.proposals.find(self.uid))


def changes_table(session: ReviewSession, draw: Draw, places: Ints) -> pd.DataFrame:
    labels, rows = session.report.labels, draw.positions[places]
    columns: dict[str, Any] = {
        "label": session.report.rows_at(rows)["given_label"].array,
        "proposed_label": labels.decode(draw.codes[places]),
    }
    return pd.DataFrame(columns, index=session.report.data.index[rows])


def describe(proposals: Proposals, draw: Draw) -> str:
    """Where a proposal stands, in words that suit Python and the screen alike."""
    n_changes, outcome = len(draw.positions), proposals.outcome(draw)
    if n_changes == 0:
        if draw.source != "model":
            return "These labels change no undecided row."
        return "The model is sure of no change yet. Review more rows, which teaches it."
    if outcome is None:
        sample = f"a random {draw.n_sampled:,}" if draw.n_sampled < n_changes else "them all"
        return f"{counted(n_changes, 'change')} proposed. Check {sample} to see whether they help."
    if n_applied := int(proposals.applied(draw).sum()):
        return _success(outcome, n_applied, is_applied=True)
    if len(outcome.supported):
        return _success(outcome, len(outcome.supported), is_applied=False)
    if outcome.n_open == 0:
        return "Every proposed change has been decided, so none is left to apply."
    return _failure(outcome, draw)


def _success(outcome: Outcome, n_rows: int, *, is_applied: bool) -> str:
    gain = _in_round_numbers(outcome.supported_gain, n_rows)
    if outcome.accuracy and outcome.n_filled == n_rows:
        share = "{:.0%} of them right ({:.0%} to {:.0%})".format(*outcome.accuracy)
        rows = counted(n_rows, "row")
        return (
            f"{'Labelled' if is_applied else 'The check supports labelling'} {rows}, about {share}."
        )
    labels = counted(n_rows, "label")
    sentence = (
        f"Changed {labels}. That removes" if is_applied else f"Changing {labels} would remove"
    )
    if not outcome.accuracy:
        return f"{sentence} {gain}."
    share = "{:.0%} right ({:.0%} to {:.0%})".format(*outcome.accuracy)
    return f"{sentence} {gain}. That includes {outcome.n_filled:,} missing labels, about {share}."


def _failure(outcome: Outcome, draw: Draw) -> str:
    tally = outcome.tally
    found = f"{tally.fixed:,} fixed a label and {tally.spoilt:,} spoilt one"
    found += f", with {tally.unknown:,} unsure" * bool(tally.unknown)
    if outcome.more_looks:
        advice = f"About {outcome.more_looks:,} more checks may settle it."
    elif tally.unknown and tally.fixed > tally.spoilt:
        advice = "Deciding the unsure rows may settle it."
    elif draw.source == "model":
        advice = "Review more rows, which teaches the model, and then try again."
    else:
        advice = "Leave these labels out, or propose only the surer ones."
    return (
        f"Of {tally.sampled:,} checked changes, {found}. That does not show that the other "
        f"{outcome.n_open:,} would help, so they are not made. {advice}"
    )


def _in_round_numbers(gain: Gain, most: int) -> str:
    """The bounds are rounded outward, so that the sentence claims no more than they do."""
    step = 10 if gain.low >= 100 else 1
    low, high = gain.low // step * step, min(-(-gain.high // step) * step, most)
    return repr(Gain(min(round(gain.estimate / step) * step, high), low, high))
