"""What the command was asked to do. `cli.py` describes each option."""

from dataclasses import dataclass
from pathlib import Path

# The same port each time, since a browser remembers the reviewer's name by address.
DEFAULT_PORT = 8877

SPELLINGS = {
    "id": "--id",
    "features": "--features",
    "classes": "--classes",
    "votes": "--votes",
    "encoder": "--encoder",
    "path": "--review-file",
}
"""Python's options that the command has too."""


@dataclass(frozen=True)
class Options:
    """Paths are absolute, and None stands for an option that was not passed."""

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
    port: int | None
    no_browser: bool

    @property
    def text_encoding(self) -> str:
        """By default UTF-8, with or without a byte-order mark."""
        return self.encoding or "utf-8-sig"
