"""A pretrained model's files: on disk already, or downloaded once.

Nothing here imports PyTorch, which takes longer than a whole run from the cache.
"""

import logging
import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest, sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, TypeAlias

from clwidgets.errors import InputError

Kind: TypeAlias = Literal["text", "image"]

DEFAULTS: dict[Kind, str] = {
    "text": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "image": "facebook/dinov2-small",
}
_MODULES = ("huggingface_hub", "platformdirs", "sentence_transformers", "torch", "transformers")
_PREPROCESSING: dict[Kind, tuple[str, ...]] = {
    "text": ("tokenizer_config.json", "tokenizer.json", "vocab.txt", "modules.json"),
    "image": ("preprocessor_config.json", "processor_config.json"),
}
_SETTINGS = ["*.json", "*.txt", "*.model"]
# No code, and no pickles.
_WEIGHTS = ["model*.safetensors", "[0-9]*/model.safetensors"]

_log = logging.getLogger("clwidgets")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path

    @property
    def kinds(self) -> list[Kind]:
        """What the model reads, to judge by the preprocessing that comes with it."""
        names = {file.name for file in self.folder.iterdir()}
        return [kind for kind, files in _PREPROCESSING.items() if names.intersection(files)]

    @property
    def has_weights(self) -> bool:
        files = [*self.folder.glob("model*.safetensors"), *self.folder.glob("pytorch_model*.bin")]
        n_shards = [int(n) for file in files for n in re.findall(r"-of-(\d+)", file.name)]
        return len(files) >= max(n_shards, default=1)

    @cached_property
    def revision(self) -> str:
        """A digest of the files, since a model in a folder may be trained again in place."""
        total = sha256()
        patterns = [*_SETTINGS, *_WEIGHTS, "pytorch_model*.bin", "[0-9]*/*.json", "[0-9]*/*.bin"]
        for path in sorted(path for pattern in patterns for path in self.folder.glob(pattern)):
            with path.open("rb") as file:
                total.update(file_digest(file, "sha256").digest())
        return total.hexdigest()[:24]


def require_extra() -> None:
    if not all(map(find_spec, _MODULES)):
        raise InputError(
            "Photographs and encoders need a pretrained model, and its libraries are not "
            'installed. To get clwidgets[encoders], run pip install ".[encoders]" in your clone.',
            "Or pass probabilities from a model of your own as",
            "y_proba",
        )


def find_checkpoint(name: str) -> Checkpoint:
    """The network is used only for a model that is not on disk."""
    require_extra()
    if (folder := Path(name).expanduser()).is_dir():
        checkpoint = Checkpoint(name, folder.absolute())
    else:
        checkpoint = _downloaded(name) or _download(name)
    if not checkpoint.has_weights or not checkpoint.kinds:
        raise InputError(
            f"{name!r} is not a whole model for transformers or sentence-transformers: it needs "
            "weights, as safetensors, and a tokenizer or an image processor. In a folder, "
            "save_pretrained() writes each of them."
        )
    return checkpoint


def _downloaded(name: str) -> Checkpoint | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError:
        raise InputError(
            f"The encoder {name!r} is neither a folder (from {Path.cwd()}) nor the name of a "
            f"Hugging Face model, such as {DEFAULTS['image']!r}."
        ) from None
    checkpoint = Checkpoint(name, Path(config).parent) if isinstance(config, str) else None
    return checkpoint if checkpoint and checkpoint.has_weights and checkpoint.kinds else None


def _download(name: str) -> Checkpoint:
    from huggingface_hub import constants, snapshot_download

    _log.warning(
        "Downloading the model %s from Hugging Face to %s. This happens once, and none of your "
        "data is sent.",
        name,
        constants.HF_HUB_CACHE,
    )
    try:
        # The weights come last, so that an interrupted download is never taken for a whole one.
        for patterns in (_SETTINGS, _WEIGHTS):
            folder = snapshot_download(name, allow_patterns=patterns)
    except Exception as error:  # The client passes on the errors of its own dependencies.
        raise InputError(
            f"The model {name!r} is not on this machine, and could not be downloaded ({error}).",
            f"Check the name, which is 'pretrained' or like {DEFAULTS['image']!r}, and the "
            "network. With no network, copy the model here and pass its folder as",
            "encoder",
        ) from error
    return Checkpoint(name, Path(folder))
