"""Rows that fit no class."""

from typing import Any, NamedTuple

import numpy as np

from clwidgets.core.arrays import Floats, Mask


class Outliers(NamedTuple):
    score: Floats
    """(N,) Higher where the row fits no class. NaN where it has nothing to be judged by."""
    flagged: Mask


def find_outliers(matrix: Any) -> Outliers:
    from sklearn.neighbors import NearestNeighbors

    search = NearestNeighbors(n_neighbors=min(10, matrix.shape[0] - 1)).fit(matrix)
    distances = search.kneighbors()[0].mean(axis=1)
    score = (distances - np.median(distances)) / (distances.std() or 1)
    return Outliers(score, score > 3)
