"""Simulated labels and probabilities, of any size."""

from typing import Any

import numpy as np

from clwidgets.core.blocks import row_blocks


def simulate(n_rows: int, n_classes: int, seed: int = 0) -> tuple[Any, Any]:
    """Labels with 10% noise, and float32 probabilities from a model right about 85% of the time."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(n_classes, size=n_rows)
    labels = np.where(rng.random(n_rows) < 0.1, rng.integers(n_classes, size=n_rows), truth)
    probabilities = np.empty((n_rows, n_classes), dtype=np.float32)
    for rows in row_blocks(n_rows, n_classes):
        logits = rng.standard_normal(probabilities[rows].shape, dtype=np.float32)
        logits[np.arange(len(logits)), truth[rows]] += 2 + 0.35 * np.log(n_classes)
        odds = np.exp(2 * logits)
        probabilities[rows] = odds / odds.sum(axis=1, keepdims=True)
    return labels, probabilities
