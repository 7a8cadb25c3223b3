"""The shapes in the editor's and the lab's messages. Classes are codes, with -1 for none."""

from typing import Literal, TypeAlias, TypedDict

from clwidgets.protocol.messages import Joint
from clwidgets.protocol.review.messages import Picture

Matrix: TypeAlias = list[list[float]]
"""`matrix[given][truth]`."""
Preset: TypeAlias = Literal[
    "none", "uniform", "next_class", "swap", "random", "estimated", "custom"
]


class JointCell(TypedDict):
    """With one side None, a whole line or column."""

    given: int | None
    likely: int | None


class Matrices(TypedDict):
    value: Matrix
    start: Matrix
    estimate: Matrix | None


class LabSetup(TypedDict):
    model: str
    trainingRows: int
    testRows: int
    features: list[str]
    fields: list[str]
    """The names of `LabRow.fields`."""


class Figures(TypedDict):
    """A line of `Simulation.runs`."""

    flips_asked: float
    flips_made: int
    flagged: int
    found: int
    missed: int
    false_alarms: int
    precision: float | None
    recall: float | None
    f1: float | None
    error_noisy: float
    error_cleaned: float
    error_true: float
    gain: float
    gain_low: float
    gain_high: float


class TrialResult(TypedDict):
    figures: Figures
    asked: Matrix
    """Rows to flip in each cell. `made` has the rows flipped."""
    made: Matrix
    estimated: Matrix
    joint: Joint
    warnings: list[str]
    seconds: float


class Points(TypedDict):
    """A position is a row's place among the training rows."""

    positions: list[int]
    names: list[str]
    across: list[float | None]
    up: list[float | None]
    given: list[int]
    truth: list[int]
    likely: list[int]
    flagged: list[bool]
    followed: int


class LabRow(TypedDict):
    position: int
    name: str
    picture: Picture | None
    text: str | None
    fields: list[str]
    given: int
    truth: int
    likely: int
    quality: float | None
    isFlagged: bool


class LabPage(TypedDict):
    cell: JointCell | None
    flipped: int
    total: int
    start: int
    size: int
    rows: list[LabRow]


class Odds(TypedDict):
    code: int
    probability: float
    threshold: float | None
    passes: bool
    peers: list[float]
    """The probability of this class in some of the rows that are labelled with it."""


class Explanation(TypedDict):
    """All that it takes to follow one row through the method by hand."""

    row: LabRow
    odds: list[Odds]
    rival: int
    """The most probable class but the given one."""
    passing: int
    """How many classes reach their threshold."""
    rank: int | None
    """Its place among the suspected rows, from 1."""
