"""Time, memory and import time on ready-made probabilities, beside cleanlab.

python -m benchmarks.speed
"""

import warnings
from collections.abc import Iterator
from typing import Any

from cleanlab.filter import find_label_issues
from cleanlab.rank import get_label_quality_scores

import clwidgets as clw
from benchmarks.measure import best_time, peak_memory, print_table, time_in_a_new_process
from benchmarks.simulated import simulate

SHAPES = [(1_000_000, 10), (200_000, 100), (50_000, 1_000)]
FIRST_CALL = "import clwidgets; clwidgets.find_issues(y=[0, 1, 0], y_proba=[0.1, 0.9, 0.8]).issues"
PEER_FIRST_CALL = (
    "import cleanlab, numpy; cleanlab.filter.find_label_issues("
    "[0, 1, 0], numpy.array([[0.9, 0.1], [0.1, 0.9], [0.2, 0.8]]), n_jobs=1)"
)


def ours(labels: Any, probabilities: Any) -> Any:
    return lambda: clw.find_issues(y=labels, y_proba=probabilities).issues


def theirs(labels: Any, probabilities: Any) -> Any:
    return lambda: (
        find_label_issues(labels, probabilities, n_jobs=1),
        get_label_quality_scores(labels, probabilities, method="normalized_margin"),
    )


def measure(n_rows: int, n_classes: int) -> dict[str, float]:
    data = simulate(n_rows, n_classes)
    return {
        "ours": best_time(ours(*data), 9),
        "theirs": best_time(theirs(*data), 3),
        "read": best_time(data[1].max, 9),
        "memory": peak_memory(ours(*data)) / 1e6,
        "their memory": peak_memory(theirs(*data)) / 1e6,
        "tenfold": best_time(ours(*simulate(10 * n_rows, n_classes)), 3),
    }


def speed_rows(results: dict[tuple[int, int], dict[str, float]]) -> Iterator[list[str]]:
    for (n_rows, n_classes), m in results.items():
        ratios = m["theirs"] / m["ours"], m["ours"] / m["read"], m["tenfold"] / m["ours"]
        times = (f"{m[who] * 1000:,.0f} ms" for who in ("ours", "theirs"))
        yield [f"{n_rows:,} × {n_classes:,}", *times, *(f"{ratio:.1f}×" for ratio in ratios)]


def memory_rows(results: dict[tuple[int, int], dict[str, float]]) -> Iterator[list[str]]:
    for (n_rows, n_classes), m in results.items():
        sizes = 4e-6 * n_rows * n_classes, m["memory"], 64e-6 * n_rows + 64, m["their memory"]
        yield [f"{n_rows:,} × {n_classes:,}", *(f"{size:,.0f} MB" for size in sizes)]


def import_rows() -> Iterator[list[str]]:
    for what, statements in {
        "import": ("import clwidgets", "import cleanlab"),
        "import and first call": (FIRST_CALL, PEER_FIRST_CALL),
    }.items():
        our_time, their_time = map(time_in_a_new_process, statements)
        times = (f"{seconds * 1000:,.0f} ms" for seconds in (our_time, their_time))
        yield [what, *times, f"{our_time / their_time:.3f}"]


def main() -> None:
    warnings.simplefilter("ignore")
    results = {shape: measure(*shape) for shape in SHAPES}
    ratios = ["speed-up", "against one read", "at ten times the rows"]
    print_table(["float32", "clwidgets", "cleanlab", *ratios], speed_rows(results))
    print_table(["float32", "input", "extra memory", "bound", "cleanlab's"], memory_rows(results))
    print_table(["in a new process", "clwidgets", "cleanlab", "ratio"], import_rows())


if __name__ == "__main__":
    main()
