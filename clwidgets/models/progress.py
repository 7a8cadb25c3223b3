"""A progress bar that shows itself only once the work has proved to be long."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer
from typing import Any

from clwidgets.models.cross_validation import Progress

DELAY_SECONDS = 3.0


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    bars: list[Any] = []

    def advance(done: int, total: int) -> None:
        if not bars:
            bars.append(cleanup.enter_context(_bar(description, total)))
        bars[0].update(done - bars[0].n)

    with ExitStack() as cleanup:
        yield advance


@contextmanager
def _bar(description: str, total: int) -> Iterator[Any]:
    from tqdm.auto import tqdm

    options = {"unit": "fit", "leave": False, "miniters": 0, "delay": DELAY_SECONDS}
    with tqdm(desc=description, total=total, **options) as bar:
        # tqdm draws only when it is updated, and the first fit may take minutes.
        timer = Timer(DELAY_SECONDS + 0.1, bar.update, [0])
        timer.start()
        try:
            yield bar
        finally:
            timer.cancel()
            timer.join()
