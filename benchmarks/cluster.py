"""Simulated probabilities larger than a Dask cluster's memory, with a worker killed midway.

python -m benchmarks.cluster
"""

import logging
import os
import signal
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import clwidgets as clw
from benchmarks.measure import print_table, timed
from benchmarks.simulated import simulate

N_WORKERS, WORKER_BYTES = 2, 750_000_000
N_CHUNKS, CHUNK_ROWS, N_CLASSES = 100, 10_000, 1_000


def write_probabilities(path: Path) -> Any:
    """Write the array a chunk at a time, and return its labels."""
    shape = N_CHUNKS, CHUNK_ROWS, N_CLASSES
    chunks = np.lib.format.open_memmap(path, "w+", np.float32, shape)
    labels = np.empty(shape[:2], dtype=int)
    for number in range(N_CHUNKS):
        labels[number], chunks[number] = simulate(CHUNK_ROWS, N_CLASSES, seed=number)
    chunks.flush()
    return labels.ravel()


def read_chunk(path: Path, block_id: tuple[int, int]) -> Any:
    """Runs on a worker. If the fuse is set, the first to reach the middle chunk kills itself."""
    fuse = path.with_name("fuse")
    if block_id[0] == N_CHUNKS // 2 and fuse.exists():
        fuse.unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    return np.array(np.load(path, mmap_mode="r")[block_id[0]])


def runs(path: Path, labels: Any) -> Iterator[list[str]]:
    chunks = (CHUNK_ROWS,) * N_CHUNKS, (N_CLASSES,)
    lazy = da.map_blocks(read_chunk, path, chunks=chunks, meta=np.empty((0, 0), np.float32))
    mapped = np.load(path, mmap_mode="r").reshape(-1, N_CLASSES)

    def rows_from(probabilities: Any) -> Callable[[], Any]:
        return lambda: clw.find_issues(y=labels, y_proba=probabilities).rows

    def line(name: str, rows: Any, seconds: float) -> list[str]:
        is_same = "yes" if rows.equals(expected) else "NO"
        return [name, f"{seconds:.1f} s", f"{rows['is_issue'].sum():,}", is_same]

    expected, seconds = timed(rows_from(np.array(mapped)))
    yield line("in memory", expected, seconds)
    yield line("memory map", *timed(rows_from(mapped)))
    yield line(f"Dask, {N_WORKERS} workers of {WORKER_BYTES / 1e9} GB", *timed(rows_from(lazy)))
    path.with_name("fuse").touch()
    result = timed(rows_from(lazy))
    if path.with_name("fuse").exists():
        raise RuntimeError("No worker was killed.")
    yield line("Dask, one worker killed midway", *result)


def main() -> None:
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(
            n_workers=N_WORKERS,
            threads_per_worker=1,
            memory_limit=WORKER_BYTES,
            local_directory=folder,
            **options,
        ) as cluster,
        Client(cluster),
    ):
        path = Path(folder, "probabilities.npy")
        labels = write_probabilities(path)
        size = f"{len(labels):,} × {N_CLASSES:,} float32 ({path.stat().st_size / 1e9:.0f} GB)"
        print_table([size, "time", "flagged", "same rows as in memory"], runs(path, labels))


if __name__ == "__main__":
    main()
