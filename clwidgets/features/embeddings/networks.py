"""Pretrained networks as functions from a batch to its vectors, on a GPU where there is one."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeAlias

from PIL import Image

from clwidgets.core.arrays import Floats
from clwidgets.errors import InputError
from clwidgets.features.embeddings.checkpoints import Checkpoint

Network: TypeAlias = Callable[[list[Any]], Floats]

_LOCAL = {"local_files_only": True, "trust_remote_code": False}
# A model's configuration may name an attention kernel, which is code to be fetched from the hub.
_MODEL = {"attn_implementation": None, "dtype": "float32"}


def load_text_network(checkpoint: Checkpoint) -> Network:
    with _loading(checkpoint):
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(str(checkpoint.folder), model_kwargs=dict(_MODEL), **_LOCAL)
    return lambda texts: model.encode(texts, show_progress_bar=False)


def load_image_network(checkpoint: Checkpoint, is_resized: bool) -> Network:
    """Unless the images come resized, the model's own processor resizes and crops them."""
    with _loading(checkpoint):
        import torch
        from transformers import AutoImageProcessor, AutoModel

        processor = AutoImageProcessor.from_pretrained(checkpoint.folder, **_LOCAL)
        model, loading = AutoModel.from_pretrained(
            checkpoint.folder, output_loading_info=True, **_MODEL, **_LOCAL
        )
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    # Of a model such as CLIP, only the half that reads images.
    model = getattr(model, "vision_model", model).to(device)
    options = {"do_resize": False, "do_center_crop": False} if is_resized else {}
    # A ViT that was saved as a classifier has no pooler, and is given a random one.
    has_pooler = not any("pooler" in name for name in loading["missing_keys"])

    def embed(images: list[Image.Image]) -> Floats:
        pixels = processor(images, return_tensors="pt", **options)["pixel_values"]
        with torch.inference_mode():
            output = model(pixel_values=pixels.to(device))
        pooled = output.get("pooler_output") if has_pooler else None
        vectors = output.last_hidden_state[:, 0] if pooled is None else pooled
        return vectors.flatten(1).cpu().numpy()

    return embed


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
            raise InputError(
                f"The model {checkpoint.name!r} could not be loaded from {checkpoint.folder}. If "
                "its files are damaged, fetch them again. Code that comes with a model is never "
                f"run, so choose another if it needs its own.\n{error}"
            ) from error
