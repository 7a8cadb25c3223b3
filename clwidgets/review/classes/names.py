"""Whether a name will do for a class, and whether the labels' format can hold it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.data import containers, hugging_face
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.labels.classes import as_number, is_missing
from clwidgets.labels.spellings import as_word
from clwidgets.labels.target import Target
from clwidgets.review.columns import own_columns
from clwidgets.wording import listed, plain

_LONGEST_NAME = 200
_IN_EVERY_TYPE = range(128)


def read_name(name: Any, labels: Target) -> Any:
    """A name as the labels would hold it. A number may come as text, as it does from a page."""
    name, noun = plain(name), labels.noun
    if not pd.api.types.is_hashable(name) or pd.api.types.is_list_like(name):
        raise InputError(f"A {noun} has one name, not a {type(name).__name__}.")
    if is_missing(name) or (isinstance(name, str) and not as_word(name)):
        raise InputError(f"A {noun} needs a name, and {name!r} is empty.")
    for spelling in (name, name.strip() if isinstance(name, str) else name):
        with suppress(InputError):
            return labels.classes[labels.code_of(spelling)]
    if any(isinstance(value, str) for value in labels.classes) and isinstance(name, str):
        if (
            len(name := name.strip()) > _LONGEST_NAME
            or not name.replace("\u200d", "").isprintable()
        ):
            raise InputError(f"A name is one line of at most {_LONGEST_NAME} visible characters.")
        return name
    if all(isinstance(value, str) for value in labels.classes):
        raise InputError(f"The labels are text, so a name must be too. Pass {str(name)!r}.")
    return as_type_of(name, labels.classes)


def as_type_of(name: Any, classes: Sequence[Any]) -> Any:
    """A new name in the type of the other classes."""
    if any(isinstance(value, str) for value in classes):
        return str(name)
    number = None if isinstance(name, bool) else as_number(name)
    are_numbers = all(type(value) in (int, float) for value in classes)
    are_whole = are_numbers and all(float(value).is_integer() for value in classes)
    if are_numbers and number is not None and (number.is_integer() or not are_whole):
        if not all(isinstance(value, int) for value in classes):
            return number
        return int(name) if str(name).strip().lstrip("-").isdecimal() else int(number)
    kind = "whole numbers" if are_whole else f"of type {type(classes[0]).__name__}"
    raise InputError(
        f"The labels are {kind} ({listed(classes, 3)}), so they cannot hold {name!r}. "
        f"{'Use a number, or make' if are_numbers else 'Make'} the labels text in your data."
    )


def check_is_new(name: Any, labels: Target, renamed: int | None = None) -> None:
    """The class that is being `renamed` may take another spelling of its own name."""
    for code, other in enumerate(labels.classes):
        if other == name or (code != renamed and as_word(str(other)) == as_word(str(name))):
            is_merge = renamed is not None
            advice = f"To merge the two, rename to {other!r}." if is_merge else "Use that one."
            likeness = "" if other == name else f", and {name!r} is only another spelling of it"
            raise InputError(f"There is already a {labels.noun} {other!r}{likeness}. {advice}")
    if labels.format.aliases.get(name, name) is None:
        raise InputError(
            f"In this data {name!r} was read as no label.",
            "Choose another name, or list it with the others in",
            "classes",
        )


def check_fits_table(name: Any, report: Report) -> None:
    """The label's columns are among others, and may have a type that y does not show."""
    data, labels = report.data, report.labels
    if len(data.label_columns) > 1 and name in list(own_columns(data).columns):
        raise InputError(
            f"Each {labels.noun} is a column, and the data already has a column {name!r}. "
            "Choose another name."
        )
    named = set(hugging_face.class_label_columns(data.original)) & set(data.label_columns)
    if len(data.label_columns) == 1 and named and not labels.format.stored_names:
        raise InputError(
            f"The labels are the numbers of a ClassLabel, which has no name for {name!r}. "
            f"Give find_issues the column's name, y={data.label_columns[0]!r}."
        )


def check_round_trip(labels: Target, name: Any) -> None:
    """Write the name in one row, where y's type may refuse or alter it.

    Such types are numbers of a fixed size, and Arrow's lists of a fixed length.
    """
    form = labels.format
    y, is_matrix = form.y, form.has_columns
    if is_matrix:
        is_arrow = containers.is_foreign(y) or hugging_face.is_hugging_face(y)
        is_safe = containers.has_several_columns(y) or not is_arrow
    else:
        is_safe = isinstance(name, str) or name in _IN_EVERY_TYPE
    if is_safe:
        return
    codes = np.array([labels.from_members([labels.code_of(name)])])
    try:
        cell = form.as_columns(labels.rewritten([0], codes))[0].iloc[0]
        cell = list(cell) if pd.api.types.is_list_like(cell) else cell
        is_intact = is_matrix or name in np.ravel(form.as_label(cell)).tolist()
        cause = None if is_intact else "it would be altered"
    except Exception as error:  # Each library has its own kind.
        cause = str(error).partition("\n")[0]
    if cause is not None:
        raise InputError(
            f"The labels' type cannot hold this change to {name!r} ({cause}).",
            "Give the labels a wider type in your data, or use their names.",
        )
