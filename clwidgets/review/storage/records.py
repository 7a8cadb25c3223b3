"""What a review file holds. docs/review-file.md describes each field."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Kind: TypeAlias = Literal["decide", "undo", "redo", "spot_check", "merge"]
Basis: TypeAlias = Literal["id", "content", "position"]

DECISIONS = ("accept", "reject", "relabel", "exclude", "unsure")


@dataclass(frozen=True)
class Source:
    """One version of the data, described well enough to find its rows in a later version."""

    uid: str
    basis: Basis
    id_name: str | None
    label_name: str | None
    columns: list[str]
    checksums: list[int]
    """One for each column, whatever the order of the rows."""
    sketch: NDArray[Any] = field(repr=False)
    """A `SKETCH` for each row."""
    witnesses: NDArray[np.uint32] = field(repr=False)
    """(rows, columns) The hash of each value in a few evenly spaced rows."""


SKETCH = np.dtype([("key", "<u4"), ("content", "<u2"), ("label", "<u2")])


@dataclass(frozen=True)
class Action:
    """One step of the log, however many rows it holds."""

    uid: str
    kind: Kind
    time: str
    reviewer: str
    source: str
    parent: str | None
    """The last action in the file where this one was made."""
    target: str | None = None
    """The action undone or redone, or the last action of the file that was merged."""
    decision: str | None = None
    bulk: bool = False
    note: str | None = None
    merged: bool = False
    """Whether it came from another file."""


ENTRY = np.dtype(
    [
        ("action", np.int64),
        ("position", np.int64),
        ("key", np.int64),
        ("copy", np.int64),
        ("copies", np.int64),
        ("twin", np.int64),
        ("twins", np.int64),
        ("row", object),
        ("given", object),
        ("suggested", object),
        ("previous", object),
        ("label", object),
    ]
)
"""One row of an action. Copies share their content; twins share their label too."""

Entries: TypeAlias = NDArray[Any]

Link: TypeAlias = tuple[str, int, str, int]
"""A row that was decided before `id=` was used: its source and position, the id's name and hash."""


@dataclass(frozen=True)
class Records:
    """Part of a log. The `action` of an entry counts from the start of the whole log."""

    sources: list[Source] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    entries: Entries = field(default_factory=lambda: np.empty(0, ENTRY))
    links: list[Link] = field(default_factory=list)
