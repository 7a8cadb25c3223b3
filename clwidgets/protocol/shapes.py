"""The fields that a message's annotations give it, and a check of JSON against them."""

import inspect
import reprlib
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from clwidgets.errors import InputError
from clwidgets.inputs.wording import check_choice

UNIONS = (Union, UnionType)


@cache
def fields(shape: Any) -> dict[str, tuple[Any, bool]]:
    """Each one's type, and whether it is required: a TypedDict's keys or a method's parameters."""
    hints = get_type_hints(shape)
    if is_typeddict(shape):
        return {name: (hint, name in shape.__required_keys__) for name, hint in hints.items()}
    found: dict[str, tuple[Any, bool]] = {}
    for name, parameter in list(inspect.signature(shape).parameters.items())[1:]:
        if parameter.kind is parameter.VAR_KEYWORD:
            found |= fields(*get_args(hints[name]))
        else:
            found[name] = hints[name], parameter.default is parameter.empty
    return found


def check_fields(value: object, shape: Any, where: str) -> None:
    if not isinstance(value, dict):
        raise InputError(f"{where} must be an object, not {reprlib.repr(value)}.")
    for name in value:
        check_choice(f"{where} field", name, fields(shape))
    for name, (hint, is_required) in fields(shape).items():
        if name in value:
            check(value[name], hint, f"{where}.{name}")
        elif is_required:
            raise InputError(f"{where} lacks {name!r}.")


def check(value: Any, hint: Any, where: str) -> None:
    origin, arguments = get_origin(hint), get_args(hint)
    is_list = isinstance(value, list | tuple)
    if origin in UNIONS:
        if not any(_fits(value, choice) for choice in arguments[1:]):
            check(value, arguments[0], where)
    elif is_typeddict(hint):
        check_fields(value, hint, where)
    elif origin is Literal:
        check_choice(where, value, arguments)
    elif is_list and (origin is list or (origin is tuple and len(value) == len(arguments))):
        for place, item in enumerate(value):
            check(item, arguments[place if origin is tuple else 0], f"{where}[{place}]")
    elif hint is not Any and (origin is tuple or not _is_a(value, origin or hint)):
        raise InputError(
            f"{where} must be {hint if origin else hint.__name__}, not {reprlib.repr(value)}."
        )


def _is_a(value: object, kind: type) -> bool:
    if isinstance(value, bool):
        return kind is bool
    return isinstance(value, int | float if kind is float else kind)


def _fits(value: object, hint: Any) -> bool:
    try:
        check(value, hint, "")
    except InputError:
        return False
    return True
