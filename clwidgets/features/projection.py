"""Each row's place on a plane, where rows that are alike lie close."""

from collections.abc import Callable

import numpy as np
from openTSNE import TSNE
from sklearn.metrics import pairwise_distances_argmin

from clwidgets.core.arrays import Floats
from clwidgets.progress import Progress

# t-SNE lays out this many rows. The others go beside the one of those that they are most like.
LANDMARKS = 20_000
WIDTH, PERPLEXITY = 64, 15
GATHERING_STEPS, SETTLING_STEPS, STEPS_A_REPORT = 75, 175, 25
BLOCK_ROWS = 10_000


def project(vectors: Floats, progress: Progress) -> Floats:
    """(N, 2) Within the unit square, and the same each time."""
    random = np.random.default_rng(0)
    # Rows that are the same would be each other's only neighbours, so they count once.
    landmarks = np.unique(vectors[random.permutation(len(vectors))[:LANDMARKS]], axis=0)
    blocks = np.array_split(vectors, len(vectors) // BLOCK_ROWS + 1)
    n_reports = (GATHERING_STEPS + SETTLING_STEPS) // STEPS_A_REPORT
    steps = iter(range(1, (n_steps := n_reports + len(blocks)) + 1))
    progress(0, n_steps)

    layout = _lay_out(landmarks, lambda *_: progress(next(steps), n_steps))
    nearest = []
    for block in blocks:
        nearest.append(pairwise_distances_argmin(block, landmarks))
        progress(next(steps), n_steps)
    places = layout[np.concatenate(nearest)]
    # A little scatter, so that a hundred rows at one place look like a hundred.
    spacing = (np.ptp(layout) or 1) / max(len(landmarks), 100) ** 0.5
    places += random.normal(0, spacing / 8, places.shape)
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    return (places / (2 * np.abs(places).max() or 1) + 0.5).astype(np.float32)


def _lay_out(landmarks: Floats, report: Callable[..., None]) -> Floats:
    if len(landmarks) < 4:  # too few to have neighbours
        return np.eye(3, 2)[: len(landmarks)]
    tsne = TSNE(
        perplexity=min(PERPLEXITY, (len(landmarks) - 1) / 3),
        early_exaggeration_iter=GATHERING_STEPS,
        n_iter=SETTLING_STEPS,
        neighbors="exact",
        negative_gradient_method="fft",
        ints_in_interval=2,
        callbacks=report,
        callbacks_every_iters=STEPS_A_REPORT,
        random_state=0,
    )
    # It starts from two principal components, which one column does not have.
    return np.array(tsne.fit(np.pad(landmarks, [(0, 0), (0, 1)]).astype(float)))
