"""The cells of the confident joint that disagree, for views with no room for all of it."""

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints


def ranked_confusions(counts: Ints) -> Ints:
    """(given, likely, count) for each cell off the diagonal that has rows, fullest first."""
    given, likely = np.nonzero(counts)
    cells = np.column_stack([given, likely, counts[given, likely]])[given != likely]
    return cells[np.argsort(-cells[:, 2], kind="stable")]


def most_confused_first(confusions: Ints, n_classes: int) -> Ints:
    """Every class, in the order in which the ranked `confusions` first name it."""
    return pd.unique(np.append(confusions[:, :2].ravel(), np.arange(n_classes)))
