"""Make the `Features` of X. scikit-learn is loaded only when that is asked for."""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.data import Data
from clwidgets.features.encoding import Features


def fit_features(
    data: Data, training: Mask | None = None, encoder: Any = None, *, keeps_words: bool = True
) -> Features:
    """Encode every row, by the scales, categories and words of the `training` rows, or of all.

    No label is looked at. With `keeps_words`, a text that a pretrained model embeds is also encoded
    as words.
    """
    if encoder is None and not data.photographs:
        return fit_without_embeddings(data, training)
    from clwidgets.features.embeddings.matrix import embed

    return embed(data, _positions(data, training), encoder, keeps_words)


def fit_without_embeddings(data: Data, training: Mask | None) -> Features:
    """No model is loaded, so photographs add nothing."""
    from clwidgets.features.pipelines import encode_array, encode_columns

    rows = _positions(data, training)
    if data.frame is None:
        return Features(data, *encode_array(data.features(), rows))
    return Features(data, *encode_columns(data.informative, rows, len(data.index)))


def _positions(data: Data, rows: Mask | None) -> Ints:
    return np.arange(len(data.index)) if rows is None else np.flatnonzero(rows)
