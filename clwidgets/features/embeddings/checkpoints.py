"""A pretrained model's files: on disk already, or downloaded once.

Nothing here imports PyTorch, which takes longer than a whole run from the cache.
"""

import json
import logging
import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest, sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, TypeAlias

from clwidgets.errors import InputError

Kind: TypeAlias = Literal["text", "image"]

DEFAULTS: dict[Kind, str] = {
    "text": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "image": "facebook/dinov2-small",
}
_MODULES = ("huggingface_hub", "platformdirs", "sentence_transformers", "torch", "transformers")
_VOCABULARIES = ["tokenizer.json", "vocab.txt", "vocab.json", "*.model"]
# These read bytes or characters, and so have no vocabulary.
_BARE_TOKENIZERS = re.compile("ByT5|Canine|Perceiver")
_IMAGE_PROCESSORS = ["preprocessor_config.json", "processor_config.json"]
# sentence-transformers keeps a model as a chain of modules, most in folders such as 2_Dense.
_MODULE = "*[0-9]_*"
_WEIGHTED_MODULES = re.compile("Transformer|Dense|Embedding|LayerNorm|CLIP|CNN|LSTM")
_SETTINGS = ["*.json", "*.txt", "*.model"]
# No code, and no pickles.
_WEIGHTS = ["model*.safetensors", f"{_MODULE}/model*.safetensors"]
# Without one of these that the hub has, a model might load and give other vectors.
_ESSENTIAL = ["modules.json", "sentence_bert_config.json", "tokenizer_config.json", *_WEIGHTS]

_log = logging.getLogger("clwidgets")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path

    @property
    def kinds(self) -> list[Kind]:
        """What the model reads, to judge by the preprocessing that comes with it."""
        texts = self._files(*_VOCABULARIES, *(f"{_MODULE}/{name}" for name in _VOCABULARIES))
        tokenizer = self.settings("tokenizer_config.json").get("tokenizer_class") or ""
        found: dict[Kind, object] = {
            "text": texts or _BARE_TOKENIZERS.match(tokenizer),
            # A model for timm describes its preprocessing in its configuration.
            "image": self._files(*_IMAGE_PROCESSORS) or "pretrained_cfg" in self.settings(),
        }
        return [kind for kind, evidence in found.items() if evidence]

    @property
    def is_whole(self) -> bool:
        modules = self.settings("modules.json") or [{"type": "Transformer", "path": ""}]
        return bool(self.kinds) and all(
            _is_whole_module(each["type"].rpartition(".")[2], self.folder / each["path"])
            for each in modules
        )

    def settings(self, name: str = "config.json") -> Any:
        """Empty if the file is absent or damaged."""
        try:
            return json.loads((self.folder / name).read_bytes())
        except (OSError, ValueError):
            return {}

    @cached_property
    def revision(self) -> str:
        """A digest of the files, since a model in a folder may be trained again in place."""
        total = sha256()
        nested = f"{_MODULE}/*.json", f"{_MODULE}/*.bin"
        for path in self._files(*_SETTINGS, *_WEIGHTS, "pytorch_model*.bin", *nested):
            with path.open("rb") as file:
                total.update(file_digest(file, "sha256").digest())
        return total.hexdigest()[:24]

    def _files(self, *patterns: str) -> list[Path]:
        return sorted(path for pattern in patterns for path in self.folder.glob(pattern))


def _is_whole_module(kind: str, folder: Path) -> bool:
    if not _WEIGHTED_MODULES.search(kind):
        return kind != "Pooling" or (folder / "config.json").exists()
    files = [*folder.glob("model*.safetensors"), *folder.glob("pytorch_model*.bin")]
    n_shards = [int(n) for file in files for n in re.findall(r"-of-(\d+)", file.name)]
    return len(files) >= max(n_shards, default=1)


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
        # As in sentence-transformers, its own models need no owner's name.
        names = [name] if "/" in name else [f"sentence-transformers/{name}", name]
        checkpoint = _downloaded(names) or _download(names)
    if not checkpoint.is_whole:
        raise InputError(
            f"{name!r} is not a whole model for transformers or sentence-transformers: it needs "
            "weights, as safetensors, and a tokenizer or an image processor. In a folder, "
            "save_pretrained() writes each of them."
        )
    return checkpoint


def _downloaded(names: list[str]) -> Checkpoint | None:
    """The first that is all in the cache."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import HFValidationError

    for name in names:
        try:
            folder = snapshot_download(name, allow_patterns=_ESSENTIAL, local_files_only=True)
        except HFValidationError:
            raise InputError(
                f"The encoder {names[-1]!r} is neither a folder (from {Path.cwd()}) nor the name "
                f"of a Hugging Face model, such as {DEFAULTS['image']!r}."
            ) from None
        except FileNotFoundError:
            continue
        if (checkpoint := Checkpoint(name, Path(folder))).is_whole:
            return checkpoint
    return None


def _download(names: list[str]) -> Checkpoint:
    from huggingface_hub import constants, snapshot_download

    _log.warning(
        "Downloading the model %s from Hugging Face to %s. This happens once, and none of your "
        "data is sent.",
        names[-1],
        constants.HF_HUB_CACHE,
    )
    for name in names:
        try:
            # The weights come last, so a download that has them has all its settings.
            for patterns in (_SETTINGS, _WEIGHTS):
                folder = snapshot_download(name, allow_patterns=patterns)
            return Checkpoint(name, Path(folder))
        except Exception as error:  # The client passes on the errors of its own dependencies.
            failure = error
    raise InputError(
        f"The model {name!r} is not on this machine, and could not be downloaded ({failure}).",
        f"Check the name, which is 'pretrained' or like {DEFAULTS['image']!r}, and the "
        "network. With no network, copy the model here and pass its folder as",
        "encoder",
    ) from failure
