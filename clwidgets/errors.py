"""What clwidgets raises."""


class InputError(ValueError):
    """The input cannot be used as it is. The message names the cause and the fix."""


class ReviewFileError(InputError, OSError):
    """A review file cannot be read or written. The file is left as it was."""


class LabelWarning(UserWarning):
    """The result stands, but something about the data or the model could make it mislead."""
