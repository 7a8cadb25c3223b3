"""Find the identical rows that are copies of one item.

In a table of a few categories unrelated rows are identical too, and grouping those would hide
whole regions of the data from the model.
"""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.data.containers import is_sparse
from clwidgets.features.roles import could_be_id, is_wordy
from clwidgets.features.row_groups import number_rows

# Features identify an item if a row can expect fewer twins than this by chance alone.
CHANCE_TWINS = 0.05
SAMPLE_ROWS = 2_000


def group_copies(features: Any, n_numbered: int | None = None) -> Ints | None:
    """A group number for each row of tidy features, or None if plain folds will do.

    Ids may start again after the first `n_numbered` rows, as they do in a separate test file.
    """
    if isinstance(features, pd.DataFrame) and (photographs := _photographs(features)):
        features = photographs
    elif isinstance(features, pd.DataFrame):
        numbered = features.iloc[:n_numbered]
        features = features.loc[:, [not could_be_id(column) for _, column in numbered.items()]]
    groups = number_rows(features)
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    if len(firsts) == len(groups) or not _identify_items(features, firsts, sizes):
        return None
    # So many identical rows are a default, such as a blank, and would unbalance the folds.
    is_crowd = (sizes > max(20, len(groups) / 20))[groups]
    return np.where(is_crowd, len(sizes) + np.arange(len(groups)), groups)


def _photographs(table: pd.DataFrame) -> list[str]:
    """A photograph names its item, whatever is said beside it. A row with none stands alone."""
    digests = table.loc[:, [pd.api.types.infer_dtype(c) == "bytes" for _, c in table.items()]]
    rows = () if digests.empty else digests.itertuples(index=False)
    return [b"".join(filter(None, row)).hex() or str(number) for number, row in enumerate(rows)]


def _identify_items(features: Any, firsts: Ints, sizes: Ints) -> bool:
    sample = firsts[:: len(firsts) // SAMPLE_ROWS + 1]
    if np.median(sizes) > 20:
        return False
    if isinstance(features, list) or features.ndim > 2:
        return True
    if is_sparse(features):
        return _log_chance_of_sparse_twin(features[sample]) < np.log(CHANCE_TWINS / len(firsts))
    table = features.iloc[sample] if hasattr(features, "iloc") else pd.DataFrame(features[sample])
    columns = [column for _, column in table.items()]
    if any(map(_is_text_or_measurement, columns)):
        return True
    matching = [(c.value_counts(normalize=True, dropna=False) ** 2).sum() for c in columns]
    return bool(np.log(matching).sum() < np.log(CHANCE_TWINS / len(firsts)))


def _is_text_or_measurement(column: pd.Series) -> bool:
    values = column.dropna().drop_duplicates()
    if len(values) < max(20, len(column) / 2):
        return False
    if values.dtype.kind == "f":
        return bool((values % 1 != 0).any())
    return is_wordy(values)


def _log_chance_of_sparse_twin(matrix: Any) -> float:
    """The chance that two rows have the same columns filled, were the columns independent."""
    filled = np.unique(matrix.indices, return_counts=True)[1] / matrix.shape[0]
    return float(np.log(filled**2 + (1 - filled) ** 2).sum())
