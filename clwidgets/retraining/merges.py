"""Classes and tags that a review did away with.

With fewer of them there is less to get wrong, so any model scores higher. That is a change of task
and no gain, and both sides of a comparison are given it.
"""

from typing import Any, NamedTuple

import numpy as np

from clwidgets.core.arrays import Ints, Mask
from clwidgets.core.pruning import rows_by_class
from clwidgets.labels.target import Codes

# A merge by hand leaves a few rows behind, and sends a few elsewhere.
NEARLY_ALL = 0.75


class Merge(NamedTuple):
    source: int
    target: int | None
    """None for a tag that was only removed."""

    def describe(self, classes: list[Any]) -> str:
        source = classes[self.source]
        if self.target is None:
            return f"The review removed the tag {source!r}, so both models go without it."
        return (
            f"The review merged {source!r} into {classes[self.target]!r}, so both models are "
            "trained and scored with the two as one."
        )


def find_merges(given: Codes, decided: Codes, test: Codes | None) -> list[Merge]:
    """`given` and `decided` are for the kept rows. What the `test` labels still use is no merge."""
    is_gone = np.ones(n_classes := _n_classes(given, decided), dtype=bool)
    for later in (decided,) if test is None else (decided, test):
        is_gone &= _shares(later, n_classes) < (1 - NEARLY_ALL) * _shares(given, n_classes)
    if given.ndim == 2:
        return [_tag_merge(int(tag), given, decided) for tag in np.flatnonzero(is_gone)]
    merges = []
    for source, rows in rows_by_class(given):
        target = int(np.bincount(decided[rows]).argmax())
        if is_gone[source] and np.mean(decided[rows] == target) >= NEARLY_ALL:
            # Where the target's own rows moved on, the labels were shifted and not merged.
            own = decided[given == target]
            if 2 * np.count_nonzero(own == target) >= len(own):
                merges.append(Merge(source, target))
    return merges


def merged(codes: Codes, merges: list[Merge]) -> Codes:
    codes = codes.copy()
    for source, target in merges:
        if codes.ndim == 1:
            codes[codes == source] = target
            continue
        if target is not None:
            codes[:, target] |= codes[:, source]
        codes[:, source] = False
    return codes


def _n_classes(given: Codes, decided: Codes) -> int:
    return given.shape[1] if given.ndim == 2 else int(max(given.max(), decided.max())) + 1


def _shares(codes: Codes, n_classes: int) -> Any:
    counts: Ints = codes.sum(axis=0) if codes.ndim == 2 else np.bincount(codes, minlength=n_classes)
    return counts[:n_classes] / len(codes)


def _tag_merge(source: int, given: Mask, decided: Mask) -> Merge:
    before, after = given[given[:, source]], decided[given[:, source]]
    added = (after & ~before).sum(axis=0) * (after.mean(axis=0) >= NEARLY_ALL)
    return Merge(source, int(added.argmax()) if added.any() else None)
