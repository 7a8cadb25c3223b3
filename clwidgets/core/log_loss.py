"""Each row's log loss: minus the log of the probability that a model gave its answer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from clwidgets.core.arrays import Floats, Ints
from clwidgets.core.joint import count_pairs

# A tree gives some answers no chance at all, and nor does a model that never saw their class.
LEAST_PROBABILITY = 1e-4
MOST_LOSS = float(-np.log(LEAST_PROBABILITY))


def log_losses(
    probabilities: Floats, answers: NDArray[Any], noise: tuple[Any, Any] | None = None
) -> Floats:
    """For codes (n,), or for masks of tags (n, K), whose losses add up.

    `noise` holds the answers of some other rows, and the labels that a review has for them. A model
    of those labels is rightly sure where an answer is wrong, so it is scored as a model of the
    answers: each class hands on its probability in the shares in which its rows have them.
    """
    if answers.ndim == 2:
        losses = [
            log_losses(
                np.column_stack([1 - present, present]),
                answers[:, tag].astype(np.intp),
                noise and (noise[0][:, tag].astype(np.intp), noise[1][:, tag].astype(np.intp)),
            )
            for tag, present in enumerate(probabilities.T)
        ]
        return np.sum(losses, axis=0)
    if noise is None:
        chances = probabilities[np.arange(len(answers)), answers]
    else:
        chances = (_noise_matrix(*noise, probabilities.shape[1])[answers] * probabilities).sum(1)
    return -np.log(chances.clip(LEAST_PROBABILITY, 1))


def _noise_matrix(answers: Ints, labels: Ints, n_classes: int) -> Floats:
    """P(answer | label). With many classes most changes are seen once or never, so they spread."""
    counts = count_pairs(answers, labels, n_classes).astype(np.float32)
    kept, n_changed = counts.diagonal().copy(), np.count_nonzero(answers != labels)
    spread = n_changed / (n_changed + n_classes * (n_classes - 1))
    counts += 1
    counts *= spread
    np.fill_diagonal(counts, np.maximum(kept, 1))
    return counts / counts.sum(axis=0)
