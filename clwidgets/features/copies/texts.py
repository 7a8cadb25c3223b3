"""Texts that are the same but for case, spacing and punctuation, or but for a word or so."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches

from clwidgets.core.arrays import Floats, Ints
from clwidgets.data.tokens import Tokens
from clwidgets.features.copies.groups import NO_PAIRS

# As cosine distances: one word in eight, or more if they are common ones, which weigh little.
LIMITS, ROUNDING = np.array([1 / 8, 0.1]), 1e-5
# Texts made from a template have as many others at about the same distance.
NEIGHBOURS, CONTRAST = 10, 3
N_HASHES = 16
BLOCK_PAIRS = 20_000
_NUMBER = r"^\d+(t\d+)?$"


def text_keys(columns: Sequence[pd.Series]) -> Ints:
    """Equal numbers for the rows whose texts are all equal, and -1 where they are all blank."""
    bare = zip(*(map(_bare, column) for column in columns), strict=True)
    return pd.factorize(pd.Series([row if any(row) else None for row in bare], dtype=object))[0]


def word_counts(tokens: Tokens, rows: Ints) -> Any:
    """Unlike a model's vocabulary, it keeps rare words and numbers, which tell texts apart.

    A run of numbers, such as a date and its time, is one word.
    """
    words, names = tokens.words.at(rows), tokens.word_vocabulary
    is_number = pc.match_substring_regex(names, _NUMBER).to_numpy(zero_copy_only=False)[words.codes]
    owners, is_first = words.owners, np.ones(len(is_number), dtype=bool)
    is_first[1:] = ~(is_number[1:] & is_number[:-1] & (owners[1:] == owners[:-1]))
    keys = pd.util.hash_array(names.to_numpy(zero_copy_only=False), categorize=False)
    runs = np.add.reduceat(keys[words.codes], np.flatnonzero(is_first))
    codes, distinct = pd.factorize(runs)
    return words.where(is_first)._replace(codes=codes).counts(max(1, len(distinct))).tocsr()


def near_counts(columns: Sequence[Any]) -> Ints:
    """(2, P) The rows that are near in each of these matrices of counts, the closest first."""
    columns = [counts.astype(np.float32) for counts in columns]
    if not (pairs := _candidates(sparse.hstack(columns, "csr"))).size:
        return NO_PAIRS
    plain = [normalize((counts != 0).astype(np.float32)) for counts in columns]
    weighted = [TfidfTransformer().fit_transform(counts) for counts in columns]
    distances = np.array([_distances(plain, pairs), _distances(weighted, pairs)])
    reaches = np.array([_reach(pairs, each, columns[0].shape[0]) for each in distances])
    # Where the usual text is one of a crowd, they were all made from templates.
    if np.median(reaches[1]) < CONTRAST * LIMITS[1]:
        return NO_PAIRS
    stands_out = CONTRAST * distances + ROUNDING < reaches[:, pairs].min(axis=1)
    is_near = stands_out & (distances.T <= LIMITS + ROUNDING).T
    closest = np.argsort(distances.min(axis=0), kind="stable")
    return pairs[:, closest[is_near.any(axis=0)[closest]]]


def _bare(text: str) -> str:
    """Without case, spaces or punctuation, unless that is all. A symbol or an emoji stays."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return folded.translate(_marks()) or folded.strip()


@cache
def _marks() -> dict[int, None]:
    kinds = (unicodedata.category(chr(n)) for n in range(1 << 16))
    return {n: None for n, kind in enumerate(kinds) if kind.startswith(("P", "Z", "Cc", "Cf"))}


def _candidates(counts: Any) -> Ints:
    """(2, P) The pairs worth comparing, by MinHash, in a time that follows the number of words.

    Each hash picks one of a row's words, the rarer the likelier, and near rows mostly pick the
    same. Sorted by a few of their picks, they are next to each other.
    """
    rows, random = np.flatnonzero(counts.getnnz(axis=1)), np.random.default_rng(0)
    if len(rows) < 2:
        return NO_PAIRS
    rarity = np.sqrt(1 + np.log((1 + counts.shape[0]) / (1 + counts.getnnz(axis=0))))
    draws = ((random.exponential(size=len(rarity)) / rarity).astype("f") for _ in range(N_HASHES))
    picks = np.array([np.minimum.reduceat(d[counts.indices], counts.indptr[rows]) for d in draws])
    by_row, totals, found = picks.T.copy(), pd.factorize(picks.sum(axis=0))[0], []
    for first in range(N_HASHES):
        keys = picks[(first + np.array([7, 3, 1, 0])) % N_HASHES]
        # Ties go by chance, and every other time by all the picks first.
        order = np.lexsort([random.random(len(rows)) + totals * (first % 2), *keys])
        ordered = by_row[order]
        for step in (1, 2, 3):
            is_alike = (ordered[:-step] == ordered[step:]).sum(axis=1) > N_HASHES / 3
            low, high = np.sort([order[:-step][is_alike], order[step:][is_alike]], axis=0)
            found.append(low * len(rows) + high)
    return rows[np.array(np.divmod(pd.unique(np.concatenate(found)), len(rows)))]


def _distances(columns: list[Any], pairs: Ints) -> Floats:
    """(P,) By the cosine, in the column where they differ most. Two empty texts are equal."""
    distances = np.zeros(pairs.shape[1])
    for matrix in columns:
        blocks = (pairs[:, span] for span in gen_batches(pairs.shape[1], BLOCK_PAIRS))
        cosines = np.ravel(np.vstack([matrix[a].multiply(matrix[b]).sum(1) for a, b in blocks]))
        distances = np.maximum(distances, matrix.getnnz(axis=1)[pairs].any(axis=0) - cosines)
    return distances


def _reach(pairs: Ints, distances: Floats, n_rows: int) -> Floats:
    """Each row's distance to the last of its neighbours, or 1 if it is paired with fewer."""
    rows, both = pairs.ravel(), np.tile(distances, 2)
    sizes, ordered = np.bincount(rows, minlength=n_rows), both[np.lexsort((both, rows))]
    lasts = (np.cumsum(sizes) - sizes + NEIGHBOURS - 1).clip(max=len(rows) - 1)
    return np.where(sizes >= NEIGHBOURS, ordered[lasts], 1)
