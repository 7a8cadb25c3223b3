"""The corrected data as CSV and as Parquet."""

import datetime
import re
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from clwidgets.data import containers, hugging_face
from clwidgets.data.files.formulas import LIKE_A_CALL, LIKE_A_FORMULA, guarded
from clwidgets.data.images.decoding import in_colour
from clwidgets.errors import InputError
from clwidgets.exchange.corrected import corrected_data, corrected_table
from clwidgets.exchange.workbook import without_pixels
from clwidgets.issues.report import Report
from clwidgets.review.columns import own_columns
from clwidgets.review.session import ReviewSession
from clwidgets.review.storage.records import storable
from clwidgets.review.tables import with_row_names
from clwidgets.wording import listed


def csv_bytes(session: ReviewSession) -> bytes:
    """Labels, ids and headers must match in other programs, so they are guarded only at need."""
    report = session.report
    table = corrected_table(report, session.store.state)
    id_name = session.store.keys.recipe.id_name
    free_text = {name for name in own_columns(report.data) if str(name) != id_name}
    table = _with_index(table, report)
    columns = [
        _as_text(column, LIKE_A_FORMULA if name in free_text else LIKE_A_CALL)
        for name, column in table.items()
    ]
    headers = [guarded(str(name), LIKE_A_CALL) for name in table.columns]
    content = BytesIO()
    # Excel needs the byte-order mark to read UTF-8, and a lone \r is quoted only with this ending.
    options = {"encoding": "utf-8-sig", "errors": "replace", "lineterminator": "\r\n"}
    pd.concat(columns, axis=1).to_csv(content, header=headers, index=False, **options)
    return content.getvalue()


def parquet_bytes(session: ReviewSession) -> bytes:
    from pyarrow import parquet

    report, state, content = session.report, session.store.state, BytesIO()
    original = report.data.original
    if hugging_face.is_dataset(original):
        table = corrected_data(report, state).with_format("arrow")[:]
    elif containers.is_foreign_table(original):
        table = containers.as_narwhals(corrected_data(report, state)).to_arrow()
    else:
        table = _as_arrow(corrected_table(report, state), report)
    parquet.write_table(table, content)
    return content.getvalue()


def _with_index(table: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The index as leading columns, unless it only counts rows that speak for themselves."""
    index = report.data.index
    is_counter = index.names == [None] and index.equals(pd.RangeIndex(len(index)))
    is_repeated = all(name is not None and name in table.columns for name in index.names)
    if is_repeated or (is_counter and own_columns(report.data).shape[1]):
        return table.reset_index(drop=True)
    return with_row_names(table)


def _as_text(column: pd.Series, unsafe: re.Pattern[str]) -> pd.Series:
    if column.dtype.kind in "biufcmM":
        return column
    cells = [guarded(_as_list(without_pixels(cell)), unsafe) for cell in column]
    return pd.Series(cells, column.index, object)


def _as_list(value: Any) -> Any:
    """NumPy would print an array with no commas, and cut a long one short."""
    return value.tolist() if isinstance(value, np.ndarray) else value


def _as_arrow(table: pd.DataFrame, report: Report) -> Any:
    import pyarrow as pa

    is_pandas = isinstance(report.data.original, pd.DataFrame) and _fits_parquet(table.index)
    table = table if is_pandas else _with_index(table, report)
    names = pd.Index([storable(str(name)) for name in table.columns])
    if names.has_duplicates:
        raise InputError(
            f"Parquet cannot hold two columns named {listed(names[names.duplicated()])}. "
            "Export to .csv or .xlsx instead."
        )
    columns = [_for_parquet(column.reset_index(drop=True)) for _, column in table.items()]
    frame = pd.concat(columns, axis=1).set_axis(names, axis=1).set_axis(table.index)
    return pa.Table.from_pandas(frame, preserve_index=None if is_pandas else False)


def _for_parquet(column: pd.Series) -> pd.Series:
    """Images become the bytes of a file, and values of mixed kinds become text."""
    column = column.sparse.to_dense() if isinstance(column.dtype, pd.SparseDtype) else column
    if column.dtype == object and not _fits_parquet(column):
        column = pd.Series(list(map(_as_plain, column)), dtype=object)
    if _fits_parquet(column) and not _mixes_dates(column):
        return column
    return column.astype(object).map(lambda cell: storable(str(cell)), na_action="ignore")


def _mixes_dates(column: pd.Series) -> bool:
    """Arrow would force each into the first one's type, and cut off its time or its zone."""
    cells = column.dropna() if column.dtype == object else ()
    kinds = {(type(cell), getattr(cell, "tzinfo", None) is None) for cell in cells}
    kinds = {(datetime.datetime if kind is pd.Timestamp else kind, naive) for kind, naive in kinds}
    return len(kinds) > 1 and any(issubclass(kind, datetime.date) for kind, _ in kinds)


def _as_plain(value: Any) -> Any:
    if not isinstance(value, Image.Image):
        return _as_list(value)
    in_colour(value).save(content := BytesIO(), "png")
    return content.getvalue()


def _fits_parquet(values: pd.Series | pd.Index) -> bool:
    import pyarrow as pa
    from pyarrow import parquet

    if isinstance(values, pd.MultiIndex):
        return all(map(_fits_parquet, values.levels))
    try:
        # Parquet lacks some of Arrow's types, such as the categories that pd.cut makes.
        first = pa.table({"values": pa.array(values, from_pandas=True)[:1]})
        parquet.write_table(first, pa.MockOutputStream())
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        return False
    return True
