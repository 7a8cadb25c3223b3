"""A column's breakdown, as the page receives it."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from clwidgets.protocol.encoding import values_in_words
from clwidgets.protocol.review.messages import Breakdown, Slice
from clwidgets.review.columns import contains
from clwidgets.review.lists.breakdown import break_down, selection_bias
from clwidgets.review.lists.filters import Condition
from clwidgets.review.lists.slices import Slices, slice_column
from clwidgets.review.session import ReviewSession

_MOST_SLICES = 50


class ColumnSlices:
    def __init__(self, session: ReviewSession) -> None:
        self._session, self._table = session, session.listing.columns
        self._slices = lru_cache(2)(self._slice)

    def breakdown(self, column: int, in_ranges: bool | None, term: str) -> Breakdown:
        slices = self._slices(column, in_ranges)
        table = whole = break_down(self._session.report, self._session.store.state, slices)
        if term and not slices.has_ranges:
            table = table[contains(pd.Series(slices.values), term)[table.index]]
        lines = table[:_MOST_SLICES].itertuples()
        return {
            "slices": [self._describe(column, slices, line) for line in lines],
            "total": len(table),
            "hasRanges": slices.has_ranges,
            "isQuantity": slices.is_quantity,
            "bias": selection_bias(whole),
        }

    def condition(self, column: int, in_ranges: bool | None, row: int) -> Condition:
        """For the slice that holds this row."""
        return Condition(column, self._values(column, self._slices(column, in_ranges), row))

    def _values(self, column: int, slices: Slices, row: int) -> tuple[Any, ...]:
        value = slices.values[slices.codes[row]]
        if slices.has_ranges and pd.isna(value):
            # Among numbers, a word such as "unknown" is a gap too.
            return tuple(self._table.iloc[slices.codes == slices.codes[row], column].unique())
        return (value,)

    def _slice(self, column: int, in_ranges: bool | None) -> Slices:
        return slice_column(self._table.iloc[:, column], in_ranges)

    def _describe(self, column: int, slices: Slices, line: Any) -> Slice:
        row = int(np.argmax(slices.codes == line.Index))
        return {
            "text": values_in_words(self._values(column, slices, row)),
            "row": row,
            "rows": line.rows,
            "suspected": line.suspected,
            "checked": line.checked,
            "errors": line.errors,
            "low": line.low,
            "high": line.high,
        }
