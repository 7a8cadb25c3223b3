"""The widgets of a review. All those on one review are linked."""

from typing import Any

import traitlets

from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.review.review import Review
from clwidgets.widgets.review_view import ReviewView


class _SelectingView(ReviewView):
    # Not synced: a class may be any Python value, and the page follows the review anyway.
    selected_cell = traitlets.Any(
        None,
        allow_none=True,
        help="`(given, likely)`, with None on one side for a whole column or row; for tags "
        '`(tag, "missing" | "extra" | None)`; or None where no cell is selected.',
    )

    def __init__(self, review: Review, *, kind: str, **traits: Any) -> None:
        if not isinstance(review, Review):
            raise InputError(
                f"{type(self).__name__} takes a Review, not a {type(review).__name__}. "
                "Make one with clw.Review(report)."
            )
        cell = traits.pop("selected_cell", None)
        super().__init__(review, kind=kind, **traits)
        self.selected_cell = self._listed_cell() if cell is None else cell

    @property
    def selection(self) -> Any:
        """The rows now listed."""
        return self.review.selection

    @traitlets.validate("selected_cell")
    def _select(self, proposal: Any) -> Any:
        """Selecting here, and not in an observer, lets users' observers read the new rows."""
        cell = proposal["value"]
        if cell is not None and (not isinstance(cell, tuple | list) or len(cell) != 2):
            raise InputError(f"selected_cell is a pair (given, likely), or None, not {cell!r}.")
        first, second = cell or (None, None)
        if (first, second) != (self._listed_cell() or (None, None)):
            if self._session.report.is_multilabel:
                self.review.select({"missing": False, "extra": True}.get(str(second)), tag=first)
            else:
                self.review.select(first, second)
        return self._listed_cell()

    def _on_change(self) -> None:
        super()._on_change()
        self.selected_cell = self._listed_cell()

    def _listed_cell(self) -> tuple[Any, Any] | None:
        query, classes = self._session.listing.query, self._session.report.labels.classes
        if query.tag is not None:
            return classes[query.tag], {0: "missing", 1: "extra", None: None}[query.given]
        if query.scope != "cell":
            return None
        given, likely = (
            None if code is None else classes[code] for code in (query.given, query.likely)
        )
        return given, likely


class ReviewWidget(_SelectingView):
    """The whole review, as a `Review` shows itself, for use in a `VBox` or a `Tab`."""

    def __init__(self, review: Review, **traits: Any) -> None:
        super().__init__(review, kind="review", **traits)


class IssueTable(_SelectingView):
    """The listed rows of a review, with the current row's detail and the decision keys."""

    def __init__(self, review: Review, **traits: Any) -> None:
        super().__init__(review, kind="table", **traits)
        for matrix in _views(review, ConfidentJointMatrix):
            matrix._on_change()


class ConfidentJointMatrix(_SelectingView):
    """The clickable confident joint, or for multi-label data the overview of the tags.

    It lists the selected rows beneath itself, unless the review has an `IssueTable`. Given a
    `Report`, it makes a review of its own, which is its `review` attribute.
    """

    def __init__(self, report_or_review: Report | Review, **traits: Any) -> None:
        source = report_or_review
        review = Review(source) if isinstance(source, Report) else source
        super().__init__(review, kind="matrix", **traits)

    def _shows_rows(self) -> bool:
        return not _views(self.review, IssueTable)


def _views(review: Review, kind: type[ReviewView]) -> list[ReviewView]:
    owners = (getattr(listener, "__self__", None) for listener in review.session.listeners)
    return [owner for owner in owners if isinstance(owner, kind)]
