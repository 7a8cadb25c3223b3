"""A few dense columns in which similar rows lie close, to learn from a few decisions."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from clwidgets.core.arrays import Floats
from clwidgets.core.ballots import Ballots
from clwidgets.features.encoding import Features
from clwidgets.features.kernel import gaussian_components
from clwidgets.inputs.predictions.probabilities import Probabilities

SAMPLE_ROWS = 10_000
# The words' components come from a sample of about so many entries, and from the commonest terms.
SAMPLE_ENTRIES, MAX_TERMS = 2_000_000, 20_000
PROBABILITY_ROWS, PROBABILITY_COMPONENTS = 2000, 12


def compact_features(features: Features, width: int) -> Floats:
    """(N, up to `width`) Centred rows of unit length, from the leading components."""
    matrix = features.matrix
    sample = np.random.default_rng(0).permutation(matrix.shape[0])[:SAMPLE_ROWS]
    if sparse.issparse(matrix):
        matrix = _dense(matrix, features.n_dense, sample, width)
    if features.n_dense:
        components = gaussian_components(matrix[sample[: 2 * width]], 0.7, width)(matrix)
    else:  # Texts lie so far apart that a kernel would change nothing.
        components = matrix - matrix[sample].mean(axis=0)
    return normalize(components, copy=False) if components.size else components


def leading_components(features: Features, width: int) -> Floats:
    """(N, up to `width`) The features, with the distances between rows much as they were."""
    matrix = features.matrix
    sample = np.random.default_rng(0).permutation(matrix.shape[0])[:SAMPLE_ROWS]
    if sparse.issparse(matrix):
        matrix = _dense(matrix, features.n_dense, sample, width)
    if matrix.shape[1] > width:
        centred = matrix[sample] - matrix[sample].mean(axis=0)
        matrix = matrix @ randomized_svd(centred, width, n_iter=1, random_state=0)[2].T
    return np.asarray(matrix, np.float32)


def compact_probabilities(
    probabilities: Probabilities, width: int = PROBABILITY_COMPONENTS
) -> Floats:
    """(N, a few) The leading components of their square roots, with a total variance of 1."""
    rows = np.random.default_rng(0).permutation(probabilities.shape[0])[:PROBABILITY_ROWS]
    sample = np.sqrt(probabilities.take(np.sort(rows)).clip(0))
    mean = sample.mean(axis=0)
    _, lengths, axes = randomized_svd(sample - mean, width, random_state=0)
    axes = (axes.T / (np.linalg.norm(lengths) / len(rows) ** 0.5 + 0.01)).astype(np.float32)
    return probabilities.map(lambda block: (np.sqrt(block.clip(0)) - mean).astype("f") @ axes)


def compact_votes(ballots: Ballots, width: int) -> Floats:
    """(N, up to `width`) Who voted for what, for the commonest such pairs."""
    incidence = ballots.pairs[2]
    columns = incidence[:, np.argsort(-incidence.sum(axis=0), kind="stable")[:width]].toarray()
    return (columns - columns.mean(axis=0)) * np.float32(len(ballots.rows) / ballots.n_rows) ** -0.5


def _dense(matrix: Any, n_dense: int, sample: Any, width: int) -> Floats:
    """The words' leading components beside the other columns, each part with the same variance."""
    words = matrix[:, n_dense:] if n_dense else matrix
    parts = [matrix[:, :n_dense].toarray()]
    if words.shape[1]:
        parts.append(normalize(_word_components(words, sample, width), copy=False))
    return np.hstack([part / (part[sample].var(axis=0).sum() ** 0.5 + 1e-6) for part in parts])


def _word_components(words: Any, sample: Any, width: int) -> Floats:
    """By two rounds of subspace iteration. The first only finds a start, so it takes fewer rows.

    A randomised SVD does no better here, and spends most of its time on decompositions.
    """
    some = words[sample[: SAMPLE_ENTRIES * words.shape[0] // max(1, words.nnz) + 1]]
    terms = np.argsort(-some.getnnz(axis=0), kind="stable")[:MAX_TERMS]
    some = some[:, terms]
    axes = np.random.default_rng(0).standard_normal((len(terms), width), np.float32)
    for rows in some[: some.shape[0] // 3 + 1], some:
        axes = _orthonormal(rows.T @ (rows @ axes))
    return words[:, terms] @ axes


def _orthonormal(columns: Floats) -> Floats:
    values, turn = np.linalg.eigh((columns.T @ columns).astype(float))
    return columns @ (turn / np.sqrt(values.clip(1e-6 * values.max() + 1e-30))).astype(np.float32)
