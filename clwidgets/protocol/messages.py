"""The messages that all services share. After a change, run `npm run protocol` in js/."""

from typing import Any, NotRequired, TypedDict


class Request(TypedDict):
    view: str
    id: int
    after: int
    """The id of the view's request before this one, or 0 if that has been answered."""
    method: str
    params: dict[str, Any]


class Reply(TypedDict, total=False):
    view: str
    id: int
    result: Any
    error: str
    buffers: list[str]
    """The fields of the result that travel beside it, as bytes."""
    isEarly: bool
    """The request was not served, since an earlier one has yet to arrive."""


class Events(TypedDict, total=False):
    """What a service tells every view, unasked."""

    changed: bool
    progress: tuple[int, int]
    """Models fitted, and models to fit."""


class Joint(TypedDict):
    """Some or all of the joint: `given` and `likely` are the classes of its rows and columns."""

    given: list[int]
    likely: list[int]
    counts: list[list[int]]
    estimates: list[list[float]]
    sizes: list[int]
    decided: NotRequired[list[list[int]]]
