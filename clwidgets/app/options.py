"""What the command was asked to do. `cli.py` describes each option."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

# The same port each time, since a browser remembers the reviewer's name by address.
DEFAULT_PORT = 8877

SPELLINGS = {
    "id": "--id",
    "features": "--features",
    "classes": "--classes",
    "votes": "--votes",
    "encoder": "--encoder",
    "path": "--review-file",
    "train": "--train",
    "sep": "--sep",
    "encoding": "--encoding",
    "sheet": "--sheet",
    "skip_rows": "--skip-rows",
    "mark_excluded": "--mark-excluded",
}
"""Python's options that the command has too."""


@dataclass(frozen=True)
class Options:
    """Paths are absolute, and None stands for an option that was not passed."""

    command: Literal["review", "check", "export"]
    file: Path
    label: str | None
    votes: list[str] | None
    id: str | None
    features: list[str] | None
    classes: list[str] | None
    encoder: str | None
    sep: str | None
    encoding: str | None
    sheet: str | None
    skip_rows: int | None
    review_file: Path | None
    port: int | None = None
    no_browser: bool = False
    overlap: float = 0
    train: Path | None = None
    json: bool = False
    fail_on: tuple[str, ...] = ()
    max_suspected: float | None = None
    output: Path | None = None
    record: Path | None = None
    mark_excluded: bool = False
    links: bool = False
