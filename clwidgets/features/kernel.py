"""Columns in which a linear model can single out a region of the rows, and not only a side."""

from collections.abc import Callable

import numpy as np
from sklearn.utils import gen_batches

from clwidgets.core.arrays import Floats

# A fainter component would be lost in the rounding of float32.
LEAST_EIGENVALUE = 1e-4
BLOCK_ROWS = 1024


def gaussian_components(
    landmarks: Floats, narrowness: float, width: int | None = None
) -> Callable[[Floats], Floats]:
    """A function from rows to their leading components under a Gaussian kernel, centred.

    It is kernel PCA, fitted to the `landmarks`. scikit-learn's takes distances in float64, which
    makes it several times as slow.
    """
    centre = landmarks.mean(axis=0, dtype=np.float32)
    scale = np.sqrt(narrowness / (landmarks.var(axis=0, dtype=float).sum() or 1), dtype=np.float32)
    points = (landmarks - centre) * scale
    kernel = _kernel(points.astype(float), points.astype(float))
    means = kernel.mean(axis=0)
    values, axes = np.linalg.eigh(kernel - means - means[:, None] + means.mean())
    kept = np.flatnonzero(values > LEAST_EIGENVALUE)[::-1][:width]
    axes, means = (axes[:, kept] / np.sqrt(values[kept])).astype("f"), means.astype("f")

    def transform(X: Floats) -> Floats:
        components = np.empty((len(X), len(kept)), np.float32)
        for rows in gen_batches(len(X), BLOCK_ROWS):
            components[rows] = (_kernel((X[rows] - centre) * scale, points) - means) @ axes
        return components

    return transform


def _kernel(rows: Floats, others: Floats) -> Floats:
    exponents = rows @ (2 * others.T)
    exponents -= np.einsum("ij,ij->i", rows, rows)[:, None]
    exponents -= np.einsum("ij,ij->i", others, others)
    return np.exp(exponents, out=exponents)
