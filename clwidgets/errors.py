"""What clwidgets raises, and warns of."""

from collections.abc import Mapping
from typing import Self


class Message(str):
    """What is amiss and what to do about it. As text, it is worded for Python.

    With an `option`, the remedy is a sentence that the option's name completes, as in "Name it
    in" and "features". So each interface can spell the option in its own way.
    """

    cause: str
    remedy: str
    option: str | None
    value: object
    """The one to give the option, if the remedy names one."""

    def __new__(
        cls, cause: str, remedy: str = "", option: str | None = None, value: object = None
    ) -> Self:
        advice = f"{remedy} {option}={'' if value is None else repr(value)}." if option else remedy
        message = super().__new__(cls, f"{cause} {advice}" if advice else cause)
        message.cause, message.remedy, message.option, message.value = cause, remedy, option, value
        return message


def reword(text: str, options: Mapping[str, str]) -> str:
    """For an interface that has only these options. A remedy that needs another is left out."""
    if not isinstance(text, Message) or text.option is None:
        return text
    if text.option not in options:
        return text.cause
    is_bare = text.value is None or text.value is True
    value = (
        "" if is_bare else f" {text.value}" if isinstance(text.value, int) else f' "{text.value}"'
    )
    return f"{text.cause} {text.remedy} {options[text.option]}{value.replace(chr(9), 'tab')}."


class InputError(ValueError):
    """The input cannot be used as it is. The message names the cause and the fix."""

    def __init__(
        self, cause: str, remedy: str = "", option: str | None = None, value: object = None
    ) -> None:
        self.message = Message(cause, remedy, option, value)
        super().__init__(self.message)


class ReviewFileError(InputError, OSError):
    """A review file cannot be read or written. The file is left as it was."""


class LabelWarning(UserWarning):
    """The result stands, but something about the data or the model could make it mislead."""
