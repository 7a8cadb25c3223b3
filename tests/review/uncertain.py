"""Labels that are all right, and hard to predict."""

import numpy as np
import pandas as pd


def make_uncertain(n_rows=2000):
    """A table for `review_of`, and the very probabilities that its labels were drawn from."""
    generator = np.random.default_rng(0)
    X = generator.normal(size=(n_rows, 4))
    dog = 1 / (1 + np.exp(1.5 - 0.75 * X.sum(axis=1)))
    labels = np.where(generator.random(n_rows) < dog, "dog", "cat")
    return pd.DataFrame(X).add_prefix("x").assign(pet=labels), pd.DataFrame(
        {"cat": 1 - dog, "dog": dog}
    )
