"""The fields that a message's annotations give it, and JSON read as those."""

import inspect
from functools import cache
from typing import Any, get_args, get_type_hints, is_typeddict

import msgspec

from clwidgets.errors import InputError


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


def read_fields(value: Any, shape: Any) -> dict[str, Any]:
    """The fields as annotated. JSON has no tuples, and a list indexes an array in another way."""
    try:
        struct = msgspec.convert(value, _as_struct(shape))
    except msgspec.ValidationError as error:
        raise InputError(f"{shape.__name__}: {error}.") from None
    return {name: getattr(struct, name) for name in value}


@cache
def _as_struct(shape: Any) -> Any:
    members: Any = [(n, t) if needed else (n, t, None) for n, (t, needed) in fields(shape).items()]
    return msgspec.defstruct(shape.__name__, members, kw_only=True, forbid_unknown_fields=True)
