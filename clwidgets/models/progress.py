"""A progress bar that shows itself only once the work has proved to be long."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer
from typing import Any

from clwidgets.models.cross_validation import Progress

DELAY_SECONDS = 3.0


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    bar: Any = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            from tqdm.auto import tqdm

            options = {"unit": "fit", "leave": False, "miniters": 0, "delay": DELAY_SECONDS}
            bar = cleanup.enter_context(tqdm(desc=description, total=total, **options))
            # tqdm draws only when it is updated, and the first fit may take minutes.
            timer = Timer(DELAY_SECONDS + 0.1, bar.update, [0])
            timer.start()
            cleanup.callback(timer.join)
            cleanup.callback(timer.cancel)
        bar.update(done - bar.n)

    with ExitStack() as cleanup:
        yield advance
