"""The command as a user runs it, and a small file to run it on."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd

from clwidgets.cli import read_options

WORDS = {
    "billing": ["invoice", "refund", "charge", "receipt", "price"],
    "delivery": ["parcel", "courier", "late", "address", "tracking"],
    "NA": ["hello", "thanks", "greetings", "cheers", "regards"],
}


def make_tickets(n_rows=150):
    """Simulated, and all text, as a CSV is. Every fifteenth label is another team's."""
    random, teams = np.random.default_rng(0), list(WORDS)
    rows = [
        {
            "number": f"{row:04}",
            "text": " ".join([*random.choice(WORDS[teams[row % 3]], 6), f"about case {row}"]),
            "items": "" if row % 7 == 0 else str(random.integers(1, 9)),
            "amount": f"{random.integers(-300, 900) / 10:.2f}",
            "account": str(10**19 + row % 11),
            "team": teams[(row + (row % 15 == 0)) % 3],
        }
        for row in range(n_rows)
    ]
    return pd.DataFrame(rows)


def options_for(file, *arguments, label="team"):
    return read_options(["review", str(file), *(["--label", label] if label else []), *arguments])


class Command:
    def __init__(self, process, scratch):
        self.process, self.scratch, self.output = process, scratch, ""

    def read_until(self, text):
        for line in self.process.stdout:
            self.output += line
            if text in line:
                return line
        raise RuntimeError(f"The command ended:\n{self.output}{self.process.stderr.read()}")

    def wait_for_address(self):
        self.url = self.read_until("token=").split()[-1]
        parts = urlsplit(self.url)
        self.port, self.token = parts.port, parse_qs(parts.query)["token"][0]
        return self


@contextlib.contextmanager
def started(folder, *arguments, **environment):
    """In `folder`, with its temporary files in `scratch` there, and in a process group alone."""
    scratch = folder / "scratch"
    scratch.mkdir(exist_ok=True)
    environment |= {"TMPDIR": scratch, "PYTHONPATH": Path(__file__).parents[2]}
    with subprocess.Popen(
        [sys.executable, "-m", "clwidgets", "review", *map(str, arguments)],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield Command(process, scratch)
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()
