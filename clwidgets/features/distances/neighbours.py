"""The rows that lie nearest to a row, in the features that the model read."""

import numpy as np
from scipy import sparse

from clwidgets.core.arrays import Floats, Ints
from clwidgets.errors import InputError
from clwidgets.features.encoding import Features


class Neighbours:
    """One pass over the matrix for each question, which is quick enough to need no index."""

    def __init__(self, features: Features) -> None:
        from sklearn.utils.extmath import row_norms

        self._matrix = features.matrix
        self._lengths = row_norms(self._matrix, squared=True).astype(float)
        # A row with no words, or no image, sits in the middle, and would be near to every other.
        self._lengths[list(features.unreadable)] = np.inf
        if sparse.issparse(self._matrix) or not self._lengths.any():
            self._lengths[self._lengths == 0] = np.inf

    def nearest(self, position: int, n_rows: int) -> tuple[Ints, Floats]:
        """Up to that many other rows, nearest first, and their Euclidean distances."""
        if np.isinf(self._lengths[position]):
            raise InputError(
                "This row has no features to compare. With y_proba, photographs need "
                'encoder="pretrained".'
            )
        row = self._matrix[[position]]
        row = (row.toarray() if sparse.issparse(row) else row).ravel()
        squares = self._lengths + self._lengths[position] - 2 * (self._matrix @ row)
        squares[position] = np.inf
        rows = np.argpartition(squares, min(n_rows, len(squares) - 1))[:n_rows]
        rows = rows[np.lexsort((rows, squares[rows]))]
        rows = rows[np.isfinite(squares[rows])]
        return rows, np.sqrt(squares[rows].clip(0))
