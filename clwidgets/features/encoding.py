"""The matrix that the default model reads."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from clwidgets.core.arrays import Floats
from clwidgets.data.containers import is_sparse
from clwidgets.data.data import Data
from clwidgets.errors import InputError


@dataclass(frozen=True, eq=False)
class Features:
    """Its columns are the embeddings, those of images first, then the other numbers, then words."""

    source: Data
    """What was encoded: X, followed by any training set."""
    matrix: Any
    """Float32 (N, D): an array, or a CSR matrix where X has text or is wide and sparse."""
    n_dense: int
    """How many of its columns are not words."""
    n_embedded: int = 0
    n_pictured: int = 0
    """How many of the embeddings' columns are those of images."""
    embedded: Collection[Any] | None = ()
    """The columns of X that an encoder read, or None if the user's was given X as it is."""
    unreadable: dict[int, str] = field(default_factory=dict)
    """For the position of each row whose image did not open, the reason."""
    sketches: Floats | None = None
    """(N, columns of images, a few) Where a pretrained model has read them."""

    def first_columns(self, n_columns: int) -> Floats:
        part = self.matrix[:, :n_columns]
        return part.toarray() if is_sparse(part) else part

    def first_rows(self, n_rows: int) -> "Features":
        if n_rows == self.matrix.shape[0]:
            return self
        unreadable = {row: reason for row, reason in self.unreadable.items() if row < n_rows}
        sketches = None if self.sketches is None else self.sketches[:n_rows]
        return replace(self, matrix=self.matrix[:n_rows], unreadable=unreadable, sketches=sketches)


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
