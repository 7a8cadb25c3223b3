"""X as one matrix in which texts and photographs are embeddings, neither centred nor scaled."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from clwidgets.core.arrays import Ints
from clwidgets.data.containers import take_rows
from clwidgets.data.data import Data
from clwidgets.features.embeddings.choosing import Embedder, choose_embedders, columns_to_embed
from clwidgets.features.embeddings.custom import CustomEmbedder
from clwidgets.features.embeddings.items import Items, read_items, refuse_if_none_opens
from clwidgets.features.encoding import Features
from clwidgets.features.pipelines import encode_columns, is_wide_and_sparse


def embed(data: Data, training: Ints, encoder: Any, keeps_words: bool) -> Features:
    if not (kinds := columns_to_embed(data, encoder)):
        return _embed_whole(data, training, encoder)
    items = {name: read_items(data, name, kind) for name, kind in kinds.items()}
    for column in items.values():  # before anything is downloaded
        refuse_if_none_opens(column)
    embedders = choose_embedders(kinds, encoder)
    blocks = {n: _vectors(embedders[n], items[n], training) for n in kinds if n in embedders}
    dense = {name: block for name, block in blocks.items() if not sparse.issparse(block)}
    words = [normalize(block) for name, block in blocks.items() if name not in dense]

    done = [n for n in blocks if not keeps_words or isinstance(embedders[n], CustomEmbedder)]
    rest = [each for each in data.informative if each.name not in done and not each.images]
    others, n_others = encode_columns(rest, training, len(data.index))
    parts = [*dense.values(), *([others] if n_others or sparse.issparse(others) else []), *words]
    if any(map(sparse.issparse, parts)):
        matrix = sparse.hstack([sparse.csr_matrix(part) for part in parts], "csr", np.float32)
    else:
        matrix = np.hstack(parts)
    n_embedded = sum(block.shape[1] for block in dense.values())
    n_pictured = sum(block.shape[1] for name, block in dense.items() if kinds[name] == "image")
    unreadable = {row: why for column in items.values() for row, why in column.problems.items()}
    n_dense = n_embedded + n_others
    sketched = [column.sketches for column in items.values() if column.sketches.any()]
    sketches = np.stack(sketched, axis=1) if sketched else None
    return Features(data, matrix, n_dense, n_embedded, n_pictured, [*blocks], unreadable, sketches)


def _vectors(embedder: Embedder, items: Items, training: Ints) -> Any:
    """A row with no text, or whose image does not open, gets the mean, or among words none."""
    filled, vectors = embedder.embed(items, training)
    refuse_if_none_opens(items)
    source = np.zeros(len(items.digests), np.intp)
    source[filled] = 1 + np.arange(len(filled))
    if sparse.issparse(vectors):
        return sparse.vstack([sparse.csr_matrix((1, vectors.shape[1]), dtype="f"), vectors])[source]
    is_training = np.isin(filled, training)
    return np.vstack([vectors[is_training | ~is_training.any()].mean(axis=0), vectors])[source]


def _embed_whole(data: Data, training: Ints, encoder: Any) -> Features:
    X = data.features(tidy=False)
    matrix = CustomEmbedder(encoder).embed_whole(X, take_rows(X, training), len(data.index))
    if is_wide_and_sparse(matrix):
        return Features(data, normalize(matrix), 0, embedded=None)
    matrix = matrix.toarray() if sparse.issparse(matrix) else matrix
    return Features(data, matrix, matrix.shape[1], embedded=None)
