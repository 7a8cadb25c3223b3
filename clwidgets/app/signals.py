"""The signals that stop the command: Ctrl+C, a request to end, and a closed terminal."""

import signal
from collections.abc import Callable


def on_stop(handler: Callable[[int, object], None] | signal.Handlers) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)  # Each system has three of them.
        is_under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
        if number and not is_under_nohup:
            signal.signal(number, handler)
