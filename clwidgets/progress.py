"""A progress bar that shows itself only once the work has proved to be long."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer
from typing import Any, TypeAlias

# Called with the number of steps done and their total. It may raise to stop the work.
Progress: TypeAlias = Callable[[int, int], None]

DELAY_SECONDS = 3.0


@contextmanager
def progress_bar(description: str, unit: str = "fit") -> Iterator[Progress]:
    bar: Any = None

    def advance(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            from tqdm.auto import tqdm

            options = {"unit": unit, "leave": False, "miniters": 0, "delay": DELAY_SECONDS}
            bar = cleanup.enter_context(tqdm(desc=description, total=total, **options))
            # tqdm draws only when it is updated, and the first fit may take minutes.
            timer = Timer(DELAY_SECONDS + 0.1, bar.update, [0])
            timer.start()
            cleanup.callback(timer.join)
            cleanup.callback(timer.cancel)
        bar.update(done - bar.n)

    with ExitStack() as cleanup:
        yield advance
