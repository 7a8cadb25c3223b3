"""Texts as TF-IDF of their words, word pairs and pieces of words."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse
from sklearn.preprocessing import normalize

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.profile import ColumnProfile
from clwidgets.data.tokens import Sequences

# Those of each row, and for each code a key that follows from the term's own spelling.
Terms: TypeAlias = tuple[Sequences, Ints]

MAX_TERMS = 30_000
MAX_CODE_LENGTH = 16
PIECE_LENGTHS, CODE_PIECE_LENGTHS = (4,), (1, 2, 3)
# Pieces make up for having few words. In longer texts they add only time.
MANY_WORDS = 100
# Odd, and with its bits well mixed, so that it is remote that two pieces get the same key.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def encode_texts(columns: list[ColumnProfile], sample: Ints) -> Any:
    """Rows of unit length, or None. A term counts if two of the `sample`'s rows have it."""
    kinds = (terms for column in columns for terms in _terms(column, sample))
    parts = [part for terms in kinds if (part := _tf_idf(*terms, sample)).shape[1]]
    return normalize(sparse.hstack(parts, "csr"), copy=False) if parts else None


def _terms(column: ColumnProfile, sample: Ints) -> Iterator[Terms]:
    """In a short code, case counts too."""
    tokens, spellings, words, names = column.tokens
    yield _words_and_pairs(words, names, sample)
    if column.values.iloc[sample].fillna("").str.len().quantile(0.9) <= MAX_CODE_LENGTH:
        yield _pieces(tokens, spellings, CODE_PIECE_LENGTHS)
    elif np.median(np.diff(words.starts)[sample]) <= MANY_WORDS:
        yield _pieces(tokens, pc.utf8_lower(spellings), PIECE_LENGTHS)


def _words_and_pairs(words: Sequences, names: Any, sample: Ints) -> Terms:
    recurring = np.flatnonzero(np.bincount(words.at(sample).codes) > 1)
    by_name = recurring[pc.sort_indices(names.take(recurring)).to_numpy()]
    ranks, owners = _places(by_name, len(names))[words.codes], words.owners
    firsts, seconds = ranks[:-1], ranks[1:]
    is_pair = (owners[:-1] == owners[1:]) & (firsts >= 0) & (seconds >= 0)
    keys = np.full((len(ranks), 2), -1)
    keys[:, 0] = ranks
    keys[:-1, 1] = np.where(is_pair, (firsts + np.int64(1)) * len(by_name) + seconds, -1)
    return _numbered(keys, keys >= 0, words.starts)


def _pieces(tokens: Sequences, spellings: Any, lengths: tuple[int, ...]) -> Terms:
    """The runs of so many characters in each token, which has a space at either end."""
    padded = f" {'  '.join(spellings.to_numpy(zero_copy_only=False))} "
    starts = np.append(0, np.cumsum(pc.utf8_length(spellings).to_numpy() + 2))
    characters = np.frombuffer(padded.encode("utf-32-le"), np.uint32)[: starts[-1]]
    runs = [characters.astype(np.uint64)]
    for step in range(1, max(lengths)):
        runs.append(runs[-1] * _MULTIPLIER + np.roll(characters, -step))
    keys = np.column_stack([runs[length - 1] for length in lengths])
    room = np.repeat(starts[1:], np.diff(starts)) - np.arange(len(characters))
    of_tokens, distinct = _numbered(keys, room[:, None] >= lengths, starts)
    return tokens.expanded(of_tokens), distinct


def _numbered(keys: Ints, is_term: Mask, starts: Ints) -> Terms:
    """From (n, a few) keys for the entries of some lists."""
    found = Sequences(keys.ravel(), keys.shape[1] * starts).where(is_term.ravel())
    codes, distinct = pd.factorize(found.codes)
    return Sequences(codes.astype(np.int32), found.starts), distinct


def _tf_idf(terms: Sequences, keys: Ints, sample: Ints) -> Any:
    counts = terms.counts(len(keys))
    is_sampled = np.bincount(sample, minlength=counts.shape[0]) > 0
    n_rows_with = np.diff(
        np.searchsorted(np.flatnonzero(is_sampled[counts.indices]), counts.indptr)
    )
    kept = np.flatnonzero(n_rows_with > 1)
    # Ties go by the key, so neither the order of the rows nor any other row decides the columns.
    kept = kept[np.lexsort((keys[kept], -n_rows_with[kept]))[:MAX_TERMS]]
    rarity = 1 + np.log((1 + len(sample)) / (1 + n_rows_with[kept]), dtype=np.float32)
    counts = counts[:, kept].tocsr()
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    return normalize(counts, copy=False) if len(kept) else counts


def _places(chosen: Ints, n_values: int) -> Ints:
    """For each value, its place among the `chosen`, or -1."""
    places = np.full(n_values, -1, np.int32)
    places[chosen] = np.arange(len(chosen))
    return places
