"""Reading a large CSV file and writing it back, beside pandas.

python -m benchmarks.files
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import clwidgets as clw
from benchmarks.accuracy import new_review
from benchmarks.measure import best_time, print_table
from benchmarks.simulated import simulate

N_ROWS, N_DECIDED = 1_000_000, 10_000


def tables() -> dict[str, pd.DataFrame]:
    random = np.random.default_rng(0)
    words = random.choice([f"word{n}" for n in range(5000)], (N_ROWS // 10, 12))
    texts = [" ".join(each) for each in words] * 10
    ids = {"id": np.arange(N_ROWS)}
    return {
        "texts": pd.DataFrame(ids | {"text": [f"{t} {n}" for n, t in enumerate(texts)]}),
        "quoted texts": pd.DataFrame(ids | {"text": [f'{t}, "{n}"' for n, t in enumerate(texts)]}),
        "ten numbers": pd.DataFrame(random.normal(size=(N_ROWS, 10)).round(4)).add_prefix("x"),
    }


def measure(table: pd.DataFrame, folder: Path) -> list[str]:
    labels, probabilities = simulate(N_ROWS, 10)
    table = table.assign(label=labels)
    table.to_csv(path := folder / "in.csv", index=False)
    with new_review(clw.find_issues(path, "label", y_proba=probabilities)) as review:
        review.accept(review.report.issues.index[:N_DECIDED])
        review.exclude(review.report.issues.index[-N_DECIDED:])
        pairs = [
            (lambda: clw.open_data(path), lambda: pd.read_csv(path)),
            (
                lambda: review.export(folder / "a.csv"),
                lambda: table.to_csv(folder / "b.csv", index=False),
            ),
        ]
        times = [(best_time(ours), best_time(theirs)) for ours, theirs in pairs]
    return [f"{ours:.1f} s, {ours / theirs:.1f} × pandas" for ours, theirs in times]


def main() -> None:
    with TemporaryDirectory() as folder:
        lines = ([name, *measure(table, Path(folder))] for name, table in tables().items())
        print_table([f"{N_ROWS:,} simulated rows", "`open_data`", "`export`"], lines)


if __name__ == "__main__":
    main()
