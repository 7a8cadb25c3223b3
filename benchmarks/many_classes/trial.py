"""One timed run of the default model on simulated texts."""

import resource
import sys
import time
import warnings
from string import ascii_lowercase

import numpy as np
from sklearn.metrics import average_precision_score

import clwidgets as clw
from benchmarks.measure import timed
from clwidgets.core.arrays import Ints

N_WORDS = 20_000


def make_texts(n_rows: int, n_classes: int) -> tuple[list[str], Ints, Ints]:
    """Texts, labels of which a tenth are drawn at random, and the true classes.

    A text has three of its class's eight words, which other classes share, and nine common ones.
    """
    random = np.random.default_rng(0)
    letters = list(ascii_lowercase)
    words = np.array(["".join(random.choice(letters, n)) for n in random.integers(3, 9, N_WORDS)])
    truth = random.permutation(n_rows) % n_classes
    own = random.integers(N_WORDS, size=(n_classes, 8))
    telling = own[truth[:, None], random.integers(8, size=(n_rows, 3))]
    common = random.zipf(1.2, (n_rows, 9)) % N_WORDS
    texts = [" ".join(row) for row in words[random.permuted(np.c_[telling, common], axis=1)]]
    is_redrawn = random.random(n_rows) < 0.1
    return texts, np.where(is_redrawn, random.integers(n_classes, size=n_rows), truth), truth


def measure(n_rows: int, n_classes: int) -> list[str]:
    warnings.simplefilter("ignore")
    clw.find_issues(*make_texts(50, 2)[:2])  # so that no import is timed
    texts, labels, truth = make_texts(n_rows, n_classes)
    start = time.process_time()
    report, seconds = timed(lambda: clw.find_issues(texts, labels))
    cpu_seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    doubt = -report.rows["label_quality"].fillna(1)
    precision = average_precision_score(labels != truth, doubt)
    figures = f"{seconds:.1f} s", f"{cpu_seconds:.1f} s", f"{gigabytes:.1f} GB", f"{precision:.3f}"
    return [f"{n_rows:,}", f"{n_classes:,}", *figures, f"{report.evaluate(truth).f1:.3f}"]
