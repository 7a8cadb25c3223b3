"""The matrix that the default model reads, with the transformer that made it."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from clwidgets.core.arrays import Mask
from clwidgets.data.containers import is_sparse
from clwidgets.data.data import Data
from clwidgets.errors import InputError

if TYPE_CHECKING:
    from clwidgets.features.embeddings.encoder import EmbeddingEncoder
    from clwidgets.features.encoder import FeatureEncoder


@dataclass(frozen=True, eq=False)
class Features:
    transformer: "FeatureEncoder | EmbeddingEncoder"
    matrix: Any
    """Float32 (N, D): an array, or a CSR matrix where X has text or is wide and sparse."""
    unreadable: dict[int, str] = field(default_factory=dict)
    """For the position of each row whose image did not open, the reason."""

    def image_vectors(self) -> Any:
        """The dense embeddings of the photographs, or None if the matrix has none."""
        blocks, start = [], 0
        for name, mean in getattr(self.transformer, "means_", {}).items():
            if isinstance(mean, np.ndarray):
                if getattr(self.transformer, "kinds_", {})[name] == "image":
                    blocks.append(self.matrix[:, start : start + mean.shape[1]])
                start += mean.shape[1]
        blocks = [block.toarray() if is_sparse(block) else block for block in blocks]
        return np.hstack(blocks) if blocks else None

    def first_rows(self, n_rows: int) -> "Features":
        if n_rows == self.matrix.shape[0]:
            return self
        unreadable = {row: reason for row, reason in self.unreadable.items() if row < n_rows}
        return Features(self.transformer, self.matrix[:n_rows], unreadable)


def read_encoder(encoder: Any, data: Data) -> Any:
    """Check the `encoder=` argument as far as can be done at once, and take a copy of it."""
    if encoder is None:
        return None
    if data.original is None:
        raise InputError("encoder= has nothing to encode. Pass X as well as y_proba.")
    if isinstance(encoder, str | os.PathLike) and encoder != "":
        from clwidgets.features.embeddings.choosing import columns_to_embed

        columns_to_embed(data, encoder)
        # The matrix may first be needed after the working folder has changed.
        is_folder = encoder != "pretrained" and Path(encoder).is_dir()
        return Path(encoder).absolute() if is_folder else encoder
    if isinstance(encoder, type) or not all(hasattr(encoder, m) for m in ("fit", "transform")):
        raise InputError(
            'encoder must be "pretrained", the name or folder of a Hugging Face model, or a '
            f"scikit-learn transformer such as TfidfVectorizer(), not {encoder!r:.80}."
        )
    from sklearn.base import clone

    return clone(encoder, safe=False)


def fit_features(
    data: Data, typical: Mask | None, encoder: Any = None, *, keeps_words: bool = True
) -> Features:
    """Encode every row, by the scales, categories and words of the `typical` ones, or of all."""
    if encoder is None and not data.photographs:
        return fit_without_embeddings(data, typical)
    from clwidgets.features.embeddings.encoder import EmbeddingEncoder

    transformer = EmbeddingEncoder(encoder, keeps_words)
    matrix = transformer.fit_transform(data, typical=typical)
    return Features(transformer, matrix, transformer.unreadable_)


def fit_without_embeddings(data: Data, typical: Mask | None) -> Features:
    """No model is loaded, so photographs add nothing."""
    from clwidgets.features.encoder import FeatureEncoder

    transformer = FeatureEncoder()
    return Features(transformer, transformer.fit_transform(data, typical=typical))
