"""The user's data with the decisions applied, in the form that came in."""

from typing import Any

import pandas as pd

from clwidgets.inputs.tables import containers, hugging_face
from clwidgets.issues.report import Report
from clwidgets.review.columns import own_columns
from clwidgets.review.decisions.state import State
from clwidgets.review.export.rows import kept_rows


def corrected_labels(report: Report, state: State) -> pd.Series:
    """Every row's label, on the user's index."""
    changed = state.changed
    return report.labels.as_series(changed, state.codes[changed]).set_axis(report.data.index)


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
    data = report.data
    frame = own_columns(data) if data.frame is None else data.frame.set_axis(data.index)
    for name in hugging_face.image_columns(data.original):
        frame = frame.assign(**{name: [image and image["path"] for image in frame[name]]})
    return _pandas_with_labels(frame, _rewritten(report, state), report)[state.kept]


def _rewritten(report: Report, state: State) -> Any:
    changed = state.changed
    return report.labels.rewritten(changed, state.codes[changed])


def _label_columns(y: Any, report: Report, taken: list[Any]) -> dict[Any, pd.Series]:
    """y as columns, under the names that they have in the data or else under free ones."""
    columns = report.labels.as_columns(y)
    if len(report.data.label_columns) == len(columns):
        return dict(zip(report.data.label_columns, columns, strict=True))
    names = ["label" if column.name is None else column.name for column in columns]
    return {f"{n}_corrected" if n in taken else n: c for n, c in zip(names, columns, strict=True)}


def _pandas_with_labels(frame: pd.DataFrame, y: Any, report: Report) -> pd.DataFrame:
    result = frame.copy()
    for name, column in _label_columns(y, report, list(frame.columns)).items():
        is_recast = name in report.data.label_columns and column.dtype != frame[name].dtype
        is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
        column = column.astype(frame[name].dtype) if is_recast and not is_categorical else column
        result[name] = column.set_axis(frame.index)
    return result


def _foreign_with_labels(table: Any, y: Any, report: Report) -> Any:
    is_dataset = hugging_face.is_dataset(table)
    taken = table.column_names if is_dataset else containers.as_narwhals(table).columns
    columns = _label_columns(y, report, taken)
    if is_dataset and hugging_face.class_names(y):
        return hugging_face.with_column(table, next(iter(columns)), y)
    for name, column in columns.items():
        table = containers.with_column(table, str(name), containers.as_list(column))
    return table
