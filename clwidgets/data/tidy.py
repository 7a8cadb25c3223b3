"""Features as people save them, made into features as a model needs them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Mask
from clwidgets.data.containers import is_sparse

# A column counts as numbers or dates if this share of it is; the rest are notes such as "unknown".
MOSTLY = 0.9
PLACEHOLDERS = ["", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "nan", "null", "none"]
DECORATION = r"[\s'’$€£¥%]"
UNIT = r"\d([^\d.,)-]{1,6})$"
POINT_DECIMAL = r"[-+]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
# Three numbers are a date if one is a full year, or if they are set out as no version number is.
DAY = (
    r"\d{4}[-/. ]+\d\d?[-/. ]+\d\d?|\d\d?[-/. ]+\d\d?[-/., ]+\d{4}"
    r"|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d"
    r"|(?:\d{1,4}[-/. ]+[A-Za-z]{3,9}|[A-Za-z]{3,9}[-/. ]+\w{1,4})[-/., ]+\d{1,4}"
)
DATE = re.compile(rf"(?:\w+,? )?(?:{DAY})(?:[ T,].*)?")


class Parser(NamedTuple):
    """Reads a column by one convention."""

    read: Callable[[pd.Series], pd.Series]
    note: str = ""
    """The convention, in words for the user."""


def tidy_texts(texts: pd.Series) -> list[str]:
    return ["" if pd.isna(text) is True else _encodable(str(text)) for text in texts]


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


def blank_rows(features: Any) -> Mask:
    """Those of tidy features that hold nothing."""
    if isinstance(features, list):
        return np.array([not text.strip() for text in features])
    if is_sparse(features):
        return np.zeros(features.shape[0], dtype=bool)
    gaps: Any = np.asarray(pd.isna(features))
    return gaps.all(axis=tuple(range(1, gaps.ndim)))


def flat_columns(table: pd.DataFrame) -> dict[str, pd.Series]:
    """By position, with plain types. One with a vector in each cell is spread over as many."""
    columns: dict[str, pd.Series] = {}
    for name, column in table.reset_index(drop=True).items():
        parts = {str(name): column}
        if column.dtype == object and _holds_vectors(cells := column.dropna()):
            spread = pd.DataFrame([np.ravel(cell) for cell in cells], cells.index)
            parts = {f"{name}[{n}]": part for n, part in spread.reindex(column.index).items()}
        columns |= {key: _with_plain_dtype(part) for key, part in parts.items()}
    return columns


def infer_parser(column: pd.Series) -> Parser:
    if column.dtype.kind in "fM":
        return Parser(_as_dates if column.dtype.kind == "M" else _as_numbers)
    # A Categorical of numbers is the user's way to say that they are not quantities.
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Parser(as_words)
    texts = _stripped(column)
    values = texts[~texts.str.casefold().isin(PLACEHOLDERS)]
    sample = values.iloc[:: len(values) // 500 + 1]
    if sample.str.contains(r"\d").mean() >= MOSTLY:
        for infer in (_infer_number_parser, _infer_date_parser):
            if (share := infer(sample).read(sample).notna().mean()) >= MOSTLY:
                read, note = infer(values)
                return Parser(read, note + "; other words in it are gaps" * bool(share < 1))
    return Parser(as_words)


def _holds_vectors(cells: pd.Series) -> bool:
    if cells.empty or not all(isinstance(cell, list | np.ndarray) for cell in cells):
        return False
    first = np.asarray(cells.iloc[0], dtype=object).ravel()
    is_numeric = pd.api.types.infer_dtype(first) in ("floating", "integer", "mixed-integer-float")
    return is_numeric and cells.map(len).nunique() == 1


def _with_plain_dtype(column: pd.Series) -> pd.Series:
    if column.dtype == object:
        kind = pd.api.types.infer_dtype(column)
        if kind == "string":
            return column
        column = column.astype("boolean") if kind == "boolean" else column.infer_objects()
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    return column.astype(float) if column.dtype.kind in "fiub" else column


def _stripped(column: pd.Series) -> pd.Series:
    filled = column.dropna()
    cells = filled.tolist()
    is_plain = pd.api.types.infer_dtype(filled) == "string" and all(map(str.isascii, cells))
    texts = pd.Series(list(map(str.strip if is_plain else _as_text, cells)), filled.index, object)
    return texts[texts != ""]


def _as_text(value: Any) -> str:
    """A gap turns a column of whole numbers into floats, which must not rename them."""
    text = _encodable(str(value))
    return text.removesuffix(".0") if isinstance(value, float) else text.strip()


def _encodable(text: str) -> str:
    """Arrow, in which pandas keeps text, refuses a lone surrogate, such as half of an emoji."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def as_words(column: pd.Series) -> pd.Series:
    return _stripped(column).reindex(column.index)


def _infer_number_parser(texts: pd.Series) -> Parser:
    """Read 1,234.5 or 1.234,5, whichever more of the column follows, less its usual unit."""
    unit = "".join(_undecorated(texts).str.extract(UNIT, expand=False).mode().head(1))
    mark = max(".,", key=lambda mark: _as_numbers(texts, unit, mark).count())
    note = "from text" + ", with a decimal comma" * (mark == ",") + ", less its unit" * bool(unit)
    return Parser(partial(_as_numbers, unit=unit, decimal=mark), note)


def _undecorated(texts: pd.Series) -> pd.Series:
    return texts.str.normalize("NFKC").str.replace(DECORATION, "", regex=True).str.replace("−", "-")


def _as_numbers(column: pd.Series, unit: str = "", decimal: str = ".") -> pd.Series:
    if column.dtype.kind == "f":
        return column.where(np.isfinite(column))
    bare = _undecorated(_stripped(column)).str.removesuffix(unit)
    bare = bare.str.replace(r"^\((.*)\)$|^(.*)-$", r"-\1\2", regex=True)
    if decimal == ",":
        bare = bare.str.translate(str.maketrans(".,", ",."))
    numbers = bare.str.replace(",", "").where(bare.str.fullmatch(POINT_DECIMAL)).astype(float)
    return _as_numbers(numbers.reindex(column.index))


def _infer_date_parser(texts: pd.Series) -> Parser:
    """Read the month first, unless the column has a date that can only start with its day."""
    leading = texts.str.extract(r"^(\d\d?)[-/.]\d", expand=False).astype(float)
    is_day_first = bool(leading.max() > 12)
    order = f", {'day' if is_day_first else 'month'} first" if leading.notna().any() else ""
    return Parser(partial(_as_dates, is_day_first=is_day_first), f"from text{order}")


def _as_dates(column: pd.Series, is_day_first: bool = False) -> pd.Series:
    if column.dtype.kind != "M":
        texts = _stripped(column)
        column = texts[texts.str.fullmatch(DATE).astype(bool)].reindex(column.index)
    dates = pd.to_datetime(column, errors="coerce", dayfirst=is_day_first, utc=True, format="mixed")
    return dates.dt.tz_localize(None)
