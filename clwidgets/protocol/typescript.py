"""The protocol as TypeScript. `npm run protocol` in js/ writes it to src/protocol.ts."""

import inspect
import json
import sys
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from clwidgets.protocol import messages
from clwidgets.protocol.noise import messages as noise_messages
from clwidgets.protocol.noise.lab import LabService
from clwidgets.protocol.review import messages as review_messages
from clwidgets.protocol.review.service import ReviewService
from clwidgets.protocol.shapes import fields

_PLAIN = {
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    bytes: "ArrayBuffer",
    NoneType: "null",
}
_NAMED = {
    name: shape
    for module in (messages, review_messages, noise_messages)
    for name, shape in list(vars(module).items())
    if is_typeddict(shape) or name in inspect.get_annotations(module)
}


def source() -> str:
    lines = ["// Written by `npm run protocol` from clwidgets/protocol, which explains each field."]
    for name, shape in _NAMED.items():
        lines.append(f"export type {name} = {(_object if is_typeddict(shape) else _spelt)(shape)};")
    lines.append("export interface Methods {")
    for name, method in (ReviewService.requests() | LabService.requests()).items():
        result = _type(get_type_hints(method)["return"])
        lines.append(f"  {name}: {{ params: {_object(method)}; result: {result} }};")
    return "\n".join([*lines, "}", ""])


def _object(shape: Any) -> str:
    members = [
        f"{name}{'' if is_required else '?'}: {_type(hint)}"
        for name, (hint, is_required) in fields(shape).items()
    ]
    return f"{{ {'; '.join(members)} }}" if members else "Record<never, never>"


def _type(hint: Any) -> str:
    # Other aliases cannot be told from what they stand for: not every list[int] is a Label.
    if is_typeddict(hint) or get_origin(hint) is Literal:
        return next((name for name, shape in _NAMED.items() if shape == hint), "") or _spelt(hint)
    return _spelt(hint)


def _spelt(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    parts = [_type(argument) for argument in arguments]
    if origin in (Union, UnionType):
        return " | ".join(parts)
    if origin is list:
        return f"({parts[0]})[]" if "|" in parts[0] else f"{parts[0]}[]"
    if origin is tuple:
        return f"[{', '.join(parts)}]"
    if origin is dict:
        return f"Record<{', '.join(parts)}>"
    return "unknown" if hint is Any else _PLAIN[hint]


if __name__ == "__main__":
    sys.stdout.write(source())
