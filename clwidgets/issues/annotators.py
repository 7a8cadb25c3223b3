"""What the votes say of the rows, and of those who cast them."""

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints
from clwidgets.inputs.predictions.probabilities import Probabilities
from clwidgets.inputs.votes import Votes
from clwidgets.labels.target import Target


def consensus(votes: Votes, probabilities: Probabilities, labels: Target) -> tuple[Ints, Floats]:
    """(N,) Each row's class and its probability; -1 and NaN where there is no vote."""
    chances = probabilities.take(range(votes.ballots.n_rows))
    codes = labels.codes if votes.give_labels else chances.argmax(axis=1)
    has_votes, own = votes.ballots.by_row > 0, chances[np.arange(len(codes)), codes]
    return np.where(has_votes, codes, -1), np.where(has_votes, own, np.nan)


def annotators_table(
    votes: Votes, probabilities: Probabilities, codes: Ints, wrong: Floats
) -> pd.DataFrame:
    """`wrong` is the chance that each row's class is not the one in `codes`, or NaN if unknown."""
    from clwidgets.core.consensus import annotator_accuracy

    ballots, rows = votes.ballots, np.flatnonzero((codes >= 0) & ~np.isnan(wrong))
    chances = probabilities.take(range(ballots.n_rows)).astype(np.float32)
    chances[rows, codes[rows]] = 0
    chances[rows] *= (wrong[rows] / (chances[rows].sum(axis=1) + 1e-30))[:, None]
    chances[rows, codes[rows]] = 1 - wrong[rows]
    is_best = chances.argmax(axis=1)[ballots.rows] == ballots.codes
    accuracy, low, high = annotator_accuracy(ballots, chances[ballots.rows, ballots.codes], is_best)
    columns = {"votes": ballots.by_annotator, "accuracy": accuracy, "low": low, "high": high}
    return pd.DataFrame(columns, votes.names, copy=True)
