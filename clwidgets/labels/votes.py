"""Several annotators' votes on each row, which have the form of tags and another meaning."""

from typing import Any

import numpy as np

from clwidgets.core.arrays import Mask
from clwidgets.errors import InputError, Message
from clwidgets.wording import counted

# Among tags a repeat is an accident. Votes have one in over this share of the rows with several.
REPEATING_SHARE = 1 / 3
FEW_ROWS, FEW_ROWS_SHARE = 2, 0.05
SAMPLE_ROWS, ROWS_TO_CORRELATE, MOST_ANNOTATORS = 2_000, 50, 20
# That of two annotators who are each right three times in four.
LEAST_CORRELATION = 0.25


def refuse_votes(lists: list[list[Any]], tags: Mask) -> None:
    """`tags` (N, K) are those of the `lists`."""
    lengths = np.fromiter(map(len, lists), np.intp, len(lists))
    repeating = np.flatnonzero(lengths > np.count_nonzero(tags, axis=1))
    few = max(FEW_ROWS, FEW_ROWS_SHARE * np.count_nonzero(lengths))
    if len(repeating) > max(few, REPEATING_SHARE * np.count_nonzero(lengths > 1)):
        raise InputError(
            f"The labels look like annotators' votes, and not like tags: a value is repeated in "
            f"{counted(len(repeating), 'row')}, as in {lists[repeating[0]]}. If they are tags, "
            "name each only once in a row.",
            "If they are votes, give each annotator a column, and name those in",
            "votes",
        )


def warn_of_votes(tags: Mask, labelled: Mask) -> tuple[str, ...]:
    """For a matrix whose columns have no names. Votes for 0 or 1 all follow one another."""
    step = len(tags) // SAMPLE_ROWS + 1
    sample = tags[::step][labelled[::step]]
    can_tell = len(sample) >= ROWS_TO_CORRELATE and tags.shape[1] <= MOST_ANNOTATORS
    if (
        not (can_tell and sample.std(axis=0).all())
        or np.corrcoef(sample.T).min() < LEAST_CORRELATION
    ):
        return ()
    warning = Message(
        f"The labels were read as {counted(tags.shape[1], 'tag')} a row, but those mostly agree, "
        "as annotators' votes do. If they are tags, list their names as the classes.",
        "If they are votes, pass them as",
        "votes",
    )
    return (warning,)
