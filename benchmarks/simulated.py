"""Simulated labels, probabilities, tables and texts, of any size."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

import clwidgets as clw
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


def numbers(n_rows: int, borders: str = "smooth") -> pd.DataFrame:
    """Thirty columns and three classes, with 10% noise. Sharp borders are rules on column pairs."""
    options = {"n_informative": 12, "n_classes": 3, "n_clusters_per_class": 3, "random_state": 11}
    X, truth = make_classification(n_rows, 30, **options)
    if borders == "sharp":
        random = np.random.default_rng(11)
        passes = np.quantile(X, 0.5, axis=0) + random.normal(size=30) < X
        rules = passes[:, random.integers(30, size=(2, 20))].all(axis=1)
        scores = rules @ random.normal(size=(20, 3))
        truth = (scores - scores.mean(axis=0)).argmax(axis=1)
    return pd.DataFrame(X).add_prefix("x").assign(label=clw.add_noise(truth, 0.1, random_state=0))


def spliced_texts(source: pd.DataFrame, n_rows: int, n_parts: int) -> pd.DataFrame:
    """Each joins halves of the source's texts, most of them of one class, with 10% noise."""
    random, by_class = np.random.default_rng(11), source.sort_values("true_label")
    halves = [" ".join(half) for text in by_class.text for half in np.array_split(text.split(), 2)]
    sizes = 2 * by_class.true_label.value_counts().sort_index().to_numpy()
    truth = random.integers(len(sizes), size=(n_rows, 1))
    own = (sizes.cumsum() - sizes)[truth] + random.integers(sizes[truth], size=(n_rows, n_parts))
    other = random.integers(len(halves), size=own.shape)
    parts = np.array(halves, object)[np.where(random.random(own.shape) < 0.6, own, other)]
    labels = clw.add_noise(truth.ravel(), 0.1, random_state=0)
    return pd.DataFrame({"text": list(map(" ".join, parts)), "label": labels})
