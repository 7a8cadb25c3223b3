"""The annotators, by all that the decisions have taught."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError
from clwidgets.issues.annotators import annotators_table
from clwidgets.issues.report import Report
from clwidgets.review.decisions.state import State
from clwidgets.review.learner import Ranking
from clwidgets.review.storage.records import ACCEPT, REJECT, RELABEL
from clwidgets.wording import did_you_mean


def learnt_annotators(report: Report, state: State, ranking: Ranking) -> pd.DataFrame:
    is_sure = state.checked() & state.kept
    codes = np.where(is_sure, state.codes, report.labels.codes)
    wrong = np.where(is_sure, 0, ranking.probability)
    return annotators_table(report.cast_votes(), report.probabilities, codes, wrong)


def find_annotator(report: Report, name: Any) -> int:
    names = report.cast_votes().names
    if name not in names:
        raise InputError(f"There is no annotator {name!r}. {did_you_mean(name, list(names))}")
    return int(names.get_loc(name))


def votes_of(report: Report, state: State, annotator: int) -> tuple[Ints, Ints, Ints]:
    """One annotator's rows, their votes, and the decided classes or else the consensus."""
    ballots = report.cast_votes().ballots
    theirs = np.flatnonzero(ballots.annotators == annotator)
    rows = ballots.rows[theirs]
    is_settled = np.isin(state.decision[rows], (ACCEPT, REJECT, RELABEL)) & (state.codes[rows] >= 0)
    truth = np.where(is_settled, state.codes[rows], report.consensus_codes[rows])
    return rows, ballots.codes[theirs], truth
