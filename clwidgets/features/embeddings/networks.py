"""Pretrained networks as functions from a batch to its vectors, on a GPU where there is one."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from clwidgets.core.arrays import Floats
from clwidgets.errors import InputError
from clwidgets.features.embeddings.checkpoints import Checkpoint

Network: TypeAlias = Callable[[list[Any]], Floats]

_LOCAL = {"local_files_only": True, "trust_remote_code": False}
_OPTIONAL_LIBRARIES = re.compile(r"\b(timm|torchvision|sentencepiece)\b")


def load_text_network(checkpoint: Checkpoint) -> Network:
    with _loading(checkpoint):
        from sentence_transformers import SentenceTransformer

        folder, device = str(checkpoint.folder), _device()
        model = SentenceTransformer(folder, device=device, model_kwargs=_model_options(), **_LOCAL)
    return _without_overflow(model, partial(model.encode, show_progress_bar=False))


def load_image_network(checkpoint: Checkpoint, is_resized: bool) -> Network:
    """Unless the images come resized, the model's own processor resizes and crops them."""
    with _loading(checkpoint):
        import torch
        from transformers import AutoImageProcessor, AutoModel

        processor = AutoImageProcessor.from_pretrained(checkpoint.folder, **_LOCAL)
        model, loading = AutoModel.from_pretrained(
            checkpoint.folder, output_loading_info=True, **_model_options(), **_LOCAL
        )
    # Of a model such as CLIP, only the half that reads images.
    model = getattr(model, "vision_model", model).to(_device())
    # A masked autoencoder would hide most of each picture, at random.
    model.config.mask_ratio = 0.0
    options = {"do_resize": False, "do_center_crop": False} if is_resized else {}
    # A ViT that was saved as a classifier has no pooler, and is given a random one.
    has_pooler = not any("pooler" in name for name in loading["missing_keys"])
    has_class_token = any(re.search("cls_token|class_embedding", n) for n in model.state_dict())

    def pool(output: Any) -> Any:
        if has_pooler and output.get("pooler_output") is not None:
            return output.pooler_output.flatten(1)
        states = output.last_hidden_state.float()
        if states.ndim == 4:  # images, channels, height and width
            return states.mean((2, 3))
        return states[:, 0] if has_class_token else states.mean(1)

    def embed(images: list[Image.Image]) -> Floats:
        pixels = processor(images, return_tensors="pt", **options)["pixel_values"]
        with torch.inference_mode(), torch.random.fork_rng(devices=[]):
            output = model(pixel_values=pixels.to(model.device, model.dtype))
            return pool(output).float().cpu().numpy()

    return _without_overflow(model, embed)


def precision() -> str:
    """Sixteen bits where the processor has instructions for them. Elsewhere they are slower."""
    import torch

    if _device() == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if _device() != "cpu":
        return "float16"
    # Older releases do not say what the processor has.
    abilities: Any = getattr(torch.cpu, "get_capabilities", dict)()
    kernels = torch.backends.mkldnn
    is_fast = abilities.get("avx512_bf16") and kernels.is_available() and kernels.enabled
    return "bfloat16" if is_fast else "float32"


def _device() -> str:
    import torch

    return str(torch.accelerator.current_accelerator(check_available=True) or "cpu")


def _model_options() -> dict[str, Any]:
    """A model's configuration may name an attention kernel, which is code to be fetched."""
    return {"attn_implementation": None, "dtype": precision()}


def _without_overflow(model: Any, embed: Network) -> Network:
    """Some models reach numbers that float16 cannot hold. Those go on in float32."""

    def checked(batch: list[Any]) -> Floats:
        if not np.isfinite(vectors := embed(batch)).all():
            model.float()
            vectors = embed(batch)
        return np.asarray(vectors, np.float32)

    return checked


@contextmanager
def _loading(checkpoint: Checkpoint) -> Iterator[None]:
    """Without the library's bars and notes, and without drawing on the user's random numbers."""
    import torch
    from transformers.utils import logging

    with ExitStack() as restore, torch.random.fork_rng(devices=[]):
        restore.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        hook = logging.set_tqdm_hook(lambda bar, args, rest: bar(*args, **rest | {"disable": True}))
        restore.callback(logging.set_tqdm_hook, hook)
        try:
            yield
        except Exception as error:  # A damaged or unusual model can raise anything.
            missing = _OPTIONAL_LIBRARIES.findall(str(error).lower())
            if names := " ".join(sorted(name for name in set(missing) if not find_spec(name))):
                raise InputError(
                    f"The model {checkpoint.name!r} needs a library that is not installed. Run "
                    f"pip install {names}, restart Python, and try again."
                ) from error
            raise InputError(
                f"The model {checkpoint.name!r} could not be loaded from {checkpoint.folder}. If "
                "its files are damaged, fetch them again. Code that comes with a model is never "
                f"run, so choose another if it needs its own.\n{error}"
            ) from error
