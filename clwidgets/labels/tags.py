"""Several tags for each row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Ints, Mask, freeze
from clwidgets.data import containers
from clwidgets.data.hugging_face import class_names
from clwidgets.data.renaming import (
    categories_of,
    with_categories,
    with_class_label,
    with_columns_from,
)
from clwidgets.errors import InputError
from clwidgets.labels.class_order import codes_among, settle_classes
from clwidgets.labels.classes import check_class_count, is_missing, read_classes
from clwidgets.labels.indicators import read_indicators, with_indicators
from clwidgets.labels.regrouping import Regrouping, join_columns
from clwidgets.labels.target import Target, differs
from clwidgets.labels.votes import refuse_votes, warn_of_votes
from clwidgets.wording import counted, listed, plain

COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True, eq=False)
class Tags(Target):
    noun = "tag"
    is_exclusive = False

    _labelled: Mask
    is_matrix: bool
    """Whether y has a column for each tag, rather than a list of tags in each row."""

    def __post_init__(self) -> None:
        freeze(self.codes, self._labelled)

    @property
    def labelled(self) -> Mask:
        return self._labelled

    @property
    def has_a_place_for_each_class(self) -> bool:
        return self.is_matrix

    def encode(self, label: Any) -> Mask:
        if not pd.api.types.is_list_like(label):
            raise InputError(
                f"Pass the row's whole list of tags, such as [{label!r}]. "
                "To add or remove one tag, use toggle()."
            )
        return self.from_members([self.code_of(tag) for tag in label])

    def members(self, codes: Any) -> list[int]:
        return np.flatnonzero(codes).tolist()

    def from_members(self, members: Sequence[int]) -> Mask:
        return np.isin(np.arange(len(self.classes)), members)

    def has_any(self, members: Sequence[int] | Ints) -> Mask:
        return np.asarray(self.codes[:, members].any(axis=1))

    def decode(self, masks: Any) -> Any:
        rows, codes = np.nonzero(np.reshape(masks, (-1, len(self.classes))))
        names = map(self.classes.__getitem__, codes.tolist())
        sizes = np.bincount(rows, minlength=np.size(masks) // len(self.classes)).tolist()
        return np.fromiter((list(islice(names, size)) for size in sizes), object, len(sizes))

    def rewritten(self, positions: Any, masks: Any) -> Any:
        positions = np.asarray(positions, dtype=np.intp)
        masks = np.asarray(masks, dtype=bool).reshape(len(positions), len(self.classes))
        if self.is_matrix:
            return with_indicators(self._current, positions, self._in_columns(masks))
        rows = _as_rows(self._current)
        edits = zip(positions, self.decode(masks), strict=True)
        values = [self._in_style_of(rows[position], tags) for position, tags in edits]
        return containers.with_values(self._current, positions, values)

    def as_series(self, positions: Ints, masks: Mask) -> pd.Series:
        codes, labelled = self.codes.copy(), self.labelled.copy()
        codes[positions], labelled[positions] = masks, True
        return pd.Series(self.decode(codes), name=self.name).where(labelled, None)

    def as_columns(self, y: Any) -> list[pd.Series]:
        y = y.toarray() if containers.is_sparse(y) else containers.as_pandas(y)
        if getattr(y, "ndim", 1) == 1:
            return [y if isinstance(y, pd.Series) else pd.Series(list(y))]
        frame = y if isinstance(y, pd.DataFrame) else pd.DataFrame(y, columns=self._headers)
        return [column for _, column in frame.items()]

    def read_alike(self, y: Any) -> "Tags":
        if not holds_tags(y):
            raise InputError("y_true must hold each row's tags, as lists or as a 0/1 matrix.")
        if self.regrouping and self.unregrouped:
            return self._read_in_any_names(y, self.regrouping, self.unregrouped.classes)
        return _read_as(y, self.classes)

    def check_name(self, name: Any, *, is_added: bool) -> None:
        next_number = len(self._headers)
        if self._is_numbered and not (is_added and name == next_number):
            raise InputError(
                "The labels are a matrix whose columns have only their numbers, so none can be "
                f"renamed, and a new one is {next_number}. Name them with classes= in find_issues."
            )

    def column_sources(self, headers: Sequence[Any]) -> dict[Any, Any]:
        if not (self.is_matrix and self.regrouping and self.unregrouped):
            return super().column_sources(headers)
        if self._is_numbered:
            added = dict.fromkeys(self._headers[len(headers) :], headers[0])
            return super().column_sources(headers) | added
        return self.regrouping.columns(headers, self.unregrouped.classes)

    @property
    def _is_numbered(self) -> bool:
        """Whether a tag is just its place in a matrix. A merged one then keeps an empty column."""
        given = (self.unregrouped or self).classes
        has_headers = hasattr(self.original, "columns") and self.original.shape[1] > 1
        return self.is_matrix and not has_headers and given == list(range(len(given)))

    @property
    def _headers(self) -> list[Any]:
        """The tag in each column of y as a matrix."""
        if not (self.unregrouped and self._is_numbered):
            return self.classes
        return list(range(max(len(self.unregrouped.classes), max(self.classes) + 1)))

    def _in_columns(self, masks: Mask) -> Mask:
        if self._headers == self.classes:
            return masks
        return join_columns(masks, np.array(self.classes), len(self._headers))

    def _with_classes_changed(self, regrouping: Regrouping) -> Any:
        if self.is_matrix:
            return self._with_columns_changed(self.regrouped(regrouping))
        y, names, rows = self.original, regrouping.respelt(self.joins), _as_rows(self.original)
        positions = [n for n, row in enumerate(rows) if not names.keys().isdisjoint(_tags_of(row))]
        for position in positions:
            tags = dict.fromkeys(names.get(tag, tag) for tag in rows[position])
            rows[position] = _collected_like(rows[position], list(tags))
        if self.stored_names:
            return with_class_label(y, rows, regrouping.levels(self.stored_names, names))
        values = [rows[position] for position in positions]
        if (levels := categories_of(y)) is None or not containers.is_foreign(y):
            return containers.with_values(y, positions, values)
        y = with_categories(y, list(dict.fromkeys([*levels, *regrouping.classes])))
        y = containers.with_values(y, positions, values)
        return with_categories(y, regrouping.levels(levels, names))

    def _with_columns_changed(self, today: "Tags") -> Any:
        y, masks = self.original, today._in_columns(today.codes)
        if not containers.has_several_columns(y):
            return with_indicators(y, np.flatnonzero(self.labelled), masks[self.labelled])
        headers = getattr(y, "column_names", getattr(y, "columns", None))
        sources = today.column_sources(self.classes if headers is None else list(headers))
        places = pd.Index(self.classes if headers is None else headers).get_indexer(
            list(sources.values())
        )
        if headers is not None:
            y = with_columns_from(y, sources)
        else:
            y = y.tocsc()[:, places].asformat(y.format) if containers.is_sparse(y) else y[:, places]
        stale = np.flatnonzero(differs(self.codes[:, places], masks))
        return with_indicators(y, stale, masks[stale])

    def _read_in_any_names(self, y: Any, regrouping: Regrouping, given: list[Any]) -> "Tags":
        """Other labels may have y's tags, today's, or those of a round before y."""
        y = containers.as_pandas(y)
        if not (matrix := read_matrix(y, None)):
            names = list(dict.fromkeys(chain.from_iterable(map(_tags_of, _as_rows(y)))))
        elif set(matrix.classes) <= set(regrouping.meanings(())) and isinstance(y, pd.DataFrame):
            names = matrix.classes
        else:
            names = given if len(matrix.classes) == len(given) else self._headers
        meanings = regrouping.meanings(names)
        tags = read_tags(y, names if matrix else list(meanings))
        codes = np.array([self.code_of(meanings.get(tag, tag)) for tag in tags.classes])
        masks = join_columns(tags.codes, codes, len(self.classes))
        return replace(tags, classes=self.classes, codes=masks)

    def _in_style_of(self, old: Any, tags: list[Any]) -> Any:
        """The tags in the row's own kind of collection, those that stay first and as they were."""
        if not isinstance(old, COLLECTIONS):
            return tags
        kept = [tag for tag in old if not is_missing(tag) and self.joins.get(tag, tag) in tags]
        present = [self.joins.get(tag, tag) for tag in kept]
        return _collected_like(old, kept + [tag for tag in tags if tag not in present])


def _collected_like(old: Any, tags: list[Any]) -> Any:
    return np.array(tags, dtype=object) if isinstance(old, np.ndarray) else type(old)(tags)


def _read_as(y: Any, classes: list[Any]) -> Tags:
    is_named = isinstance(y, pd.DataFrame) and set(y.columns) == set(classes)
    return read_tags(y[classes] if is_named else y, classes)


def holds_tags(y: Any) -> bool:
    """Whether y is multi-label: a matrix of several columns, or a collection in each row."""
    return containers.has_several_columns(y) or isinstance(first_label(y), COLLECTIONS)


def first_label(y: Any) -> Any:
    """The first that is not missing, or None where the dtype rules out lists and text."""
    dtype = getattr(y, "dtype", None)
    if isinstance(y, dict | str) or (isinstance(dtype, np.dtype) and dtype.kind not in "OUT"):
        return None
    return next((row for row in _as_rows(y, limit=10_000) if not is_missing(row)), None)


def read_tags(y: Any, classes: Any = None, *, columns: Sequence[Any] | None = None) -> Tags:
    """Check and encode tags. `columns` are the headers of the probabilities that go with them."""
    if matrix := read_matrix(y, classes):
        return matrix
    original, values, rows = _own_rows(y)
    labelled = np.array([not is_missing(row) for row in rows])
    lists = [_tags_of(row) for row in rows]
    try:
        counts = Counter(chain.from_iterable(lists))
    except TypeError as error:
        raise InputError(f"Each tag must be a single value, such as a name ({error}).") from None
    classes, joins, warnings = settle_classes(
        counts, classes, columns, fewest=1, names=class_names(original)
    )
    known = codes_among([joins.get(tag, tag) for tag in counts], classes)
    codes = _mask_of(lists, dict(zip(counts, known, strict=True)), len(classes))
    refuse_votes(lists, codes)
    name = values.columns[0] if isinstance(values, pd.DataFrame) else getattr(values, "name", None)
    name = None if name is None else str(name)
    return Tags(classes, codes, name, original, labelled, False, joins=joins, warnings=warnings)


def read_matrix(y: Any, classes: Any) -> Tags | None:
    """Tags as 0/1 columns, or as a list of 0 and 1 in each row. None if y lists them by name."""
    if containers.has_several_columns(y):
        original = y.compute() if containers.is_dask(y) else containers.snapshot(y)
        values = containers.as_pandas(original)
        check_class_count(values.shape[1])
        return _from_matrix(*read_indicators(values), values, original, classes)
    if not _are_indicators(present := [row for row in _as_rows(y) if not is_missing(row)]):
        return None
    original, values, rows = _own_rows(y)
    labelled = np.array([not is_missing(row) for row in rows])
    codes = np.zeros((len(rows), len(present[0])), dtype=bool)
    codes[labelled] = np.array(present, dtype=bool)
    return _from_matrix(codes, labelled, values, original, classes)


def _own_rows(y: Any) -> tuple[Any, Any, list[Any]]:
    """A copy of y, the same as pandas would hold it, and its rows."""
    original = y.compute() if containers.is_dask(y) else containers.snapshot(y)
    values = containers.as_pandas(original)
    rows = _as_rows(values)
    if values is original:
        # A copy of the container's outside still shares the lists in it with the user.
        copies = [containers.snapshot(row) for row in rows]
        original = containers.with_values(original, range(len(rows)), copies)
    return original, values, rows


def _as_rows(y: Any, limit: int | None = None) -> list[Any]:
    y = containers.as_pandas(y if limit is None or not hasattr(y, "head") else y.head(limit))
    if isinstance(y, pd.DataFrame):
        y = y.iloc[:, 0]
    elif containers.is_sparse(y) or getattr(y, "ndim", 1) > 1:
        return []
    return list(islice(y, limit))


def _are_indicators(rows: list[Any]) -> bool:
    """Rows of equal length that hold only 0 and 1 are indicators, not lists of the tags 0 and 1."""
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return False
    if len({len(row) for row in rows}) != 1 or len(rows[0]) < 2:
        return False
    return all(not isinstance(v, COLLECTIONS) and v in (0, 1) for v in chain.from_iterable(rows))


def _from_matrix(codes: Mask, labelled: Mask, values: Any, original: Any, classes: Any) -> Tags:
    headers = values.columns if isinstance(values, pd.DataFrame) else range(codes.shape[1])
    headers = headers if len(headers) == codes.shape[1] else range(codes.shape[1])
    names = read_classes(headers if classes is None else classes)
    if len(names) != codes.shape[1] or (set(names) == set(headers) and names != list(headers)):
        raise InputError(
            f"classes must name the {counted(codes.shape[1], 'column')} of y in their order "
            f"({listed(headers)}), but it is {listed(names)}."
        )
    name = values.name if isinstance(values, pd.Series) else None
    is_unnamed = classes is None and names == list(range(len(names)))
    warnings = warn_of_votes(codes, labelled) if is_unnamed else ()
    return Tags(names, codes, name and str(name), original, labelled, True, warnings=warnings)


def _tags_of(row: Any) -> list[Any]:
    if isinstance(row, COLLECTIONS):
        return [plain(tag) for tag in row if not is_missing(tag)]
    if is_missing(row):
        return []
    raise InputError(
        f"The labels mix lists of tags with single values such as {row!r}. "
        f"Put each of those in a list too: {[row]!r}."
    )


def _mask_of(lists: list[list[Any]], codes: dict[Any, int], n_tags: int) -> Mask:
    mask = np.zeros((len(lists), n_tags), dtype=bool)
    rows = np.repeat(np.arange(len(lists)), [len(tags) for tags in lists])
    mask[rows, [codes[tag] for tags in lists for tag in tags]] = True
    return mask
