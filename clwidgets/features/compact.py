"""A few dense columns in which similar rows lie close, to learn from a few decisions."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from clwidgets.core.arrays import Floats
from clwidgets.core.ballots import Ballots
from clwidgets.features.encoding import Features
from clwidgets.inputs.predictions.probabilities import Probabilities

SAMPLE_ROWS = 10_000
WORD_COMPONENTS = 256
PROBABILITY_ROWS, PROBABILITY_COMPONENTS = 2000, 12
BLOCK_ROWS = 20_000


def compact_features(features: Features, width: int) -> Floats:
    """(N, up to `width`) Centred rows of unit length: the leading components of a Gaussian kernel.

    With the kernel, a linear model can single out a region of a table, and not only a side.
    """
    matrix = features.matrix
    sample = np.random.default_rng(0).permutation(matrix.shape[0])[:SAMPLE_ROWS]
    if sparse.issparse(matrix):
        matrix = _dense(matrix, features.n_dense, sample, min(width, WORD_COMPONENTS))
    variance = matrix[sample].var(axis=0).sum()
    if variance < 1e-12:
        return np.zeros((len(matrix), 0), np.float32)
    kernel = Nystroem(gamma=0.7 / variance, n_components=min(2 * width, len(sample)))
    components = PCA(min(width, len(sample)), svd_solver="covariance_eigh")
    with config_context(transform_output="default"):
        # In float32 the nearly singular kernel matrix cannot be inverted.
        components.fit(
            kernel.set_params(random_state=0).fit_transform(matrix[sample].astype(float))
        )
        blocks = np.array_split(matrix, len(matrix) // BLOCK_ROWS + 1)
        reduced = (components.transform(kernel.transform(rows.astype(float))) for rows in blocks)
        return np.vstack([normalize(rows).astype(np.float32) for rows in reduced])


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
        _, _, axes = randomized_svd(words[sample], width, n_iter=1, random_state=0)
        parts.append(normalize(words @ axes.T))
    return np.hstack([part / (part[sample].var(axis=0).sum() ** 0.5 + 1e-6) for part in parts])
