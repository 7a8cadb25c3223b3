"""The map: its time, and how well it keeps neighbours, beside other projections.

python -m benchmarks.map DATA_FOLDER

umap-learn and pacmap are run where they are installed.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

import clwidgets as clw
from benchmarks.measure import print_table
from clwidgets.core.arrays import Floats, Ints
from clwidgets.features.compact import leading_components
from clwidgets.features.projection import PERPLEXITY, WIDTH

N_NEIGHBOURS, N_PROBES = 10, 2000
OTHERS = {"umap": "UMAP", "pacmap": "PaCMAP"}


def neighbours(vectors: Floats) -> Ints:
    probes = vectors[:: len(vectors) // N_PROBES]
    return NearestNeighbors(n_neighbors=N_NEIGHBOURS + 1).fit(vectors).kneighbors(probes)[1]


def line(name: str, place: Callable[[], Floats], report: clw.Report) -> list[str]:
    start = time.process_time()
    places = np.asarray(place())
    seconds = time.process_time() - start
    near, truly = neighbours(places), neighbours(leading_components(report.encoded, WIDTH))
    kept = (near[:, 1:, None] == truly[:, None, 1:]).any(axis=2).mean()
    labels = report.labels.codes[near]
    return [
        name,
        f"{seconds:.1f} s",
        f"{kept:.0%}",
        f"{(labels[:, 1:] == labels[:, :1]).mean():.0%}",
    ]


def lines(folder: Path) -> Iterator[list[str]]:
    report = clw.find_issues(pd.read_csv(folder / "banking77_train.csv"), "category")
    yield line("banking77: `report.map`", lambda: report.map, report)
    vectors = leading_components(report.encoded, WIDTH)
    peers = {"scikit-learn's t-SNE": TSNE(perplexity=PERPLEXITY, max_iter=350, angle=0.8)}
    for module, name in OTHERS.items():
        if find_spec(module):
            peers[name] = getattr(import_module(module), name)(random_state=0)
    for name, peer in peers.items():
        yield line(f"banking77: {name}", partial(peer.fit_transform, vectors), report)

    X, y = make_classification(
        100_000, 30, n_informative=10, n_classes=10, class_sep=3, random_state=0
    )
    large = clw.find_issues(X, y, y_proba=np.eye(10)[y] * 0.9 + 0.01)
    yield line("100,000 simulated rows: `report.map`", lambda: large.map, large)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    warnings.simplefilter("ignore")
    headings = ["", "CPU time", "neighbours kept", "neighbours with the row's label"]
    print_table(headings, lines(parser.parse_args().folder))
