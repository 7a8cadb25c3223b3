"""Numbers, images and sparse matrices, put on a scale that every learner can use."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import MaxAbsScaler, normalize

from clwidgets.core.arrays import Floats
from clwidgets.core.blocks import row_blocks

MAX_PIXELS = 1024


class NumberCoder:
    """Standardised, with far values drawn in. A gap is the mean, and a mark in another column."""

    def __init__(self, sample: Any) -> None:
        values = pd.DataFrame(sample, dtype=float)
        inner = values.clip(*values.quantile([0.01, 0.99]).to_numpy(), axis=1)
        self.centre = inner.mean().to_numpy()
        self.scale = inner.std().where(inner.max() > inner.min(), values.std()).to_numpy()
        self.varies = (values.max() > values.min()).to_numpy()
        self.gap_share = values.isna().mean().to_numpy()

    def encode(self, array: Any) -> Floats:
        return np.vstack([self._block(array[rows]) for rows in row_blocks(*array.shape)])

    def _block(self, values: Any) -> Floats:
        scaled = (values - self.centre)[:, self.varies] / self.scale[self.varies]
        gaps = (np.isnan(values) - self.gap_share)[:, (self.gap_share > 0) & (self.gap_share < 1)]
        return np.hstack([2 * np.arcsinh(np.nan_to_num(scaled) / 2), gaps], dtype=np.float32)


class ImageCoder:
    """Pixels, averaged down to a thumbnail. They share one scale, so a blank border stays quiet."""

    def __init__(self, sample: Any) -> None:
        pixels = _thumbnails(sample)
        self.centre = pixels.mean(axis=0)
        self.scale = (pixels - self.centre).std() or 1

    def encode(self, images: Any) -> Floats:
        return (_thumbnails(images) - self.centre) / self.scale


def _thumbnails(images: Any) -> Floats:
    step = int(np.ceil(np.sqrt(images[0].size / MAX_PIXELS)))
    blocks = []
    for rows in row_blocks(len(images), images[0].size):
        block = np.nan_to_num(images[rows].astype(np.float32))
        for axis in (1, 2):
            block = np.add.reduceat(block, np.arange(0, block.shape[axis], step), axis)
        blocks.append(block.reshape(len(block), -1))
    return np.vstack(blocks)


class SparseCoder:
    """Rows of unit length. Columns are put on one scale only if some value dwarfs the rest."""

    def __init__(self, sample: Any) -> None:
        sizes = np.abs(sample.data[sample.data != 0].astype(float))
        is_uneven = len(sizes) and sizes.max() > 100 * np.median(sizes)
        self.scaler = MaxAbsScaler().fit(sample.astype(np.float32)) if is_uneven else None

    def encode(self, matrix: Any) -> Any:
        matrix = matrix.astype(np.float32)
        return normalize(self.scaler.transform(matrix) if self.scaler else matrix)
