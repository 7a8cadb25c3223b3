"""The user's data with the decisions applied, in the form that came in."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.analysis.report import Report
from clwidgets.core.arrays import Mask
from clwidgets.inputs.containers import as_pandas, is_foreign, is_sparse
from clwidgets.inputs.labels import as_column
from clwidgets.review.columns import own_columns
from clwidgets.review.state import State


def corrected_labels(report: Report, state: State) -> pd.Series:
    """Every row's label, on the user's index. Rows that were not changed keep their spelling."""
    labels, index = report.labels, report.data.index
    if not report.is_multilabel:
        return as_column(_rewritten(report, state), "y").set_axis(index)
    tags = pd.Series(labels.decode(state.codes), index, name=labels.name)
    return tags.where(labels.labelled | state.codes.any(axis=1), None)


def corrected_data(report: Report, state: State) -> Any:
    data, y = report.data, _rewritten(report, state)
    if data.original is None:
        return _kept_rows(y, state.kept)
    if isinstance(data.original, pd.DataFrame):
        return _pandas_with_labels(data.original, y, report)[state.kept].copy()
    if is_foreign(data.original) and not data.is_texts:
        return _kept_rows(_foreign_with_labels(data.original, y, report), state.kept)
    return _kept_rows(data.original, state.kept), _kept_rows(y, state.kept)


def corrected_table(report: Report, state: State) -> pd.DataFrame:
    """The corrected data as one pandas frame on the user's index, whatever form it came in."""
    data = report.data
    frame = own_columns(data) if data.frame is None else data.frame.set_axis(data.index)
    return _pandas_with_labels(frame, _rewritten(report, state), report)[state.kept]


def _rewritten(report: Report, state: State) -> Any:
    changed = state.changed
    return report.labels.rewritten(changed, state.codes[changed])


def _label_columns(y: Any, report: Report, taken: list[Any]) -> dict[Any, pd.Series]:
    """y as columns, under the names that they have in the data or else under free ones."""
    y = as_pandas(y)
    if report.is_multilabel and not isinstance(y, pd.Series | pd.DataFrame):
        y = y.toarray() if is_sparse(y) else y
        is_matrix = getattr(y, "ndim", 1) == 2
        y = pd.DataFrame(y, columns=report.classes) if is_matrix else pd.Series(list(y))
    columns = (
        [column for _, column in y.items()] if isinstance(y, pd.DataFrame) else [as_column(y, "y")]
    )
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


def _foreign_with_labels(frame: Any, y: Any, report: Report) -> Any:
    import narwhals as nw

    table = nw.from_native(frame, eager_only=True)
    for name, column in _label_columns(y, report, table.columns).items():
        values = column.astype(object).where(column.notna(), None).tolist()
        dtype = table.schema.get(name)
        table = table.with_columns(
            nw.new_series(str(name), values, dtype, backend=table.implementation)
        )
    return table.to_native()


def _kept_rows(container: Any, kept: Mask) -> Any:
    if is_foreign(container):
        import narwhals as nw

        rows: Any = nw.from_native(container, allow_series=True)
        return rows[np.flatnonzero(kept)].to_native()
    if is_sparse(container):
        return container.tocsr()[kept].asformat(container.format)
    if isinstance(container, list | tuple):
        return type(container)(compress(container, kept))
    return container[kept]
