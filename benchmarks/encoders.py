"""`find_issues` with an encoder and an empty cache, beside the library's own encoding alone.

python -m benchmarks.encoders DATA_FOLDER

It needs the extra `encoders`. Both sides load their model, and neither is timed while it imports.
"""

import argparse
import os
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import pandas as pd
import torch
from PIL import Image
from sentence_transformers import SentenceTransformer
from transformers import AutoImageProcessor, AutoModel

import clwidgets as clw
from benchmarks.measure import print_table, timed
from clwidgets.features.embeddings.checkpoints import DEFAULTS, find_checkpoint
from clwidgets.features.embeddings.networks import precision

N_TEXTS, N_PHOTOGRAPHS, BATCH = 2000, 300, 32


def encode_texts(texts: list[str]) -> None:
    SentenceTransformer(str(find_checkpoint(DEFAULTS["text"]).folder)).encode(texts)


def encode_photographs(paths: list[str]) -> None:
    folder = find_checkpoint(DEFAULTS["image"]).folder
    processor, model = AutoImageProcessor.from_pretrained(folder), AutoModel.from_pretrained(folder)
    for start in range(0, len(paths), BATCH):
        images = [Image.open(path).convert("RGB") for path in paths[start : start + BATCH]]
        with torch.inference_mode():
            model(**processor(images, return_tensors="pt"))


def compare(name: str, X: pd.Series, y: Any, encode: Callable[[list[str]], None]) -> list[str]:
    encode(X[:2].tolist())
    theirs = timed(partial(encode, X.tolist()))[1]
    with TemporaryDirectory() as os.environ["CLWIDGETS_CACHE"]:
        ours = timed(partial(clw.find_issues, X.tolist(), list(y), encoder="pretrained"))[1]
    return [f"{len(X):,} {name}", f"{theirs:.1f} s", f"{ours:.1f} s", f"{theirs / ours:.2f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder / "real"
    warnings.simplefilter("ignore")
    news = pd.read_csv(folder / "ag_news.csv", nrows=N_TEXTS)
    photos = pd.read_csv(folder / "photos.csv", nrows=N_PHOTOGRAPHS)
    with TemporaryDirectory() as scratch, ZipFile(folder / "photos.zip") as archive:
        small = photos.path.map(partial(archive.extract, path=scratch))
        large = small + ".large.jpg"
        for source, target in zip(small, large, strict=True):
            Image.open(source).resize((2000, 1500)).save(target)
        cases = [
            ("news items", news.text, news.label, encode_texts),
            ("photographs of 32 pixels", small, photos.label, encode_photographs),
            ("photographs, enlarged to 2,000 pixels", large, photos.label, encode_photographs),
        ]
        headers = [f"ours in {precision()}", "the library's encoding", "`find_issues`", "speed-up"]
        print_table(headers, (compare(*case) for case in cases))


if __name__ == "__main__":
    main()
