"""Add label noise of a known kind."""

from typing import Any

import numpy as np

from clwidgets.core.noise import flip_labels
from clwidgets.inputs.noise_matrix import read_noise_matrix
from clwidgets.labels.formats import read_labels


def add_noise(
    y: Any, noise_matrix: Any, *, classes: Any = None, random_state: int | None = 0
) -> Any:
    """Change the labels of random rows, in the exact numbers that a noise matrix asks for.

    Parameters
    ----------
    y : list, array, Series or one-column frame of shape (N,)
        The true labels. A missing one stays missing.
    noise_matrix : array or DataFrame of shape (K, K), or float
        Row a of column b is the share of true class b to label a, so each column sums to 1.
        A frame's axes are matched to the classes by name. One number means that share of each
        class, spread evenly over the others.
    classes : list of length K, optional
        The order of the matrix's rows and columns. By default, the sorted labels.
    random_state : int or None
        Seeds the choice of rows.

    Returns
    -------
    noisy : same type as y
        A copy of `y` with the changed labels, on its index.

    Examples
    --------
    >>> noisy = add_noise(["cat"] * 10 + ["dog"] * 10, [[0.7, 0], [0.3, 1]])
    >>> noisy.count("cat"), noisy.count("dog")
    (7, 13)
    """
    labels = read_labels(y, classes)
    matrix = read_noise_matrix(noise_matrix, labels.classes)
    noisy = flip_labels(labels.codes, matrix, np.random.default_rng(random_state))
    flipped = np.flatnonzero(noisy != labels.codes)
    return labels.rewritten(flipped, noisy[flipped])
