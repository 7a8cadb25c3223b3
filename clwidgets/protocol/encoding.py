"""Values as the page receives them.

Hosts mangle or silently drop a message that holds NaN, a NumPy scalar or a lone surrogate, and
round large integers. So users' values travel as text, and everything else as plain JSON.
"""

import datetime
import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Json: TypeAlias = "bool | int | float | str | bytes | list[Json] | dict[str, Json] | None"

NAME_LENGTH = 120


def to_json(value: Any) -> Json:
    """Plain JSON from nested containers and arrays. NaN and infinity become null."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, int | bytes):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.dtype.kind in "biu" else to_json(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    return [to_json(item) for item in value]


def detach_buffers(message: Mapping[str, Any]) -> tuple[dict[str, Any], list[bytes]]:
    """A message without the bytes in its result, which it then names, and those bytes."""
    result = message.get("result")
    fields = result.items() if isinstance(result, dict) else ()
    buffers = {name: value for name, value in fields if isinstance(value, bytes)}
    rest = {name: value for name, value in fields if name not in buffers}
    detached = {"result": rest, "buffers": list(buffers)} if buffers else {}
    return {**message, **detached}, list(buffers.values())


def to_text(value: object, limit: int = 2_000) -> str:
    """One of the user's values as they would expect to read it; empty where it is missing."""
    text = _readable(value)
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    return text.encode(errors="replace").decode()


def values_in_words(values: tuple[Any, ...]) -> str:
    return to_text(", ".join(_readable(value) or "(empty)" for value in values), NAME_LENGTH)


def class_names(classes: list[Any]) -> list[str]:
    return [to_text(str(name), NAME_LENGTH) for name in classes]


def _readable(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return ", ".join(map(_readable, value))
    if pd.isna(value) is True:
        return ""
    if isinstance(value, pd.Interval) and value.closed == "left":
        return _range_in_words(*map(_readable, (value.left, value.right)))
    if isinstance(value, pd.Period) and value.freqstr.startswith("W"):
        return f"week of {value.start_time:%Y-%m-%d}"
    if isinstance(value, float | np.floating):
        is_shown_whole = 1e4 <= abs(float(value)) <= 1e16
        return str(value).removesuffix(".0") if is_shown_whole else f"{value:.6g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _range_in_words(start: str, end: str) -> str:
    if start == "-inf":
        return f"under {end}"
    return f"{start} or more" if end == "inf" else f"{start} to under {end}"
