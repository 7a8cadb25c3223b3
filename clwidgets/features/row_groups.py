"""Groups of rows, as a number for each row."""

from hashlib import blake2b
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.containers import is_sparse


def number_rows(features: Any) -> Ints:
    """Equal numbers for identical rows, from 0 up."""
    if isinstance(features, pd.DataFrame):
        is_empty = features.columns.empty
        keys = features.index if is_empty else pd.util.hash_pandas_object(features, index=False)
    elif isinstance(features, list):
        keys = [" ".join(text.casefold().split()) for text in features]
    elif is_sparse(features):
        matrix = features.sorted_indices()
        spans = (slice(*ends) for ends in pairwise(matrix.indptr))
        keys = [matrix.indices[span].tobytes() + matrix.data[span].tobytes() for span in spans]
    else:
        keys = [blake2b(row.tobytes(), digest_size=16).digest() for row in features]
    return pd.factorize(pd.Series(keys, dtype=getattr(keys, "dtype", object)))[0]


def components(pairs: Ints, n_rows: int) -> Ints:
    """A number for each row, the same for all that the pairs (2, P) link."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    graph = coo_matrix((np.ones(pairs.shape[1], bool), tuple(pairs)), (n_rows, n_rows))
    return connected_components(graph, directed=False)[1]


def fill_a_class(groups: Ints, codes: Ints) -> Mask:
    """For each row, whether its group holds most of its class, and more than the row itself."""
    cell = pd.factorize(groups * (codes.max() + 1).astype(np.int64) + codes)[0]
    n_alike = np.bincount(cell)[cell]
    return (n_alike > np.bincount(codes)[codes] / 2) & (n_alike > 1)
