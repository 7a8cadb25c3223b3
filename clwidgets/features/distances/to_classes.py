"""How far each row lies from the nearest class, going by a sample of each."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from sklearn.utils.extmath import row_norms

from clwidgets.core.arrays import Floats, Ints
from clwidgets.progress import report_within_step

BLOCK_VALUES = 1 << 22
# Every row is compared with the sample, so beside many rows it is halved.
SAMPLE_ROWS, MANY_ROWS, LEAST_PER_CLASS = 3000, 50_000, 5
# A class is as far as its nearest tenth, so that a few stray members do not bring it near.
CLASS_SHARE, CROWD_ROWS = 0.1, 10
# Of a row's median distance to the classes. A narrower gap is a border between them.
LEAST_GAP, MAX_CROWDING = 1 / 3, 10
COMMON_TERMS = 512
# Any two texts may have this cosine by accident.
LEAST_LIKENESS = 0.01


def class_distances(matrix: Any, classes: Ints, rows: Ints) -> tuple[Floats, Floats]:
    """For these rows, the distance to the nearest class, and how much nearer their neighbours are.

    `classes` (N,) has a code for each row that may stand for its class, and otherwise -1.
    """
    shuffled = np.random.default_rng(0).permutation(len(classes))
    size = SAMPLE_ROWS // (1 + (len(rows) > MANY_ROWS))
    members, crowd = _members(classes, shuffled, size), shuffled[: size * 2 // 3]
    sizes, is_member = (members >= 0).sum(axis=1), members >= 0
    n_nearest = np.minimum(np.maximum(LEAST_PER_CLASS, sizes * CLASS_SHARE), sizes - 1).astype(int)
    to_class, crowding = [], []
    for block in _distances(matrix, rows, np.append(members[is_member], crowd)):
        to_members, to_crowd = np.split(block, [sizes.sum()], axis=1)
        by_class = np.full((len(block), *members.shape), np.inf, np.float32)
        by_class[:, is_member] = to_members
        to_class.append(_mean_of_least(by_class, n_nearest).min(axis=1))
        far, near = (
            _mean_of_least(each, np.array(min(CROWD_ROWS, each.shape[1] - 1)))
            for each in (to_members, to_crowd)
        )
        gap = LEAST_GAP * np.median(to_members[:, :: len(to_members.T) // 100 + 1], axis=1)
        crowding.append(np.where(far > gap, far / np.maximum(near, far / MAX_CROWDING + 1e-9), 1))
    distances, crowded = (np.concatenate(each).astype(float) for each in (to_class, crowding))
    return _unlikeness(distances) if sparse.issparse(matrix) else distances, crowded


def _unlikeness(distances: Floats) -> Floats:
    """-log of the cosine. Most short texts lie nearly as far apart as texts can, junk or not."""
    cosines = (1 - distances**2 / 2).clip(0, 1)
    return -np.log((cosines + LEAST_LIKENESS) / (1 + LEAST_LIKENESS))


def _members(classes: Ints, shuffled: Ints, size: int) -> Ints:
    """(K, n) Some rows of each class that has two or more, filled out with -1."""
    rows = shuffled[classes[shuffled] >= 0]
    rows = rows[np.bincount(classes[rows])[classes[rows]] > 1]
    codes = pd.factorize(classes[rows])[0]
    places = pd.Series(codes).groupby(codes).cumcount().to_numpy()
    width = min(places.max() + 1, max(LEAST_PER_CLASS, size // (codes.max() + 1)))
    members, is_drawn = np.full((codes.max() + 1, width), -1), places < width
    members[codes[is_drawn], places[is_drawn]] = rows[is_drawn]
    return members


def _mean_of_least(values: Floats, counts: Ints) -> Floats:
    """Along the last axis, with a count for each place on the one before."""
    most = int(counts.max())
    least = np.sort(np.partition(values, most - 1)[..., :most])
    return np.where(np.arange(most) < counts[..., None], least, 0).sum(axis=-1) / counts


def _distances(matrix: Any, rows: Ints, others: Ints) -> Iterator[Floats]:
    """From blocks of the rows to all the others. A row is infinitely far from itself."""
    squares = _word_squares if sparse.issparse(matrix) else _dense_squares
    blocks = [rows[span] for span in gen_batches(len(rows), BLOCK_VALUES // len(others) + 1)]
    for block, values in zip(blocks, squares(matrix, blocks, matrix[others]), strict=True):
        report_within_step(np.searchsorted(rows, block[0]) / len(rows))
        values[block[:, None] == others] = np.inf
        yield np.sqrt(values.clip(0, out=values), out=values)


def _dense_squares(matrix: Floats, blocks: list[Ints], others: Floats) -> Iterator[Floats]:
    # Far from the origin, float32 would lose the differences.
    centre = np.median(others, axis=0)
    others = others - centre
    lengths, doubled = row_norms(others, squared=True), -2 * others.T
    for rows in blocks:
        block = matrix[rows] - centre
        yield block @ doubled + lengths + row_norms(block, squared=True)[:, None]


def _word_squares(matrix: Any, blocks: list[Ints], others: Any) -> Iterator[Floats]:
    """As if every row had unit length, so that one with no known word is far from all."""
    # Nearly every pair of rows shares the commonest terms, for which a dense product is quicker.
    by_use = np.argsort(-others.getnnz(axis=0), kind="stable")
    common, rare = np.sort(by_use[:COMMON_TERMS]), normalize(others).T.tocsr()
    dense = rare[common].toarray()
    rare = sparse.diags(np.isin(np.arange(len(by_use)), common, invert=True) * np.float32(1)) @ rare
    for rows in blocks:
        block = normalize(matrix[rows])
        yield 2 - 2 * (block[:, common].toarray() @ dense + (block @ rare).toarray())
