"""The shapes in a review's messages. Rows are positions in the data, and classes are codes."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

from clwidgets.protocol.messages import Joint
from clwidgets.review.lists import listing, screened
from clwidgets.review.storage import records

Label: TypeAlias = list[int]
"""The classes that make up a label: none or one, or any number of tags."""
Decision: TypeAlias = records.Decision
DecisionFilter: TypeAlias = (
    Decision | Literal["undecided", "decided", "changed", "kept", "conflict"]
)
Step: TypeAlias = Literal["undo", "redo"]
Scope: TypeAlias = Literal[
    listing.NamedScope, "cell", "pair", "tag", "votes", "chosen", "lasso", "similar"
]
ScreenedList: TypeAlias = screened.ScreenedList
NamedSort: TypeAlias = listing.NamedSort
Sort: TypeAlias = NamedSort | int | None
AnnotatorSort: TypeAlias = Literal["name", "votes", "accuracy"]
Confusion: TypeAlias = tuple[int, int, int]
"""A given class, a likely class, and the number of rows."""
Overlap: TypeAlias = tuple[int, int, int, float]
"""Two classes, the rows that lie between them, and those as a share of their rows."""
TagCounts: TypeAlias = list[tuple[int, int]]
"""For each tag, the rows that have it flagged as missing, and as extra."""


class Seen(TypedDict):
    """What a view now holds."""

    reportVersion: int
    listingVersion: int
    positions: list[int]
    shown: list[tuple[int, list[int]]]
    """The offset and the positions of each page that has been on screen, and so must not move."""
    window: list[int] | None
    cursor: NotRequired[tuple[int, int]]
    """Its offset, and the position of the row there."""


class Cell(TypedDict, total=False):
    given: int | None
    likely: int | None
    tag: int | None
    annotator: int | None


class Query(Cell, total=False):
    """A listing has every field, and a change has those that change."""

    scope: Scope
    label: int | None
    decision: DecisionFilter | None
    search: str
    sort: Sort
    descending: bool


class Scoring(TypedDict, total=False):
    score: str
    aggregator: str


class Column(TypedDict):
    number: int
    name: str
    isNumeric: bool
    isProse: bool
    isUsed: bool
    """Whether the model saw it."""
    readAs: str
    note: str


class Totals(TypedDict):
    rows: int
    suspected: int
    unlabelled: int
    uncounted: int
    unreadable: int
    agreement: float


class Tags(TypedDict):
    sizes: list[int]
    counts: TagCounts
    scores: list[str]
    aggregators: list[str]


class Votes(TypedDict):
    total: int
    annotators: int
    alpha: float | None
    """Krippendorff's."""


class Annotator(TypedDict):
    number: int
    name: str
    votes: int
    accuracy: float | None
    """None where there are too few votes to say."""
    low: float
    high: float


class Setup(TypedDict):
    """What changes only with the report."""

    reportVersion: int
    classes: list[str]
    classesKey: int
    """The same for two reports whose codes stand for the same classes."""
    totals: Totals
    pageSize: int
    source: str | None
    """The name of the file that the rows were read from."""
    changesToCheck: int
    """The size of a proposal's sample."""
    columns: list[Column]
    fields: list[str]
    hasPictures: bool
    hasTrain: bool
    similarRows: Literal["none", "on request", "shown"]
    """Features that are not at hand are built only on request, where that would take long."""
    login: str | None
    pairs: NotRequired[list[Confusion]]
    isJointWhole: NotRequired[bool]
    tags: NotRequired[Tags]
    votes: NotRequired[Votes]


class Picture(TypedDict, total=False):
    url: str
    isTiny: bool
    isTransparent: bool
    isWhole: bool
    """Whether it has every pixel of the original."""
    problem: str


PictureSize: TypeAlias = Literal["tile", "item"]
SizedPicture: TypeAlias = tuple[int, PictureSize, Picture]


class PicturePart(TypedDict):
    text: str
    length: int
    """Of the whole URL."""


class Opinion(TypedDict):
    suggested: Label
    isLearnt: bool
    """Whether the suggestion is the queue's, and not the report's."""
    quality: float | None
    rank: int | None
    """From 1, for the row that is likeliest wrong."""
    errorProbability: float | None
    """None until decisions have shown how often the suspects are wrong."""
    isIssue: bool
    driver: int
    """For tags, the one most in question."""


class Row(TypedDict):
    position: int
    name: str
    given: Label
    """Or what a bulk decision has made of it, if this list has yet to decide the row."""
    cells: list[str]
    group: NotRequired[int]
    """In the list of copies."""
    opinion: NotRequired[Opinion]
    """Absent in a sample."""
    options: NotRequired[list[Label]]
    """For a sampled change, its two labels in the classes' order. `given` is what they share."""


class Rival(TypedDict):
    decision: Decision
    label: Label
    reviewer: str
    note: str


class Verdict(TypedDict):
    decision: Decision
    label: Label
    asOf: NotRequired[int]
    """The revision that it was read at. It tells the kernel what the reviewer has seen."""
    reviewer: NotRequired[str]
    rivals: NotRequired[list[Rival]]


Verdicts: TypeAlias = list[tuple[int, Verdict | None, str]]
"""Each row's position, verdict and note."""


class Candidate(TypedDict):
    """A saved decision that waits, and the row it may be about. Its labels may be no classes."""

    name: str
    decision: Decision | None
    given: str
    label: str
    note: str
    reviewer: str
    reason: str
    row: Row


class Page(TypedDict):
    version: int
    start: int
    rows: list[Row]
    verdicts: Verdicts


class Evidence(TypedDict):
    code: int
    probability: float
    threshold: float | None


class Example(TypedDict):
    position: int
    name: str
    text: str
    fields: list[str]


class Examples(TypedDict):
    code: int
    items: list[Example]


class Rendered(TypedDict, total=False):
    text: str
    html: str
    image: Picture
    problem: str


class Copy(TypedDict):
    position: int
    """The rows of the training set follow those of the data."""
    name: str
    text: str
    differences: list[tuple[str, str]]
    """The name and the value of each field that differs from the row's."""
    given: Label
    trainingLabel: NotRequired[str]


class Copies(TypedDict):
    size: int
    """Of the group, with the row itself."""
    labelsDiffer: bool
    others: list[Copy]


class Detail(TypedDict):
    position: int
    rendered: Rendered | None
    prose: list[str]
    fields: list[str]
    unscored: str | None
    """Why the model could not judge the label."""
    evidence: list[Evidence]
    votes: list[tuple[int, int, str]]
    """Each class that has any, the most first: its number of votes, and who cast them."""
    examples: list[Examples]
    copies: Copies | None
    """In the lists of copies and of leaks."""


class DetailPage(TypedDict):
    version: int
    details: list[Detail]
    verdicts: Verdicts
    """On the rows' copies."""


class Neighbour(TypedDict):
    position: int
    name: str
    text: str
    given: Label


class Similar(TypedDict):
    position: int
    neighbours: list[Neighbour]
    verdicts: Verdicts
    problem: str


class Slice(TypedDict):
    """The rows with one of a column's values, or in one range. The page names it by a `row`."""

    text: str
    row: int
    rows: int
    suspected: int
    checked: int
    errors: int
    low: float
    high: float


class Breakdown(TypedDict):
    slices: list[Slice]
    total: int
    """Of the slices, counting those that were not sent."""
    hasRanges: bool
    isQuantity: bool
    bias: str


class Screened(TypedDict):
    """What one list holds, or the `problem` that keeps it from being made."""

    name: ScreenedList
    rows: int
    groups: int
    groupsDiffering: int
    problem: str


class Classes(TypedDict):
    classesKey: int
    sizes: list[int]
    """The rows that each has now."""
    overlaps: list[Overlap]


class Unmatched(TypedDict):
    """Saved decisions that are not in force. Those `waiting` have a candidate row."""

    total: int
    waiting: int
    files: list[str]
    cause: str


class NextSteps(TypedDict):
    """The uid of the action that each kind of step would take."""

    undo: str | None
    redo: str | None


class Status(TypedDict):
    revision: int
    file: str
    folder: str
    decided: int
    unmatched: Unmatched
    reviewer: str
    caveat: str | None
    """What "Saved" leaves open on this host."""
    conflicts: int
    next: NextSteps
    lastAction: str
    warnings: list[str]
    falseAlarms: int
    """The suspects that proved right, if so many that there may be nothing to find; else 0."""
    recent: list[bool]
    """Whether each of the last single decisions found an error."""
    curve: list[tuple[int, int]]
    """Rows reviewed, and errors found."""


class Listing(TypedDict):
    version: int
    query: Query
    where: list[tuple[int, str]]
    """The number of each column that is filtered by value, and its values in words."""
    like: str | None
    """The name of the row that the others resemble."""
    annotator: str | None
    total: int
    waiting: int
    isBehind: bool
    """Whether asking for the rows `ahead` would bring a better order."""
    score: str
    aggregator: str | None


class Snapshot(TypedDict):
    status: Status
    listing: Listing
    showsRows: bool
    verdicts: Verdicts
    labels: list[tuple[int, Label]]
    """The position of each undecided row that the view holds, and its label now."""
    cursor: int | None
    """An offset to move to. The length of the list means its end."""
    setup: NotRequired[Setup]
    page: NotRequired[Page]
    joint: NotRequired[Joint]
    decidedTags: NotRequired[TagCounts]


class Proposal(TypedDict):
    uid: str
    sampled: int
    awaiting: int
    supported: int
    applied: int
    moreLooks: int
    summary: str


class Fixing(TypedDict):
    """Where the work stands on the way from reviewing to applying checked changes."""

    isTested: bool
    changes: int
    """Those that the model would propose now."""
    expected: int
    """The errors that it hopes they would remove."""
    proposal: Proposal | None
    """The last one, until it is over and the reviewing has gone on."""


class ErrorsLeft(TypedDict):
    fixing: Fixing
    low: int
    high: int
    sampleSize: int
    """0 where no spot check bounds the errors, and `high` is the number of unchecked rows."""
    awaitingCheck: int
    isDry: bool
    """Whether the queue has stopped finding errors."""
    isLearning: bool
    """Whether these figures are about to be outdated."""
    isBehind: bool


class Overview(TypedDict):
    top: int
    left: int
    span: int
    step: int
    cells: list[Confusion]


Colouring: TypeAlias = Literal["label", "suggested", "suspicion", "decision"] | int
"""Or the number of one of the user's columns."""


class MapPoints(TypedDict):
    progress: float
    places: NotRequired[bytes]
    """An x and a y from 0 to 1 for each point that is drawn, as float32."""


class MapColours(TypedDict):
    by: Colouring
    groups: bytes
    """For each point, as int16, its place among the `names`, or -1."""
    lit: bytes
    """For each point, 0 if a list has been chosen that lacks its row."""
    names: list[str]
    regions: list[tuple[str, float, float]]
    """A name and where to write it, the largest region first."""


class MapItem(TypedDict):
    position: int
    name: str
    text: str
    label: Label
