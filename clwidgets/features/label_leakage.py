"""Find measurements and texts that give the label away. A model repeats the errors that they hold.

A column of a few values that does so is a recoding, which was found when X was read.
"""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.inputs.recodings import FINER_VALUES_A_CLASS
from clwidgets.wording import listed

SAMPLE_ROWS = 2_000
ROWS_PER_CLASS = 10


def warn_of_label_leakage(features: Any, codes: Ints, classes: list[Any]) -> list[str]:
    """Look at each column of a tidy table or a two-dimensional array."""
    is_table = isinstance(features, pd.DataFrame)
    if not is_table and not (isinstance(features, np.ndarray) and features.ndim == 2):
        return []
    n_rows = max(SAMPLE_ROWS, ROWS_PER_CLASS * len(classes))
    # Shuffled, or ties in a column would inherit the order of a table sorted by label.
    sample = np.random.default_rng(0).permutation(np.flatnonzero(codes >= 0))[:n_rows]
    if len(sample) < ROWS_PER_CLASS * len(np.unique(codes[sample])):
        return []
    table = features.iloc[sample] if is_table else pd.DataFrame(features[sample])
    names = [name for name, column in table.items() if _gives_away(column, codes[sample], classes)]
    if not names:
        return []
    return [
        f"The column {listed(names)} alone predicts nearly every label. If it was derived from "
        "the label, it gives the label away and hides wrong ones: leave it out "
        f"{'with features=' if is_table else 'of X'}."
    ]


def _gives_away(column: pd.Series, codes: Ints, classes: list[Any]) -> bool:
    sizes = np.bincount(codes)
    n_classes, allowed_misses = int(np.count_nonzero(sizes)), (len(codes) - sizes.max()) // 100
    if column.nunique() <= FINER_VALUES_A_CLASS * n_classes:
        return False
    if column.dtype.kind in "fiubM":
        in_order = codes[np.argsort(column.to_numpy(), kind="stable")]
        return bool(np.count_nonzero(np.diff(in_order)) < n_classes + allowed_misses)
    texts = [str(text).casefold() for text in column]
    names = [str(value).casefold() for value in classes]
    misses = _count_misses(texts, [names[code] for code in codes])
    by_chance = _count_misses(texts, [names[code] for code in np.roll(codes, 1)])
    return misses <= allowed_misses and misses < by_chance / 10


def _count_misses(texts: list[str], names: list[str]) -> int:
    return sum(name not in text for text, name in zip(texts, names, strict=True))
