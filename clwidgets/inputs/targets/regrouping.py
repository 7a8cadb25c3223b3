"""Classes that have been renamed, merged or added, and how y's own containers take that on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import CODE, Ints, Mask, freeze
from clwidgets.inputs.tables import containers, hugging_face


@dataclass(frozen=True, eq=False)
class Regrouping:
    names: dict[Any, Any]
    """Today's name for each of y's classes, in their order."""
    absorbed: frozenset[Any]
    """Those of y's classes that gave up their place in the order to one that they joined."""
    classes: list[Any]
    """Today's. The added ones come last."""
    former: dict[Any, Any]
    """Today's name for each that a class has had, in y or before it."""

    @cached_property
    def codes(self) -> Ints:
        """Today's code for each of y's."""
        codes = {name: code for code, name in enumerate(self.classes)}
        return np.array([codes[name] for name in self.names.values()], CODE)

    @property
    def added(self) -> list[Any]:
        return self.classes[len(self.names) - len(self.absorbed) :]

    def then(self, later: "Regrouping") -> "Regrouping":
        names = {old: later.names[new] for old, new in self.names.items()}
        absorbed = self.absorbed | {old for old, new in self.names.items() if new in later.absorbed}
        former = {old: later.names[new] for old, new in self.former.items()} | later.former
        return Regrouping(names, absorbed, later.classes, former)

    def recode(self, codes: Any) -> Any:
        """Some rows' classes or masks of tags, in today's codes."""
        if codes.ndim == 1:
            recoded = np.append(self.codes, CODE(-1))[codes] if self.absorbed else codes
        elif self.absorbed or self.added:
            recoded = join_columns(codes, self.codes, len(self.classes))
        else:
            return codes
        freeze(recoded)
        return recoded

    def respelt(self, joins: Mapping[Any, Any]) -> dict[Any, Any]:
        """The new value for each value of y that has to change, given y's other spellings."""
        changed = {old: new for old, new in self.names.items() if old != new}
        others = {v: to for v, to in joins.items() if to is not None}
        return changed | {
            value: self.names[to]
            for value, to in others.items()
            if to in changed or value in self.former
        }

    def levels(self, levels: Iterable[Any], respelt: Mapping[Any, Any]) -> list[Any]:
        """A type's list of categories as it is today, in its own order."""
        gone = self.absorbed | (set(respelt) | set(self.classes)) - set(self.names)
        kept = [respelt.get(level, level) for level in levels if level not in gone]
        return list(dict.fromkeys([*kept, *self.added]))

    def columns(self, headers: Sequence[Any], classes: Sequence[Any]) -> dict[Any, Any]:
        """Today's headers for a matrix of these `classes`, each with the old one it starts from."""
        kept = {
            header if self.names[value] == value else self.names[value]: header
            for header, value in zip(headers, classes, strict=True)
            if value not in self.absorbed
        }
        return kept | dict.fromkeys(self.added, headers[0])

    def meanings(self, values: Collection[Any]) -> dict[Any, Any]:
        """Today's name for each name that other labels, such as a test set's, may use.

        Where a name has passed to another class, they are taken to use it as y does, unless their
        other names are today's.
        """
        own, today = set(self.names), set(self.classes)
        is_current = not (today - own).isdisjoint(values) and (own - today).isdisjoint(values)
        unchanged = dict(zip(self.classes, self.classes, strict=True))
        return self.former | (self.names | unchanged if is_current else unchanged | self.names)


def join_columns(block: Any, codes: Ints, n_columns: int) -> Any:
    """Add each column into the one that its code names. For masks, that is their union."""
    targets, firsts = np.unique(codes, return_index=True)
    joined = np.zeros((len(block), n_columns), block.dtype)
    joined[:, targets] = block[:, firsts]
    for column in np.setdiff1d(np.arange(len(codes)), firsts):
        joined[:, codes[column]] += block[:, column]
    return joined


def with_cells_renamed(container: Any, column: pd.Series, names: Mapping[Any, Any]) -> Any:
    """A copy of one column of single values, which is `column` in pandas."""
    codes, values = pd.factorize(column)
    is_changed: Mask = np.array([*(value in names for value in values), False])[codes]
    new = np.array([names.get(value) for value in values], object)[codes[is_changed]]
    return containers.with_values(container, np.flatnonzero(is_changed), new.tolist())


def categories_of(container: Any) -> list[Any] | None:
    """Those that the type of one column lists, if it is a Categorical or a polars Enum."""
    if containers.is_foreign(container):
        dtype = _lone_column(containers.as_narwhals(container)).dtype
        categories = getattr(getattr(dtype, "inner", dtype), "categories", None)
    else:
        dtype = container.dtypes.iloc[0] if isinstance(container, pd.DataFrame) else None
        categories = getattr(getattr(container, "dtype", dtype), "categories", None)
    return None if categories is None else list(categories)


def with_categories(container: Any, categories: list[Any]) -> Any:
    """One column whose type lists its categories, with these instead. Its values must be there."""
    if containers.is_foreign(container):
        import narwhals as nw

        wrapped = containers.as_narwhals(container)
        column, dtype = _lone_column(wrapped), nw.Enum(categories)
        is_nested = column.dtype == nw.List
        typed = nw.List(dtype) if is_nested else dtype
        new = nw.new_series(column.name, column.to_list(), typed, backend=column.implementation)
        return (new if wrapped is column else new.to_frame()).to_native()
    if isinstance(container, pd.DataFrame):
        frame = container.copy()
        frame.isetitem(0, with_categories(container.iloc[:, 0], categories).array)
        return frame
    return (container.cat if isinstance(container, pd.Series) else container).set_categories(
        categories
    )


def with_class_label(container: Any, cells: list[Any], names: list[str]) -> Any:
    """A Hugging Face column of `ClassLabel`, or of lists of them, with other names and cells."""
    from datasets import ClassLabel, Dataset, Features, Sequence

    numbers = {name: number for number, name in enumerate(names)}
    stored = hugging_face.as_arrow(container)
    name, feature = stored.column_names[0], ClassLabel(names=names)
    if any(isinstance(cell, list) for cell in cells):
        feature = Sequence(feature)
        cells = [cell and [numbers.get(tag) for tag in cell] for cell in cells]
    else:
        # A row with no label keeps its own mark of that, -1 or null.
        cells = list(map(numbers.get, cells, stored.column(0).to_pylist()))
    column = Dataset.from_dict({name: cells}, Features({name: feature}))
    return hugging_face.with_column(container, name, column)


def with_columns_from(table: Any, sources: Mapping[Any, Any]) -> Any:
    """A table with just these columns, in this order, each a copy of the one that it maps to."""
    if isinstance(table, pd.DataFrame):
        return table[list(sources.values())].set_axis(list(sources), axis=1)
    if hugging_face.is_dataset(table):
        result = table
        for name, source in sources.items():
            if name != source:
                result = hugging_face.with_column(result, name, table.select_columns(source))
        return result.select_columns(list(sources))
    import narwhals as nw

    columns = [nw.col(source).alias(name) for name, source in sources.items()]
    return containers.as_narwhals(table).select(columns).to_native()


def _lone_column(wrapped: Any) -> Any:
    return wrapped[wrapped.columns[0]] if hasattr(wrapped, "columns") else wrapped
