"""What a review file holds. docs/review-file.md describes each field."""

import json
from dataclasses import astuple, dataclass, field
from typing import Any, Literal, Self, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

FORMAT = 3

ClassKind: TypeAlias = Literal["add_class", "rename_class"]
CLASS_KINDS: tuple[ClassKind, ...] = get_args(ClassKind)
Kind: TypeAlias = Literal[
    "decide", "note", "spot_check", "propose", "adopt", "undo", "redo", "merge", "match", ClassKind
]

Decision: TypeAlias = Literal["accept", "reject", "relabel", "exclude", "unsure"]
DECISIONS: tuple[Decision, ...] = get_args(Decision)
UNDECIDED = -1
ACCEPT, REJECT, RELABEL, EXCLUDE, UNSURE = range(len(DECISIONS))


@dataclass(frozen=True)
class Recipe:
    """How a version's rows were hashed, so that other data can be hashed alike."""

    columns: tuple[str, ...]
    id_name: str | None = None
    format: int = FORMAT
    precise: tuple[str, ...] = ()
    """The columns whose fractions count to 13 digits."""
    features: tuple[str, ...] = ()
    """The columns by which a row can still be offered once the others have changed."""

    @property
    def as_hashed(self) -> tuple[Any, ...]:
        """The fields that its format had."""
        return astuple(self)[: 3 if self.format < 3 else None]


SKETCH = np.dtype([("content", "<u4"), ("name", "<u4"), ("label", "u1")])


@dataclass(frozen=True)
class Version:
    """One version of the data, described well enough to recognise it in a later one."""

    uid: str
    recipe: Recipe
    label_name: str | None
    digest: str
    """Of the rows and their labels, in order."""
    is_distinctive: bool
    checksums: list[int]
    sketch: NDArray[Any] = field(repr=False)
    """A `SKETCH` for each row."""
    in_place: dict[str, int] = field(default_factory=dict)
    """For some columns, a checksum that holds while each value stays under its row's name."""

    @property
    def is_excerpt(self) -> bool:
        """Whether it is only what a worksheet showed of some rows."""
        return bool(self.checksums) and not any(self.checksums)

    def as_saved(self) -> tuple[Any, ...]:
        """Its row of the table `versions`."""
        recipe, checksums = self.recipe, json.dumps(self.checksums)
        hashed = json.dumps(recipe.columns), recipe.id_name, recipe.format
        described = self.label_name, self.digest, bool(self.is_distinctive), checksums
        added = map(json.dumps, (recipe.precise, recipe.features, self.in_place))
        return self.uid, *hashed, *described, self.sketch.tobytes(), *added

    @classmethod
    def from_saved(cls, row: tuple[Any, ...]) -> Self:
        uid, columns, id_name, format, label_name, digest, is_distinctive, sums, sketch, *rest = row
        columns, sums, precise, features, in_place = map(json.loads, (columns, sums, *rest))
        recipe = Recipe(tuple(columns), id_name, format, tuple(precise), tuple(features))
        rows = np.frombuffer(sketch, SKETCH)
        return cls(uid, recipe, label_name, digest, is_distinctive, sums, rows, in_place)


@dataclass(frozen=True)
class Action:
    """One step of the log, however many rows it holds."""

    uid: str
    kind: Kind
    time: str
    reviewer: str
    version: str
    parent: str | None
    """The last action in the file where this one was made."""
    target: str | None = None
    """The action undone or redone; the last of a merged file; the proposal applied or enlarged."""
    bulk: bool = False
    """Whether its rows were decided without a look at each."""
    note: str | None = None
    merged: bool = False
    """Whether it came from another file."""
    kernel: str | None = None
    opened_after: str | None = None
    """The last action in the file when the review that made this one was opened."""
    old_class: str | None = None
    new_class: str | None = None
    source: str | None = None
    """Where the labels of a proposal came from. A decision that has one is no person's."""
    details: str | None = None
    """For a proposal, JSON with the size of its sample."""

    @property
    def author(self) -> str:
        """Whose judgement it is."""
        return self.source or self.reviewer


ENTRY = np.dtype(
    [
        *((name, np.int64) for name in ("action", "row_uid", "position", "key", "name")),
        *((name, np.int64) for name in ("copy", "copies", "twins", "seen")),
        ("decision", np.int8),
        *((name, object) for name in ("row", "given", "suggested", "previous", "label")),
        *((name, np.int64) for name in ("spelling", "likeness")),
    ]
)
"""One row of an action. `row_uid` follows it from version to version, and is saved as `track`."""

Entries: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Records:
    """Part of a log. The `action` and `seen` of an entry count from the start of the whole log."""

    versions: list[Version] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    entries: Entries = field(default_factory=lambda: np.empty(0, ENTRY))


def storable(text: str) -> str:
    """SQLite, Parquet and XML all refuse lone surrogates."""
    return text.encode(errors="replace").decode()
