"""Features as people save them, made into features as a model needs them."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.inputs.tables.containers import is_sparse
from clwidgets.inputs.targets.spellings import join_spellings

# A column counts as numbers or dates if this share of it is; the rest are notes such as "unknown".
MOSTLY = 0.9
PLACEHOLDERS = ["", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nan", "null", "none"]
DECORATION = r"[\s'’$€£¥%]"
UNIT = r"\d([^\d.,)-]{1,6})$"
POINT_DECIMAL = r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
DATE = re.compile(r"(?:\w+,? )?(?:\d{1,4}|[A-Za-z]{3,9})[-/. ]+\w{1,9}[-/., ]+\d{1,4}(?:[ T,].*)?")


def tidy_texts(texts: pd.Series) -> list[str]:
    return ["" if pd.isna(text) is True else str(text) for text in texts]


def tidy_array(array: Any) -> Any:
    """Infinity becomes a gap, which in a sparse matrix is a zero."""
    values = array.data if is_sparse(array) else array
    if values.dtype.kind != "f" or np.isfinite(values).all():
        return array
    if not is_sparse(array):
        return np.where(np.isinf(array), np.nan, array)
    matrix = array.copy()
    matrix.data[~np.isfinite(values)] = 0
    return matrix


def tidy_table(table: pd.DataFrame) -> pd.DataFrame:
    """Columns of floats, dates and text under unique names, less those that are empty."""
    columns: dict[str, pd.Series] = {}
    for name, column in _flat_columns(table.reset_index(drop=True)):
        while name in columns:
            name += "'"
        columns[name] = _tidy_column(column)
    filled = {name: column for name, column in columns.items() if column.notna().any()}
    return pd.DataFrame(filled, index=pd.RangeIndex(len(table)))


def _flat_columns(table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """The columns, with one that holds a vector in each cell spread over as many."""
    for name, column in table.items():
        if column.dtype == object and _holds_vectors(cells := column.dropna()):
            spread = pd.DataFrame([np.ravel(cell) for cell in cells], cells.index)
            yield from ((f"{name}[{n}]", part) for n, part in spread.reindex(table.index).items())
        else:
            yield str(name), column


def _holds_vectors(cells: pd.Series) -> bool:
    if cells.empty or not all(isinstance(cell, list | np.ndarray) for cell in cells):
        return False
    first = np.asarray(cells.iloc[0], dtype=object).ravel()
    is_numeric = pd.api.types.infer_dtype(first) in ("floating", "integer", "mixed-integer-float")
    return is_numeric and cells.map(len).nunique() == 1


def _tidy_column(column: pd.Series) -> pd.Series:
    if column.dtype == object:
        column = column.infer_objects()
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    if column.dtype.kind == "M":
        return column
    if column.dtype.kind in "fiub":
        return column.astype(float).replace([np.inf, -np.inf], np.nan)
    texts = column.astype(object).dropna().map(lambda value: str(value).strip()).astype(object)
    # A Categorical of numbers is the user's way to say that they are not quantities.
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    parsed = None if is_category else _parse(texts)
    if parsed is None:
        parsed = _one_spelling(texts[texts != ""]).astype("category" if is_category else object)
    return parsed.reindex(column.index)


def _one_spelling(texts: pd.Series) -> pd.Series:
    counts = texts.value_counts()
    joins = join_spellings(counts.to_dict())[0] if len(counts) <= 1000 else {}
    return texts.map(lambda text: joins.get(text, text)) if joins else texts


def _parse(texts: pd.Series) -> pd.Series | None:
    """The texts as numbers or dates, if that is what they are."""
    texts = texts[~texts.str.casefold().isin(PLACEHOLDERS)]
    sample = texts.iloc[:: len(texts) // 500 + 1]
    for parse in (_as_numbers, _as_dates):
        if len(sample) and parse(sample).notna().mean() >= MOSTLY:
            return parse(texts)
    return None


def _as_numbers(texts: pd.Series) -> pd.Series:
    """Read 1,234.5 or 1.234,5, whichever more of the column follows, less its usual unit."""
    bare = texts.str.normalize("NFKC").str.replace(DECORATION, "", regex=True).str.replace("−", "-")
    for unit in bare.str.extract(UNIT, expand=False).mode().head(1):
        bare = bare.str.removesuffix(unit)
    bare = bare.str.replace(r"^\((.*)\)$|^(.*)-$", r"-\1\2", regex=True)
    readings = [bare, bare.str.translate(str.maketrans(".,", ",."))]
    valid = [r.str.replace(",", "").where(r.str.fullmatch(POINT_DECIMAL)) for r in readings]
    return max(valid, key=pd.Series.count).astype(float)


def _as_dates(texts: pd.Series) -> pd.Series:
    """Read the month first, unless the column has a date that can only start with its day."""
    dates = texts.where(texts.str.fullmatch(DATE))
    leading = texts.str.extract(r"^(\d\d?)[-/.]\d", expand=False).astype(float)
    is_day_first = bool(leading.max() > 12)
    parsed = pd.to_datetime(dates, errors="coerce", dayfirst=is_day_first, utc=True, format="mixed")
    return parsed.dt.tz_localize(None)
