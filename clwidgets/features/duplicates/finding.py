"""What rows are compared by: their photographs, else their texts, else all their cells."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.data import Data
from clwidgets.data.ids import FEWEST_ROWS, is_evident_id, is_id
from clwidgets.data.images.decoding import Images
from clwidgets.features.duplicates.groups import NO_PAIRS, Copies, first_alike
from clwidgets.features.duplicates.records import are_sparse_copies, record_copies
from clwidgets.features.duplicates.texts import bare_texts, near_texts, word_counts
from clwidgets.features.duplicates.vectors import near_vectors
from clwidgets.features.encoding import Features
from clwidgets.features.pipelines import MAX_DENSE_COLUMNS
from clwidgets.features.roles import MAX_LEVELS, holds_items
from clwidgets.features.row_groups import number_rows

# A text that more rows share is a stock phrase.
STOCK_ROWS = 20
NEARLY_UNIQUE = 0.9
SHORT_TEXT = 40


def find_copies(data: Data, encoded: Callable[[], Features], codes: Ints, n_first: int) -> Copies:
    """`codes` are the rows' labels, or -1. Ids may start again after `n_first` rows.

    Texts are compared as they stand, so that they need not be `encoded` first.
    """
    if data.photographs:
        return _photograph_copies(data, encoded(), codes)
    tidy = data.features()
    if isinstance(tidy, list):
        return _text_copies(pd.DataFrame({"text": tidy}, dtype=object), ["text"])
    if sparse.issparse(tidy) and tidy.shape[1] > MAX_DENSE_COLUMNS:
        keys, is_filled = number_rows(tidy), (tidy != 0).getnnz(axis=1) > 0
        exact = Copies(first_alike(keys, is_filled & are_sparse_copies(tidy, keys)), NO_PAIRS)
        return _with_near(
            exact, keys, is_filled, lambda rows: near_texts([tidy[rows].astype(np.float32)])
        )
    if tidy.ndim > 2:
        is_filled = np.array([np.nan_to_num(image).any() for image in tidy])
        exact = Copies(first_alike(number_rows(tidy), is_filled), NO_PAIRS)
        return _with_near_vectors(exact, _dense_part(encoded()), is_filled, codes)
    table = pd.DataFrame(tidy.toarray() if sparse.issparse(tidy) else tidy, copy=False)
    if ids := [name for name, column in table.items() if _is_id(column, n_first)]:
        table = table.drop(columns=ids)
    is_alone = table.shape[1] == 1
    if texts := [name for name, column in table.items() if holds_items(column, is_alone)]:
        return _text_copies(table, texts)
    is_filled = _is_filled(table)
    return _with_near_vectors(
        record_copies(table, is_filled), _dense_part(encoded()), is_filled, codes
    )


def _photograph_copies(data: Data, features: Features, codes: Ints) -> Copies:
    columns = data.photographs.values()
    digests = [
        b"".join(filter(None, row)) for row in zip(*(c.digests for c in columns), strict=True)
    ]
    keys, is_filled = pd.factorize(pd.Series(digests))[0], np.array(list(map(bool, digests)))
    is_filled[list(features.unreadable)] = False
    items = first_alike(keys, is_filled)
    if not (vectors := features.first_columns(features.n_pictured)).size:
        # No encoder has tried the files, and empty ones are all alike.
        shared = np.flatnonzero(np.bincount(items) > 1).tolist()
        broken = [row for row in shared if not any(_opens(images, row) for images in columns)]
        return Copies(first_alike(keys, is_filled & ~np.isin(items, broken)), NO_PAIRS)
    return _with_near(
        Copies(items, NO_PAIRS),
        keys,
        is_filled,
        lambda rows: near_vectors(vectors[rows], codes[rows]),
    )


def _opens(images: Images, row: int) -> bool:
    try:
        images.open(row, 1)
    except Exception:  # Decoders raise all sorts on a damaged file.
        return False
    return True


def _text_copies(table: pd.DataFrame, names: list[Any]) -> Copies:
    """A text names its item whatever stands beside it, unless other items could well share it."""
    texts = table[names].fillna("")
    bare = pd.DataFrame({name: bare_texts(column) for name, column in texts.items()}, dtype=object)
    keys = number_rows(bare)
    lengths = sum(column.str.len().to_numpy() for _, column in bare.items())
    sizes, is_telling = np.bincount(keys), np.asarray(lengths) > 0
    items: Ints = np.arange(len(table))
    if table.shape[1] > len(names):
        is_telling &= sizes[keys] <= STOCK_ROWS
        is_measured = (table.select_dtypes(float).nunique() > MAX_LEVELS).any()
        if is_measured and len(sizes) < NEARLY_UNIQUE * len(keys):
            is_telling &= lengths > SHORT_TEXT
        if not is_telling.all():
            cells = table.drop(columns=names).assign(**{names[0]: keys})
            items = record_copies(cells, _is_filled(table)).items
    elif np.median(sizes) > STOCK_ROWS:
        return Copies(items, NO_PAIRS)
    exact = Copies(np.where(is_telling, first_alike(keys, is_telling), items), NO_PAIRS)

    def near(rows: Ints) -> Ints:
        return near_texts([word_counts(column.iloc[rows]) for _, column in texts.items()])

    return _with_near(exact, keys, is_telling, near)


def _with_near_vectors(copies: Copies, points: Any, is_filled: Mask, codes: Ints) -> Copies:
    keys = number_rows(points)
    return _with_near(copies, keys, is_filled, lambda rows: near_vectors(points[rows], codes[rows]))


def _with_near(copies: Copies, keys: Ints, among: Mask, near: Callable[[Ints], Ints]) -> Copies:
    """One row is searched for each key, or a row's neighbours could all be its own twins."""
    rows = np.flatnonzero(among & (first_alike(keys, among) == np.arange(len(keys))))
    pairs = copies.items[rows[near(rows)]] if len(rows) > 1 else NO_PAIRS
    return Copies(copies.items, np.hstack([copies.pairs, pairs]))


def _dense_part(features: Features) -> Any:
    return features.first_columns(features.n_dense)


def _is_filled(table: pd.DataFrame) -> Mask:
    return (table.notna() & (table != 0)).any(axis=1).to_numpy()


def _is_id(column: pd.Series, n_first: int) -> bool:
    if column.dtype.kind in "iubf":
        column = column.astype(float)
        if (column.iloc[:100] % 1 > 0).any():
            return False
    numbered = max(column.iloc[:n_first], column.iloc[n_first:], key=len)
    return is_evident_id(numbered) if len(numbered) < FEWEST_ROWS else is_id(numbered)
