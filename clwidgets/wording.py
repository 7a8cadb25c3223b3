"""Phrases that messages about the user's input share."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any

import numpy as np

from clwidgets.errors import InputError


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that it holds."""
    return value.item() if isinstance(value, np.generic) else value


def listed(values: Collection[Any], limit: int = 5) -> str:
    """The first few values, as in "'a', 'b' and 3 more"."""
    return joined([repr(plain(value)) for value in islice(values, limit)], len(values), limit)


def joined(phrases: Iterable[str], total: int, limit: int = 5) -> str:
    shown = ", ".join(islice(phrases, limit))
    return shown if total <= limit else f"{shown} and {total - limit:,} more"


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def did_you_mean(value: Any, choices: Collection[Any]) -> str:
    """The closest choice as a question, or else a list of the choices."""
    by_text = {str(choice).strip().casefold(): choice for choice in choices}
    close = get_close_matches(str(value).strip().casefold(), by_text, n=1)
    if close:
        return f"Did you mean {plain(by_text[close[0]])!r}?"
    return f"Choose from {listed(choices, 12)}."


def check_choice(what: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"Unknown {what} {value!r}. {did_you_mean(value, choices)}")


def check_count(method: str, n: object, least: int = 0) -> None:
    if not isinstance(n, int | np.integer) or n < least:
        raise InputError(f"{method}() takes a whole number of rows, {least} or more, not {n!r}.")
