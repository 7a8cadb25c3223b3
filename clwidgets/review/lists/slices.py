"""The rows divided by one column: by each of its values, or by ranges of numbers and dates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.core.arrays import Floats, Ints, Mask
from clwidgets.data.tidy import flat_columns, infer_parser
from clwidgets.errors import InputError
from clwidgets.review.columns import comparable, sort_order

# Whole numbers are often codes, such as an annotator's.
_MOST_CODES, _N_RANGES = 50, 10
_PERIODS, _MOST_PERIODS = ("h", "D", "W", "M", "Q", "Y"), 24


@dataclass(frozen=True)
class Slices:
    codes: Ints
    """(N,) Each row's place among the `values`."""
    values: pd.Index
    """Those of the column, or an Interval or a Period for each range. A gap is one more."""
    has_ranges: bool
    is_quantity: bool


def slice_column(column: pd.Series, bins: Any = None) -> Slices:
    """`bins` is False for each value, True or None for ranges where they are due, or their size."""
    quantities = as_quantities(column)
    if quantities is None and bins not in (None, False):
        raise InputError("bins= is for numbers and dates, and this column holds neither.")
    if quantities is None or bins is False or (bins is None and _has_few_values(quantities)):
        codes, values = pd.factorize(comparable(column), use_na_sentinel=False)
        return Slices(codes, values, False, quantities is not None)
    size = None if bins is True else bins
    ranges = (_periods if quantities.dtype.kind == "M" else _intervals)(quantities, size)
    codes, values = pd.factorize(ranges, use_na_sentinel=False)
    order = sort_order(values, descending=False)
    return Slices(np.argsort(order)[codes], pd.Index(np.asarray(values[order], object)), True, True)


def as_quantities(column: pd.Series) -> pd.Series | None:
    """Floats or dates by position, as the model reads them. None for any other column."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return None
    codes, distinct = pd.factorize(comparable(column))
    if distinct.inferred_type in ("boolean", "empty"):
        return None
    if isinstance(distinct, pd.DatetimeIndex):
        distinct = distinct.tz_localize(None)  # The day is that of the data's own time zone.
    (plain,) = flat_columns(distinct.to_frame(index=False)).values()
    read = infer_parser(plain).read(plain)
    is_quantity = read.dtype.kind in "fM"
    return pd.Series(read.array.take(codes, allow_fill=True)) if is_quantity else None


def in_range(column: pd.Series, extent: pd.Interval | pd.Period) -> Mask:
    quantities = as_quantities(column)
    if isinstance(extent, pd.Period):
        extent = pd.Interval(extent.start_time, (extent + 1).start_time, closed="left")
    is_of_dates = isinstance(extent.left, pd.Timestamp)
    if quantities is None or is_of_dates != (quantities.dtype.kind == "M"):
        raise InputError(f"The column {column.name!r} holds nothing that could lie in {extent}.")
    return quantities.between(extent.left, extent.right, inclusive=extent.closed).to_numpy()


def _has_few_values(quantities: pd.Series) -> bool:
    distinct = quantities.dropna().drop_duplicates()
    if distinct.dtype.kind == "M":
        return distinct.empty
    return len(distinct) <= (_MOST_CODES if (distinct % 1 == 0).all() else _N_RANGES)


def _periods(dates: pd.Series, period: Any) -> pd.Series:
    """By default the shortest periods of which there are few."""
    if period is not None:
        if period not in _PERIODS:
            raise InputError(f"For dates, bins= is one of {', '.join(map(repr, _PERIODS))}.")
        return dates.dt.to_period(period)
    has_times = (dates.dropna() != dates.dropna().dt.normalize()).any()
    candidates = (dates.dt.to_period(each) for each in _PERIODS[0 if has_times else 1 : -1])
    few = (periods for periods in candidates if periods.nunique() <= _MOST_PERIODS)
    return next(few, dates.dt.to_period(_PERIODS[-1]))


def _intervals(numbers: pd.Series, n_ranges: Any) -> pd.Series:
    """About as many rows in each, between round numbers."""
    n_ranges = _N_RANGES if n_ranges is None else n_ranges
    if not isinstance(n_ranges, int | np.integer) or n_ranges < 2:
        raise InputError(f"For numbers, bins= is how many ranges, 2 or more, not {n_ranges!r}.")
    shares = np.linspace(0, 1, n_ranges + 1)
    at_shares = numbers.quantile(shares, interpolation="higher")
    # A value that fills a range, as 0 often does, gets it to itself.
    after_ties = [
        numbers[numbers > tie].min() for tie in at_shares[at_shares.duplicated()].unique()
    ]
    quantiles = np.unique(pd.Series([*at_shares, *after_ties]).dropna())
    edges = [-np.inf, *_rounded(quantiles), np.inf]
    return pd.cut(numbers, pd.IntervalIndex.from_breaks(edges, closed="left"))


def _rounded(quantiles: Floats) -> list[float]:
    """The inner ones, each with the fewest digits that move it by a quarter of a range at most."""
    widths = np.diff(quantiles)
    if len(widths) < 2:
        return quantiles[1:].tolist()
    digits = -np.floor(np.log10(np.minimum(widths[:-1], widths[1:]) / 2)).astype(int)
    return list(map(round, quantiles[1:-1].tolist(), digits.tolist()))
