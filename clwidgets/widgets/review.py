"""The widgets of a review. All those on one review are linked."""

from typing import Any

import traitlets

from clwidgets.errors import InputError
from clwidgets.issues.report import Report
from clwidgets.protocol.review.service import ReviewService
from clwidgets.review.review import Review
from clwidgets.widgets.base import Widget, read_bundle
from clwidgets.widgets.summary import review_html

_GROWING, _FIXED = "1 1 auto", "0 0 auto"


class _ReviewView(Widget):
    _esm = read_bundle("review")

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
        self.review, self._service = review, ReviewService(review, self._emit)
        super().__init__(self._service, kind=kind, **traits)
        # In an HBox it takes the room that is left, as it has no width of its own.
        self.layout.flex = self.layout.flex or _GROWING
        review.session.listeners.append(self._on_change)
        self.selected_cell = self._service.selected_cell if cell is None else cell

    def close(self) -> None:
        listeners = self.review.session.listeners if hasattr(self, "review") else []
        if self._on_change in listeners:
            listeners.remove(self._on_change)
        super().close()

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
        if (first, second) != (self._service.selected_cell or (None, None)):
            if self.review.report.is_multilabel:
                self.review.select({"missing": False, "extra": True}.get(str(second)), tag=first)
            else:
                self.review.select(first, second)
        return self._service.selected_cell

    def _on_change(self) -> None:
        self._service.announce_change()
        self.selected_cell = self._service.selected_cell
        if self._summarised_version != self.review.session.report_version:
            self._summarise()

    def _summarise(self) -> None:
        self._summarised_version = self.review.session.report_version
        super()._summarise()

    def _static_html(self) -> str:
        return review_html(self.review.report)


class ReviewWidget(_ReviewView):
    """The whole review, as a `Review` shows itself, for use in a `VBox` or a `Tab`.

    This, `ConfidentJointMatrix` and `IssueTable` are ordinary ipywidgets. Those on one review are
    linked, and each has the attributes below.

    Attributes
    ----------
    review : Review
        The review that it shows.
    selection : DataFrame
        The rows now listed.
    selected_cell : tuple or None
        A trait to set or to `observe`: `(given, likely)`, with None on one side for a whole row
        or column of the joint. For tags it is `(tag, "missing")`, `(tag, "extra")` or
        `(tag, None)`.
    """

    def __init__(self, review: Review, **traits: Any) -> None:
        super().__init__(review, kind="review", **traits)


class IssueTable(_ReviewView):
    """The listed rows of a review, with the current row's detail and the decision keys."""

    def __init__(self, review: Review, **traits: Any) -> None:
        super().__init__(review, kind="table", **traits)
        _place_rows(review)

    def close(self) -> None:
        super().close()
        if hasattr(self, "review"):
            _place_rows(self.review)


class ConfidentJointMatrix(_ReviewView):
    """The clickable confident joint, or for multi-label data the overview of the tags.

    It lists the selected rows beside itself, unless the review has an `IssueTable`. Given a
    `Report`, it makes a review of its own, which is its `review` attribute.
    """

    def __init__(self, report_or_review: Report | Review, **traits: Any) -> None:
        source = report_or_review
        review = Review(source) if isinstance(source, Report) else source
        super().__init__(review, kind="matrix", **traits)
        _place_rows(review)


def _place_rows(review: Review) -> None:
    views = [getattr(listener, "__self__", None) for listener in review.session.listeners]
    for view in views:
        if isinstance(view, ConfidentJointMatrix):
            view._service.shows_rows = not any(isinstance(other, IssueTable) for other in views)
            if view.layout.flex in (_GROWING, _FIXED):
                view.layout.flex = _GROWING if view._service.shows_rows else _FIXED
            view._service.announce_change()
