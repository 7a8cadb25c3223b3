"""Edits within the text of a JSON value, which leave every other character as it was."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clwidgets.errors import InputError

MAX_DEPTH = 50
_BETWEEN = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    key: str | int
    value: Any
    start: int
    end: int


def members(text: str, start: int = 0) -> list[Member]:
    """Those of the sound object or array that starts here."""
    found: list[Member] = []
    place = _skip(text, start + 1)
    while text[place] not in "]}":
        key: Any = len(found)
        if text[start] == "{":
            key, place = _DECODER.raw_decode(text, place)
            place = _skip(text, place)
        value, end = _DECODER.raw_decode(text, place)
        found.append(Member(key, value, place, end))
        place = _skip(text, end)
    return found


def with_value(text: str, path: Sequence[str | int], value: Any) -> str:
    """`text` is one object or array. A last key or item that it lacks is added."""
    if not path:
        return json.dumps(value, ensure_ascii=text.isascii() and "\\u" in text)
    own = members(text)
    if found := [member for member in own if member.key == path[0]]:
        _, _, start, end = found[-1]
        return text[:start] + with_value(text[start:end], path[1:], value) + text[end:]
    name, end = "" if text[0] == "[" else f"{json.dumps(path[0])}: ", own[-1].end if own else 1
    return f"{text[:end]}{', ' * bool(own)}{name}{with_value('', (), value)}{text[end:]}"


def check_depth(name: str, text: str) -> None:
    signs = np.frombuffer(re.sub(r"[^][{}]+", "", _STRING.sub("", text)).encode(), np.uint8)
    if np.cumsum(np.where(np.isin(signs, list(b"[{")), 1, -1)).max(initial=0) > MAX_DEPTH:
        raise InputError(f"{name!r} is nested over {MAX_DEPTH} levels deep, which is the limit.")


def _skip(text: str, place: int) -> int:
    found = _BETWEEN.match(text, place)
    return found.end() if found else place
