"""The copies among tidy features, for callers that hold those and not their `Data`."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.data.data import read_data
from clwidgets.features.copies.groups import NO_PAIRS, Copies, copy_groups, first_alike, fold_groups
from clwidgets.labels.target import Target


def group_near_copies(features: Any, labels: Target) -> Ints | None:
    return fold_groups(copy_groups(_search(features, labels, None)))


def group_copies(features: Any, n_numbered: int) -> Ints | None:
    """The exact ones only. Ids may start again after the first `n_numbered` rows."""
    return fold_groups(copy_groups(_search(features, None, n_numbered)._replace(pairs=NO_PAIRS)))


def _search(features: Any, labels: Target | None, n_numbered: int | None) -> Copies:
    from clwidgets.features.copies.finding import find_copies

    for _, column in features.items() if isinstance(features, pd.DataFrame) else ():
        if pd.api.types.infer_dtype(column) == "bytes":  # the digests of photographs
            return Copies(first_alike(np.asarray(pd.factorize(column)[0])), NO_PAIRS)
    return find_copies(read_data(features).numbered_within(slice(n_numbered)), labels)
