"""Whether a review file is about this data, and if it was, which columns have changed since."""

from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints
from clwidgets.inputs.wording import listed
from clwidgets.review.identity.content import UNNAMED_ID, Content, checksum, witness_positions
from clwidgets.review.identity.hashing import hash_rows
from clwidgets.review.storage.records import Source

# Unrelated tables can share the odd row, such as an empty one or "thanks".
_LEAST_SHARE, _LEAST_ROWS = 0.05, 3
_MOST_CHANGED_COLUMNS = 8

_USE_ID = (
    "Restore the data and open the review once with id=, a column that names each row: "
    "from then on the decisions follow their rows through any edit."
)


def shares_rows(source: Source, content: Content, decided: Ints) -> bool:
    """Whether this data holds that source's rows. `decided` are positions in the source."""
    if source.basis == "position":
        return np.array_equal(source.sketch["label"], content.labels.astype(np.uint16))
    keys = content.keys_like(source)
    if keys is None:
        return False
    old, new, n_distinct = _pair(source.sketch["key"], keys.astype(np.uint32))
    if len(old) < max(_LEAST_SHARE * n_distinct, min(_LEAST_ROWS, n_distinct)):
        return False
    # Ids such as 1, 2, 3 turn up in every table, so something else has to agree as well.
    return (
        source.basis == "content"
        or _contents_agree(source, content, old, new)
        or _labels_agree(source, content, old, new, decided)
    )


def is_edited_version(source: Source, content: Content, decided: Ints) -> bool:
    """Whether the columns that have not changed pick out the source's rows, with their labels."""
    if source.basis == "id":
        old, new = _pair_witnesses(source, content, list(filter(content.has, source.columns)))
    else:
        changed = _changed_columns(source, content)
        steady = [name for name in source.columns if content.has(name) and name not in changed]
        old, new = _pair_witnesses(source, content, steady)
    return len(old) >= _LEAST_ROWS and _labels_agree(source, content, old, new, decided)


def has_same_labels(source: Source, content: Content, decided: Ints) -> bool:
    """Whether the labels run in the same order, which hints at the same data and proves nothing."""
    positions = np.arange(content.n_rows)
    is_as_long = len(source.sketch) == content.n_rows
    return is_as_long and _labels_agree(source, content, positions, positions, decided)


def describe_change(source: Source, content: Content) -> str | None:
    """Why rows of that source may not be found in this data, and what to do about it."""
    if source.basis == "position":
        return (
            "They were made with no X, so they belong to one exact list of labels, and the labels "
            "have changed. Pass X or id= to make decisions follow their rows."
        )
    if source.basis == "id":
        if content.ids(source.id_name) is not None:
            return None
        name = "an array of ids" if source.id_name == UNNAMED_ID else repr(source.id_name)
        return f"Their rows are named by {name}. Pass the same id= again."
    gone = [name for name in source.columns if not content.has(name)]
    changed = _changed_columns(source, content)
    causes = [
        f"the column {listed(names)} {verb}"
        for names, verb in ((gone, "is gone"), (changed, "has changed"))
        if names
    ]
    if not causes:
        return None
    return f"Rows are recognised by their content, and {' and '.join(causes)}. {_USE_ID}"


def _changed_columns(source: Source, content: Content) -> list[str]:
    present = {name: number for number, name in enumerate(source.columns) if content.has(name)}
    if len(source.sketch) == content.n_rows:
        return [
            name
            for name, number in present.items()
            if checksum(content.column(name)) != source.checksums[number]
        ]

    # Rows have come or gone too. Set the least familiar columns aside until old rows reappear.
    def familiarity(name: str) -> float:
        hashes = content.column(name).astype(np.uint32)
        return np.isin(source.witnesses[:, present[name]], hashes).mean()

    names = sorted(present, key=familiarity)
    for count in range(min(len(names), _MOST_CHANGED_COLUMNS)):
        if np.isin(*_witness_keys(source, content, names[count:])).any():
            return names[:count]
    return [name for name in names if familiarity(name) == 0]


def _witness_keys(source: Source, content: Content, names: list[str]) -> tuple[Any, Any]:
    """Hashes over these columns alone: of the source's witness rows, and of every row here."""
    old = source.witnesses[:, [source.columns.index(name) for name in names]]
    new = np.column_stack([content.column(name).astype(np.uint32) for name in names])
    return hash_rows(old), hash_rows(new)


def _pair_witnesses(source: Source, content: Content, names: list[str]) -> tuple[Ints, Ints]:
    """The witness rows that these columns single out here. Half the columns must take part."""
    if not names or 2 * len(names) < len(source.columns):
        return np.empty(0, int), np.empty(0, int)
    old_keys, new_keys = _witness_keys(source, content, names)
    unique = np.flatnonzero(~pd.Index(new_keys).duplicated(keep=False))
    old, new, _ = _pair(old_keys, new_keys[unique])
    return witness_positions(len(source.sketch))[old], unique[new]


def _pair(old_keys: Any, new_keys: Any) -> tuple[Ints, Ints, int]:
    """The first place of each shared key on both sides, and the smaller side's distinct keys."""
    old, new = (np.flatnonzero(~pd.Index(keys).duplicated()) for keys in (old_keys, new_keys))
    found = pd.Index(new_keys[new]).get_indexer(old_keys[old])
    return old[found >= 0], new[found[found >= 0]], min(len(old), len(new))


def _contents_agree(source: Source, content: Content, old: Ints, new: Ints) -> bool:
    if not source.columns or not all(map(content.has, source.columns)):
        return False
    rows = content.digest(source.columns).rows[new].astype(np.uint16)
    return bool((rows == source.sketch["content"][old]).mean() >= 0.5)


def _labels_agree(source: Source, content: Content, old: Ints, new: Ints, decided: Ints) -> bool:
    """Whether undecided rows differ in label a tenth as often as unrelated rows would, or less."""
    is_undecided = ~np.isin(old, decided)
    before = source.sketch["label"][old[is_undecided]]
    now = content.labels[new[is_undecided]].astype(np.uint16)
    shares = np.bincount(source.sketch["label"]) / len(source.sketch)
    return bool(np.count_nonzero(before != now) <= 0.1 * (1 - shares @ shares) * len(now))
