"""The user's data with the decisions applied, in the form that came in."""

from array import array
from collections import UserList, deque
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.data import containers, hugging_face
from clwidgets.data.containers import (
    as_narwhals,
    categories_of,
    is_foreign,
    is_sparse,
    with_columns_from,
)
from clwidgets.data.data import read_data
from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.review.columns import own_columns
from clwidgets.review.decisions.state import State

_TAKES_A_MASK = np.ndarray | pd.DataFrame | pd.Series | pd.Index | pd.api.extensions.ExtensionArray


def corrected_labels(report: Report, state: State) -> pd.Series:
    """Every row's label, on the user's index."""
    labels, changed = report.labels, state.changed
    return labels.format.as_series(labels, changed, state.codes[changed]).set_axis(
        report.data.index
    )


def corrected_data(report: Report, state: State) -> Any:
    data, y = report.data, _rewritten(report, state)
    if data.original is None:
        return kept_rows(y, state.kept)
    if isinstance(data.original, pd.DataFrame):
        return _pandas_with_labels(data.original, y, report)[state.kept].copy()
    if containers.is_foreign_table(data.original):
        return kept_rows(_foreign_with_labels(data.original, y, report), state.kept)
    return kept_rows(data.original, state.kept), kept_rows(y, state.kept)


def corrected_table(report: Report, state: State) -> pd.DataFrame:
    """The corrected data as one pandas frame on the user's index, whatever form it came in."""
    return relabelled_table(report, state)[state.kept]


def relabelled_table(report: Report, state: State) -> pd.DataFrame:
    """The same with the excluded rows."""
    data = report.data
    frame = own_columns(data) if data.frame is None else data.frame.set_axis(data.index)
    for name in hugging_face.image_columns(data.original):
        frame = frame.assign(**{name: [image and image["path"] for image in frame[name]]})
    return _pandas_with_labels(frame, _rewritten(report, state), report)


def _rewritten(report: Report, state: State) -> Any:
    changed = state.changed
    return report.labels.rewritten(changed, state.codes[changed])


def _label_columns(
    y: Any, report: Report, own: list[Any], taken: list[Any]
) -> dict[Any, pd.Series]:
    """y as columns, under the names that they have in the data or else under free ones."""
    columns = report.labels.format.as_columns(y)
    if len(own) == len(columns):
        return dict(zip(own, columns, strict=True))
    names = ["label" if column.name is None else column.name for column in columns]
    return {f"{n}_corrected" if n in taken else n: c for n, c in zip(names, columns, strict=True)}


def _pandas_with_labels(frame: pd.DataFrame, y: Any, report: Report) -> pd.DataFrame:
    result, own = _with_places_for_labels(frame, list(frame.columns), report)
    result = result.copy()
    for name, column in _label_columns(y, report, own, list(frame.columns)).items():
        column = _in_type_of(result[name], column, report) if name in own else column
        result[name] = column.set_axis(frame.index)
    return result


def _in_type_of(old: pd.Series, new: pd.Series, report: Report) -> pd.Series:
    """y may have been passed in another type than its column has. No value is lost to that."""
    if new.dtype == old.dtype or isinstance(new.dtype, pd.CategoricalDtype):
        return new
    if isinstance(old.dtype, pd.CategoricalDtype):
        levels = report.labels.format.categories(list(old.cat.categories))
        levels = list(dict.fromkeys([*levels, *new.dropna().unique()]))
        return new.astype(pd.CategoricalDtype(levels, old.dtype.ordered))
    cast = new.astype(old.dtype)
    return new if old.dtype.kind in "iu" and (cast != new).any() else cast


def _with_places_for_labels(table: Any, names: list[Any], report: Report) -> tuple[Any, list[Any]]:
    """The table with a column for each current class, if y has one each; and y's columns."""
    own = report.data.label_columns
    sources = report.labels.format.column_sources(own) if len(own) > 1 else {}
    if all(name == source for name, source in sources.items()) and len(sources) in (0, len(own)):
        return table, own
    # Each keeps its place, and the new ones follow the last of them.
    first_uses = dict(reversed([(source, name) for name, source in sources.items()]))
    layout = {}
    for name in names:
        if name not in own or name in first_uses:
            layout[first_uses.get(name, name)] = name
        if name == own[-1]:
            layout |= {new: old for new, old in sources.items() if first_uses[old] != new}
    return with_columns_from(table, layout), list(sources)


def _foreign_with_labels(table: Any, y: Any, report: Report) -> Any:
    is_dataset = hugging_face.is_dataset(table)
    taken = table.column_names if is_dataset else containers.as_narwhals(table).columns
    table, own = _with_places_for_labels(table, taken, report)
    columns = _label_columns(y, report, own, taken)
    if is_dataset and hugging_face.class_names(y):
        return hugging_face.with_column(table, next(iter(columns)), y)
    if len(own) == 1 and containers.is_foreign(y) and categories_of(y) is not None:
        # Its type lists the classes, and so comes with it.
        typed = containers.lone_column(y).alias(own[0])
        return containers.as_narwhals(table).with_columns(typed).to_native()
    for name, column in columns.items():
        table = containers.with_column(table, str(name), containers.as_list(column))
    return table


def kept_rows(container: Any, kept: Mask) -> Any:
    if hugging_face.is_hugging_face(container):
        return hugging_face.filtered(container, kept)
    if is_foreign(container):
        return as_narwhals(container)[np.flatnonzero(kept)].to_native()
    if is_sparse(container):
        return container.tocsr()[kept].asformat(container.format)
    if isinstance(container, _TAKES_A_MASK):
        return container[kept]
    if isinstance(container, list | range):
        return list(compress(container, kept))
    if isinstance(container, tuple):
        return tuple(compress(container, kept))
    if isinstance(container, deque):
        return deque(compress(container, kept), container.maxlen)
    if isinstance(container, UserList):
        return UserList(compress(container, kept))
    if isinstance(container, array):
        return array(container.typecode, compress(container, kept))
    return _checked_selection(container, kept)


def _checked_selection(container: Any, kept: Mask) -> Any:
    """Tensors select by a mask. Other classes may fail, or take it for the rows 0 and 1."""
    with suppress(Exception):  # A class of the user's own can raise anything.
        selection = container[kept]
        expected = _as_table(container)[kept].reset_index(drop=True)
        if expected.equals(_as_table(selection)) if kept.any() else len(selection) == 0:
            return selection
    raise InputError(
        f"corrected() cannot give a {type(container).__name__} back whole. Apply the review "
        "yourself: review.labels has every row's label, and review.decisions has the excluded "
        "rows. Or give find_issues a DataFrame, an array or a list."
    )


def _as_table(container: Any) -> pd.DataFrame:
    data = read_data(container)
    if data.frame is not None:
        return data.frame.reset_index(drop=True)
    return pd.DataFrame(data.array.reshape(len(data.index), -1))
