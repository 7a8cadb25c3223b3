"""What rows are compared by: their photographs, else their texts, else all their cells."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.data import Data
from clwidgets.data.images.decoding import Images
from clwidgets.data.profile import FEW_VALUES, NEARLY_UNIQUE, VARIED, ColumnProfile
from clwidgets.features.copies.cells import equal_rows, equal_sparse_rows
from clwidgets.features.copies.groups import (
    MAX_COPIES,
    NO_PAIRS,
    Copies,
    first_alike,
    number_rows,
)
from clwidgets.features.copies.texts import near_counts, text_keys, word_counts
from clwidgets.features.copies.turned import turned_copies
from clwidgets.features.copies.vectors import is_fine, near_vectors
from clwidgets.features.distances.search import FEW_TREES, MANY_TREES
from clwidgets.features.encoding import Features
from clwidgets.features.pipelines import is_wide_and_sparse, thumbnails
from clwidgets.labels.target import Target

# Beside a measurement, a text of fewer characters that recurs may be a product's name.
SHORT_TEXT = 40


def find_copies(
    data: Data, labels: Target | None, encoded: Callable[[], Features | None] = lambda: None
) -> Copies:
    """Only images have to be `encoded` for the search."""
    codes = np.full(len(data.index), -1)
    if labels:
        codes[labels.labelled] = labels.numbered(np.flatnonzero(labels.labelled))
    if data.photographs:
        return _among_photographs(list(data.photographs.values()), encoded(), codes)
    if data.frame is not None:
        return _in_table([each for each in data.feature_profiles if each.kind != "empty"], codes)
    array = data.features()
    if is_wide_and_sparse(array):
        keys = number_rows(array)
        copies = Copies(equal_sparse_rows(array, keys), NO_PAIRS)
        return copies.with_near(keys, lambda rows: near_counts([array[rows]]))
    if array.ndim > 2:
        keys = np.where([np.nan_to_num(each).any() for each in array], number_rows(array), -1)
        if (features := encoded()) and features.n_pictured:
            return _among_embeddings(keys, features, codes)
        return _among_images(keys, thumbnails(array), codes, FEW_TREES)
    table = pd.DataFrame(array.toarray() if sparse.issparse(array) else array, copy=False)
    columns = [column for _, column in table.items() if not ColumnProfile(column).is_id]
    return _by_cells(columns, np.ones(len(codes), dtype=bool), codes)


def _among_photographs(columns: list[Images], features: Features | None, codes: Ints) -> Copies:
    digests = zip(*(each.digests for each in columns), strict=True)
    keys = pd.factorize(pd.Series([b"".join(filter(None, row)) or None for row in digests]))[0]
    if features and features.n_pictured:
        keys[list(features.unreadable)] = -1
        return _among_embeddings(keys, features, codes)
    # No encoder has tried the files, and empty ones are all alike.
    shared = np.flatnonzero(np.bincount(first_alike(keys)) > 1).tolist()
    broken = [row for row in shared if not any(_opens(images, row) for images in columns)]
    return Copies(first_alike(np.where(np.isin(keys, keys[broken]), -1, keys)), NO_PAIRS)


def _opens(images: Images, row: int) -> bool:
    try:
        images.open(row, 1)
    except Exception:  # Decoders raise all sorts on a damaged file.
        return False
    return True


def _among_embeddings(keys: Ints, features: Features, codes: Ints) -> Copies:
    copies = _among_images(keys, features.first_columns(features.n_pictured), codes, MANY_TREES)
    if (sketches := features.sketches) is None:
        return copies
    return copies.with_near(keys, lambda rows: turned_copies(sketches[rows], codes[rows]))


def _among_images(keys: Ints, vectors: Any, codes: Ints, n_trees: int) -> Copies:
    copies = Copies(first_alike(keys), NO_PAIRS)
    return copies.with_near(keys, lambda rows: near_vectors(vectors[rows], codes[rows], n_trees))


def _in_table(columns: list[ColumnProfile], codes: Ints) -> Copies:
    """A text names its item whatever stands beside it. The other rows go by all their cells."""
    columns = [each for each in columns if not _differs_in_copies(each)] or columns
    texts = [each for each in columns if _names_items(each, columns)]
    parts = [part for each in columns for part in each.parts.values()]
    if not texts:
        return _by_cells(parts, np.ones(len(codes), dtype=bool), codes)
    keys = text_keys([each.values.fillna("") for each in texts])
    copies = Copies(np.arange(len(codes)), NO_PAIRS)
    sizes = np.bincount(keys + 1)
    if len(texts) < len(columns):
        keys[sizes[keys + 1] > MAX_COPIES] = -1
        copies = _by_cells(parts, keys < 0, codes)
    elif np.median(sizes) > MAX_COPIES:
        return copies
    copies = copies._replace(items=np.where(keys < 0, copies.items, first_alike(keys)))
    return copies.with_near(
        keys, lambda rows: near_counts([word_counts(t.tokens, rows) for t in texts])
    )


def _differs_in_copies(column: ColumnProfile) -> bool:
    """An id, or a time that no two rows share."""
    return column.is_id or (column.kind == "date" and column.n_distinct == column.values.count())


def _names_items(column: ColumnProfile, columns: list[ColumnProfile]) -> bool:
    if column.kind not in ("text", "category"):
        return False
    share = column.n_distinct / len(column.values)
    if len(columns) == 1:
        return share >= VARIED or column.holds_phrases or column.declared == "text"
    if not column.holds_phrases or share < VARIED:
        return False
    is_measured = any(each.kind == "number" and each.n_distinct > FEW_VALUES for each in columns)
    return not is_measured or share > NEARLY_UNIQUE or column.values.str.len().median() > SHORT_TEXT


def _by_cells(columns: list[pd.Series], among: Mask, codes: Ints) -> Copies:
    """Closeness goes by the numbers that have many values, or in a wide table by all of them."""
    cells = [column.to_numpy() for column in columns]
    among = among & np.any([pd.notna(each) & (each != 0) for each in cells], axis=0)
    copies = equal_rows(columns, among)
    numbers = [each for each in cells if each.dtype.kind in "fiub"]
    fine = list(filter(is_fine, numbers))
    if not among.any() or (len(fine) < 2 and len(numbers) < FEW_VALUES):
        return copies
    points = np.array(fine if len(fine) > 1 else numbers).T.copy()
    keys = np.where(among, number_rows(points), -1)
    return copies.with_near(keys, lambda r: near_vectors(points[r], codes[r], FEW_TREES, True))
