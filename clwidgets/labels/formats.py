"""The forms in which people save labels: how each is read, and how it is written back.

A new form is a `LabelFormat` with a `parse`, and a place in `read_target`.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import CODE, Ints, Mask
from clwidgets.data import containers
from clwidgets.data.containers import as_column, categories_of, has_several_columns
from clwidgets.data.hugging_face import class_names, is_hugging_face
from clwidgets.errors import InputError, Message
from clwidgets.labels import classes as rules
from clwidgets.labels.class_map import ClassMap, sum_columns
from clwidgets.labels.classes import MAX_CLASSES, Reading, check_class_count, is_missing
from clwidgets.labels.separators import Notation, find_notation, refuse_two_separators
from clwidgets.labels.target import Codes, LabelFormat, Labels, Tags, Target, differs
from clwidgets.labels.votes import refuse_votes, warn_of_votes
from clwidgets.wording import counted, listed, plain

_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def read_target(
    y: Any,
    classes: Any = None,
    headers: Sequence[Any] | None = None,
    sums_to_one: Callable[[], bool] = lambda: True,
) -> Target:
    """Check and encode labels or tags in any form.

    `headers` are those of the probabilities that go with them, None for each column that has none.
    """
    source = _Source(y, classes, headers)
    if matrix := Matrix.read(source):
        # Probabilities that do not sum to 1 are those of tags, however few each row has.
        is_one_hot = OneHot.fits(matrix) and sums_to_one()
        return OneHot.of(matrix, source) if is_one_hot else Matrix.named(matrix, source)
    if source.holds_lists:
        return source.classified(TagLists.parse(source))
    cells = Column.parse(source)
    if tags := JoinedTags.read(cells, source):
        return tags
    labels = source.classified(cells)
    if labels.format.reading.is_declared:
        rules.check_enough(list(labels.counts), 2)
    return labels


def read_labels(y: Any, classes: Any = None) -> Target:
    """One class a row, as scikit-learn would read it: "?" and "a|b" are classes too."""
    source = _Source(y, classes)
    return source.classified(Column.parse(source), is_literal=True)


def own_copy(y: Any) -> Any:
    if isinstance(y, set | frozenset | dict) or not hasattr(y, "__len__") or isinstance(y, str):
        raise InputError(f"y must hold one label for each row, but it is a {type(y).__name__}.")
    if containers.is_dask(y):
        return y.compute()
    is_array_or_tensor = isinstance(y, np.ndarray) or hasattr(y, "detach")
    return containers.copy_as_array(y) if is_array_or_tensor else containers.snapshot(y)


class _Source:
    """A copy of y, and what else says how to read it."""

    def __init__(self, y: Any, classes: Any = None, headers: Sequence[Any] | None = None) -> None:
        self.y, self.headers, self.names = own_copy(y), headers, class_names(y)
        self.classes = None if classes is None else rules.read_classes(classes)
        if self.holds_lists and not (containers.is_foreign(y) or is_hugging_face(y)):
            # A copy of the container's outside still shares the lists in it with the user.
            copies = list(map(containers.snapshot, self.column))
            self.y = containers.with_values(self.y, range(len(copies)), copies)

    @cached_property
    def column(self) -> pd.Series:
        return as_column(self.y, "y")

    @property
    def name(self) -> str | None:
        return None if self.column.name is None else str(self.column.name)

    @cached_property
    def holds_lists(self) -> bool:
        if has_several_columns(self.y) or self.column.dtype.kind != "O":
            return False
        return isinstance(next((c for c in self.column if not is_missing(c)), None), _COLLECTIONS)

    def columns(self, *, is_exclusive: bool) -> Sequence[Any] | None:
        """A lone column of probabilities stands for two classes."""
        return [None, None] if is_exclusive and len(self.headers or ()) == 1 else self.headers

    def classified(self, values: Target, *, is_literal: bool = False) -> Target:
        """From labels in which every value is a class of its own."""
        counts, declared = values.counts, self.classes
        columns = self.columns(is_exclusive=values.is_exclusive)
        if declared is None and self.names:
            used = [name for name in self.names if name in counts]
            declared = used if columns is not None and len(columns) == len(used) else self.names
        reading = rules.find_classes(
            counts,
            declared and [rules.by_name(value, self.names) for value in declared],
            columns,
            is_exclusive=values.is_exclusive,
            categories=getattr(self.column.dtype, "categories", ()),
            is_literal=is_literal,
        )
        plainest = reading.face_value or reading
        is_same = plainest.aliases == reading.aliases
        face_value = None if is_same else values.under(plainest.classes, plainest.aliases)
        read = replace(values.format, reading=reading, face_value=face_value)
        return replace(values.under(reading.classes, reading.aliases), format=read)


class _Cells(LabelFormat):
    """A form with one cell for each row."""

    def as_columns(self, y: Any) -> list[pd.Series]:
        return [as_column(y, "y")]

    def parse_other(self, y: Any) -> Target:
        source = _Source(y)
        return _parse_tags(source, self) or self._from_cells(Column.parse(source))

    def _from_cells(self, cells: Target) -> Target:
        return cells

    @cached_property
    def _current(self) -> Any:
        """y with the current classes."""
        if not self.class_map:
            return self.y
        (positions, cells), old = self._renamed(as_column(self.y, "y")), categories_of(self.y)
        return containers.with_values(self.y, positions, cells, old and self.categories(old))

    def _renamed(self, column: pd.Series) -> tuple[Any, list[Any]]:
        """The rows that have a class whose name changes, and their new cells."""
        codes, old = pd.factorize(column)
        new = [self._renamed_cell(cell) for cell in old]
        is_changed = np.array([*(a != b for a, b in zip(old, new, strict=True)), False])[codes]
        return np.flatnonzero(is_changed), [new[code] for code in codes[is_changed].tolist()]

    @abstractmethod
    def _renamed_cell(self, cell: Any) -> Any: ...

    def _reordered(self, old: Iterable[Any], tags: list[Any]) -> list[Any]:
        """Of a row's new tags, those that it had come first, and as they were spelt."""
        kept = [tag for tag in old if not is_missing(tag) and self.aliases.get(tag, tag) in tags]
        present = [self.aliases.get(tag, tag) for tag in kept]
        return kept + [tag for tag in tags if tag not in present]


class Column(_Cells):
    """One class in each cell."""

    @classmethod
    def parse(cls, source: _Source) -> Target:
        column = source.column
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu" and len(column):
            numbers = column.to_numpy()
            # The usual case at scale needs no hashing.
            if numbers.min() >= 0 and (largest := int(numbers.max())) < MAX_CLASSES:
                return cls._of(source, list(range(largest + 1)), numbers)
        try:
            codes, values = pd.factorize(column.astype(float) if column.dtype == "f2" else column)
        except TypeError as error:
            raise InputError(
                f"Each label must be a single value, such as a name ({error})."
            ) from None
        return cls._of(source, [plain(value) for value in values], codes)

    @classmethod
    def _of(cls, source: _Source, values: list[Any], codes: Ints) -> Target:
        return Labels(values, codes.astype(CODE), codes >= 0, cls(source.y, source.name))

    def write(self, labels: Target, positions: Ints, codes: Codes) -> Any:
        values = [labels.classes[code] if code >= 0 else None for code in codes.tolist()]
        return containers.with_values(self._current, positions, values)

    def as_series(self, labels: Target, positions: Ints, codes: Codes) -> pd.Series:
        """Rows that were not changed keep their spelling."""
        return as_column(self.write(labels, positions, codes), "y")

    def _renamed_cell(self, cell: Any) -> Any:
        return self._changes.name(cell)


class TagLists(_Cells):
    """A list, set, tuple or array of tags in each cell."""

    @classmethod
    def parse(cls, source: _Source) -> Target:
        return _parse_lists(list(map(_tags_in, source.column)), cls(source.y, source.name))

    def write(self, labels: Target, positions: Ints, codes: Codes) -> Any:
        old = as_column(self._current, "y").iloc[positions]
        cells = [
            _like(cell, self._reordered(cell, tags)) if isinstance(cell, _COLLECTIONS) else tags
            for cell, tags in zip(old, labels.decode(codes), strict=True)
        ]
        return containers.with_values(self._current, positions, cells)

    def _renamed(self, column: pd.Series) -> tuple[Any, list[Any]]:
        old = self._changes.names.keys()
        positions = [n for n, cell in enumerate(column) if not old.isdisjoint(_tags_in(cell) or ())]
        return positions, [self._renamed_cell(cell) for cell in column.iloc[positions]]

    def _renamed_cell(self, cell: Any) -> Any:
        return _like(cell, list(dict.fromkeys(map(self._changes.name, cell))))


@dataclass(frozen=True, eq=False)
class JoinedTags(_Cells):
    """A row's tags in one text, such as "a|b"."""

    notation: Notation

    @classmethod
    def read(cls, cells: Target, source: _Source) -> Target | None:
        """None if each of the cells is the name of a class."""
        if source.names or not all(isinstance(cell, str) for cell in cells.classes):
            return None
        declared, counts = source.classes, cells.counts
        doubtful = [c for c in counts if rules.may_mean_no_label(c) and c not in (declared or ())]
        columns = source.columns(is_exclusive=True)
        sure = {cell: n_rows for cell, n_rows in counts.items() if cell not in doubtful}
        if not (
            notation := find_notation(sure, declared, None if columns is None else len(columns))
        ):
            return None
        if declared and isinstance(declared[0], str):
            notation = replace(notation, are_numbers=False)
        joined = cls(source.y, source.name, notation, reading=Reading(declared or []))
        tags = source.classified(joined._from_cells(cells))
        if declared is None and columns is None:
            refuse_two_separators(notation, tags.classes)
        untagged = rules.describe_no_label(list(filter(rules.means_no_label, doubtful)), counts)
        reading = tags.format.reading
        warnings = *joined._describe(counts, len(cells.codes)), *untagged, *reading.warnings
        read = replace(tags.format, reading=replace(reading, warnings=warnings), face_value=cells)
        return replace(tags, format=read)

    def write(self, labels: Target, positions: Ints, codes: Codes) -> Any:
        old = as_column(self._current, "y").iloc[positions]
        cells = [
            self._usual_cells.get(frozenset(tags))
            or self.notation.join(self._reordered(self._split(cell) or (), tags))
            for cell, tags in zip(old, labels.decode(codes), strict=True)
        ]
        return containers.with_values(self._current, positions, cells)

    def as_label(self, cell: Any) -> Any:
        return self.notation.split(cell) if isinstance(cell, str) else cell

    def check_name(self, name: Any, *, is_added: bool) -> None:
        notation = self.notation
        if notation.split(notation.join([name, name])) != [name, name]:
            raise InputError(
                f"A row's tags are joined by {notation.separator!r} in one cell, so {name!r} "
                "would not be read back as one tag. Choose a name without that."
            )
        if not notation.brackets and rules.means_no_label(name):
            raise InputError(f"A cell with just {name!r} is read as no label. Choose another name.")

    def _split(self, cell: Any) -> list[Any] | None:
        if is_missing(cell) or (rules.means_no_label(cell) and cell not in self.reading.classes):
            return None
        return self.notation.split(str(cell))

    def _from_cells(self, cells: Target) -> Target:
        lists = [*map(self._split, cells.classes), None]
        return _parse_lists([lists[code] for code in cells.codes.tolist()], self)

    def _renamed_cell(self, cell: Any) -> Any:
        if self._changes.names.keys().isdisjoint(tags := self._split(cell) or ()):
            return cell
        return self.notation.join(list(dict.fromkeys(map(self._changes.name, tags))))

    def categories(self, old: list[Any]) -> list[Any]:
        return list(dict.fromkeys(map(self._renamed_cell, old)))

    @cached_property
    def _usual_cells(self) -> dict[frozenset[Any], str]:
        """How y writes each set of tags, unless the order is each row's own."""
        cells = [cell for cell in as_column(self._current, "y").unique() if not is_missing(cell)]
        by_tags = {frozenset(self.notation.split(cell)): str(cell) for cell in cells}
        return by_tags if len(by_tags) == len(cells) else {}

    def _describe(self, counts: dict[str, int], n_rows: int) -> tuple[Message, ...]:
        split, separator = self.notation.split, self.notation.separator
        example = max(islice(counts, 20), key=lambda cell: len(split(cell)) > 1)
        cause = f"Each label was read as a list of tags: {example!r} as {split(example)}."
        as_tags = Message(cause, "If each is the name of one class, list them in", "classes")
        if self.notation.brackets or sum(counts.values()) == n_rows:
            return (as_tags,)
        remedy = f"If it means no tags, pass y.fillna('').str.split({separator!r}, regex=False) as"
        return as_tags, Message("A blank cell was read as no label.", remedy, "y")


class Matrix(LabelFormat):
    """A 0 or 1 for each tag: in columns, or as a list in each cell.

    The classes of its reading are in the order of its columns.
    """

    has_columns = True

    @classmethod
    def read(cls, source: _Source) -> Target | None:
        """Under the headers, or else the numbers, of its columns."""
        name, headers = None, None
        if has_several_columns(source.y):
            matrix = containers.as_pandas(source.y)
            check_class_count(matrix.shape[1])
            (masks, labelled), headers = _read_indicators(matrix), getattr(matrix, "columns", None)
        elif source.holds_lists and _are_indicators(rows := source.column.dropna().tolist()):
            labelled = source.column.notna().to_numpy()
            masks = np.zeros((len(labelled), len(rows[0])), dtype=bool)
            masks[labelled] = np.array(rows, dtype=bool)
            name = None if getattr(source.y, "shape", ())[1:] else source.name
        else:
            return None
        names = rules.read_classes(range(masks.shape[1]) if headers is None else headers)
        return Tags(names, masks, labelled, cls(source.y, name))

    @classmethod
    def named(cls, tags: Target, source: _Source, *, may_reorder: bool = False) -> Target:
        """With the names in `classes=` for its columns, unless those are its headers."""
        headers, names = tags.classes, source.classes or tags.classes
        is_reordered = set(names) == set(headers) and names != headers
        if len(names) != len(headers) or (is_reordered and not may_reorder):
            raise InputError(
                f"classes must name the {counted(len(headers), 'column')} of y in their order "
                f"({listed(headers)}), but it is {listed(names)}."
            )
        reading = Reading(headers if is_reordered else names)
        if source.classes is None and names != list(range(len(names))):
            found = rules.find_placeholders(names)
            counts = dict.fromkeys(found, 0) | (tags.counts if found else {})
            reading = Reading(names, {}, found, rules.describe_placeholders(found, counts))
        elif source.classes is None and not may_reorder:
            reading = Reading(names, warnings=warn_of_votes(tags.codes, tags.labelled))
        return replace(
            tags, classes=reading.classes, format=cls(source.y, tags.name, reading=reading)
        )

    def write(self, labels: Target, positions: Ints, codes: Codes) -> Any:
        places = ClassMap().codes(labels.classes, self.columns)
        masks = sum_columns(labels.masks(codes), places, len(self.columns))
        return _with_indicators(self._current, positions, masks)

    def as_columns(self, y: Any) -> list[pd.Series]:
        y = y.toarray() if containers.is_sparse(y) else containers.as_pandas(y)
        if not has_several_columns(y):
            return [as_column(y, "y")]
        frame = y if isinstance(y, pd.DataFrame) else pd.DataFrame(y, columns=self.columns)
        return [column for _, column in frame.items()]

    def parse_other(self, y: Any) -> Target:
        source = _Source(y)
        return _parse_tags(source, self) or Column.parse(source)

    def check_name(self, name: Any, *, is_added: bool) -> None:
        if self._is_numbered and not (is_added and name == len(self.columns)):
            raise InputError(
                "The labels are a matrix whose columns have only their numbers, so none can be "
                f"renamed, and a new one is {len(self.columns)}. Name them with classes= in "
                "find_issues."
            )

    def column_sources(self, headers: Sequence[Any]) -> dict[Any, Any]:
        changes = self.class_map
        if self._is_numbered:
            added = dict.fromkeys(self.columns[len(headers) :], headers[0])
            return super().column_sources(headers) | added
        kept = {
            header if changes.name(value) == value else changes.name(value): header
            for header, value in zip(headers, self.reading.classes, strict=True)
            if value not in changes.merged
        }
        return kept | dict.fromkeys(changes.added, headers[0])

    @cached_property
    def columns(self) -> list[Any]:
        """The class in each, now. A merged one that has only a number keeps an empty column."""
        classes = self.class_map.apply(self.reading.classes)
        if not self._is_numbered:
            return classes
        return list(range(max(len(self.reading.classes), max(classes) + 1)))

    @property
    def _is_numbered(self) -> bool:
        has_headers = hasattr(self.y, "columns") and self.y.shape[1] > 1
        return not has_headers and self.reading.classes == list(range(len(self.reading.classes)))

    @cached_property
    def _current(self) -> Any:
        """y with the current classes."""
        y, given = self.y, self.face_value
        if not (self.class_map and given):
            return y
        masks = given.under(self.columns, self.class_map.names).codes
        if not has_several_columns(y):
            return _with_indicators(y, np.flatnonzero(given.labelled), masks[given.labelled])
        headers = getattr(y, "column_names", getattr(y, "columns", None))
        old = given.classes if headers is None else list(headers)
        sources = self.column_sources(old)
        places = pd.Index(old).get_indexer(list(sources.values()))
        if headers is not None:
            y = containers.with_columns_from(y, sources)
        else:
            y = y.tocsc()[:, places].asformat(y.format) if containers.is_sparse(y) else y[:, places]
        stale = np.flatnonzero(differs(given.codes[:, places], masks))
        return _with_indicators(y, stale, masks[stale])


class OneHot(Matrix):
    """A matrix with one 1 in each row, which is one class a row."""

    @staticmethod
    def fits(tags: Target) -> bool:
        has_one = np.count_nonzero(tags.codes, axis=1) == tags.labelled
        return bool(has_one.all() and np.count_nonzero(tags.codes.any(axis=0)) > 1)

    @classmethod
    def of(cls, matrix: Target, source: _Source) -> Target:
        """`classes=` names its columns, or orders the classes."""
        tags = cls.named(matrix, source, may_reorder=True)
        labels = Labels.one_each(tags).under(source.classes or tags.classes, {})
        return replace(labels, format=replace(tags.format, face_value=tags))

    def as_label(self, cell: Any) -> Any:
        """A list of one tag is that class."""
        return next(iter(cell), None) if isinstance(cell, list) and len(cell) < 2 else cell


def _parse_tags(source: _Source, like: LabelFormat) -> Target | None:
    """A matrix whose headers do not name the classes has them as y does: then, or now."""
    if not (matrix := Matrix.read(source)):
        return TagLists.parse(source) if source.holds_lists else None
    old, changes, headers = like.reading.classes, like.class_map, matrix.classes
    new = like.columns if isinstance(like, Matrix) else changes.apply(old)
    meanings = {name: name for name in old} | changes.meanings(headers)
    is_named = containers.is_foreign_table(source.y) or isinstance(source.y, pd.DataFrame)
    if is_named and {meanings.get(name) for name in headers} >= set(map(changes.name, old)):
        return matrix
    source.classes = old if len(headers) == len(old) else new
    return Matrix.named(matrix, source)


def _parse_lists(rows: list[list[Any] | None], form: LabelFormat) -> Target:
    lists = [row or [] for row in rows]
    try:
        codes = {tag: code for code, tag in enumerate(dict.fromkeys(chain.from_iterable(lists)))}
    except TypeError as error:
        raise InputError(
            f"Each tag must be a single value, such as a name, but these are nested ({error}).",
            "For an export from Label Studio, pass the file's path in place of a table.",
        ) from None
    check_class_count(len(codes))
    masks = np.zeros((len(lists), len(codes)), dtype=bool)
    positions = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    masks[positions, [codes[tag] for tags in lists for tag in tags]] = True
    refuse_votes(lists, masks)
    return Tags(list(codes), masks, np.array([row is not None for row in rows]), form)


def _tags_in(cell: Any) -> list[Any] | None:
    if isinstance(cell, _COLLECTIONS):
        return [plain(tag) for tag in cell if not is_missing(tag)]
    if is_missing(cell):
        return None
    raise InputError(
        f"The labels mix lists of tags with single values such as {cell!r}. "
        f"Put each of those in a list too: {[cell]!r}."
    )


def _like(old: Any, items: list[Any], dtype: Any = object) -> Any:
    """The items in the row's own kind of collection."""
    return np.array(items, dtype) if isinstance(old, np.ndarray) else type(old)(items)


def _are_indicators(rows: list[Any]) -> bool:
    """Rows of equal length that hold only 0 and 1 are indicators, not lists of the tags 0 and 1."""
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return False
    if len({len(row) for row in rows}) != 1 or len(rows[0]) < 2:
        return False
    return all(not isinstance(v, _COLLECTIONS) and v in (0, 1) for v in chain.from_iterable(rows))


def _read_indicators(matrix: Any) -> tuple[Mask, Mask]:
    """The tags (N, K), and which rows (N,) have them filled in."""
    if containers.is_sparse(matrix):
        matrix = matrix.toarray()
    values = np.asarray(matrix)
    if values.ndim != 2:
        raise InputError(f"A matrix of tags must be rows by tags, but its shape is {values.shape}.")
    if values.dtype.kind in "biu":
        gaps, labelled = None, np.ones(len(values), dtype=bool)
    else:
        gaps = pd.isna(values)
        values, labelled = np.where(gaps, 0, values.astype(object)), ~gaps.all(axis=1)
    tags = values == 1
    if np.count_nonzero(tags) != np.count_nonzero(values):
        raise InputError(
            f"The labels are several columns, so they are read as tags, but they hold "
            f"{listed(pd.unique(values[~tags & (values != 0)]), 3)} where only 0 and 1 can be. "
            "Tags are 0/1 columns or lists of names.",
            "If these are annotators' votes, pass them as",
            "votes",
        )
    if gaps is not None and len(partial := np.flatnonzero(gaps.any(axis=1) & labelled)):
        raise InputError(
            f"Some tags are blank in {counted(len(partial), 'row')} (at position "
            f"{listed(partial)}). If blank means absent, pass y.fillna(0); if not, blank the row."
        )
    return tags, labelled


def _with_indicators(matrix: Any, positions: Ints, masks: Mask) -> Any:
    """A copy of the matrix, of its own kind and types, with new tags in some rows."""
    if not has_several_columns(matrix):
        example = next(row for row in as_column(matrix, "y") if np.ndim(row))
        rows = masks.astype(np.asarray(example).dtype).tolist()
        return containers.with_values(
            matrix, positions, [_like(example, row, None) for row in rows]
        )
    if containers.is_foreign_table(matrix):
        for name, column in _with_indicators(
            containers.as_pandas(matrix), positions, masks
        ).items():
            matrix = containers.with_column(matrix, name, containers.as_list(column))
        return matrix
    if isinstance(matrix, pd.DataFrame):
        frame = matrix.copy()
        for number, mask in enumerate(masks.T):
            column = matrix.iloc[:, number]
            kind = {"boolean": bool, "floating": float}.get(pd.api.types.infer_dtype(column), int)
            refilled = containers.with_values(column, positions, mask.astype(kind).tolist())
            frame.isetitem(number, refilled.array)
        return frame
    is_sparse = containers.is_sparse(matrix)
    changed: Any = matrix.tolil(copy=True) if is_sparse else containers.copy_as_array(matrix)
    changed[positions] = masks.astype(changed.dtype)
    return changed.asformat(matrix.format) if is_sparse else changed
