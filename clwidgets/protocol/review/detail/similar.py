"""A row's nearest neighbours, as the page receives them."""

from clwidgets.core.arrays import Ints
from clwidgets.errors import InputError
from clwidgets.protocol.background import Background
from clwidgets.protocol.review.messages import Neighbour, Similar
from clwidgets.protocol.review.rows import Rows
from clwidgets.review.session import N_SIMILAR, ReviewSession

_FIELDS, _LONGEST_TEXT = 6, 200


class SimilarRows:
    def __init__(self, session: ReviewSession, rows: Rows) -> None:
        self._report, self._rows = session.report, rows
        self._found = Background(self._find, kept=100)

    def ready(self, positions: list[int]) -> list[Similar]:
        """Those that are found. A spot check gets none: their labels would speak for the model."""
        found = {} if self._rows.is_blind else self._found.ready(positions)
        return [
            {
                "position": position,
                "neighbours": self._describe(rows),
                "verdicts": self._rows.verdicts(rows),
                "problem": problem,
            }
            for position, (rows, problem) in found.items()
        ]

    def _find(self, position: int) -> tuple[Ints | list[int], str]:
        try:
            return self._report.neighbours.nearest(position, N_SIMILAR)[0], ""
        except InputError as error:
            return [], str(error)

    def _describe(self, positions: Ints | list[int]) -> list[Neighbour]:
        rows = self._rows
        cells = rows.cells(positions, rows.prose[:1] or rows.shown[:_FIELDS], _LONGEST_TEXT)
        return [
            {
                "position": position,
                "name": rows.name(position),
                "text": " · ".join(filter(None, line)),
                "given": label,
            }
            for position, label, line in zip(
                map(int, positions), rows.labels(positions), cells, strict=True
            )
        ]
