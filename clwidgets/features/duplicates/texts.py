"""Texts that are the same but for case, spacing and punctuation, or but for a word or so."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from clwidgets.core.arrays import Floats, Ints
from clwidgets.data.profile import UNSPACED
from clwidgets.features.distances.search import BLOCK_VALUES, neighbours
from clwidgets.features.duplicates.groups import NO_PAIRS
from clwidgets.features.words import MAX_CHARACTERS

NEIGHBOURS = 10
# As cosine distances: one word in eight, or more if they are common ones, which weigh little.
PLAIN_LIMIT, WEIGHTED_LIMIT = 1 / 8 + 1e-6, 0.1
# Texts made from a template have as many others at about the same distance.
CONTRAST = 3
SKETCH_WIDTH, SKETCH_REPEATS = 256, 4
_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")


def bare_texts(texts: Sequence[str]) -> list[str]:
    """Without case, spaces or punctuation, unless that is all. A symbol or an emoji stays."""
    folded = (unicodedata.normalize("NFKC", text).casefold() for text in texts)
    return [text.translate(_marks()) or text.strip() for text in folded]


def word_counts(texts: Sequence[str]) -> Any:
    """Unlike a model's vocabulary, it keeps rare words and numbers, which tell texts apart."""
    return HashingVectorizer(
        analyzer=_words, alternate_sign=False, norm=None, dtype=np.float32
    ).transform(texts)


def near_texts(columns: Sequence[Any]) -> Ints:
    """(2, P) The rows that are near in each of these matrices of counts, the closest first."""
    n_rows = columns[0].shape[0]
    if not any(counts.nnz for counts in columns):
        return NO_PAIRS
    plain = [normalize((counts != 0).astype(np.float32)) for counts in columns]
    weighted = [normalize(counts @ _rarity(counts)) for counts in columns]
    others = neighbours(_sketch(sparse.hstack([*plain, *weighted], "csr")), NEIGHBOURS)[1]
    closeness = np.full(others.shape, np.inf)
    for matrices, limit in [(plain, PLAIN_LIMIT), (weighted, WEIGHTED_LIMIT)]:
        distances = np.max([_distances(matrix, others) for matrix in matrices], axis=0)
        reach = distances.max(axis=1) if others.shape[1] == NEIGHBOURS else np.ones(n_rows)
        # A text beside a crowd is near to it, but the crowd's own reach is short.
        stands_out = CONTRAST * distances < np.minimum(reach[:, None], reach[others])
        closeness = np.fmin(
            closeness, np.where(stands_out & (distances <= limit), distances, np.inf)
        )
    has_words = sum(counts.getnnz(axis=1) for counts in columns) > 0
    rows, ranks = np.nonzero(np.isfinite(closeness) & np.reshape(has_words, (-1, 1)))
    order = np.argsort(closeness[rows, ranks], kind="stable")
    return np.array([rows, others[rows, ranks]])[:, order]


@cache
def _marks() -> dict[int, None]:
    is_mark = (
        unicodedata.category(chr(n)).startswith(("P", "Z", "Cc", "Cf")) for n in range(1 << 16)
    )
    return dict.fromkeys(n for n, found in enumerate(is_mark) if found)


def _words(text: str) -> list[str]:
    """Of a long text, both ends, since many may open alike."""
    if len(text) > 2 * MAX_CHARACTERS:
        text = f"{text[:MAX_CHARACTERS]} {text[-MAX_CHARACTERS:]}"
    return _WORD.findall(
        unicodedata.normalize("NFKC", text).casefold().replace("'", "").replace("’", "")
    )


def _rarity(counts: Any) -> Any:
    weights = 1 + np.log((1 + counts.shape[0]) / (1 + counts.getnnz(axis=0)))
    return sparse.diags(weights.astype(np.float32))


def _sketch(matrix: Any) -> Floats:
    """A random projection, which nearly keeps distances. Each word adds to a few of its columns."""
    used, indices = np.unique(matrix.indices, return_inverse=True)
    matrix = sparse.csr_matrix((matrix.data, indices, matrix.indptr), (matrix.shape[0], len(used)))
    random, size = np.random.default_rng(0), len(used) * SKETCH_REPEATS
    cells = np.arange(size) // SKETCH_REPEATS, random.integers(SKETCH_WIDTH, size=size)
    axes = sparse.csr_matrix(
        (random.choice(np.array([-1, 1], np.float32), size), cells), (len(used), SKETCH_WIDTH)
    )
    return normalize((matrix @ axes).toarray(), copy=False)


def _distances(matrix: Any, others: Ints) -> Floats:
    """(N, k) The cosine distance from each row to these others. Two empty rows are equal."""
    n_rows, is_empty = len(others), matrix.getnnz(axis=1) == 0
    blocks = np.array_split(
        np.arange(n_rows), min(n_rows, matrix.nnz * others.shape[1] // BLOCK_VALUES + 1)
    )
    products = [
        matrix[rows.repeat(others.shape[1])].multiply(matrix[others[rows].ravel()]).sum(axis=1)
        for rows in blocks
    ]
    distances = 1 - np.asarray(np.vstack(products)).reshape(others.shape)
    return np.where(is_empty[:, None] & is_empty[others], 0, distances.clip(0))
