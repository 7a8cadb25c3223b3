"""The training rows of a trial, as the lab's page receives them."""

import numpy as np
import pandas as pd

from clwidgets.core import joint
from clwidgets.core.arrays import Ints
from clwidgets.core.scores import worst_first
from clwidgets.data.images.decoding import Images
from clwidgets.data.profile import ColumnProfile, holds_strings
from clwidgets.protocol.encoding import NAME_LENGTH, to_text
from clwidgets.protocol.noise.messages import Explanation, JointCell, LabPage, LabRow
from clwidgets.protocol.review.pictures import make_picture
from clwidgets.review.columns import own_columns
from clwidgets.simulation.experiment import Experiment
from clwidgets.simulation.trial import Trial

_PAGE_SIZE = 25
_THUMBNAIL_SIDE = 64
_MOST_FIELDS = 12
_MOST_CLASSES = 4
_MOST_PEERS = 150
_LONGEST_TEXT = 600
_LONGEST_FIELD = 40


class LabRows:
    def __init__(self, experiment: Experiment, images: Images | None) -> None:
        """`images` are those of all rows, the test rows included."""
        self._data, self._train = experiment.training_data, experiment.split[0]
        self._images = images
        table = own_columns(self._data)
        if images:  # Unnamed numbers beside a picture are its pixels, or an embedding.
            is_named = self._data.frame is not None
            table = table.loc[:, [is_named and name != images.column for name in table.columns]]
        prose = _prose_column(table)
        self._texts = None if prose is None else table.iloc[:, prose]
        others = [number for number in range(table.shape[1]) if number != prose]
        self._fields = table.iloc[:, others[:_MOST_FIELDS]]

    def field_names(self) -> list[str]:
        return [to_text(name, NAME_LENGTH) for name in self._fields.columns]

    def names(self, positions: Ints) -> list[str]:
        return [to_text(label, _LONGEST_FIELD) for label in self._data.index[positions]]

    def page(self, trial: Trial, cell: JointCell | None, offset: int) -> LabPage:
        """The page that holds this offset, or the last if the list has shrunk."""
        positions = listed(trial, cell)
        start = max(0, min(offset, len(positions) - 1)) // _PAGE_SIZE * _PAGE_SIZE
        rows = [self._row(trial, position) for position in positions[start : start + _PAGE_SIZE]]
        is_flipped = trial.truth.codes[positions] != trial.report.labels.codes[positions]
        return {
            "cell": cell,
            "total": len(positions),
            "flipped": int(is_flipped.sum()),
            "start": start,
            "size": _PAGE_SIZE,
            "rows": rows,
        }

    def explain(self, trial: Trial, position: int) -> Explanation:
        report, codes = trial.report, trial.report.labels.codes
        (probabilities,) = report.probabilities.take([position])
        passes = probabilities >= joint.cutoffs_for(report.findings.thresholds)
        classes = np.arange(len(probabilities))
        rival = int(np.where(classes == codes[position], -1, probabilities).argmax())
        is_needed = np.isin(classes, [codes[position], rival, report.findings.likely[position]])
        shown = np.sort(np.lexsort((-probabilities, ~passes, ~is_needed))[:_MOST_CLASSES])
        ranks = np.flatnonzero(report.issue_positions == position) + 1
        return {
            "row": self._row(trial, position),
            "odds": [
                {
                    "code": code,
                    "probability": probabilities[code],
                    "threshold": report.findings.thresholds[code],
                    "passes": passes[code],
                    "peers": _peers(trial, code),
                }
                for code in shown
            ],
            "rival": rival,
            "passing": int(passes.sum()),
            "rank": int(ranks[0]) if len(ranks) else None,
        }

    def _row(self, trial: Trial, position: int) -> LabRow:
        findings, images, texts = trial.report.findings, self._images, self._texts
        (fields,) = self._fields.iloc[[position]].to_numpy(dtype=object)
        return {
            "position": position,
            "name": self.names(np.array([position]))[0],
            "picture": make_picture(images, self._train[position], _THUMBNAIL_SIDE)
            if images
            else None,
            "text": None if texts is None else to_text(texts.iloc[position], _LONGEST_TEXT),
            "fields": [to_text(value, _LONGEST_FIELD) for value in fields],
            "given": trial.report.labels.codes[position],
            "truth": trial.truth.codes[position],
            "likely": findings.likely[position],
            "quality": findings.quality[position],
            "isFlagged": findings.is_issue[position],
        }


def listed(trial: Trial, cell: JointCell | None) -> Ints:
    """The rows of a cell, or with none every row: the suspected first, and worst first."""
    findings = trial.report.findings
    is_listed = np.full(len(findings.likely), True) if cell is None else findings.likely >= 0
    if cell and cell["given"] is not None:
        is_listed &= trial.report.labels.codes == cell["given"]
    if cell and cell["likely"] is not None:
        is_listed &= findings.likely == cell["likely"]
    parts = (np.flatnonzero(is_listed & rows) for rows in (findings.is_issue, ~findings.is_issue))
    return np.concatenate([worst_first(findings.quality, part) for part in parts])


def _peers(trial: Trial, code: int) -> list[float]:
    positions = np.flatnonzero(trial.report.labels.codes == code)
    positions = positions[:: len(positions) // _MOST_PEERS + 1]
    return trial.report.probabilities.take(positions)[:, code].round(3).tolist()


def _prose_column(table: pd.DataFrame) -> int | None:
    """The number of the first column of running text, or of a lone column of strings."""
    if table.shape[1] == 1:
        return 0 if holds_strings(table.iloc[:, 0]) else None
    columns = enumerate(ColumnProfile(column) for _, column in table.items())
    return next((number for number, column in columns if column.is_prose), None)
