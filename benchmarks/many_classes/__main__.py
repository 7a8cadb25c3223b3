"""The default model on simulated texts in many classes, each size in a process of its own.

python -m benchmarks.many_classes
"""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.many_classes.trial import measure
from benchmarks.measure import print_table

SIZES = (5000, 5), (5000, 500), (40_000, 4000)


def main() -> None:
    headers = ["texts", "classes", "time", "CPU time", "peak memory", "AP", "F1"]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process:
        print_table(headers, (process.submit(measure, *size).result() for size in SIZES))


if __name__ == "__main__":
    main()
