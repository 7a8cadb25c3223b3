"""A progress bar that shows itself only once the work has proved to be long."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from html import escape
from threading import Event, Thread
from typing import Any, TypeAlias

# Called with the number of steps done and their total. It may raise to stop the work.
Progress: TypeAlias = Callable[[int, int], None]

DELAY_SECONDS = 1.5
TICK_SECONDS = 0.4

_within_step: ContextVar[Callable[[float], None] | None] = ContextVar("within_step", default=None)


def report_within_step(share: float) -> None:
    """Move this thread's bar, if it has one, to this share of the step that is under way."""
    if move := _within_step.get():
        move(share)


@contextmanager
def sign_of_life(description: str) -> Iterator[None]:
    """For work of one step: the time so far, and the share done if the work reports it."""
    with progress_bar(description, unit=None) as progress:
        if not _within_step.get():  # or else the bar of some larger work is up already
            progress(0, 1)
        yield


@contextmanager
def progress_bar(description: str, unit: str | None = "fit") -> Iterator[Progress]:
    bar: Any = None
    n_done = 0

    def advance(done: int, total: int) -> None:
        nonlocal bar, n_done
        if bar is None:
            options: dict[str, Any] = {"leave": False, "miniters": 0, "delay": DELAY_SECONDS}
            options |= {"unit": unit} if unit else {"bar_format": "{desc} [{elapsed}]"}
            bar = cleanup.enter_context(_bar_class()(desc=description, total=total, **options))
            cleanup.enter_context(_ticking(bar))
            cleanup.callback(_within_step.reset, _within_step.set(move))
        n_done = done
        bar.update(done - bar.n)

    def move(share: float) -> None:
        # Set, since added fractions would print with sixteen digits.
        bar.n = max(bar.n, round(n_done + float(share), 2))
        if not unit:
            bar.bar_format = "{desc}: {percentage:.0f}% [{elapsed}]"
        bar.update(0)

    with ExitStack() as cleanup:
        yield advance


def _bar_class() -> Any:
    """tqdm's own bar for notebooks is a widget, whose output stays behind as an error."""
    from tqdm import asyncio, auto

    if auto.tqdm is asyncio.tqdm:  # its choice outside notebooks
        return auto.tqdm

    from IPython.display import display

    class NotebookBar(asyncio.tqdm):
        """One output, redrawn in place and emptied at the end."""

        output: Any = None

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            text = html = ""
            if msg != "":  # which is how tqdm clears a bar
                text = self.format_meter(**self.format_dict | {"ncols": 0})
                # With no value, the browser keeps the bar moving.
                value = f'value="{self.n}" ' * bool(self.n)
                meter = f'{value}max="{self.total}" style="vertical-align:middle"'
                html = f"<progress {meter}></progress> {escape(text)}"
            bundle = {"text/plain": text, "text/html": html}
            if self.output is None:
                self.output = display(bundle, raw=True, display_id=True)
            else:
                self.output.update(bundle, raw=True)

    return NotebookBar


@contextmanager
def _ticking(bar: Any) -> Iterator[None]:
    """tqdm draws only when it is updated, and one fit may take minutes."""
    stop = Event()

    def tick() -> None:
        while not stop.wait(TICK_SECONDS):
            bar.update(0)

    # The context tells a kernel which cell the output belongs to.
    thread = Thread(target=copy_context().run, args=[tick], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
