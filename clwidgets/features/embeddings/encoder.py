"""X as one matrix in which texts and photographs are embeddings."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from clwidgets.core.arrays import Ints, Mask
from clwidgets.data.containers import take_rows
from clwidgets.data.data import Data
from clwidgets.data.images.decoding import describe_unreadable
from clwidgets.errors import LabelWarning
from clwidgets.features.embeddings.choosing import choose_embedders, columns_to_embed, id_columns
from clwidgets.features.embeddings.custom import CustomEmbedder
from clwidgets.features.embeddings.items import Items, read_items, refuse_if_none_opens
from clwidgets.features.encoder import MAX_DENSE_COLUMNS, DataEncoder, FeatureEncoder


class EmbeddingEncoder(DataEncoder, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """A `FeatureEncoder` for `find_issues(encoder=)` and photographs. No label is looked at.

    The embeddings come first, neither centred nor scaled. A row with no text, or with an image that
    does not open, gets their mean. With `keeps_words`, a text that a pretrained model embeds is
    also encoded as words.

    Attributes
    ----------
    roles_, n_dense_ : as in `FeatureEncoder`
    n_embedded_ : how many of the matrix's columns, from the first, are embeddings
    embedders_ : what embeds each column that is embedded
    unreadable_ : for the position of each row whose image did not open, the reason
    """

    def __init__(self, encoder: Any = None, keeps_words: bool = True) -> None:
        self.encoder = encoder
        self.keeps_words = keeps_words

    def fit_transform(self, X: Any, y: Any = None, typical: Mask | None = None) -> Any:
        data, rows = self._read_first(X, typical)
        self.kinds_ = columns_to_embed(data, self.encoder)
        if not self.kinds_:
            return self._fit_whole(data, rows)
        items = read_items(data, self.kinds_)
        for column in items.values():  # before anything is downloaded
            refuse_if_none_opens(column)
        self.embedders_ = choose_embedders(self.kinds_, self.encoder)
        self.means_: dict[Any, Any] = {}
        blocks = []
        for name, embedder in self.embedders_.items():
            filled, vectors = embedder.fit(items[name], rows).embed(items[name])
            refuse_if_none_opens(items[name])
            self.means_[name] = _mean(vectors, np.isin(filled, rows))
            blocks.append(_spread((filled, vectors), self.means_[name], len(data.index)))
        self.unreadable_ = _unreadable(items)
        self.n_embedded_ = sum(block.shape[1] for block in blocks if not sparse.issparse(block))
        return _side_by_side(blocks, self._fit_rest(data, typical))

    def transform(self, X: Any) -> Any:
        data = self._read_new(X)
        if not self.kinds_:
            return self._transform_whole(data)
        items = read_items(data, self.kinds_)
        blocks = [
            _spread(embedder.embed(items[name]), self.means_[name], len(data.index))
            for name, embedder in self.embedders_.items()
        ]
        for message in describe_unreadable(data.index, _unreadable(items), "given the mean vector"):
            warnings.warn(message, LabelWarning, stacklevel=2)
        return _side_by_side(blocks, [self.rest_.transform(data)] if self.rest_ else [])

    def _fit_rest(self, data: Data, typical: Mask | None) -> list[Any]:
        """The columns that are not embedded, and the words of those texts that keep them."""
        # Left alone, an id would be read for want of anything better.
        ids = id_columns(data, typical)
        done = ids + [
            name
            for name, embedder in self.embedders_.items()
            if self.kinds_[name] == "image"
            or isinstance(embedder, CustomEmbedder)
            or not self.keeps_words
        ]
        rest = replace(data, feature_columns=[n for n in data.feature_columns if n not in done])
        self.rest_ = FeatureEncoder() if rest.feature_columns else None
        blocks = [self.rest_.fit_transform(rest, typical=typical)] if self.rest_ else []
        self.roles_ = {str(name): "id" for name in ids} | (self.rest_.roles_ if self.rest_ else {})
        self.roles_ |= {str(name): kind for name, kind in self.kinds_.items()}
        is_dense = blocks and not sparse.issparse(blocks[0])
        n_dense = blocks[0].shape[1] if is_dense else getattr(self.rest_, "n_dense_", 0)
        self.n_dense_ = self.n_embedded_ + n_dense
        return blocks

    def _fit_whole(self, data: Data, rows: Ints) -> Any:
        self.columns_ = None if data.frame is None else data.feature_columns
        sample = take_rows(data.features(tidy=False), rows)
        self.whole_ = CustomEmbedder(self.encoder).fit_whole(sample)
        matrix = self._transform_whole(data)
        self.roles_, self.embedders_, self.unreadable_, self.n_embedded_ = {}, {}, {}, 0
        self.n_dense_ = 0 if sparse.issparse(matrix) else matrix.shape[1]
        return matrix

    def _transform_whole(self, data: Data) -> Any:
        if self.columns_ and data.frame is not None:
            data = replace(data, feature_columns=[n for n in self.columns_ if n in data.frame])
        matrix = self.whole_.embed_whole(data.features(tidy=False), len(data.index))
        if not sparse.issparse(matrix):
            return matrix
        return matrix.toarray() if matrix.shape[1] <= MAX_DENSE_COLUMNS else normalize(matrix)


def _mean(vectors: Any, is_typical: Mask) -> Any:
    """One row. Among words, which stay sparse, it is the row with none."""
    if sparse.issparse(vectors):
        return sparse.csr_matrix((1, vectors.shape[1]), dtype=np.float32)
    return vectors[is_typical | ~is_typical.any()].mean(axis=0, keepdims=True)


def _spread(embedded: tuple[list[int], Any], mean: Any, n_rows: int) -> Any:
    """A row for every row: its vector, or else the mean."""
    filled, vectors = embedded
    stack = sparse.vstack if sparse.issparse(mean) else np.vstack
    source = np.zeros(n_rows, np.intp)
    source[filled] = 1 + np.arange(len(filled))
    return stack([mean, vectors] if filled else [mean])[source]


def _side_by_side(embedded: list[Any], rest: list[Any]) -> Any:
    """The dense columns first, and then the words. Only the `rest` may have both."""
    words = [normalize(block) for block in embedded if sparse.issparse(block)]
    blocks = [block for block in embedded if not sparse.issparse(block)] + rest + words
    if not any(map(sparse.issparse, blocks)):
        return np.hstack(blocks)
    return sparse.hstack([sparse.csr_matrix(block) for block in blocks], "csr", np.float32)


def _unreadable(items: dict[Any, Items]) -> dict[int, str]:
    return {row: why for column in items.values() for row, why in column.problems.items()}
