"""What may be a class."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import pandas as pd

from clwidgets.errors import InputError
from clwidgets.wording import did_you_mean, listed, plain

MAX_CLASSES = 10_000


def is_missing(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True


def as_number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError):
        return None
    return number if number - number == 0 else None


def read_classes(classes: Any) -> list[Any]:
    """The user's `classes=` as a list of plain values."""
    if isinstance(classes, set | frozenset | dict) or not pd.api.types.is_list_like(classes):
        raise InputError(
            f"classes must be a list, in the order of the columns, not a {type(classes).__name__}."
        )
    values = [plain(value) for value in classes]
    check_class_count(len(values))
    if any(map(is_missing, values)):
        raise InputError("classes holds a missing value. Rows with no label need no class.")
    if len(repeated := pd.Index(values, dtype=object)[pd.Index(values).duplicated()]):
        raise InputError(f"classes repeats {listed(repeated)}. List each class once.")
    return values


def check_class_count(n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise InputError(
            f"There are {n_classes:,} classes, and the limit is {MAX_CLASSES:,}. Usually this "
            "means that an id column or a continuous target was given as the label."
        )


def by_name(value: Any, names: Sequence[str]) -> Any:
    """A number that a `ClassLabel` with these names stores, as its name. Any other value stays."""
    if not isinstance(value, Integral) or not names or int(value) >= len(names):
        return value
    return names[int(value)] if int(value) >= 0 else None


def code_of(
    value: Any, codes: dict[Any, int], noun: str = "class", names: Sequence[str] = ()
) -> int:
    named = by_name(value, names)
    if str(value) in names and named != str(value):
        raise InputError(
            f"{plain(value)!r} could be the {noun} named {str(value)!r}, or the number of "
            f"{named!r}. Pass the name, as text."
        )
    try:
        return codes[named]
    except (KeyError, TypeError):
        raise InputError(
            f"{plain(value)!r} is not a {noun}. {did_you_mean(value, codes)}"
        ) from None
