"""A row's copies, in the data or in the training set, as the page shows them beside it."""

from functools import cached_property

import numpy as np
import pandas as pd

from clwidgets.inputs.task import Task
from clwidgets.labels.target import differs
from clwidgets.protocol.encoding import NAME_LENGTH, to_text
from clwidgets.protocol.review.messages import Copies, Copy
from clwidgets.protocol.review.rows import Rows
from clwidgets.review.columns import own_columns
from clwidgets.review.decisions.copies import group_of
from clwidgets.review.session import ReviewSession

_MOST_COPIES, _MOST_DIFFERENCES = 11, 12
_LONGEST_TEXT, _LONGEST_FIELD = 2_000, 60


class CopiesBeside:
    def __init__(self, session: ReviewSession, rows: Rows) -> None:
        self._session, self._report, self._rows = session, session.report, rows

    def of(self, position: int) -> Copies | None:
        scope, train = self._session.listing.query.scope, self._report.train
        if scope == "duplicates" and self._report.screening.copy_groups[position] >= 0:
            return self._in_data(position)
        if scope == "leaks" and train and self._report.screening.train_copies[position] >= 0:
            return self._in_training(position, train)
        return None

    def _in_data(self, position: int) -> Copies:
        rows, labels = self._rows, self._report.labels
        group = group_of(self._report, position)
        others = group[group != position]
        state = self._session.store.state
        is_other_label = differs(state.codes[others], state.codes[[position]]) & state.kept[others]
        shown = others[np.argsort(~is_other_label, kind="stable")[:_MOST_COPIES]].tolist()
        copies = [
            self._copy(position, at, rows.name(at), rows.table.iloc[[at], rows.shown])
            for at in shown
        ]
        for copy in copies:
            copy["given"] = labels.members(labels.codes[copy["position"]])
        return {"size": len(group), "labelsDiffer": bool(is_other_label.any()), "others": copies}

    def _in_training(self, position: int, train: Task) -> Copies:
        at, n_rows = int(self._report.screening.train_copies[position]), len(self._rows.table)
        names = self._rows.table.columns[self._rows.shown]
        line = self._training_columns.iloc[[at]].reindex(columns=names)
        copy = self._copy(position, n_rows + at, to_text(train.data.index[at], NAME_LENGTH), line)
        ours, theirs = (
            [labels.classes[code] for code in labels.members(labels.codes[row])]
            for labels, row in [(self._report.labels, position), (train.labels, at)]
        )
        copy["trainingLabel"] = to_text(tuple(theirs), NAME_LENGTH)
        return {"size": 2, "labelsDiffer": {*ours} != {*theirs}, "others": [copy]}

    @cached_property
    def _training_columns(self) -> pd.DataFrame:
        assert self._report.train
        columns = own_columns(self._report.train.data)
        if self._report.data.is_texts:  # Whatever each series was called.
            return columns.set_axis(self._rows.table.columns, axis=1)
        return columns.loc[:, ~columns.columns.duplicated()]

    def _copy(self, original: int, position: int, name: str, line: pd.DataFrame) -> Copy:
        """`line` is the copy's row, in the columns that are shown."""
        rows = self._rows
        texts = (to_text(value, _LONGEST_TEXT) for value in line.to_numpy(dtype=object)[0])
        theirs = dict(zip(rows.shown, texts, strict=True))
        ours = rows.cells([original], rows.shown, _LONGEST_TEXT)[0]
        differences = [
            (rows.column_name(number), to_text(theirs[number], _LONGEST_FIELD))
            for number, own in zip(rows.shown, ours, strict=True)
            if theirs[number] != own and number not in rows.prose[:1]
        ]
        return {
            "position": position,
            "name": name,
            "text": theirs[rows.prose[0]] if rows.prose else "",
            "differences": differences[:_MOST_DIFFERENCES],
            "given": [],
        }
