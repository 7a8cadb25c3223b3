"""The shapes in the editor's and the lab's messages. Classes are codes, with -1 for none."""

from typing import Literal, TypeAlias, TypedDict

from clwidgets.protocol.messages import Joint

Matrix: TypeAlias = list[list[float]]
"""`matrix[given][truth]`."""
Preset: TypeAlias = Literal[
    "none", "uniform", "next_class", "swap", "random", "estimated", "custom"
]
Coordinates: TypeAlias = tuple[list[float | None], list[float | None]]


class LabSetup(TypedDict):
    model: str
    trainingRows: int
    testRows: int
    features: list[str]
    rows: list[str]
    """The names of the rows that are drawn."""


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


class Points(TypedDict):
    given: list[int]
    truth: list[int]
    likely: list[int]
    flagged: list[bool]
    confidence: list[float]
    """The probability of the given label."""


class Odds(TypedDict):
    code: int
    probability: float
    passes: bool


class LabRow(TypedDict):
    name: str
    given: int
    truth: int
    likely: int
    suggested: int
    quality: float
    passing: int
    """How many classes reach their threshold."""
    odds: list[Odds]


class TrialResult(TypedDict):
    figures: Figures
    asked: Matrix
    """Rows to flip in each cell. `made` has the rows flipped."""
    made: Matrix
    estimated: Matrix
    joint: Joint
    thresholds: list[float | None]
    points: Points
    examples: list[LabRow]
    ranking: list[LabRow]
    warnings: list[str]
    seconds: float
