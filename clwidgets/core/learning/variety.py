"""An order of work in which one batch does not ask the same question many times."""

import numpy as np

from clwidgets.core.arrays import Floats, Ints

# So many rows are chosen for variety, from the head of the plain order.
N_VARIED, N_CANDIDATES = 250, 1000
# What is left of a row's worth once its very twin has been chosen is 1 less this.
REDUNDANCY = 0.7


def varied_order(worth: Floats, features: Floats) -> Ints:
    """The rows by falling `worth`, where each choice lowers that of the rows which resemble it."""
    order = np.argsort(-worth, kind="stable")
    head = order[:N_CANDIDATES]
    head = head[worth[head] > 0]
    points = features[head] / (np.linalg.norm(features[head], axis=1, keepdims=True) + 1e-9)
    left, chosen = worth[head].astype(float), []
    for _ in range(min(N_VARIED, len(head))):
        chosen.append(best := int(left.argmax()))
        left *= 1 - REDUNDANCY * (points @ points[best]).clip(0, 1) ** 2
        left[best] = -np.inf
    return np.concatenate([head[chosen], np.delete(order, chosen)])
