"""From a raw table to the first queue, beside the pipeline that a user would write by hand.

python -m benchmarks.by_hand DATA_FOLDER [FILE.csv ...]

Each FILE has a column `label`, and either `text` or other columns. They replace the usual inputs.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

import clwidgets as clw
from benchmarks.accuracy import new_review
from benchmarks.measure import cpu_timed, print_table
from benchmarks.peer import by_hand
from benchmarks.simulated import numbers, spliced_texts


def tables(folder: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    news = pd.read_csv(folder / "real" / "ag_news.csv")
    yield "news items", news[["text", "label"]][:1000]
    yield "news items", news[["text", "label"]]
    yield "news items, spliced", spliced_texts(news, 100_000, 2)
    for n_rows in 5000, 50_000:
        yield "long texts, spliced", spliced_texts(news, n_rows, 16)
    questions = pd.read_csv(folder / "banking77_train.csv").sample(frac=1, random_state=0)
    yield "questions in 77 classes", questions.rename(columns={"category": "label"})
    customers = pd.read_csv(folder / "real" / "telco_churn.csv", na_values=" ")
    yield "customers", customers.iloc[:, 1:]
    for n_rows in 500, 5000, 50_000, 500_000:
        yield "rows of 30 numbers, smooth borders", numbers(n_rows)
    for n_rows in 5000, 50_000:
        yield "rows of 30 numbers, sharp borders", numbers(n_rows, "sharp")


def compare(name: str, table: pd.DataFrame) -> list[str]:
    agreement, peer = cpu_timed(lambda: by_hand(table))
    report, to_find = cpu_timed(lambda: clw.find_issues(table, "label"))
    with new_review(report) as review:
        to_queue = cpu_timed(review.queue)[1]
    ours = (f"{seconds:.2f} s, {seconds / peer:.2f}×" for seconds in (to_find, to_queue))
    shares = (f"{share:.1%}" for share in (report.agreement, agreement))
    return [f"{len(table):,} {name}", f"{peer:.2f} s", *ours, *shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    own = [(f"rows of {path.name}", pd.read_csv(path)) for path in arguments.files]
    compare("so that neither side is timed while it imports", numbers(200))
    headers = ["", "by hand", "`find_issues`", "first `queue()`", "agreement: ours", "by hand"]
    with threadpool_limits(1):
        print_table(headers, (compare(*each) for each in own or tables(arguments.folder)))


if __name__ == "__main__":
    main()
