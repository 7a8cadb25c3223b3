"""Embed with a pretrained network, once for each distinct item that the cache lacks."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np

from clwidgets.core.arrays import Floats, Ints
from clwidgets.errors import InputError
from clwidgets.features.embeddings.cache import EmbeddingCache
from clwidgets.features.embeddings.checkpoints import Checkpoint
from clwidgets.features.embeddings.items import Items, Photographs
from clwidgets.features.embeddings.networks import Network, load_image_network, load_text_network
from clwidgets.progress import progress_bar

# Raise one whenever an item is prepared or pooled differently, so that no old vector is reused.
RECIPES = {"text": 1, "image": 2}
BATCH = 32
# DINOv2 reads any number of 14-pixel patches, and its time grows with their number.
INPUT_SIZES = (98, 154, 224)


class PretrainedEmbedder:
    """Its vectors have unit length."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint

    def input_size(self, items: Items) -> int | None:
        """The side that images are resized to, or None where the model has a size of its own."""
        model_type = self.checkpoint.settings().get("model_type", "")
        if not (isinstance(items, Photographs) and model_type.startswith("dinov2")):
            return None
        # A small image is enlarged, or a patch would cover too much of it.
        wanted = 2 * items.median_side(INPUT_SIZES[-1] // 2)
        return min(size for size in INPUT_SIZES if size >= wanted)

    def embed(self, items: Items, training: Ints) -> tuple[list[int], Floats]:
        """The rows that have a vector, and their vectors. It learns nothing from any row.

        It also fills in the items' `sketches`, which are cached at the end of each vector.
        """
        size = self.input_size(items)
        recipe = f"{items.kind}{size or ''}-{RECIPES[items.kind]}"
        store = EmbeddingCache(f"{self.checkpoint.revision}-{recipe}")
        row_of = {digest: row for row, digest in enumerate(items.digests) if digest}
        vectors = store.read(row_of)
        digest_of = {row: digest for digest, row in row_of.items() if digest not in vectors}
        wanted = items.in_batch_order(list(digest_of))
        # If all that is left is broken files, nobody should wait for the network to load.
        network = cache(lambda: self._load(items, size))
        with progress_bar(f"Encoding {items.kind}s", items.kind) as progress:
            for n_done, batch in _batches(items, wanted, size):
                progress(n_done, len(wanted))
                if batch:
                    found = self._run(network(), inputs := list(batch.values()))
                    found = np.hstack([found, items.sketch(inputs)])
                    new = dict(zip(map(digest_of.__getitem__, batch), found, strict=True))
                    store.write(new)
                    vectors |= new
        for row, digest in enumerate(items.digests):
            if digest and digest not in vectors:
                items.problems[row] = items.problems[row_of[digest]]
        filled = {row: vectors[d] for row, d in enumerate(items.digests) if d in vectors}
        if not filled:
            return [], np.empty((0, 0), np.float32)
        found, rows = np.array(list(filled.values())), list(filled)
        width = found.shape[1] - items.sketches.shape[1]
        items.sketches[rows] = found[:, width:]
        return rows, found[:, :width]

    def _load(self, items: Items, size: int | None) -> Network:
        if isinstance(items, Photographs):
            return load_image_network(self.checkpoint, size is not None)
        return load_text_network(self.checkpoint)

    def _run(self, network: Network, batch: list[Any]) -> Floats:
        try:
            vectors = np.nan_to_num(network(batch), posinf=0, neginf=0)
        except Exception as error:  # A model made for another job can raise anything.
            raise InputError(
                f"The model {self.checkpoint.name!r} could not encode the data. Choose one that "
                f"is made for embeddings.\n{error}"
            ) from error
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)


def _batches(
    items: Items, rows: list[int], size: int | None
) -> Iterator[tuple[int, dict[int, Any]]]:
    """How many rows came before each. The next is decoded while the network reads this one."""
    with ThreadPoolExecutor(1) as decoder:
        coming = decoder.submit(items.for_network, rows[:BATCH], size)
        for start in range(0, len(rows), BATCH):
            batch = coming.result()
            coming = decoder.submit(
                items.for_network, rows[start + BATCH : start + 2 * BATCH], size
            )
            yield start, batch
