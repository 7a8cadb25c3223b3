"""Which columns `encoder=` is for, and what embeds each of them."""

import os
from typing import Any, TypeAlias

import numpy as np

from clwidgets.data.data import Data
from clwidgets.errors import InputError
from clwidgets.features.embeddings.checkpoints import DEFAULTS, Kind, find_checkpoint, require_extra
from clwidgets.features.embeddings.custom import CustomEmbedder
from clwidgets.features.embeddings.pretrained import PretrainedEmbedder
from clwidgets.wording import listed

Embedder: TypeAlias = PretrainedEmbedder | CustomEmbedder


def columns_to_embed(data: Data, encoder: Any) -> dict[Any, Kind]:
    """The images first. Empty where the user's transformer is to be given the whole of X."""
    columns: dict[Any, Kind] = dict.fromkeys(data.photographs, "image")
    if encoder is not None and data.frame is not None:
        columns |= dict.fromkeys(_text_columns(data), "text")
    if not _is_pretrained(encoder):
        return {} if CustomEmbedder(encoder).reads_tables and not data.is_texts else columns
    if isinstance(data.array, np.ndarray) and data.array.ndim > 2:
        columns = {"X": "image"}
    if not columns:
        cause = "An encoder is for texts or images, and the model is given none."
        if data.images:
            remedy = f"To learn from the column {listed(data.images)}, name it in"
            raise InputError(cause, remedy, "features")
        remedy = "Reshape flat images to (rows, height, width[, channels]), or leave out"
        raise InputError(cause, remedy, "encoder")
    require_extra()
    return columns


def choose_embedders(columns: dict[Any, Kind], encoder: Any) -> dict[Any, Embedder]:
    """Photographs that the encoder is not for go to the default model, and texts stay as words."""
    if encoder is None or (isinstance(encoder, str) and encoder == "pretrained"):
        return {name: _default(kind) for name, kind in columns.items()}
    chosen: dict[Any, Embedder]
    if _is_pretrained(encoder):
        checkpoint = find_checkpoint(os.fspath(encoder))
        names = [name for name, kind in columns.items() if kind in checkpoint.kinds]
        if not names:
            kind = next(iter(columns.values()))
            raise InputError(
                f"The model {checkpoint.name!r} reads {checkpoint.kinds[0]}s, not {kind}s.",
                f'Pass "pretrained", or another model for {kind}s, as',
                "encoder",
            )
        chosen = {name: PretrainedEmbedder(checkpoint) for name in names}
    else:
        names = [name for name, kind in columns.items() if kind == "text"] or list(columns)
        chosen = {name: CustomEmbedder(encoder) for name in names}
    rest = [name for name, kind in columns.items() if kind == "image" and name not in chosen]
    return chosen | {name: _default("image") for name in rest}


def _is_pretrained(encoder: Any) -> bool:
    return encoder is None or isinstance(encoder, str | os.PathLike)


def _default(kind: Kind) -> PretrainedEmbedder:
    return PretrainedEmbedder(find_checkpoint(DEFAULTS[kind]))


def _text_columns(data: Data) -> list[Any]:
    """A few sentences that repeat are a category to the default model, but text to an encoder."""
    if data.is_texts:
        return [] if data.photographs else data.feature_columns
    return [
        each.name
        for each in data.informative
        if each.kind == "text" or (each.kind == "category" and each.holds_phrases)
    ]
